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

    /// What an experiment must know of it, if it is a step.
    const STEP: StepRole = StepRole::PLAIN;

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

/// How a job takes part in an experiment. The keys `out`, `record` and `seed` mean the same in every step.
#[derive(Clone, Copy, Debug)]
pub struct StepRole {
    /// The file in its folder, such as a net, that later steps name as `@ID`.
    pub player_file: Option<&'static str>,
    /// The keys whose whole value may be `@ID`.
    pub reference_keys: &'static [&'static str],
    /// The files that it reads in the folders of those runs, as `@ID/FILE`.
    pub reads: &'static [&'static str],
    /// The keys that name a file for it to write. Runs that name the same one get one each.
    pub output_keys: &'static [&'static str],
    /// Whether a cluster does better with a whole run for each worker than with the parts of one.
    pub travels_whole: bool,
}

impl StepRole {
    /// That of a job which has none of these.
    pub const PLAIN: Self =
        Self { player_file: None, reference_keys: &[], reads: &[], output_keys: &[], travels_whole: false };
}
