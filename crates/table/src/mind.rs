//! Agents as the table uses them: named by level, and asked about a copy of the game.

use std::sync::{Arc, Mutex, PoisonError};

use parlour_agents::Roster;
use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::random::Rng;
use parlour_core::{Agent, AnyGame, Context, Error, Game, Player, Playing, Result, Spec, Turn};

use crate::scene::{Opinion, Weighing};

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
pub(crate) const USUAL_LEVEL: &str = "strong";
/// The level of hints, which should see further than that opponent.
pub(crate) const ADVISING_LEVEL: &str = "expert";

pub(crate) fn level(name: &str) -> Option<&'static Level> {
    LEVELS.iter().find(|level| level.name.eq_ignore_ascii_case(name.trim()))
}

/// A game as it stands, and the moves that the laws leave open.
pub(crate) struct Question<G: Game> {
    pub playing: Playing<G>,
    pub legal: Vec<G::Move>,
}

pub(crate) enum Prompt {
    Draughts(Box<Question<Draughts>>),
    Dominoes(Box<Question<Dominoes>>),
}

/// Whether an agent is to weigh every move, or only to choose one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Choice,
    Reasons,
}

/// An agent for either game.
#[derive(Clone)]
pub(crate) enum Mind {
    Draughts(Thinker<Draughts>),
    Dominoes(Thinker<Dominoes>),
}

impl Mind {
    /// The agent that a level or an agent's name stands for.
    pub fn new(game: AnyGame, name: &str, context: &Context) -> Result<Self> {
        match game {
            AnyGame::Draughts(game) => {
                Thinker::new(&game, level(name).map_or(name, |level| level.draughts), context)
                    .map(Self::Draughts)
            }
            AnyGame::Dominoes(game) => {
                Thinker::new(&game, level(name).map_or(name, |level| level.dominoes), context)
                    .map(Self::Dominoes)
            }
        }
    }

    pub fn weigh(&self, prompt: &Prompt, depth: Depth, rng: &mut Rng) -> Result<Weighing> {
        match (self, prompt) {
            (Self::Draughts(thinker), Prompt::Draughts(question)) => thinker.weigh(question, depth, rng),
            (Self::Dominoes(thinker), Prompt::Dominoes(question)) => thinker.weigh(question, depth, rng),
            _ => Err(Error::failure("the agent plays the other game")),
        }
    }
}

type SharedAgent<G> = Arc<Mutex<Box<dyn Agent<G>>>>;

#[derive(Clone)]
pub(crate) struct Thinker<G: Game> {
    player: Player<G>,
    /// Only an engine, which is slow to start, is kept between moves: an idle table then holds no search tree.
    engine: Option<SharedAgent<G>>,
}

impl<G: Roster> Thinker<G> {
    fn new(game: &G, name: &str, context: &Context) -> Result<Self> {
        let player = parlour_agents::player(game, name, context)?;
        let engine = (name.parse::<Spec>()?.name() == "engine").then(|| Arc::new(Mutex::new(player.agent())));
        Ok(Self { player, engine })
    }

    fn weigh(&self, question: &Question<G>, depth: Depth, rng: &mut Rng) -> Result<Weighing> {
        let agent = self.engine.clone().unwrap_or_else(|| Arc::new(Mutex::new(self.player.agent())));
        let mut agent = agent.lock().unwrap_or_else(PoisonError::into_inner);
        question.playing.with_turn(agent.sees_all(), |turn| {
            let turn = Turn { legal: &question.legal, ..*turn };
            if depth == Depth::Choice {
                return Ok(Weighing { best: agent.choose(&turn, rng)?.to_string(), moves: Vec::new() });
            }
            let mut analysis = agent.analyse(&turn, rng)?;
            let rank = |opinion: &parlour_core::Opinion<G::Move>| {
                (opinion.choice == analysis.best, opinion.value.unwrap_or(-2.0), opinion.visits)
            };
            analysis.moves.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
            let moves = analysis.moves.iter().map(|opinion| Opinion {
                text: opinion.choice.to_string(),
                value: opinion.value,
                visits: opinion.visits,
            });
            Ok(Weighing { best: analysis.best.to_string(), moves: moves.collect() })
        })
    }
}
