//! Sums of results, in whole numbers, so that they are the same however the work is divided.

use std::collections::BTreeMap;

use parlour_core::Verdict;
use serde::{Deserialize, Serialize};

use crate::evidence::Evidence;

/// Chances are summed in units of one part in this many.
const CERTAIN: f64 = (1u64 << 40) as f64;

/// The chances of a win, a draw, a loss and a blocked game, or sums of those over many deals.
pub(crate) type Chances = [f64; 4];

/// The chances of a game that has been played.
pub(crate) fn certain(verdict: Verdict, blocked: bool) -> Chances {
    let mut chances = [0.0, 0.0, 0.0, blocked.into()];
    chances[verdict as usize] = 1.0;
    chances
}

/// Results of some deals.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sums {
    pub deals: u64,
    /// Whether the result of some deal is left to chance.
    pub fractional: bool,
    parts: [u128; 4],
}

impl Sums {
    pub fn counted(counts: [u32; 3]) -> Self {
        let parts = [counts[0], counts[1], counts[2], 0].map(|count| u128::from(count) * CERTAIN as u128);
        Self { deals: counts.into_iter().map(u64::from).sum(), fractional: false, parts }
    }

    /// Adds one deal.
    pub fn add(&mut self, chances: Chances) {
        let parts = chances.map(|chance| (chance * CERTAIN + 0.5) as u64);
        let fractional = !parts[..3].contains(&(CERTAIN as u64));
        self.merge(&Self { deals: 1, fractional, parts: parts.map(u128::from) });
    }

    pub fn merge(&mut self, other: &Self) {
        self.deals += other.deals;
        self.fractional |= other.fractional;
        self.parts.iter_mut().zip(other.parts).for_each(|(sum, part)| *sum += part);
    }

    pub fn totals(&self) -> Chances {
        self.parts.map(|part| part as f64 / CERTAIN)
    }
}

/// The results of a job, by a key of the job's choice.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub sums: BTreeMap<u64, Sums>,
    /// The games that an agent lost by a fault.
    pub faults: u64,
    /// The number of the first of them, and its reason.
    pub first_fault: Option<(u64, String)>,
    /// The same deals weighted by the moves so far, if there are any.
    pub evidence: Option<Box<Evidence>>,
}

impl Tally {
    pub fn at(&mut self, key: impl Into<u64>) -> &mut Sums {
        self.sums.entry(key.into()).or_default()
    }

    pub fn add_fault(&mut self, game: u64, reason: String) {
        self.merge(Self { faults: 1, first_fault: Some((game, reason)), ..Self::default() });
    }

    pub fn merge(&mut self, other: Self) {
        other.sums.iter().for_each(|(&key, sums)| self.at(key).merge(sums));
        self.faults += other.faults;
        other.evidence.inspect(|more| self.evidence.get_or_insert_default().merge(more));
        self.first_fault = self.first_fault.take().into_iter().chain(other.first_fault).min();
    }
}
