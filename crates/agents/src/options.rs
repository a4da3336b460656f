//! The options that several agents share.

use std::ops::RangeInclusive;
use std::time::Duration;

use parlour_core::{Budget, Error, Result, Spec};
use parlour_mcts::Tuning;

pub(crate) const MAX_SIMS: u32 = 1_000_000_000;
const MAX_MS: u64 = 3_600_000;
pub(crate) const TUNING: [&str; 7] =
    ["exploration", "spread", "trust", "proofs", "repetitions", "reuse", "beliefs"];

/// The budget given as `ms`, or as a count under `key`.
pub(crate) fn budget(spec: &Spec, key: &str, counts: RangeInclusive<u32>) -> Result<Option<Budget>> {
    match (spec.number(key, counts)?, spec.number("ms", 1..=MAX_MS)?) {
        (Some(_), Some(_)) => {
            Err(Error::usage(format!("give {} either `{key}` or `ms`, not both", spec.name())))
        }
        (count, ms) => Ok(count.map(Budget::Count).or(ms.map(|ms| Budget::Time(Duration::from_millis(ms))))),
    }
}

pub(crate) fn tuning(spec: &Spec, mut tuning: Tuning) -> Result<Tuning> {
    tuning.exploration = spec.number("exploration", 0.0..=100.0)?.unwrap_or(tuning.exploration);
    tuning.spread = spec.number("spread", 0.0..=1.0)?.unwrap_or(tuning.spread);
    tuning.trust = spec.number("trust", 0.0..=1.0)?.unwrap_or(tuning.trust);
    let Tuning { proofs, repetitions, reuse, beliefs, .. } = &mut tuning;
    for (key, switch) in TUNING[3..].iter().zip([proofs, repetitions, reuse, beliefs]) {
        *switch = spec.switch(key)?.unwrap_or(*switch);
    }
    Ok(tuning)
}
