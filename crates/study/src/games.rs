//! The games that come with parlour, and how another joins them and gets every job.

use std::marker::PhantomData;
use std::sync::{Arc, LazyLock};

use parlour_agents::Roster;
use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{Result, Spec};
use parlour_odds::Query;

use crate::game_job::{GameJob, JobTable};
use crate::jobs::{self, JobList, Offer, UserJob};
use crate::registry::{NamedGame, QueryMaker, Registry};

const IN_PYTHON: &str = "such games need the Python package, whose command is `python -m parlour`";

impl Default for Registry {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Registry> = LazyLock::new(Registry::built_in);
        BUILT_IN.clone()
    }
}

impl Registry {
    fn built_in() -> Self {
        let mut games = Self::empty().with_options("draughts", Draughts::from_spec);
        games.hints =
            &[("checkers", "did you mean `draughts`?"), ("python", IN_PYTHON), ("openspiel", IN_PYTHON)];
        games.with_odds("dominoes", |typed| Dominoes::from_spec(&typed.parse()?), Query::of_hands)
    }

    /// Adds a game that has no options, under the name that it displays.
    #[must_use]
    pub fn with<G: Roster>(self, game: G) -> Self {
        self.with_options(&game.to_string(), move |spec| spec.allow(&[]).map(|()| game.clone()))
    }

    /// Adds the game called `name`, which `read` makes from the options that follow the name.
    #[must_use]
    pub fn with_options<G: Roster>(
        self,
        name: &str,
        read: impl Fn(&Spec) -> Result<G> + Send + Sync + 'static,
    ) -> Self {
        self.with_family(name, move |typed| read(&typed.parse()?))
    }

    /// Adds the games whose names are `family`, a colon and any text. `read` is given the whole name.
    #[must_use]
    pub fn with_family<G: Roster>(
        self,
        family: &str,
        read: impl Fn(&str) -> Result<G> + Send + Sync + 'static,
    ) -> Self {
        self.with_odds(family, read, Query::of_games)
    }

    /// Adds a game that brings its own way to answer questions about odds.
    fn with_odds<G: Roster>(
        mut self,
        name: &str,
        read: impl Fn(&str) -> Result<G> + Send + Sync + 'static,
        query: QueryMaker<G>,
    ) -> Self {
        let mut compiler = Compiler::<G> { game: PhantomData, table: JobTable::default() };
        jobs::list(&mut compiler);
        let table = Arc::new(compiler.table);
        let read = move |typed: &str| Ok(NamedGame::new(read(typed)?, query, table.clone()));
        self.insert(name, Arc::new(read));
        self
    }
}

struct Compiler<G> {
    game: PhantomData<G>,
    table: JobTable,
}

impl<G: Roster> JobList for Compiler<G> {
    fn offer<J: UserJob>(&mut self, _offer: Offer) {}

    fn compile_for_each_game<J: GameJob>(&mut self) {
        self.table.insert::<J, G>();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_name_gets_the_nearest_one() {
        for typed in ["drafts", "checkers"] {
            let message = Registry::default().game(typed).map(drop).unwrap_err().to_string();
            assert!(message.contains("did you mean `draughts`?"), "{message}");
        }
    }
}
