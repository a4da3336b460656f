//! Telling new evidence from games that are only played again.
//!
//! Where each pair draws its own deal or opening, a game that recurs does so by chance, and is a true sample. Where a
//! list of openings comes round again, that depends on the agents. Dropping just the games that were seen before would
//! bias the score of agents that do vary, against their shortest games. So the pairs from used openings are judged
//! together, by how often one equals the last pair from its opening, and count either all or not at all.

use std::collections::HashMap;
use std::ops::ControlFlow;

use parlour_core::{Game, Player, Result};

use crate::Openings;
use crate::openings::moves_by_lot;
use crate::pair::Pair;
use crate::schedule::Place;
use crate::tally::Tally;

/// The share of pairs that may equal the last from their opening, and be put down to chance.
const CHANCE_SHARE: f64 = 0.1;
/// The same where an agent is known to move by lot, so that only short or forced games recur.
const CHANCE_SHARE_BY_LOT: f64 = 0.9;
/// So many repeats beyond chance end a pairing. Agents that never vary get there in seven pairs, and those that repeat
/// half as often as they may get there in about 1 match of 3,000.
const MAX_EXCESS: f64 = 6.0;

/// The judge of one pairing's pairs.
pub(crate) struct Repeats {
    /// The pairs after which the openings come round again, if they do.
    cycle: Option<u64>,
    chance_share: f64,
    /// The fingerprint of the last pair from each opening.
    last: HashMap<u64, u64>,
    /// The repeats so far, less those that chance would explain.
    excess: f64,
    /// The pairs from used openings that wait for the excess to go.
    held: Vec<(Place, Pair)>,
    /// Whether playing on would bring only repeats.
    is_over: bool,
}

impl Repeats {
    pub(crate) fn new<G: Game>(game: &G, players: [&Player<G>; 2], openings: &Openings) -> Self {
        let cycle = openings.cycle(game);
        let by_lot = cycle.is_some() && players.iter().any(|player| moves_by_lot(game, player));
        Self {
            cycle,
            chance_share: if by_lot { CHANCE_SHARE_BY_LOT } else { CHANCE_SHARE },
            last: HashMap::new(),
            excess: 0.0,
            held: Vec::new(),
            is_over: false,
        }
    }

    /// Takes the pairing's next pair, and gives `count` each pair that is now known to be evidence. Breaks when
    /// `count` does, or when playing on would bring only repeats.
    pub(crate) fn admit(
        &mut self,
        openings: &Openings,
        place: Place,
        pair: &Pair,
        mut count: impl FnMut(Place, &Pair) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let Some(cycle) = self.cycle else { return count(place, pair) };
        if self.is_over {
            return Ok(ControlFlow::Break(()));
        }
        let fingerprint = pair.fingerprint();
        let Some(last) = self.last.insert(openings.identity(place.index % cycle), fingerprint) else {
            return count(place, pair);
        };
        self.excess += f64::from(last == fingerprint) - self.chance_share;
        if self.excess > 0.0 {
            self.held.push((place, pair.clone()));
            // A list may hold an opening twice, and new ones after it.
            self.is_over = self.excess >= MAX_EXCESS && place.index >= cycle;
            return Ok(if self.is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
        }
        for (place, held) in self.held.drain(..) {
            if count(place, &held)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        count(place, pair)
    }

    /// Notes in the pairing's `tally` what was left out of it, and whether it stands on few openings.
    pub(crate) fn report_to(&self, tally: &mut Tally) {
        tally.repeated = self.held.iter().map(|(_, pair)| pair.games.len() as u64).sum();
        let openings = self.last.len() as u64;
        tally.reused_openings = (openings > 1 && tally.pairs.total() >= 2 * openings).then_some(openings);
    }
}
