//! The server's folder and the training runs in it.
//!
//! A name in a request is only ever compared with the names found here, and no link is followed.

use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_net::Net;
use parlour_report::metrics;
use parlour_storage::files;

pub(super) const NET: &str = "latest.safetensors";
const MAX_DEPTH: usize = 5;
const MAX_FOLDERS: usize = 5_000;
const MAX_RUNS: usize = 100;
pub(super) const MAX_FILE_BYTES: u64 = 64 << 20;

pub(super) struct Workspace {
    pub root: PathBuf,
}

/// The facts of a plain file: not a link, a pipe or a device.
pub(super) fn plain_file(path: &Path) -> Option<Metadata> {
    fs::symlink_metadata(path).ok().filter(Metadata::is_file)
}

/// The game that the net in this file was trained for.
pub(super) fn trained_for(path: &Path) -> Option<String> {
    Some(Net::from_bytes(&files::read(path, MAX_FILE_BYTES).ok()?).ok()?.origin.game)
}

impl Workspace {
    pub fn open(path: &Path) -> Result<Self> {
        let root = path.canonicalize().and_then(|root| fs::read_dir(&root).map(|_| root));
        let root =
            root.map_err(|cause| Error::usage(format!("cannot use the folder {}: {cause}", path.display())))?;
        Ok(Self { root })
    }

    /// The folders that hold metrics, by name.
    pub fn run_folders(&self) -> BTreeMap<String, PathBuf> {
        let mut found = BTreeMap::new();
        let mut queue = VecDeque::from([(self.root.clone(), 0)]);
        let mut room = MAX_FOLDERS;
        while let Some((folder, depth)) = queue.pop_front().filter(|_| found.len() < MAX_RUNS) {
            if plain_file(&folder.join(metrics::FILE)).is_some() {
                let name = folder.strip_prefix(&self.root).unwrap_or(&folder).to_string_lossy();
                let name = name.replace(std::path::MAIN_SEPARATOR, "/");
                found.insert(if name.is_empty() { ".".into() } else { name }, folder.clone());
            }
            let wanted = |entry: &fs::DirEntry| {
                let name = entry.file_name().to_string_lossy().into_owned();
                let skipped = name.starts_with('.') || name == "target" || name == "node_modules";
                !skipped && entry.file_type().is_ok_and(|kind| kind.is_dir())
            };
            let entries = (depth < MAX_DEPTH).then(|| fs::read_dir(&folder).ok()).flatten();
            for entry in entries.into_iter().flatten().flatten().filter(wanted).take(room) {
                room -= 1;
                queue.push_back((entry.path(), depth + 1));
            }
        }
        found
    }

    /// The file of each run that has a net, by the run's name.
    pub fn nets(&self) -> BTreeMap<String, PathBuf> {
        let paths = self.run_folders().into_iter().map(|(name, folder)| (name, folder.join(NET)));
        paths.filter(|(_, path)| plain_file(path).is_some()).collect()
    }

    pub fn net(&self, run: &str) -> Option<Result<Vec<u8>>> {
        self.nets().get(run).map(|path| files::read(path, MAX_FILE_BYTES))
    }
}
