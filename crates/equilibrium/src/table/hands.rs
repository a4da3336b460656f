//! Listing hands, and numbering them.

use std::sync::LazyLock;

use parlour_core::dominoes::{Tile, TileSet};

/// The largest hand that a table is made for. Six tiles would need some 400 billion information sets.
pub(crate) const MAX_HAND: usize = 5;

const HALF: usize = 14;

/// Numbers the hands of one size from 0, in rising order of their bits.
pub(super) struct Numbering {
    /// By the higher half of a hand's bits, the first number of the hands that share it.
    starts: [u32; 1 << HALF],
    /// By the lower half, its place among the halves with as many tiles.
    places: [u16; 1 << HALF],
}

impl Numbering {
    /// Those for each size of hand.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Numbering>> = LazyLock::new(|| (0..=MAX_HAND).map(Numbering::new).collect());
        &ALL
    }

    fn new(size: usize) -> Self {
        let mut numbering = Self { starts: [0; 1 << HALF], places: [0; 1 << HALF] };
        let (mut hands, mut halves) = (0, [0; HALF + 1]);
        for bits in 0..1_usize << HALF {
            let tiles = bits.count_ones() as usize;
            numbering.starts[bits] = hands as u32;
            numbering.places[bits] = halves[tiles];
            halves[tiles] += 1;
            hands += size.checked_sub(tiles).map_or(0, |lower| TileSet((1 << HALF) - 1).hands_of(lower));
        }
        numbering
    }

    #[inline(always)]
    pub fn of(&self, hand: TileSet) -> usize {
        let (high, low) = ((hand.0 as usize >> HALF) % (1 << HALF), hand.0 as usize % (1 << HALF));
        self.starts[high] as usize + usize::from(self.places[low])
    }
}

/// The place of the part of `hand` that is in `pool`, among all such parts of its size.
#[inline(always)]
pub(crate) fn rank(hand: TileSet, pool: TileSet) -> usize {
    let lower = |tile: Tile| pool & TileSet((1 << tile.index()) - 1);
    (hand & pool).iter().zip(1..).map(|(tile, taken)| lower(tile).hands_of(taken)).sum()
}

/// The hands of each size up to some limit that can be taken from a pool, in the order of their [`rank`].
#[derive(Default)]
pub(super) struct Hands {
    hands: Vec<TileSet>,
    starts: [usize; MAX_HAND + 2],
}

impl Hands {
    /// Lists the hands of up to `most` of the `tiles`, which count as rising.
    #[inline(always)]
    pub fn list(&mut self, tiles: impl Iterator<Item = Tile>, most: usize) -> &[TileSet] {
        self.hands.clear();
        self.hands.push(TileSet::EMPTY);
        self.starts[1] = 1;
        for tile in tiles {
            self.hands.push(tile.into());
        }
        self.starts[2] = self.hands.len();
        for size in 2..=most {
            for lower in size - 1..self.starts[2] - 1 {
                // The hands of the lower tiles begin the list that is one size down.
                let count = TileSet((1 << lower) - 1).hands_of(size - 1);
                let (first, top) = (self.starts[size - 1], self.hands[1 + lower]);
                for place in first..first + count {
                    self.hands.push(self.hands[place] | top);
                }
            }
            self.starts[size + 1] = self.hands.len();
        }
        self.of(most)
    }

    #[inline(always)]
    pub fn of(&self, size: usize) -> &[TileSet] {
        &self.hands[self.starts[size]..self.starts[size + 1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hands_are_listed_and_numbered_in_the_order_of_their_ranks() {
        for pool in [TileSet::ALL, TileSet::suit(3), TileSet(0b101)] {
            let mut hands = Hands::default();
            hands.list(pool.iter(), MAX_HAND);
            for size in 0..=MAX_HAND {
                assert_eq!(hands.of(size).len(), pool.hands_of(size));
                for (place, &hand) in hands.of(size).iter().enumerate() {
                    assert_eq!((hand.len(), rank(hand, pool)), (size, place));
                    assert_eq!(Numbering::all()[size].of(hand), rank(hand, TileSet::ALL));
                }
            }
        }
    }
}
