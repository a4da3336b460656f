//! A game's own search as the teacher.

use std::sync::Arc;

use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Game, Result, Turn};
use parlour_mcts::{Lesson, softmax};
use parlour_net::QuantisedNet;

use crate::Settings;

/// Makes an agent that searches with a net to a depth, and whose analysis values every move.
pub type Tutor<G> = fn(Arc<QuantisedNet>, u32) -> Box<dyn Agent<G>>;

pub(crate) fn teach<G: Game>(
    tutor: &mut dyn Agent<G>,
    turn: &Turn<'_, G>,
    settings: &Settings,
    rng: &mut Rng,
) -> Result<Lesson> {
    let opinions = tutor.analyse(turn, rng)?.moves;
    let values = || opinions.iter().map(|opinion| opinion.value.unwrap_or(0.0));
    // As logits, so that good and bad moves still differ in a position that is nearly won or lost.
    let logit = |value: f32| 0.5 * libm::logf((1.001 + value) / (1.001 - value));
    let mut policy: Vec<_> = values().map(|value| settings.value_scale * logit(value)).collect();
    let mut played: Vec<_> = policy.iter().map(|logit| logit / settings.noise.max(1e-3)).collect();
    softmax(&mut policy);
    softmax(&mut played);
    let sims = opinions.iter().map(|opinion| opinion.visits).sum::<u64>() as u32;
    Ok(Lesson { chosen: random::weighted(rng, &played), value: values().fold(-1.0, f32::max), policy, sims })
}
