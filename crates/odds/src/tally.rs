//! Sums of results, in whole numbers, so that they are the same however the work is divided.

use std::collections::BTreeMap;

use parlour_core::Verdict;
use serde::{Deserialize, Serialize};

use crate::evidence::Evidence;

/// Chances are summed in units of one part in this many.
const CERTAIN: f64 = (1u64 << 40) as f64;

/// Points are summed in units of one part in this many, which holds halves and thirds exactly.
const POINT: f64 = (3 << 24) as f64;

/// The chances of a win, a draw, a loss and a blocked game, and the points to expect in a game for points.
pub(crate) type Chances = [f64; 5];

/// The chances of a game that has been played.
pub(crate) fn certain(verdict: Verdict, blocked: bool, points: f64) -> Chances {
    let mut chances = [0.0, 0.0, 0.0, blocked.into(), points];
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
    /// Of the points, and of their squares.
    points: [i128; 2],
}

impl Sums {
    pub fn counted(counts: [u32; 3]) -> Self {
        let parts = [counts[0], counts[1], counts[2], 0].map(|count| u128::from(count) * CERTAIN as u128);
        Self { deals: counts.into_iter().map(u64::from).sum(), fractional: false, parts, points: [0; 2] }
    }

    /// Adds one deal.
    pub fn add(&mut self, [chances @ .., points]: Chances) {
        let points = if points == 0.0 {
            [0; 2]
        } else {
            [points, points * points].map(|sum| (sum * POINT).round() as i128)
        };
        let parts = chances.map(|chance| (chance * CERTAIN + 0.5) as u64);
        let fractional = !parts[..3].contains(&(CERTAIN as u64));
        self.merge(&Self { deals: 1, fractional, parts: parts.map(u128::from), points });
    }

    pub fn merge(&mut self, other: &Self) {
        self.deals += other.deals;
        self.fractional |= other.fractional;
        self.parts.iter_mut().zip(other.parts).for_each(|(sum, part)| *sum += part);
        self.points.iter_mut().zip(other.points).for_each(|(sum, points)| *sum += points);
    }

    /// The sums of the points and of their squares.
    pub fn points(&self) -> [f64; 2] {
        self.points.map(|sum| sum as f64 / POINT)
    }

    /// The sums of the four chances.
    pub fn totals(&self) -> [f64; 4] {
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
