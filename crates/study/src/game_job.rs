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

/// One job's generic part, for the games of one type. Each function takes such a game first.
pub(crate) struct Compiled<J: GameJob> {
    pub prepare: fn(&dyn Any, &J, &Context) -> Result<J::Part>,
    pub serve: fn(&dyn Any, &Task, &Context) -> Result<Vec<u8>>,
}

/// The jobs that have been compiled for one type of game, by their types.
#[derive(Default)]
pub(crate) struct JobTable(HashMap<TypeId, Box<dyn Any + Send + Sync>>);

impl JobTable {
    pub fn insert<J: GameJob, G: Roster>(&mut self) {
        let compiled = Compiled::<J> {
            prepare: |game, job, context| job.prepare_for(typed::<G>(game), context),
            serve: |game, task, context| J::serve_for(typed::<G>(game), task, context),
        };
        self.0.insert(TypeId::of::<J>(), Box::new(compiled));
    }

    pub fn get<J: GameJob>(&self) -> &Compiled<J> {
        let found = self.0.get(&TypeId::of::<J>()).and_then(|job| job.downcast_ref());
        found.expect("the list of jobs has every `GameJob` for each game")
    }
}

fn typed<G: Roster>(game: &dyn Any) -> &G {
    game.downcast_ref().expect("a game has the table of its own type")
}
