//! Questions that name their game.

use parlour_core::{AnyGame, Result};
use parlour_jobs::Context;
use parlour_odds::{By, Query};

#[derive(Clone, Default, serde::Serialize)]
pub struct Question {
    pub game: String,
    pub agent: String,
    pub against: String,
    pub seat: usize,
    pub hand: Option<String>,
    pub moves: String,
    pub games: Option<u64>,
    pub seed: u64,
    pub by: Option<By>,
    pub study: bool,
}

impl Question {
    pub fn new(game: &str, agent: &str) -> Self {
        Self { game: game.into(), agent: agent.into(), against: agent.into(), ..Self::default() }
    }

    pub fn prepare(&self, context: &Context) -> Result<Query> {
        query(&self.game, &serde_json::from_value(serde_json::json!(self)).unwrap(), context)
    }
}

pub fn query(game: &str, question: &parlour_odds::Question, context: &Context) -> Result<Query> {
    match game.parse()? {
        AnyGame::Draughts(game) => Query::of_games(&game, question, context),
        AnyGame::Dominoes(game) => Query::of_hands(&game, question, context),
    }
}
