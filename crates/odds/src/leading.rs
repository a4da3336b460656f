//! Ways to choose the lead that a player can follow with any hand.

use parlour_core::dominoes::{Dominoes, Lead, Tile, TileSet};
use parlour_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::Question;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Way {
    Heaviest,
    HighestDouble,
    /// The double of the longest suit if it is held, and otherwise its tile whose other number is held most.
    LongestSuit,
    /// The double whose number is on the most tiles, if it is on another at all. Otherwise as the last.
    BackedDouble,
}

impl Way {
    pub const ALL: [Self; 4] = [Self::Heaviest, Self::HighestDouble, Self::LongestSuit, Self::BackedDouble];

    /// Refuses a question for which the ways cannot be compared.
    pub fn check(game: &Dominoes, question: &Question) -> Result<()> {
        if question.seat == 0 && question.games.is_some() && !question.study && game.lead() == Lead::Draw {
            return Ok(());
        }
        let cause = "without --hand, --by lead compares ways to choose the lead, so it needs seat 0, lead=draw and \
                     --games, and takes no --study";
        Err(Error::usage(cause).about("by"))
    }

    pub fn name(self) -> &'static str {
        ["heaviest tile", "highest double", "longest suit", "backed double"][self as usize]
    }

    /// The heaviest of the tiles that it ranks first.
    pub fn lead(self, hand: TileSet) -> Option<Tile> {
        let length = |number| (hand & TileSet::suit(number)).len();
        hand.iter().max_by_key(|tile| {
            let [high, low] = [tile.high(), tile.low()].map(length);
            let by_suit = (high.max(low), tile.is_double(), high.min(low));
            let rank = match self {
                Self::Heaviest => (false, None),
                Self::HighestDouble => (tile.is_double(), None),
                Self::LongestSuit => (false, Some(by_suit)),
                Self::BackedDouble => (tile.is_double() && high > 1, Some(by_suit)),
            };
            (rank, tile.weight())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_has_its_own_lead() {
        let hand = "6-5,4-4,3-3,3-1,2-1,1-0,5-1".parse().unwrap();
        assert_eq!(Way::ALL.map(|way| way.lead(hand).unwrap().to_string()), ["6-5", "4-4", "5-1", "3-3"]);
    }
}
