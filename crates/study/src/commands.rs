//! Jobs as values, which read their specs from flags or from keys.

use clap::ArgMatches;
use parlour_core::Result;
use parlour_jobs::{Context, Task, keys};
use serde_json::{Map, Value};

use crate::game_job::GameJob;
use crate::jobs::{self, JobList, Offer, UserJob};
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry, StepRole};

/// A job whose type is no longer known, and whose result is only to be shown.
pub(crate) trait AnyJob: Send + Sync {
    fn prepare_output(&self, games: &Registry, context: &Context) -> Result<Prepared<Output>>;
}

impl<J: Job<Result: Present>> AnyJob for J {
    fn prepare_output(&self, games: &Registry, context: &Context) -> Result<Prepared<Output>> {
        Ok(self.prepare(games, context)?.map(|result| result.output()))
    }
}

/// A kind of job, for those who have its name and not its type.
#[derive(Clone, Copy, Debug)]
pub struct Command {
    /// See [`Job::NAME`].
    pub name: &'static str,
    /// Where users can ask for it.
    pub offer: Offer,
    /// The keys of its spec in their order, each with its empty value.
    pub keys: fn() -> Map<String, Value>,
    /// Adds its flags and its help to a command.
    pub add_flags: fn(clap::Command) -> clap::Command,
    /// See [`Job::STEP`].
    pub role: StepRole,
    pub(crate) tasks: &'static [&'static str],
    pub(crate) serve: fn(&Task, &Registry, &Context) -> Result<Vec<u8>>,
    pub(crate) read_flags: fn(&ArgMatches) -> Result<Box<dyn AnyJob>, clap::Error>,
    read_keys: KeyReader,
}

type KeyReader = fn(&str, Map<String, Value>, &[&str]) -> Result<Box<dyn AnyJob>>;

impl JobList for Vec<Command> {
    fn offer<J: UserJob>(&mut self, offer: Offer) {
        self.push(Command::of::<J>(offer));
    }

    fn compile_for_each_game<J: GameJob>(&mut self) {}
}

impl Command {
    pub(crate) fn of<J: UserJob>(offer: Offer) -> Self {
        Self {
            name: J::NAME,
            offer,
            keys: || keys::of(&J::default()),
            add_flags: J::augment_args,
            role: J::STEP,
            tasks: J::TASKS,
            serve: J::serve,
            read_flags: |flags| Ok(Box::new(J::from_arg_matches(flags)?)),
            read_keys: |what, keys, known| Ok(Box::new(keys::read::<J>(what, keys, known)?)),
        }
    }

    /// Those of the list of jobs.
    pub(crate) fn listed() -> Vec<Self> {
        let mut commands = Vec::new();
        jobs::list(&mut commands);
        commands
    }

    /// Those that can be steps of an experiment.
    pub(crate) fn steps() -> impl Iterator<Item = Self> {
        Self::listed().into_iter().filter(|command| command.offer == Offer::Step)
    }

    /// The spec with these `keys`. `other_keys` may also be suggested for one that is unknown.
    pub(crate) fn read(&self, keys: Map<String, Value>, other_keys: &[&str]) -> Result<Box<dyn AnyJob>> {
        let own = (self.keys)();
        let known: Vec<_> = own.keys().map(String::as_str).chain(other_keys.iter().copied()).collect();
        (self.read_keys)(&format!("{} key", self.name), keys, &known)
    }
}
