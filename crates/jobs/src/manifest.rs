//! All that a job's result depends on: its settings, and a fingerprint of each file that it reads.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

use parlour_core::{Context, Error, Game, Player, Result, files};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

const FORMAT: u64 = 1;
const MAX_FILE: u64 = 64 << 20;

/// A job's inputs. Two manifests are compared on the settings and the files that both name, so a job can leave out
/// what it inherits, and a log that an engine has since written is no change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    /// What kind of job it is, as a noun.
    pub job: String,
    /// The settings that decide its result.
    pub settings: Map<String, Value>,
    files: BTreeMap<String, String>,
    local_files: BTreeMap<String, String>,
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
        Self { format: FORMAT, job: job.into(), settings, files: [].into(), local_files: [].into() }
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
        Ok(self)
    }

    /// Adds the fingerprints of any nets in the calling program that the `players` search with.
    pub fn playing<G: Game>(mut self, players: &[Player<G>]) -> Result<Self> {
        for (player, batching) in players.iter().filter_map(|player| Some((player, player.batching()?))) {
            self.files.insert(format!("the net of {}", player.name()), (batching.fingerprint)()?);
        }
        Ok(self)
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

/// A folder's fingerprint is that of its files' names and fingerprints, without the hidden ones.
fn fingerprint_on_disk(path: &Path) -> io::Result<String> {
    let mut hash = Sha256::new();
    if path.is_dir() {
        let mut paths = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        for path in paths.iter().filter(|path| path.is_file()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if !name.starts_with('.') {
                hash.update(format!("{}  {name}\n", fingerprint_on_disk(path)?));
            }
        }
    } else if path.is_file() {
        // A pipe can be read only once, and that is for the job to do.
        io::copy(&mut File::open(path)?, &mut hash)?;
    }
    Ok(format!("{:x}", hash.finalize()))
}
