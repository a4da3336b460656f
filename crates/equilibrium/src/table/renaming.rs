//! Other names for the seven numbers.

use parlour_core::dominoes::{Move, Tile, TileSet};
use serde::{Deserialize, Serialize};

/// What each of the numbers becomes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Renaming([u8; 7]);

impl Renaming {
    pub const NONE: Self = Self([0, 1, 2, 3, 4, 5, 6]);

    /// Renames the `numbers` in the order in which they first come, and then the rest.
    fn in_order_of(numbers: impl Iterator<Item = u8>) -> Self {
        let (mut names, mut named) = ([u8::MAX; 7], 0);
        for number in numbers.chain(0..7).map(usize::from) {
            if names[number] == u8::MAX {
                names[number] = named;
                named += 1;
            }
        }
        Self(names)
    }

    /// The one that turns `history`, which has a lead, into the moves that all its renamings are turned into.
    pub fn to_pattern(history: &[Move]) -> Self {
        let opened = history.iter().filter_map(|&chosen| match chosen {
            Move::Lay { open, .. } => Some(open),
            Move::Pass | Move::Draw => None,
        });
        // A lead has no way round.
        let lead = history[0].tile().expect("a game begins with a tile");
        let [first, second] = [[lead.high(), lead.low()], [lead.low(), lead.high()]]
            .map(|ends| Self::in_order_of(ends.into_iter().chain(opened.clone())));
        if first.history(history).le(second.history(history)) { first } else { second }
    }

    pub fn inverse(self) -> Self {
        let mut numbers = [0; 7];
        (0..7).for_each(|number| numbers[usize::from(self.number(number))] = number);
        Self(numbers)
    }

    fn number(self, number: u8) -> u8 {
        self.0[usize::from(number)]
    }

    pub fn tile(self, tile: Tile) -> Tile {
        Tile::new(self.number(tile.high()), self.number(tile.low()))
    }

    pub fn tiles(self, tiles: TileSet) -> TileSet {
        tiles.iter().map(|tile| self.tile(tile)).collect()
    }

    /// A move that is no lead.
    pub fn reply(self, chosen: Move) -> Move {
        let Move::Lay { touching, open } = chosen else { return chosen };
        Move::Lay { touching: self.number(touching), open: self.number(open) }
    }

    pub fn history(self, history: &[Move]) -> impl Iterator<Item = Move> {
        let lead = history.first().and_then(|lead| lead.tile()).map(|lead| Move::lead(self.tile(lead)));
        lead.into_iter().chain(history.iter().skip(1).map(move |&chosen| self.reply(chosen)))
    }
}
