//! Bounds on the leader's score under best play, from the two best responses to a strategy.
//!
//! A leader who follows the strategy is sure of what the best response leaves it, and no leader can score more than
//! the best response does against a follower who follows it.

use std::path::PathBuf;

use parlour_agents::player;
use parlour_core::Result;
use parlour_core::dominoes::Dominoes;
use parlour_equilibrium::{Play, Table};
use parlour_jobs::Context;
use parlour_odds::{Query, Question};
use parlour_report::{Estimate, NORMAL_95};
use serde::{Deserialize, Serialize};

use crate::jobs::exploit::exact::{Response, respond};
use crate::jobs::exploit::responding::{Hands, JournalPlace};

/// The games in which a strategy plays itself, if its bounds are sampled.
const GAMES: u64 = 400_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Bounds {
    pub low: Estimate,
    pub high: Estimate,
    /// The distance between them.
    pub gap: Estimate,
    /// The hands that responded in each seat, unless all did.
    pub hands: Option<u64>,
}

impl Bounds {
    fn proven(low: f64, high: f64) -> Self {
        // Where the gap is nothing, rounding can put the two the wrong way round.
        Self {
            low: low.min(high).into(),
            high: low.max(high).into(),
            gap: (high - low).abs().into(),
            hands: None,
        }
    }
}

/// The bounds that `table` gives, from its own walks of the tree.
pub(super) fn prove(table: &mut Table, context: &Context) -> Result<Bounds> {
    let high = table.scores(0, Play::Best, context)?.mean();
    Ok(Bounds::proven(1.0 - table.scores(1, Play::Best, context)?.mean(), high))
}

/// The bounds that the strategy with this `file` gives.
pub(super) fn measure(
    game: &Dominoes,
    file: Vec<u8>,
    hands: Hands,
    journal: JournalPlace<'_>,
    context: &Context,
) -> Result<Bounds> {
    // Under a name in the context, the strategy travels to a cluster as any agent's file does.
    const NAME: &str = "equilibrium:path=@measured";
    let mut context = context.clone();
    context.files = std::collections::BTreeMap::from([(PathBuf::from("@measured"), file)]).into();
    let Response { score, gains, own_score, .. } =
        respond(game, &player(game, NAME, &context)?, hands, Some(journal), &context)?;
    let gap = score.map(|score| 2.0 * score - 1.0);
    let Hands::Sampled { count, seed } = hands else {
        return Ok(Bounds::proven(own_score - gains[1].value, own_score + gains[0].value));
    };
    let question = Question { games: Some(GAMES), seed, ..Question::new(NAME) };
    let odds = Query::of_hands(game, &question, &context)?.answer(None, &context)?.overall;
    let (own, [win, draw, _]) = (odds.score(), odds.chances);
    let own_margin = NORMAL_95 * ((win + draw / 4.0 - own * own) / GAMES as f64).sqrt();
    let bound = |gain: Estimate, sign: f64| {
        let (value, margin) = (own + sign * gain.value, own_margin.hypot(gain.high() - gain.value));
        Estimate::new(value, value - margin, value + margin)
    };
    Ok(Bounds { low: bound(gains[1], -1.0), high: bound(gains[0], 1.0), gap, hands: Some(count) })
}
