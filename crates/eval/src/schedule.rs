//! Which pairs a match or a tournament plays.

use std::path::PathBuf;

use parlour_core::random::mix;
use parlour_core::{Game, Playing, Result, Series};
use parlour_jobs::encode;
use parlour_jobs::stored::fingerprint;
use serde::{Deserialize, Serialize, Serializer};

use crate::Openings;

/// All that decides a contest's pairs. A folder's manifest follows from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub game: String,
    /// The specs of the players.
    pub agents: Vec<String>,
    /// Who is A and who is B. Pairs go to each in turn, so a longer contest begins with a shorter one.
    pub pairings: Vec<[usize; 2]>,
    pub seed: u64,
    #[serde(serialize_with = "briefly_for_people")]
    pub openings: Openings,
    /// Whether all the pairings get the same openings and deals.
    pub gauntlet: bool,
    /// Whether no luck is measured.
    pub plain: bool,
    /// The folder of the tables that end games.
    pub adjudicate: Option<PathBuf>,
    pub keep_moves: bool,
    /// What is played in place of each game.
    pub series: Option<Series>,
}

/// Where a pair stands in its contest.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub pairing: usize,
    /// The pairing's seed. Outside a gauntlet each has its own, so that their results are independent.
    pub seed: u64,
    /// The pair's number within its pairing.
    pub index: u64,
}

impl Schedule {
    pub(crate) fn place(&self, number: u64) -> Place {
        let pairings = self.pairings.len() as u64;
        let pairing = number % pairings;
        let seed = if pairing == 0 || self.gauntlet { self.seed } else { mix(mix(self.seed) ^ pairing) };
        Place { pairing: pairing as usize, seed, index: number / pairings }
    }

    pub(crate) fn begin<G: Game>(&self, game: &G, place: Place) -> Result<Playing<G>> {
        self.openings.begin(game, place.seed, place.index)
    }
}

/// The name of the openings, or the length and the checksum of their list.
pub(crate) fn brief(openings: &Openings) -> String {
    match openings {
        Openings::Listed(list) => format!("from a list of {} ({})", list.len(), checksum(list)),
        named => named.name().into(),
    }
}

pub(crate) fn checksum(value: &impl Serialize) -> String {
    format!("{:.16}", fingerprint(&encode(value).unwrap_or_default()))
}

/// A task needs every opening, and a manifest only needs to tell one list from another.
fn briefly_for_people<S: Serializer>(openings: &Openings, serializer: S) -> Result<S::Ok, S::Error> {
    match serializer.is_human_readable() {
        true => brief(openings).serialize(serializer),
        false => openings.serialize(serializer),
    }
}
