//! The file in which the server keeps each series as it goes.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;

use parlour_core::{Error, Result};
use parlour_storage::{Envelope, files};
use serde::{Deserialize, Serialize};

use super::game_folder::{GameFile, GameFolder};
use super::standing::{GameSummary, Standing};
use crate::session::KeptSession;

const ENVELOPE: Envelope = Envelope { name: "series", version: 1 };
const MAX_KEPT: usize = 200;

#[derive(Serialize, Deserialize)]
pub(super) struct KeptSeries {
    pub session: KeptSession,
    /// The keys of the latest requests that changed it.
    pub requests: VecDeque<String>,
}

impl KeptSeries {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        ENVELOPE.seal(&serde_json::to_vec(self).map_err(|cause| Error::failure(cause.to_string()))?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        serde_json::from_slice(ENVELOPE.open(bytes)?).map_err(|_| Error::failure("it is damaged"))
    }
}

/// The files, by the ids of their series.
pub(super) struct KeptFiles(GameFolder);

impl KeptFiles {
    pub fn new(root: &Path) -> Self {
        Self(GameFolder::new(root, ".parlour/games", ".series"))
    }

    pub fn read(&self, id: &str) -> Result<Option<Vec<u8>>> {
        self.0.read(id)
    }

    pub fn write(&self, id: &str, bytes: &[u8]) -> Result<()> {
        files::write(&self.0.path(id)?, bytes)
    }

    /// The id of the series that changed last.
    pub fn latest(&self) -> Option<String> {
        self.0.files().into_iter().next().map(|file| file.name)
    }

    /// The series that have begun, the latest first.
    pub fn list(&self) -> Vec<GameSummary> {
        let summary = |file: GameFile| {
            let standing = self.standing(&file).filter(|standing| standing.has_begun)?;
            Some(GameSummary::new(file, Some(standing)))
        };
        self.0.files().into_iter().take(MAX_KEPT).filter_map(summary).collect()
    }

    /// Makes room for one more. Series that never began go first, and then the oldest.
    pub fn make_room(&self) {
        let mut files = self.0.files();
        if files.len() < MAX_KEPT {
            return;
        }
        files.sort_by_cached_key(|file| self.standing(file).is_some_and(|standing| !standing.has_begun));
        for file in &files[MAX_KEPT - 1..] {
            // One that cannot be deleted only takes up space.
            self.0.path(&file.name).map(fs::remove_file).ok();
        }
    }

    fn standing(&self, file: &GameFile) -> Option<Standing> {
        let kept = KeptSeries::from_bytes(&self.read(&file.name).ok()??).ok()?;
        Standing::of(&kept.session.record().ok()?)
    }
}
