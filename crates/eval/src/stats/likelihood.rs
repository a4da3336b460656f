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
        let steps = (counts.len() - 1) as f64;
        let cell = |(step, &count)| (step as f64 / steps, f64::max(count as f64, EMPTY_COUNT));
        Self { cells: counts.iter().enumerate().map(cell).collect() }
    }

    /// How much log-likelihood is lost by holding the mean at `mean`, which is strictly between 0 and 1.
    ///
    /// The likeliest distribution with that mean divides each count by 1 + t(score - mean), and the right t is
    /// the one that maximises the sum below, which is concave.
    pub(super) fn cost(&self, mean: f64) -> f64 {
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        let mut tilt = 0.0;
        for _ in 0..200 {
            let (mut slope, mut curvature) = (0.0, 0.0);
            for &(score, count) in &self.cells {
                let term = (score - mean) / (1.0 + tilt * (score - mean));
                slope += count * term;
                curvature += count * term * term;
            }
            (low, high) = if slope > 0.0 { (tilt, high) } else { (low, tilt) };
            let newton = tilt + slope / curvature;
            let next = if low < newton && newton < high { newton } else { f64::midpoint(low, high) };
            let at_a_pole = self.cells.iter().any(|(score, _)| next * (score - mean) <= -1.0);
            if slope * slope / curvature < 1e-14 || next == tilt || at_a_pole {
                break;
            }
            tilt = next;
        }
        self.cells.iter().map(|(score, count)| count * libm::log1p(tilt * (score - mean))).sum()
    }

    /// The farthest mean from `inside` toward `outside` that costs no more than `allowance`.
    pub(super) fn reach(&self, mut inside: f64, mut outside: f64, allowance: f64) -> f64 {
        while (inside - outside).abs() > 1e-14 {
            let middle = f64::midpoint(inside, outside);
            if self.cost(middle) <= allowance { inside = middle } else { outside = middle }
        }
        inside
    }
}
