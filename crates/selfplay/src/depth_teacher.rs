//! A game's own search as the teacher.

use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Analysis, Game, Result, Turn};
use parlour_mcts::{Target, softmax};

use crate::Settings;

/// The share of the policy's target that is spread over all the moves, as a small search often errs.
const DOUBT: f32 = 0.02;

pub(crate) fn teach<G: Game>(
    search: &mut dyn Agent<G>,
    turn: &Turn<'_, G>,
    settings: &Settings,
    rng: &mut Rng,
) -> Result<Target> {
    if settings.nodes == 0 {
        teach_values(search, turn, settings, rng)
    } else {
        teach_best(search, turn, settings, rng)
    }
}

/// The policy is to find the best move. Now and then another is played, unless it would make the game lopsided.
fn teach_best<G: Game>(
    search: &mut dyn Agent<G>,
    turn: &Turn<'_, G>,
    settings: &Settings,
    rng: &mut Rng,
) -> Result<Target> {
    let mut sims = 0;
    let mut best_of = |legal, rng: &mut Rng| {
        let Analysis { best, moves } = search.analyse(&Turn { legal, ..*turn }, rng)?;
        sims += moves.iter().map(|opinion| opinion.visits as u32).sum::<u32>();
        let at = moves.iter().position(|opinion| opinion.choice == best).unwrap_or(0);
        Result::Ok((at, moves[at].value.unwrap_or(0.0)))
    };
    let (best, value) = best_of(turn.legal, rng)?;
    let mut policy = vec![DOUBT / turn.legal.len() as f32; turn.legal.len()];
    policy[best] += 1.0 - DOUBT;
    let other = random::below(rng, turn.legal.len());
    let is_tried = other != best && random::unit(rng) < settings.deviation;
    let loss = if is_tried { value - best_of(&turn.legal[other..=other], rng)?.1 } else { f32::INFINITY };
    let (chosen, regret) = if loss <= settings.deviation_loss { (other, loss) } else { (best, 0.0) };
    Ok(Target { chosen, value, regret, policy, sims })
}

/// The policy is to follow the values of all the moves, and so does play.
fn teach_values<G: Game>(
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
    let (chosen, value) = (random::weighted(rng, &played), values().fold(-1.0, f32::max));
    Ok(Target { chosen, value, regret: value - opinions[chosen].value.unwrap_or(0.0), policy, sims })
}
