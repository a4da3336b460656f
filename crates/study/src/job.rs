//! What all jobs have in common.

use parlour_core::Result;
use parlour_jobs::{Context, Task};

use crate::Registry;
use crate::game_job::unknown_task;
use crate::prepared::Prepared;

/// The spec of a job. Start from its default, and set its fields.
///
/// The fields are at once the command's flags, the keys of an experiment's step and Python's arguments, and their
/// comments are the help.
pub trait Job: Send + Sync + 'static {
    /// What the job finds.
    type Result: 'static;

    /// The name of its command, its step and its Python function. Two words name a group and a command within it.
    const NAME: &'static str;

    /// The kinds of [`Task`] that it sends to a cluster.
    const TASKS: &'static [&'static str] = &[];

    /// Checks the spec, and changes nothing.
    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Self::Result>>;

    /// Checks the spec, and does the job on rayon's threads or the context's cluster.
    fn run(&self, games: &Registry, context: &Context) -> Result<Self::Result> {
        self.prepare(games, context)?.run(context)
    }

    /// Does one of its [tasks](Self::TASKS) on a cluster's worker, and returns the reply.
    fn serve(task: &Task, _games: &Registry, _context: &Context) -> Result<Vec<u8>> {
        Err(unknown_task(task))
    }
}
