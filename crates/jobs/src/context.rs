//! The surroundings of a job: who watches it, who can stop it and where its tasks run.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parlour_core::{BatchNet, Error, Result, Spec};
use parlour_storage::files;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Shows a person how work is going.
pub trait Watcher: Send + Sync {
    /// `done` of `total` units of `job` are finished. Called often; the job is over when the two are equal.
    fn progress(&self, job: &str, done: u64, total: u64);
    /// A line worth keeping, such as a measurement during training.
    fn note(&self, line: &str);
    /// Something doubtful that does not stop the work.
    fn warn(&self, line: &str);
}

/// A piece of a job that another machine can do with no disk in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    /// Which job's work it is.
    pub kind: String,
    /// The name of its game.
    pub game: String,
    /// What the work is, in that job's own encoding.
    pub payload: Vec<u8>,
    /// The numbers of the units to do.
    pub units: Range<u64>,
    /// The contents of the files that the work reads, by the paths that it knows them by.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
}

/// Other machines. A task's result depends on the task alone, so a lost one can be run again.
pub trait Cluster: Send + Sync {
    /// How many tasks can run at once.
    fn slots(&self) -> usize;
    /// Runs `tasks`, and returns their results in the same order.
    fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>>;
}

/// An agent in the calling program, which gets a request of the engine protocol.
pub type Callback = Arc<dyn Fn(&Map<String, Value>) -> Result<Reply> + Send + Sync>;

/// What a [`Callback`] answers.
pub enum Reply {
    /// The move to play.
    Move(String),
    /// The chance of each move, in the order of the request's `legal`.
    Chances(Vec<f64>),
}

/// What a job is given besides its arguments. The default is silent, local and never stopped.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Context {
    /// Set to end the job at its next safe point.
    pub stop: Arc<AtomicBool>,
    /// Who is told of progress.
    pub watcher: Option<Arc<dyn Watcher>>,
    /// Where tasks run, if not on this machine's threads.
    pub cluster: Option<Arc<dyn Cluster>>,
    /// Files that came with a [`Task`], which stand in for the disk.
    pub files: Arc<BTreeMap<PathBuf, Vec<u8>>>,
    /// Agents in the calling program, by name.
    pub callbacks: BTreeMap<String, Callback>,
    /// The names of those that always reply with chances, which depend on the request alone.
    pub policies: BTreeSet<String>,
    /// Nets in the calling program. The agent `searcher:net=NAME` searches with one.
    pub nets: BTreeMap<String, Arc<dyn BatchNet>>,
    /// Whether the user vouches that an agent which does not repeat its moves is the one that did stored work.
    pub resume: bool,
    /// Whether a [`map`](crate::map) uses only one of this machine's threads, which leaves the others for other work.
    pub maps_on_one_thread: bool,
}

impl Context {
    /// Whether the user has asked to stop.
    pub fn stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// An interruption, if the user has asked to stop.
    pub fn check_stop(&self) -> Result<()> {
        if self.stopped() { Err(Error::interrupted("interrupted")) } else { Ok(()) }
    }

    /// Whether `name` is that of an agent in the calling program, which no other machine can make.
    pub fn is_host_agent(&self, name: &str) -> bool {
        self.callbacks.contains_key(name) || name.parse().is_ok_and(|spec: Spec| spec.name() == "searcher")
    }

    /// The same context with nobody watching.
    #[must_use]
    pub fn silent(&self) -> Self {
        Self { watcher: None, ..self.clone() }
    }

    /// The same context for a job whose spec has the key `resume`.
    #[must_use]
    pub fn resuming(&self, resume: bool) -> Self {
        Self { resume: self.resume || resume, ..self.clone() }
    }

    /// See [`Watcher::progress`].
    pub fn progress(&self, job: &str, done: u64, total: u64) {
        self.watcher.iter().for_each(|watcher| watcher.progress(job, done, total));
    }

    /// See [`Watcher::note`].
    pub fn note(&self, line: &str) {
        self.watcher.iter().for_each(|watcher| watcher.note(line));
    }

    /// See [`Watcher::warn`].
    pub fn warn(&self, line: &str) {
        self.watcher.iter().for_each(|watcher| watcher.warn(line));
    }

    /// A file of at most `limit` bytes: the task's copy if there is one, or else the disk's.
    pub fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        self.files.get(path).map_or_else(|| files::read(path, limit), |bytes| Ok(bytes.clone()))
    }
}
