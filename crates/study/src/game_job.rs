//! How generic code runs on a game whose name is known only at run time.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use parlour_agents::Roster;
use parlour_core::{Error, Result};
use parlour_jobs::{Context, Task};

/// The part of a job that is generic over its game. The registry compiles it for each game that it is given, and
/// [`NamedGame::prepare`](crate::NamedGame::prepare) calls it for a game whose name is known only at run time.
pub(crate) trait GameJob: 'static {
    /// Usually the whole [prepared](crate::Prepared) job.
    type Part: 'static;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Self::Part>;

    fn serve_for<G: Roster>(_game: &G, task: &Task, _context: &Context) -> Result<Vec<u8>> {
        Err(unknown_task(task))
    }
}

pub(crate) fn unknown_task(task: &Task) -> Error {
    Error::failure(format!("no job has tasks of the kind `{}`; is parlour the same everywhere?", task.kind))
}

/// One job's generic part, for one game.
pub(crate) trait Compiled<J: GameJob>: Send + Sync {
    fn prepare(&self, job: &J, context: &Context) -> Result<J::Part>;
    fn serve(&self, task: &Task, context: &Context) -> Result<Vec<u8>>;
}

impl<G: Roster, J: GameJob> Compiled<J> for G {
    fn prepare(&self, job: &J, context: &Context) -> Result<J::Part> {
        job.prepare_for(self, context)
    }

    fn serve(&self, task: &Task, context: &Context) -> Result<Vec<u8>> {
        J::serve_for(self, task, context)
    }
}

/// The jobs that have been compiled for one game, by their types.
#[derive(Default)]
pub(crate) struct JobTable(HashMap<TypeId, Box<dyn Any + Send + Sync>>);

impl JobTable {
    pub fn insert<J: GameJob>(&mut self, game: &impl Roster) {
        let compiled: Box<dyn Compiled<J>> = Box::new(game.clone());
        self.0.insert(TypeId::of::<J>(), Box::new(compiled));
    }

    pub fn get<J: GameJob>(&self) -> &dyn Compiled<J> {
        let found = self.0.get(&TypeId::of::<J>()).and_then(|job| job.downcast_ref::<Box<dyn Compiled<J>>>());
        found.expect("the list of jobs has every `GameJob` for each game").as_ref()
    }
}
