//! Which pairs a match or a tournament plays.

use parlour_core::random::mix;
use parlour_core::{Game, Playing, Result};
use serde::{Deserialize, Serialize};

use crate::Openings;

/// All that decides a contest's pairs. Journals store it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub game: String,
    pub players: Vec<String>,
    /// Who is A and who is B. Pairs go to each in turn, so a longer contest begins with a shorter one.
    pub pairings: Vec<[usize; 2]>,
    pub seed: u64,
    pub openings: Openings,
    /// Luck is measured in so many pairs of each pairing.
    pub adjusted_pairs: u64,
    pub keep_moves: bool,
}

/// Where a pair stands in its contest.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub pairing: usize,
    /// The pairing's own seed: with deals in common, the results of two pairings would not be independent.
    pub seed: u64,
    /// The pair's number within its pairing.
    pub index: u64,
}

impl Schedule {
    pub(crate) fn place(&self, number: u64) -> Place {
        let pairings = self.pairings.len() as u64;
        let pairing = number % pairings;
        let seed = if pairing == 0 { self.seed } else { mix(mix(self.seed) ^ pairing) };
        Place { pairing: pairing as usize, seed, index: number / pairings }
    }

    pub(crate) fn begin<G: Game>(&self, game: &G, place: Place) -> Result<Playing<G>> {
        self.openings.begin(game, place.seed, place.index)
    }
}
