//! The one-sided test whose limits are the ends of every interval.
//!
//! Its statistic rises with each pair's score, and its threshold and its limit on the tilt do not depend on the
//! scores at all. So a worse result can never have a higher bound.

use parlour_report::NORMAL_95;

use super::likelihood::{best_tilt, cost_at};

/// The chance left out at each end of an interval.
const TAIL: f64 = 0.025;

/// Pairs with one score, and the true mean that they are supposed to have.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub score: f64,
    pub supposed: f64,
    pub pairs: f64,
}

impl Group {
    /// The same pairs from the opponent's side.
    pub(super) fn mirrored(self) -> Self {
        Self { score: 1.0 - self.score, supposed: 1.0 - self.supposed, ..self }
    }
}

/// The evidence that the true means are higher than supposed, on a scale where 1 is the end of a 95% interval.
pub(super) fn evidence(groups: impl Iterator<Item = Group> + Clone) -> f64 {
    let pairs: f64 = groups.clone().map(|group| group.pairs).sum();
    let spread: f64 = groups.clone().map(|group| group.pairs * group.supposed * (1.0 - group.supposed)).sum();
    // The second term allows for the coarse steps of small counts. It is about the least that keeps the coverage
    // at 94% when every pair is won or lost, which is the coarsest case.
    let threshold = NORMAL_95 * NORMAL_95 / 2.0 + 2.6 / (2.0 + spread);
    // A steeper tilt would stake too much on the absence of bad results, which may only be rare. This limit gives
    // pairs that all scored alike the exact bound.
    let steepest = libm::expm1(threshold / pairs) / (1.0 / unseen_factor(pairs) - 1.0);
    let limit = steepest / groups.clone().map(|group| group.supposed).fold(0.0, f64::max);

    let gaps = groups.map(|group| (group.score - group.supposed, group.pairs));
    let slope = |tilt: f64| gaps.clone().map(|(gap, pairs)| pairs * gap / (1.0 + tilt * gap)).sum::<f64>();
    let tilt = if slope(limit) >= 0.0 { limit } else { best_tilt(gaps.clone(), 0.0, limit) };
    cost_at(gaps, tilt).max(0.0) / threshold
}

/// A result that none of so many `pairs` had may still have a chance of 1 less this (Clopper and Pearson).
pub(super) fn unseen_factor(pairs: f64) -> f64 {
    libm::pow(TAIL, 1.0 / pairs)
}

/// The farthest value from `inside` toward `outside` against which the `evidence` is no more than 1.
pub(super) fn bound(mut inside: f64, mut outside: f64, evidence: impl Fn(f64) -> f64) -> f64 {
    while (inside - outside).abs() > 1e-14 {
        let middle = f64::midpoint(inside, outside);
        if evidence(middle) <= 1.0 { inside = middle } else { outside = middle }
    }
    inside
}
