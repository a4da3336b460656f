//! The moves so far as evidence: each deal weighs the chance that the other seats would have made them.

use std::collections::BTreeMap;

use parlour_core::dominoes::{Dominoes, State};
use parlour_core::{Game, MAX_SEATS, Playing, Series};
use serde::{Deserialize, Serialize};

/// Weights are summed in units of one part in this many, which leaves room for ten billion games.
const CERTAIN: f64 = (1_u128 << 90) as f64;
/// The same for points, whose squares need room too.
const POINT: f64 = (1_u128 << 72) as f64;

/// What each side scores in a series by one game, in half points.
pub(crate) type Gains = [u16; MAX_SEATS];

/// Those of a game that has ended by the rules.
pub(crate) fn gains(game: &Dominoes, playing: &Playing<Dominoes>) -> Option<Gains> {
    let outcome = playing.outcome()?;
    let halves = |side| (2.0 * Series::gain(game, playing.state(), outcome, side)) as u16;
    Some(std::array::from_fn(|side| if side < game.sides() { halves(side) } else { 0 }))
}

/// Weighted sums over the deals in which the moves can have been made, in whole numbers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub deals: u64,
    /// Whether the result of some deal is left to chance.
    fractional: bool,
    heaviest: u128,
    weight: u128,
    squares: u128,
    chances: [u128; 4],
    /// Of the points, and of their squares.
    points: [i128; 2],
    /// For each seat, the weight of the deals in which it holds each tile.
    holdings: [[u128; 28]; MAX_SEATS],
    /// The weight of each result, if the game is one of a series.
    endings: BTreeMap<Gains, u128>,
}

impl Evidence {
    /// Adds a deal that has come to `state`, with its chances of a win, a draw, a loss and a blocked game, and its
    /// points.
    pub fn add(&mut self, game: &Dominoes, state: &State, likelihood: f64, [chances @ .., points]: [f64; 5]) {
        let units = |share: f64| (likelihood * share * CERTAIN) as u128;
        if units(1.0) == 0 {
            return;
        }
        self.deals += 1;
        self.fractional |= chances.iter().any(|chance| chance.fract() != 0.0);
        self.heaviest = self.heaviest.max(units(1.0));
        self.weight += units(1.0);
        self.squares += units(likelihood);
        self.chances.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += units(chance));
        for (sum, more) in self.points.iter_mut().zip([points, points * points]) {
            *sum += (likelihood * more * POINT) as i128;
        }
        for (seat, held) in self.holdings.iter_mut().enumerate().take(game.seats()) {
            state.hand(seat).iter().for_each(|tile| held[tile.index()] += units(1.0));
        }
    }

    pub fn add_ending(&mut self, gains: Gains, likelihood: f64) {
        *self.endings.entry(gains).or_default() += (likelihood * CERTAIN) as u128;
    }

    /// Each result that was added, with its share of the weight.
    pub fn endings(&self) -> impl Iterator<Item = (Gains, f64)> {
        self.endings.iter().map(|(&gains, &weight)| (gains, weight as f64 / self.weight as f64))
    }

    pub fn merge(&mut self, other: &Self) {
        let add =
            |sums: &mut [u128], more: &[u128]| sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        self.deals += other.deals;
        self.fractional |= other.fractional;
        self.heaviest = self.heaviest.max(other.heaviest);
        self.weight += other.weight;
        self.squares += other.squares;
        add(&mut self.chances, &other.chances);
        self.points.iter_mut().zip(other.points).for_each(|(sum, more)| *sum += more);
        add(self.holdings.as_flattened_mut(), other.holdings.as_flattened());
        other.endings.iter().for_each(|(&gains, more)| *self.endings.entry(gains).or_default() += more);
    }

    /// The total weight of the deals.
    pub fn weight(&self) -> f64 {
        self.weight as f64 / CERTAIN
    }

    /// The chances of a win, a draw, a loss and a blocked game.
    pub fn chances(&self) -> [f64; 4] {
        self.chances.map(|sum| (sum as f64 / self.weight as f64).min(1.0))
    }

    /// The mean of the points, and their variance.
    pub fn points(&self) -> [f64; 2] {
        let [mean, square] = self.points.map(|sum| sum as f64 / POINT / self.weight());
        [mean, square - mean * mean]
    }

    /// The wins, draws and losses, if each deal had one result and all weigh the same.
    pub fn counts(&self) -> Option<[u64; 3]> {
        let is_whole = !self.fractional && self.heaviest * u128::from(self.deals) == self.weight;
        is_whole.then(|| [0, 1, 2].map(|verdict| (self.chances[verdict] / self.heaviest) as u64))
    }

    /// The size of an unweighted sample that would be as precise (Kish).
    pub fn effective_size(&self) -> f64 {
        (self.weight() * self.weight as f64 / self.squares as f64).min(self.deals as f64)
    }

    /// For each seat, the chance that it holds each tile.
    pub fn holding_chances(&self) -> [[f64; 28]; MAX_SEATS] {
        self.holdings.map(|tiles| tiles.map(|held| held as f64 / self.weight as f64))
    }
}
