//! Agents as a session uses them: named by level, and asked about a copy of the game.

use std::sync::Arc;

use parking_lot::Mutex;
use parlour_agents::Roster;
use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::random::Rng;
use parlour_core::{Agent, Error, Game, Player, Playing, Result, Spec, Turn};
use parlour_jobs::Context;
use parlour_report::Qualifications;

use crate::evaluation::Evaluation;
use crate::game::TableGame;

pub(crate) struct Level {
    pub name: &'static str,
    draughts: &'static str,
    dominoes: &'static str,
}

pub(crate) const LEVELS: [Level; 6] = [
    Level { name: "beginner", draughts: "greedy", dominoes: "random" },
    Level { name: "easy", draughts: "mcts:sims=30", dominoes: "greedy" },
    Level { name: "medium", draughts: "net:sims=8", dominoes: "net:sims=0" },
    Level { name: "strong", draughts: "net", dominoes: "net" },
    Level { name: "expert", draughts: "net:sims=20000", dominoes: "net:sims=4000" },
    Level { name: "full", draughts: "net:ms=2000", dominoes: "net:ms=2000" },
];

/// The level of the opponent that nobody chose.
pub(crate) const DEFAULT_LEVEL: &str = "strong";
/// The level of hints, which should see as far as any opponent.
pub(crate) const HINT_LEVEL: &str = "full";

pub(crate) fn level(name: &str) -> Option<&'static Level> {
    LEVELS.iter().find(|level| level.name.eq_ignore_ascii_case(name.trim()))
}

/// The agent that `name` stands for in `game`, if it is a level, or else `name` itself.
pub(crate) fn agent_name(game: TableGame, name: &str) -> &str {
    match (level(name), game) {
        (Some(level), TableGame::Draughts(_)) => level.draughts,
        (Some(level), TableGame::Dominoes(_)) => level.dominoes,
        (None, _) => name,
    }
}

/// A game as it stands, and the moves that the laws leave open.
pub(crate) struct Query<G: Game> {
    pub playing: Playing<G>,
    pub legal: Vec<G::Move>,
}

pub(crate) enum AnyQuery {
    Draughts(Box<Query<Draughts>>),
    Dominoes(Box<Query<Dominoes>>),
}

/// Whether an agent is to evaluate every move, or only to choose one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Choice,
    Reasons,
}

/// An agent for either game.
#[derive(Clone)]
pub(crate) enum AnyAgent {
    Draughts(AgentSource<Draughts>),
    Dominoes(AgentSource<Dominoes>),
}

impl AnyAgent {
    /// The agent that a level or an agent's name stands for.
    pub fn new(game: TableGame, name: &str, context: &Context) -> Result<Self> {
        let name = agent_name(game, name);
        match game {
            TableGame::Draughts(game) => AgentSource::new(&game, name, context).map(Self::Draughts),
            TableGame::Dominoes(game) => AgentSource::new(&game, name, context).map(Self::Dominoes),
        }
    }

    pub fn qualifications(&self) -> &Qualifications {
        match self {
            Self::Draughts(source) => &source.qualifications,
            Self::Dominoes(source) => &source.qualifications,
        }
    }

    pub fn evaluate(&self, query: &AnyQuery, detail: Detail, rng: &mut Rng) -> Result<Evaluation> {
        match (self, query) {
            (Self::Draughts(source), AnyQuery::Draughts(query)) => source.evaluate(query, detail, rng),
            (Self::Dominoes(source), AnyQuery::Dominoes(query)) => source.evaluate(query, detail, rng),
            _ => Err(Error::failure("the agent plays the other game")),
        }
    }
}

type SharedAgent<G> = Arc<Mutex<Box<dyn Agent<G>>>>;

#[derive(Clone)]
pub(crate) struct AgentSource<G: Game> {
    player: Player<G>,
    qualifications: Qualifications,
    /// Only an engine, which is slow to start, is kept between moves: an idle session then holds no search tree.
    engine: Option<SharedAgent<G>>,
}

impl<G: Roster> AgentSource<G> {
    fn new(game: &G, name: &str, context: &Context) -> Result<Self> {
        let player = parlour_agents::player(game, name, context)?;
        let engine = (name.parse::<Spec>()?.name() == "engine").then(|| Arc::new(Mutex::new(player.agent())));
        let qualifications = Qualifications::of_players(game, [&player]);
        Ok(Self { player, qualifications, engine })
    }

    fn evaluate(&self, query: &Query<G>, detail: Detail, rng: &mut Rng) -> Result<Evaluation> {
        let agent = self.engine.clone().unwrap_or_else(|| Arc::new(Mutex::new(self.player.agent())));
        let mut agent = agent.lock();
        query.playing.with_turn(agent.sees_all(), |turn| {
            let turn = Turn { legal: &query.legal, ..*turn };
            if detail == Detail::Choice {
                return agent.choose(&turn, rng).map(Evaluation::bare);
            }
            let mut evaluation = Evaluation::of(&agent.analyse(&turn, rng)?);
            if !self.qualifications.is_empty() {
                evaluation
                    .remarks
                    .push(self.qualifications.after("The values are the agent's estimates") + ".");
            }
            Ok(evaluation)
        })
    }
}
