//! All that a job's result depends on: its settings, and a fingerprint of each file that it reads.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

use crate::Context;
use parlour_core::{Error, Game, Player, Result};
use parlour_storage::files;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

const FORMAT: u64 = 1;
/// It goes up whenever a release changes how a built-in agent plays.
const AGENTS_VERSION: u64 = 1;
const MAX_FILE: u64 = 64 << 20;

/// A job's inputs. Two manifests are compared on the settings and the files that both name, so a job can leave out
/// what it inherits, and a log that an engine has since written is no change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    #[serde(default)]
    pub(crate) agents_version: u64,
    /// What kind of job it is, as a noun.
    pub job: String,
    /// The settings that decide its result.
    pub settings: Map<String, Value>,
    files: BTreeMap<String, String>,
    local_files: BTreeMap<String, String>,
    /// The length of each local file when it was fingerprinted.
    #[serde(skip)]
    lengths: BTreeMap<String, u64>,
}

/// How a job differs from the one that made a stored result.
pub enum Change {
    /// The setting's name, its old value and its new one.
    Setting(String, String, String),
    /// A file such as weights or openings.
    File(String),
    /// An engine's file, or a folder of tables.
    LocalFile(String),
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting(name, old, new) => write!(f, "made with {name} {old}, not {new}"),
            Self::File(path) | Self::LocalFile(path) => write!(f, "made before {path} changed"),
        }
    }
}

impl Manifest {
    /// A job with the keys of the object `settings`, which reads no file.
    pub fn new(job: &str, settings: Value) -> Self {
        let settings = if let Value::Object(settings) = settings { settings } else { Map::new() };
        Self {
            format: FORMAT,
            agents_version: AGENTS_VERSION,
            job: job.into(),
            settings,
            files: [].into(),
            local_files: [].into(),
            lengths: [].into(),
        }
    }

    /// Adds the fingerprints of files and of [local files](parlour_core::Player::with_local_files).
    pub fn reading(mut self, [files, local_files]: [&[PathBuf]; 2], context: &Context) -> Result<Self> {
        for (known, paths) in [(&mut self.files, files), (&mut self.local_files, local_files)] {
            for path in paths {
                if let Entry::Vacant(entry) = known.entry(path.to_string_lossy().into_owned()) {
                    let held = context.files.get(path).map(|bytes| Ok(fingerprint(bytes)));
                    let found = held.unwrap_or_else(|| fingerprint_on_disk(path));
                    entry.insert(found.map_err(|cause| Error::file("read", path, cause))?);
                }
            }
        }
        let length = |name: &String| Some((name.clone(), Path::new(name).metadata().ok()?.len()));
        self.lengths = self.local_files.keys().filter_map(length).collect();
        Ok(self)
    }

    /// Takes out of the manifest stored at `path` each local file that has been appended to since this one was made,
    /// which was at the start of the job. Such a file is an engine's log, and no input.
    pub fn forget_logs(&self, path: &Path) -> Result<()> {
        let has_grown = |&(name, &length): &(&String, &u64)| {
            let longer =
                File::open(name).ok().filter(|file| file.metadata().is_ok_and(|now| now.len() > length));
            longer.is_some_and(|file| {
                fingerprint_of(file.take(length)).ok().as_ref() == self.local_files.get(name)
            })
        };
        let logs: Vec<_> = self.lengths.iter().filter(has_grown).map(|(name, _)| name).collect();
        let Some(mut stored) = Self::read(path)?.filter(|_| !logs.is_empty()) else { return Ok(()) };
        stored.local_files.retain(|name, _| !logs.contains(&name));
        stored.write(path)
    }

    /// Adds the fingerprints of any nets in the calling program that the `players` search with.
    pub fn playing<G: Game>(mut self, players: &[Player<G>]) -> Result<Self> {
        for (player, batching) in players.iter().filter_map(|player| Some((player, player.batching()?))) {
            self.files.insert(format!("the net of {}", player.spec()), (batching.fingerprint)()?);
        }
        Ok(self)
    }

    /// The fingerprint of one of its files.
    pub fn fingerprint(&self, path: &Path) -> Option<String> {
        self.files.get(&*path.to_string_lossy()).cloned()
    }

    /// The first way in which `new` differs from this one.
    pub fn change(&self, new: &Self) -> Option<Change> {
        let file = |old: &BTreeMap<String, String>, new: &BTreeMap<String, String>| {
            let has_changed =
                |(path, old): &(&String, &String)| new.get(*path).is_some_and(|new| new != *old);
            old.iter().find(has_changed).map(|(path, _)| path.clone())
        };
        let shown = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let setting = |(name, old): (&String, &Value)| {
            let new = new.settings.get(name).filter(|&new| new != old)?;
            Some(Change::Setting(name.clone(), shown(old), shown(new)))
        };
        (file(&self.local_files, &new.local_files).map(Change::LocalFile))
            .or_else(|| file(&self.files, &new.files).map(Change::File))
            .or_else(|| self.settings.iter().find_map(setting))
    }

    /// A local file that is newer than `result`. That is all that can be known of a result that has no manifest.
    pub fn change_since(&self, result: &Path) -> Option<Change> {
        // Files that were copied together may have been written in any order.
        const MARGIN: Duration = Duration::from_secs(2);
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let made = modified(result)? + MARGIN;
        self.local_files
            .keys()
            .find(|path| modified(path.as_ref()) > Some(made))
            .cloned()
            .map(Change::LocalFile)
    }

    /// The manifest in the file at `path`, if there is one.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        match serde_json::from_str::<Self>(&files::read_text(path, MAX_FILE)?) {
            Ok(manifest) if manifest.format == FORMAT => Ok(Some(manifest)),
            _ => Err(Error::file("read", path, format_args!("it is damaged, or not of format {FORMAT}"))),
        }
    }

    /// Writes it as JSON.
    pub fn write(&self, path: &Path) -> Result<()> {
        files::write(path, format!("{:#}\n", serde_json::json!(self)))
    }
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn fingerprint(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

fn fingerprint_of(mut contents: impl Read) -> io::Result<String> {
    let mut hash = Sha256::new();
    io::copy(&mut contents, &mut hash).map(|_| format!("{:x}", hash.finalize()))
}

/// A folder's fingerprint is that of its files' names and fingerprints, without the hidden ones.
fn fingerprint_on_disk(path: &Path) -> io::Result<String> {
    if !path.is_dir() {
        // A pipe can be read only once, and that is for the job to do.
        return if path.is_file() { fingerprint_of(File::open(path)?) } else { Ok(String::new()) };
    }
    let mut paths = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let named = paths
        .iter()
        .filter(|path| path.is_file())
        .filter_map(|path| Some((path, path.file_name()?.to_string_lossy())));
    let lines = named
        .filter(|(_, name)| !name.starts_with('.'))
        .map(|(path, name)| Ok(format!("{}  {name}\n", fingerprint_on_disk(path)?)));
    Ok(fingerprint(lines.collect::<io::Result<String>>()?.as_bytes()))
}
