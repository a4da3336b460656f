//! Pairings that begin from the same openings or deals, whose results are then not independent.

use std::collections::BTreeMap;

use parlour_report::Estimate;

/// The first pairs of each pairing are enough to measure it. These cover the three-move deck twice.
const PAIRS_MEASURED: u64 = 312;

/// A's score from each start, by who was A and who was B.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedLuck(BTreeMap<[usize; 2], Vec<(u64, f64)>>);

impl SharedLuck {
    /// Whether pair number `index` of a pairing is to be added.
    pub(crate) fn measures(index: u64) -> bool {
        index < PAIRS_MEASURED
    }

    /// `start` is a hash of where the pair began.
    pub(crate) fn add(&mut self, agents: [usize; 2], start: u64, score: f64) {
        self.0.entry(agents).or_default().push((start, score));
    }

    /// The `rating` of `agent`, with an interval that allows for what its pairings share.
    pub(crate) fn widen(&self, agent: usize, rating: Estimate) -> Estimate {
        let stretch = self.widening(agent).sqrt() - 1.0;
        rating.map(|end| end + stretch * (end - rating.value))
    }

    /// How many times as much the points of `agent` vary as they would if its pairings were independent. Against `k`
    /// copies of one opponent on the same deals that is `k`. It is 1 unless the excess is beyond chance.
    pub(crate) fn widening(&self, agent: usize) -> f64 {
        let mut surprises: BTreeMap<u64, Vec<f64>> = BTreeMap::new();
        for (agents, scores) in self.0.iter().filter(|(agents, _)| agents.contains(&agent)) {
            let sign = if agents[0] == agent { 1.0 } else { -1.0 };
            let mean = scores.iter().map(|(_, score)| score).sum::<f64>() / scores.len() as f64;
            for &(start, score) in scores {
                surprises.entry(start).or_default().push(sign * (score - mean));
            }
        }
        let mut independent = 0.0;
        let mut excess = 0.0;
        let mut excess_variance = 0.0;
        for from_one_start in surprises.values() {
            let squares: f64 = from_one_start.iter().map(|surprise| surprise * surprise).sum();
            let products = from_one_start.iter().sum::<f64>().powi(2) - squares;
            independent += squares;
            excess += products;
            excess_variance += products * products;
        }
        if excess > 2.0 * excess_variance.sqrt() { 1.0 + excess / independent } else { 1.0 }
    }
}
