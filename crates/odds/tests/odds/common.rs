//! Questions that name their game.

use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{Result, Spec};
use parlour_jobs::Context;
use parlour_odds::{Query, Question};

pub fn asking(game: &str, agent: &str) -> Question {
    Question { game: game.into(), ..Question::new(agent) }
}

pub fn query(question: &Question, context: &Context) -> Result<Query> {
    let spec: Spec = question.game.parse()?;
    match spec.name() {
        "draughts" => Query::of_games(&Draughts::from_spec(&spec)?, question, context),
        _ => Query::of_hands(&Dominoes::from_spec(&spec)?, question, context),
    }
}
