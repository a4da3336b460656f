//! The options that several agents share.

use std::ops::RangeInclusive;
use std::time::Duration;

use parlour_core::{Budget, Error, Result, Spec, TimeControl};
use parlour_jobs::Context;
use parlour_mcts::Tuning;

use crate::Roster;

pub(crate) const MAX_SIMS: u32 = 1_000_000_000;
const MAX_MS: u64 = 3_600_000;
pub(crate) const TUNING: [&str; 9] = [
    "exploration",
    "proofs",
    "repetitions",
    "tree_reuse",
    "reuse",
    "beliefs",
    "minimax",
    "extensions",
    "transpositions",
];

/// The budget given as a time, or as a count under `key`.
pub(crate) fn budget(
    game: &impl Roster,
    spec: &Spec,
    key: &str,
    counts: RangeInclusive<u32>,
) -> Result<Option<Budget>> {
    match (spec.number(key, counts)?, time(game, spec, MAX_MS)?) {
        (Some(_), Some(_)) => {
            let timed = if spec.text("tc").is_some() { "tc" } else { "ms" };
            Err(Error::usage(format!("give {} either `{key}` or `{timed}`, not both", spec.name())))
        }
        (count, time) => Ok(count.map(Budget::Count).or(time.map(Budget::Time))),
    }
}

/// The time for a move: `ms`, or the first move's share of `tc`, which stands wherever no clock runs.
pub(crate) fn time(game: &impl Roster, spec: &Spec, max_ms: u64) -> Result<Option<Duration>> {
    match (spec.number("ms", 1..=max_ms)?, time_control(game, spec)?) {
        (Some(_), Some(_)) => {
            Err(Error::usage(format!("give {} either `ms` or `tc`, not both", spec.name())))
        }
        (ms, control) => Ok(ms
            .map(Duration::from_millis)
            .or(control.map(|control| control.share(control.first_time(), 0)))),
    }
}

pub(crate) fn time_control(game: &impl Roster, spec: &Spec) -> Result<Option<TimeControl>> {
    spec.text("tc").map_or(Ok(None), |typed| TimeControl::parse(typed, game.clock_horizon()))
}

/// `tuning` with the changes that `spec` makes. A change that can have no effect in `game` gets a warning.
pub(crate) fn tuning<G: Roster>(
    game: &G,
    spec: &Spec,
    mut tuning: Tuning,
    context: &Context,
) -> Result<Tuning> {
    let (is_open, has_net) = (parlour_mcts::is_open(game), tuning == Tuning::NET);
    let applies = |key: &str| match key {
        "proofs" => is_open && !has_net,
        "repetitions" => game.can_repeat(),
        "tree_reuse" | "reuse" => is_open,
        "beliefs" => game.has_hidden_information() && has_net,
        "minimax" | "extensions" | "transpositions" => is_open && has_net,
        _ => true,
    };
    let searches = spec.text("sims") != Some("0");
    for key in TUNING {
        if spec.text(key).is_some() && !(applies(key) && searches) {
            let search = if searches { "" } else { " with no simulations" };
            context.warn(&format!("`{key}` has no effect on {}{search} in {game}", spec.name()));
        }
    }
    tuning.exploration = spec.number("exploration", 0.0..=100.0)?.unwrap_or(tuning.exploration);
    tuning.proofs = spec.switch("proofs")?.unwrap_or(tuning.proofs);
    tuning.repetitions = spec.switch("repetitions")?.unwrap_or(tuning.repetitions);
    tuning.reuse = spec.switch("tree_reuse")?.or(spec.switch("reuse")?).unwrap_or(tuning.reuse);
    tuning.beliefs = spec.switch("beliefs")?.unwrap_or(tuning.beliefs);
    tuning.minimax = spec.switch("minimax")?.unwrap_or(tuning.minimax);
    tuning.extensions = spec.switch("extensions")?.unwrap_or(tuning.extensions);
    tuning.transpositions = spec.switch("transpositions")?.unwrap_or(tuning.transpositions);
    Ok(tuning)
}
