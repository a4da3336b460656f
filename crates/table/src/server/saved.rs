//! The games that people have saved. The server never changes or deletes one.

use std::path::Path;

use parking_lot::Mutex;
use parlour_core::text::quote;
use parlour_core::{Error, Result};
use parlour_records::{Format, Reader, Record};
use parlour_storage::files;
use parlour_study::Registry;

use super::game_folder::{GameFile, GameFolder, MAX_LISTED};
use super::standing::{GameSummary, Standing};
use crate::session::{LastGame, last_game};

/// Older and larger files are listed by name and time alone.
const MAX_DESCRIBED: usize = 200;
const MAX_DESCRIBED_BYTES: u64 = 256 << 10;

pub(super) struct SavedGames {
    folder: GameFolder,
    /// Two games must not be given one name.
    saving: Mutex<()>,
}

impl SavedGames {
    pub fn new(root: &Path, name: &'static str) -> Self {
        Self { folder: GameFolder::new(root, name, ".jsonl"), saving: Mutex::default() }
    }

    pub fn list(&self) -> Vec<GameSummary> {
        let summary = |(place, file): (usize, GameFile)| {
            let is_described = place < MAX_DESCRIBED && file.bytes <= MAX_DESCRIBED_BYTES;
            let game = is_described.then(|| self.read(&file.name).ok()).flatten();
            GameSummary::new(file, game.and_then(|game| Standing::of(&game.record)))
        };
        self.folder.files().into_iter().enumerate().map(summary).collect()
    }

    pub fn read(&self, name: &str) -> Result<LastGame> {
        let missing = || Error::usage(format!("no game is saved as {}", quote(name)));
        let bytes = self.folder.read(name)?.ok_or_else(missing)?;
        let damaged = |_| Error::failure(format!("{} is damaged; Analyse shows where", quote(name)));
        Reader::new(&bytes[..], Registry::default()).and_then(last_game).map_err(damaged)
    }

    /// Returns the name of its file. A game that is saved again as it stood gets no second one.
    pub fn save(&self, record: &Record) -> Result<String> {
        let text = record.to_text(Format::JsonLines)?;
        let _alone = self.saving.lock();
        let holds_it = |file: &GameFile| {
            file.bytes == text.len() as u64
                && self.folder.read(&file.name).is_ok_and(|bytes| bytes.as_deref() == Some(text.as_bytes()))
        };
        if let Some(file) = self.folder.files().into_iter().find(holds_it) {
            return Ok(file.name);
        }
        let game = record.game_kind();
        for number in 1..=MAX_LISTED / 2 {
            let name = format!("{game}-{number}");
            let path = self.folder.path(&name)?;
            if path.symlink_metadata().is_err() {
                return files::write(&path, &text).map(|()| name);
            }
        }
        Err(Error::failure(format!("{} is full; delete some of its games", self.folder.name)))
    }
}
