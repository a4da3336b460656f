//! Jobs by name, as the command line, Python and a cluster's workers ask for them.

use clap::ArgMatches;
use parlour_core::{Error, Result, text};
use parlour_jobs::{Context, Task};
use serde_json::{Map, Value};

use crate::commands::{AnyJob, Command};
use crate::game_job::unknown_task;
use crate::{ExperimentSpec, Offer, Output, Registry};

/// The most threads that a job may be given.
pub const MAX_THREADS: u16 = 1024;

impl Command {
    /// Every kind of job, in the order of `--help`.
    pub fn all() -> Vec<Self> {
        [vec![Self::of::<ExperimentSpec>(Offer::Command)], Self::listed()].concat()
    }

    /// The one called `name`.
    pub fn named(name: &str) -> Result<Self> {
        let all = Self::all();
        let names: Vec<_> = all.iter().map(|known| known.name).collect();
        all.into_iter().find(|known| known.name == name).ok_or_else(|| text::unknown("command", name, &names))
    }

    /// The job that a command line asks for.
    pub fn call_with_flags(&self, flags: &ArgMatches, threads: Option<u16>) -> Result<Call, clap::Error> {
        Ok(Call { job: (self.read_flags)(flags)?, threads })
    }

    /// The job with the `keys` of its spec, and perhaps `threads`.
    pub fn call_with_keys(&self, mut keys: Map<String, Value>) -> Result<Call> {
        let threads = keys.remove("threads").map(read_threads).transpose()?;
        Ok(Call { job: self.read(keys, &["threads"])?, threads })
    }
}

fn read_threads(typed: Value) -> Result<u16> {
    let count = typed.as_u64().and_then(|count| u16::try_from(count).ok());
    count
        .filter(|count| (1..=MAX_THREADS).contains(count))
        .ok_or_else(|| Error::usage(format!("`threads` must be from 1 to {MAX_THREADS}, not {typed}")))
}

/// A job, and the threads that it is to have.
pub struct Call {
    job: Box<dyn AnyJob>,
    threads: Option<u16>,
}

impl Call {
    /// Does the job on a thread pool of its own.
    pub fn run(&self, games: &Registry, context: &Context) -> Result<Output> {
        parlour_jobs::with_threads(self.threads, || self.job.prepare_output(games, context)?.run(context))
    }
}

/// Does a [`Task`] that a job sent to a cluster, and returns the bytes that the job expects back.
pub fn serve_task(mut task: Task, games: &Registry, context: &Context) -> Result<Vec<u8>> {
    let mut context = context.clone();
    context.files = std::mem::take(&mut task.files).into();
    context.cluster = None;
    let sender = Command::all().into_iter().find(|command| command.tasks.contains(&task.kind.as_str()));
    (sender.ok_or_else(|| unknown_task(&task))?.serve)(&task, games, &context)
}
