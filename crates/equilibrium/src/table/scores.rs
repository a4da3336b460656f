//! What each hand scores against a table.

use parlour_core::dominoes::{Dominoes, Lead, TileSet};
use parlour_core::{Result, Seat};
use parlour_jobs::Context;

use super::choosing::Purpose;
use super::{Stakes, Table};
use crate::hands_from;

/// How a hand plays against the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// As well as can be, knowing the table.
    Best,
    /// The same, against an opponent who never mixes, and always makes the table's likeliest move.
    BestAgainstUnmixed,
    /// As the table does.
    AsTable,
}

/// The scores of every hand in one seat, in the order of [`hands_from`].
pub struct SeatScores {
    /// The sums over each hand's deals.
    sums: Vec<f32>,
    deals: Vec<usize>,
}

impl SeatScores {
    /// Over all deals.
    pub fn mean(&self) -> f64 {
        self.sums.iter().map(|&sum| f64::from(sum)).sum::<f64>() / self.deals.iter().sum::<usize>() as f64
    }

    /// The deals in which a hand has the seat. With `lead=double` there may be none.
    pub fn deals(&self, hand: usize) -> usize {
        self.deals[hand]
    }

    /// Over the deals of one hand.
    pub fn of(&self, hand: usize) -> Option<f64> {
        (self.deals[hand] > 0).then(|| f64::from(self.sums[hand]) / self.deals[hand] as f64)
    }
}

impl Table {
    /// Walks the whole tree for `seat`. The scores are exact, up to the rounding of 32-bit sums.
    pub fn scores(&mut self, seat: Seat, play: Play, context: &Context) -> Result<SeatScores> {
        let purpose = match play {
            Play::AsTable => Purpose::Follow { least_stake: f32::INFINITY },
            _ => Purpose::Respond { to_likeliest: play == Play::BestAgainstUnmixed },
        };
        let mut sums = self.sweep(seat, purpose, context)?.values;
        let hands = hands_from(TileSet::ALL, self.game().hand_size());
        let deals: Vec<_> = hands.map(|hand| deals(self.game(), seat, hand)).collect();
        // A single tile wins at the root, where the walk does not ask who has the lead.
        sums.iter_mut().zip(&deals).for_each(|(sum, &deals)| *sum = sum.min(deals as f32));
        Ok(SeatScores { sums, deals })
    }

    /// The sets of `seat` in which a move loses at least so many deals, if both seats play on as the table does.
    pub(crate) fn stakes(&mut self, seat: Seat, least_stake: f32, context: &Context) -> Result<Stakes> {
        Ok(self.sweep(seat, Purpose::Follow { least_stake }, context)?.stakes)
    }
}

/// The hands that the opponent may hold when `hand` has `seat`.
fn deals(game: &Dominoes, seat: Seat, hand: TileSet) -> usize {
    let (rest, size) = (TileSet::ALL - hand, hand.len());
    let Some(lead) = hand.highest_lead().filter(|_| game.lead() == Lead::Double) else {
        return rest.hands_of(size);
    };
    let lower: TileSet = rest.iter().filter(|tile| tile.lead_rank() < lead.lead_rank()).collect();
    if seat == 0 { lower.hands_of(size) } else { rest.hands_of(size) - lower.hands_of(size) }
}
