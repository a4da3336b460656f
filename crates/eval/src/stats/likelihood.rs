//! The likelihood of a mean score, with no model of how scores are spread about it.

/// What stands in for an empty count, so that a score that was not seen stays possible. Engine testers use this.
const EMPTY_COUNT: f64 = 0.001;

/// Counts of scores that are evenly spaced from 0 to 1.
pub(super) struct Likelihood {
    /// Each score with its count.
    cells: Vec<(f64, f64)>,
}

impl Likelihood {
    pub(super) fn new(counts: &[u64]) -> Self {
        Self { cells: scores(counts).map(|(score, count)| (score, count.max(EMPTY_COUNT))).collect() }
    }

    /// How much log-likelihood is lost by holding the mean at `mean`, which is strictly between 0 and 1.
    pub(super) fn cost(&self, mean: f64) -> f64 {
        let gaps = self.cells.iter().map(|(score, count)| (score - mean, *count));
        cost_at(gaps.clone(), best_tilt(gaps, -1.0 / (1.0 - mean), 1.0 / mean))
    }

    /// How much is lost by holding the mean at `effect` standard deviations above `even`.
    ///
    /// Near a given mean and deviation that condition is linear, so it is solved there and the solution gives the
    /// next mean and deviation: Van den Bergh, "Comments on normalized Elo", section 4.1, as fastchess applies it.
    pub(super) fn normalised_cost(&self, even: f64, effect: f64) -> f64 {
        let total: f64 = self.cells.iter().map(|(_, count)| count).sum();
        // The start is the mix of 0 and 1 that meets the condition, so that every step has a solution.
        let square = effect * effect;
        let mut mean =
            (even + square / 2.0 + effect * (even * (1.0 - even) + square / 4.0).sqrt()) / (1.0 + square);
        let (mut deviation, mut cost) = ((mean * (1.0 - mean)).sqrt(), f64::INFINITY);
        for _ in 0..200 {
            let gap = move |score: f64| {
                score - even - effect * (deviation + (score - mean).powi(2) / deviation) / 2.0
            };
            let gaps = self.cells.iter().map(|&(score, count)| (gap(score), count));
            let (least, greatest) =
                gaps.clone().fold((0.0, 0.0), |(low, high), (gap, _)| (gap.min(low), gap.max(high)));
            let tilt = best_tilt(gaps.clone(), -1.0 / greatest, -1.0 / least);
            let last_cost = std::mem::replace(&mut cost, cost_at(gaps, tilt));
            if (cost - last_cost).abs() < 1e-9 {
                break;
            }
            let chances =
                self.cells.iter().map(|&(score, count)| (score, count / total / (1.0 + tilt * gap(score))));
            mean = chances.clone().map(|(score, chance)| chance * score).sum();
            deviation = chances.map(|(score, chance)| chance * (score - mean).powi(2)).sum::<f64>().sqrt();
        }
        cost
    }
}

/// Each score from 0 to 1, with its count.
pub(super) fn scores(counts: &[u64]) -> impl Iterator<Item = (f64, f64)> + Clone {
    let steps = (counts.len() - 1) as f64;
    counts.iter().enumerate().map(move |(step, &count)| (step as f64 / steps, count as f64))
}

/// The likeliest distribution under which some gap has a mean of zero divides each count by 1 + tilt × gap. This
/// is the log-likelihood that it loses, given each gap with its count.
pub(super) fn cost_at(gaps: impl Iterator<Item = (f64, f64)>, tilt: f64) -> f64 {
    gaps.map(|(gap, count)| count * libm::log1p(tilt * gap)).sum()
}

/// The tilt between `low` and `high` that maximises [`cost_at`], which is concave. The range must hold 0.
pub(super) fn best_tilt(gaps: impl Iterator<Item = (f64, f64)> + Clone, mut low: f64, mut high: f64) -> f64 {
    let mut tilt = 0.0;
    for _ in 0..200 {
        let (mut slope, mut curvature) = (0.0, 0.0);
        for (gap, count) in gaps.clone() {
            let term = gap / (1.0 + tilt * gap);
            slope += count * term;
            curvature += count * term * term;
        }
        (low, high) = if slope > 0.0 { (tilt, high) } else { (low, tilt) };
        let newton = tilt + slope / curvature;
        let next = if low < newton && newton < high { newton } else { f64::midpoint(low, high) };
        let at_a_pole = gaps.clone().any(|(gap, _)| next * gap <= -1.0);
        if slope * slope / curvature < 1e-14 || next == tilt || at_a_pole {
            break;
        }
        tilt = next;
    }
    tilt
}
