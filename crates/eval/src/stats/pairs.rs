//! The figures that counts of paired games give.

use std::cmp::Ordering;

use parlour_core::{Error, Result, Verdict};
use parlour_report::{Estimate, NORMAL_95};

use super::elo::{ELO_PER_LOGIT, elo_of_score};
use super::interval::{Group, bound, evidence};
use super::likelihood::{Likelihood, scores};
use super::sprt::{Sprt, SprtModel};

/// The most pairs that [`Pairs`] takes in one count.
const MAX_PAIRS: u64 = 1_000_000_000_000;

/// How many pairs gave A 0, ½, 1, 1½ and 2 points. With more than two sides a "pair" is one game in each seat,
/// and the counts go on to one point for each side.
///
/// ```
/// let pairs = parlour_eval::Pairs::new([34, 54, 63, 64, 75])?;
/// assert_eq!(pairs.elo().value.round(), 56.0);
/// # Ok::<(), parlour_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs {
    counts: Vec<u64>,
    sides: usize,
    /// The half points that ties among three or more sides gave out, beyond a point a game.
    surplus: u64,
}

impl Pairs {
    /// The five counts of a game with two sides, not all of them zero.
    pub fn new(counts: [u64; 5]) -> Result<Self> {
        match counts.into_iter().max() {
            Some(0) => Err(Error::usage("there are no pairs: at least one count must be above 0")),
            Some(1..=MAX_PAIRS) => Ok(Self { counts: counts.to_vec(), sides: 2, surplus: 0 }),
            _ => Err(Error::usage(format!("a count of pairs is over the limit of {MAX_PAIRS}"))),
        }
    }

    pub(crate) fn empty(sides: usize) -> Self {
        Self { counts: vec![0; 2 * sides + 1], sides, surplus: 0 }
    }

    /// Counts for games that were not paired, so that each "pair" is a single game.
    pub(crate) fn unpaired(sides: usize) -> Self {
        Self { sides, ..Self::empty(1) }
    }

    pub(crate) fn half_points(verdict: Verdict) -> usize {
        Verdict::Loss as usize - verdict as usize
    }

    pub(crate) fn add(&mut self, half_points: usize) {
        self.counts[half_points] += 1;
    }

    pub(crate) fn add_tie(&mut self, tied_sides: usize) {
        self.surplus += tied_sides.saturating_sub(2) as u64;
    }

    /// The counts, by A's half points.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The number of pairs.
    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The sides of the game.
    pub(crate) fn sides(&self) -> usize {
        self.sides
    }

    /// The games in a pair.
    pub(super) fn size(&self) -> usize {
        self.counts.len() / 2
    }

    /// A's points a game. The interval holds the scores that a likelihood ratio test would not reject, so it
    /// leans away from 0 and 1, and allows for results that have not been seen. A worse result never has a higher
    /// bound.
    pub fn score(&self) -> Estimate {
        let value = self.mean();
        let low = bound(value, 0.0, |score| evidence(self.groups(score)));
        let high = bound(value, 1.0, |score| evidence(self.groups(score).map(Group::mirrored)));
        Estimate::new(value, low, high)
    }

    /// A's lead in Elo points.
    pub fn elo(&self) -> Estimate {
        self.elo_of(self.score())
    }

    /// The Elo lead that a score stands for.
    pub(crate) fn elo_of(&self, score: Estimate) -> Estimate {
        score.map(|score| elo_of_score(score, self.rivals()))
    }

    /// The likelihood of superiority: how sure it is that A is the better. It is 97.5% just when the interval
    /// ends at an even score.
    pub fn los(&self) -> f64 {
        let even = self.score_at(0.0);
        let deviations = match self.mean().total_cmp(&even) {
            Ordering::Greater => evidence(self.groups(even)).sqrt(),
            Ordering::Less => -evidence(self.groups(even).map(Group::mirrored)).sqrt(),
            Ordering::Equal => 0.0,
        };
        libm::erfc(-NORMAL_95 * deviations / std::f64::consts::SQRT_2) / 2.0
    }

    /// The log of the ratio of the likelihoods of the test's upper and lower bounds.
    pub fn llr(&self, test: Sprt) -> f64 {
        let likelihood = Likelihood::new(&self.counts);
        let [lower, upper] = test.bounds().map(|elo| match test.model() {
            SprtModel::Logistic => likelihood.cost(self.score_at(elo)),
            SprtModel::Normalised => {
                // Normalised Elo counts in the deviation of one game, and a pair's score is a mean of several.
                let effect = elo / (2.0 * ELO_PER_LOGIT) * (self.sides() as f64).sqrt();
                likelihood.normalised_cost(self.score_at(0.0), effect)
            }
        });
        lower - upper
    }

    /// The pairs by their scores, if their true mean were `supposed`.
    pub(super) fn groups(&self, supposed: f64) -> impl Iterator<Item = Group> + Clone {
        scores(&self.counts).map(move |(score, pairs)| Group { score, supposed, pairs })
    }

    pub(crate) fn mean(&self) -> f64 {
        let half_points: u64 = self.counts.iter().zip(0..).map(|(count, points)| count * points).sum();
        half_points as f64 / (self.total().max(1) * 2 * self.size() as u64) as f64
    }

    /// All A's points, and B's for each side that it played.
    pub(crate) fn points(&self) -> [f64; 2] {
        let games = (self.total() * self.size() as u64) as f64;
        let of_a = self.mean() * games;
        let given_out = games + self.surplus as f64 / 2.0;
        [of_a, (given_out - of_a) / (self.sides - 1) as f64]
    }

    /// The variance of a pair's score.
    pub(crate) fn variance(&self) -> f64 {
        let mean = self.mean();
        let squares = scores(&self.counts).map(|(score, count)| count * (score - mean).powi(2));
        squares.sum::<f64>() / self.total().max(1) as f64
    }

    /// The odds against A when the agents are equal: the number of other sides, or a little less after wide ties.
    pub(crate) fn rivals(&self) -> f64 {
        let games = (self.total().max(1) * self.size() as u64) as f64;
        self.sides() as f64 / (1.0 + self.surplus as f64 / (2.0 * games)) - 1.0
    }

    pub(super) fn score_at(&self, elo: f64) -> f64 {
        1.0 / (1.0 + self.rivals() * libm::exp(-elo / ELO_PER_LOGIT))
    }
}

#[cfg(test)]
mod tests {
    use parlour_core::random::{stream, weighted};

    use super::*;

    #[test]
    fn with_more_sides_a_worse_result_never_has_a_higher_bound_or_likelihood_of_superiority() {
        let mut rng = stream(1, 0, 0);
        for (sides, size) in [(3, 4), (3, 30), (4, 4), (4, 30)] {
            // From every game won down to every game lost, half a point at a time.
            let mut pairs = Pairs::empty(sides);
            pairs.counts[2 * sides] = size;
            while pairs.mean() > 0.0 {
                let figures = |pairs: &Pairs| [pairs.elo().low(), pairs.elo().high(), pairs.los()];
                let before = figures(&pairs);
                let step = weighted(
                    &mut rng,
                    &pairs.counts[1..].iter().map(|&count| count as f32).collect::<Vec<_>>(),
                );
                pairs.counts[step + 1] -= 1;
                pairs.add(step);
                assert!(
                    figures(&pairs).iter().zip(before).all(|(&after, before)| after <= before),
                    "{pairs:?}"
                );
            }
        }
    }
}
