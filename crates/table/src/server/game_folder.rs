//! A folder of games under the server's own. No link is followed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parlour_core::{Error, Result};
use parlour_storage::files;

use super::workspace::plain_file;

/// Far beyond the longest game.
const MAX_FILE_BYTES: u64 = 16 << 20;
pub(super) const MAX_LISTED: usize = 10_000;

pub(super) struct GameFolder {
    root: PathBuf,
    /// Its path from `root`.
    pub name: &'static str,
    /// How the names of its files end.
    suffix: &'static str,
}

pub(super) struct GameFile {
    /// Without the suffix.
    pub name: String,
    pub time: SystemTime,
    pub bytes: u64,
}

impl GameFolder {
    pub fn new(root: &Path, name: &'static str, suffix: &'static str) -> Self {
        Self { root: root.to_owned(), name, suffix }
    }

    /// Its games, the newest first.
    pub fn files(&self) -> Vec<GameFile> {
        let entries = self.folder().ok().and_then(|folder| fs::read_dir(folder).ok());
        let file = |entry: fs::DirEntry| {
            let name = entry.file_name().to_str()?.strip_suffix(self.suffix)?.to_owned();
            let facts = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(GameFile { name, time: facts.modified().ok()?, bytes: facts.len() })
        };
        let mut files: Vec<_> =
            entries.into_iter().flatten().flatten().filter_map(file).take(MAX_LISTED).collect();
        files.sort_by(|a, b| (b.time, &b.name).cmp(&(a.time, &a.name)));
        files
    }

    /// The contents of the game of this name, if there is one.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path(name).ok().filter(|path| plain_file(path).is_some());
        path.map(|path| files::read(&path, MAX_FILE_BYTES)).transpose()
    }

    /// Where the game of this name belongs. A name may come from a request, and cannot lead out of the folder.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let file = format!("{name}{}", self.suffix);
        if Path::new(&file).file_name().is_none_or(|last| last != file.as_str()) {
            return Err(Error::usage("that is no name of a game"));
        }
        Ok(self.folder()?.join(file))
    }

    fn folder(&self) -> Result<PathBuf> {
        let mut folder = self.root.clone();
        for part in self.name.split('/') {
            folder.push(part);
            if fs::symlink_metadata(&folder).is_ok_and(|facts| !facts.is_dir()) {
                return Err(Error::failure(format!("{part} is a file or a link, not a folder")));
            }
        }
        Ok(folder)
    }
}
