//! Jobs by name, as Python and a cluster's workers ask for them.

use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result, text};
use parlour_jobs::{Context, Task};
use serde_json::{Map, Value};

use crate::job::{Command, STEPS};
use crate::jobs::curves::LogSpec;
use crate::{AnalyseSpec, AnyJob, BenchSpec, BuildTablesSpec, ExperimentSpec, GradeSpec, Output, PerftSpec};
use crate::{ProbeSpec, Registry, ReplaySpec, StatsSpec, experiment};

const OTHERS: &[Command] = &[
    Command::of::<ExperimentSpec>("run"),
    Command::of::<AnalyseSpec>("analyse"),
    Command::of::<PerftSpec>("perft"),
    Command::of::<ReplaySpec>("replay"),
    Command::of::<StatsSpec>("stats"),
    Command::of::<BuildTablesSpec>("endgames build"),
    Command::of::<ProbeSpec>("endgames probe"),
    Command::of::<GradeSpec>("endgames grade"),
    Command::of::<BenchSpec>("bench"),
    Command::of::<LogSpec>("log"),
];

/// A job, and the threads that it is to have.
pub struct Call {
    job: Box<dyn AnyJob>,
    threads: Option<u16>,
}

impl Call {
    /// The job called `name`, from the keys of its spec and `threads`.
    pub fn new(name: &str, mut keys: Map<String, Value>) -> Result<Self> {
        let commands = || STEPS.iter().chain(OTHERS);
        let unknown =
            || text::unknown("command", name, &commands().map(|known| known.name).collect::<Vec<_>>());
        let count = |threads: Value| {
            let count = threads.as_u64().filter(|count| (1..=1024).contains(count)).map(|count| count as u16);
            count.ok_or_else(|| Error::usage(format!("`threads` must be from 1 to 1024, not {threads}")))
        };
        let threads = keys.remove("threads").map(count).transpose()?;
        Ok(Self {
            job: commands().find(|known| known.name == name).ok_or_else(unknown)?.read(keys, &["threads"])?,
            threads,
        })
    }

    /// Does the job on a thread pool of its own.
    pub fn run(&self, games: &Registry, context: &Context) -> Result<Output> {
        parlour_jobs::with_threads(self.threads, || self.job.prepare_output(games, context)?.run(context))
    }
}

/// Does a [`Task`] that a job sent to a cluster, and returns the bytes that the job expects back.
pub fn serve_task(mut task: Task, games: &Registry, context: &Context) -> Result<Vec<u8>> {
    let mut context = context.clone();
    (context.files, context.cluster) = (std::mem::take(&mut task.files).into(), None);
    match task.kind.as_str() {
        "exploit" => crate::jobs::exploit::exact::serve(&task, &context),
        "sweep" => experiment::serve(&task, games, &context),
        "open-hands" => {
            parlour_odds::serve_open_hands(&Dominoes::from_spec(&task.game.parse()?)?, &task, &context)
        }
        _ => games.game(&task.game)?.serve(&task, &context),
    }
}
