//! The games that a program knows by name.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use parlour_agents::Roster;
use parlour_core::{Error, Result, text};
use parlour_jobs::{Context, Task};
use parlour_odds::{Query, Question};
use parlour_records::{Games, RecordRules};

use crate::game_job::{GameJob, JobTable};

/// The games that a program knows. The default has draughts and dominoes.
#[derive(Clone)]
pub struct Registry {
    listings: Vec<Listing>,
    /// Names that people try, each with what to tell them.
    pub(crate) hints: &'static [(&'static str, &'static str)],
}

#[derive(Clone)]
struct Listing {
    name: String,
    read: Arc<NameReader>,
}

/// Is given the whole name as it was typed.
type NameReader = dyn Fn(&str) -> Result<NamedGame> + Send + Sync;
pub(crate) type QueryMaker<G> = fn(&G, &Question, &Context) -> Result<Query>;

impl Registry {
    /// One with no games.
    pub fn empty() -> Self {
        Self { listings: Vec::new(), hints: &[] }
    }

    /// Adds the game called `name`, in place of any that has that name.
    pub(crate) fn insert(&mut self, name: &str, read: Arc<NameReader>) {
        let name = name.to_lowercase();
        self.listings.retain(|listing| listing.name != name);
        self.listings.push(Listing { name, read });
    }

    /// The names of its games.
    pub fn names(&self) -> Vec<&str> {
        self.listings.iter().map(|listing| listing.name.as_str()).collect()
    }

    /// The game that a name such as `dominoes:players=4` stands for.
    pub fn game(&self, typed: &str) -> Result<NamedGame> {
        let name = typed.split(':').next().unwrap_or_default().trim().to_lowercase();
        let game = self.listing(&name).and_then(|listing| (listing.read)(typed));
        game.map_err(|error| error.about("game"))
    }

    fn listing(&self, name: &str) -> Result<&Listing> {
        self.listings.iter().find(|listing| listing.name == name).ok_or_else(|| {
            match self.hints.iter().find(|(tried, _)| *tried == name) {
                Some((_, hint)) => Error::usage(format!("unknown game `{name}`; {hint}")),
                None => text::unknown("game", name, &self.names()),
            }
        })
    }
}

impl Games for Registry {
    fn record_rules(&self, name: &str) -> Result<RecordRules> {
        Ok(self.game(name)?.game.record_rules())
    }
}

/// A game of the [`Registry`] with its options, whose type is no longer known. It displays its full name.
#[derive(Clone)]
pub struct NamedGame {
    game: Arc<dyn AnyRegistered>,
    jobs: Arc<JobTable>,
}

impl NamedGame {
    pub(crate) fn new<G: Roster>(game: G, query: QueryMaker<G>, jobs: Arc<JobTable>) -> Self {
        Self { jobs, game: Arc::new(Registered { game, query }) }
    }

    /// Its rules, if they are of the type `G`. This is for the work that only one game has.
    pub fn rules<G: Roster>(&self) -> Option<&G> {
        self.game.rules().downcast_ref()
    }

    /// Checks a question about its odds.
    pub(crate) fn query(&self, question: &Question, context: &Context) -> Result<Query> {
        self.game.query(question, context)
    }

    /// [`GameJob::prepare_for`] this game.
    pub(crate) fn prepare<J: GameJob>(&self, job: &J, context: &Context) -> Result<J::Part> {
        (self.jobs.get::<J>().prepare)(self.game.rules(), job, context)
    }

    /// [`GameJob::serve_for`] this game.
    pub(crate) fn serve<J: GameJob>(&self, task: &Task, context: &Context) -> Result<Vec<u8>> {
        (self.jobs.get::<J>().serve)(self.game.rules(), task, context)
    }
}

impl fmt::Display for NamedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.game.name())
    }
}

/// What a game brings to several jobs.
struct Registered<G> {
    game: G,
    query: QueryMaker<G>,
}

trait AnyRegistered: Send + Sync {
    fn name(&self) -> String;
    fn rules(&self) -> &dyn Any;
    fn record_rules(&self) -> RecordRules;
    fn query(&self, question: &Question, context: &Context) -> Result<Query>;
}

impl<G: Roster> AnyRegistered for Registered<G> {
    fn name(&self) -> String {
        self.game.to_string()
    }

    fn rules(&self) -> &dyn Any {
        &self.game
    }

    fn record_rules(&self) -> RecordRules {
        RecordRules::of(&self.game)
    }

    fn query(&self, question: &Question, context: &Context) -> Result<Query> {
        (self.query)(&self.game, question, context)
    }
}
