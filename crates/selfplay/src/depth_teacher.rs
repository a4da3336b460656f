//! A game's own search as the teacher.

use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Game, Result, Turn};
use parlour_mcts::{Target, softmax};

use crate::Settings;

pub(crate) fn teach<G: Game>(
    depth_search: &mut dyn Agent<G>,
    turn: &Turn<'_, G>,
    settings: &Settings,
    rng: &mut Rng,
) -> Result<Target> {
    let opinions = depth_search.analyse(turn, rng)?.moves;
    let values = || opinions.iter().map(|opinion| opinion.value.unwrap_or(0.0));
    // As logits, so that good and bad moves still differ in a position that is nearly won or lost.
    let logit = |value: f32| 0.5 * libm::logf((1.001 + value) / (1.001 - value));
    let mut policy: Vec<_> = values().map(|value| settings.value_scale * logit(value)).collect();
    let mut played: Vec<_> = policy.iter().map(|logit| logit / settings.noise.max(1e-3)).collect();
    softmax(&mut policy);
    softmax(&mut played);
    let sims = opinions.iter().map(|opinion| opinion.visits).sum::<u64>() as u32;
    Ok(Target { chosen: random::weighted(rng, &played), value: values().fold(-1.0, f32::max), policy, sims })
}
