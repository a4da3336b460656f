//! What is added to the games of one file under Analyse, kept on the disk as it is added.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};
use parlour_core::text::thousands;
use parlour_core::{Error, Result};
use parlour_storage::files;
use parlour_study::Mistake;
use serde::{Deserialize, Serialize};

use crate::server::workspace::{MAX_FILE_BYTES, plain_file};

const VERSION: u32 = 1;
/// In all the lines of one game.
const MAX_TRIED_MOVES: usize = 50_000;

/// What has been added to one game.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Additions {
    /// The lines that a person has tried, each from the start of the game.
    pub tried: Vec<Vec<String>>,
    /// What the latest review found, once one has been finished.
    pub mistakes: Option<Vec<Mistake>>,
}

impl Additions {
    pub fn add(&mut self, line: Vec<String>) -> Result<()> {
        if self.tried.iter().any(|known| known.starts_with(&line)) {
            return Ok(());
        }
        match self.tried.iter_mut().find(|known| line.starts_with(known)) {
            Some(shorter) => *shorter = line,
            None => self.tried.push(line),
        }
        if self.tried.iter().map(Vec::len).sum::<usize>() > MAX_TRIED_MOVES {
            let limit = thousands(MAX_TRIED_MOVES as u64);
            return Err(Error::usage(format!(
                "the lines tried in a game may hold {limit} moves; remove some"
            )));
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// By the game's number.
    games: BTreeMap<usize, Additions>,
}

struct Contents {
    stored: Stored,
    /// Where it is kept, or why it is only in memory. A file that cannot be read is never written over.
    path: Result<PathBuf>,
}

pub(super) struct Notebook(Mutex<Contents>);

impl Notebook {
    pub fn at(path: Result<PathBuf>) -> Self {
        Self(Mutex::new(Contents { stored: Stored { version: VERSION, games: BTreeMap::new() }, path }))
    }

    /// It is read each time, since another server may share the folder.
    fn contents(&self) -> MutexGuard<'_, Contents> {
        let mut contents = self.0.lock();
        match contents.path.as_deref().ok().filter(|path| plain_file(path).is_some()).map(read) {
            Some(Ok(stored)) => contents.stored = stored,
            Some(Err(error)) => contents.path = Err(error),
            None => {}
        }
        contents
    }

    pub fn games(&self) -> BTreeMap<usize, Additions> {
        self.contents().stored.games.clone()
    }

    pub fn game(&self, number: usize) -> Additions {
        self.contents().stored.games.get(&number).cloned().unwrap_or_default()
    }

    /// Changes what a game has been given. An error changes nothing.
    pub fn change(&self, number: usize, change: impl FnOnce(&mut Additions) -> Result<()>) -> Result<()> {
        let Contents { stored, path } = &mut *self.contents();
        let before = stored.games.entry(number).or_default();
        let mut after = before.clone();
        change(&mut after)?;
        if after != *before {
            *before = after;
            *path = path.clone().and_then(|path| write(&path, stored).map(|()| path));
        }
        Ok(())
    }

    /// A warning, if it is only in memory.
    pub fn warning(&self) -> Option<String> {
        let cause = self.0.lock().path.clone().err()?;
        Some(format!("export the moves that you try, since they cannot be kept: {cause}"))
    }
}

fn read(path: &Path) -> Result<Stored> {
    let stored = serde_json::from_slice::<Stored>(&files::read(path, MAX_FILE_BYTES)?).ok();
    let unreadable = || Error::file("read", path, "it is damaged, or from a later release");
    stored.filter(|stored| stored.version == VERSION).ok_or_else(unreadable)
}

fn write(path: &Path, stored: &Stored) -> Result<()> {
    files::write(path, serde_json::to_vec(stored).map_err(|cause| Error::file("write", path, cause))?)
}
