//! The moves of a hand as bits, and the order in which the solvers try them.

use parlour_core::dominoes::{Tile, TileSet};
use parlour_core::ones;

/// A bit for each move: a tile's index on the first end, and 32 more on the second.
#[derive(Clone, Copy)]
pub(crate) struct Choices(pub u64);

impl Choices {
    /// Those of `hand` at these ends.
    #[inline(always)]
    pub fn new(hand: TileSet, [first, second]: [u8; 2]) -> Self {
        let fitting = |end| u64::from((hand & TileSet::suit(end)).0);
        Self(fitting(first) | if first == second { 0 } else { fitting(second) << 32 })
    }

    /// The code of the move, if there is just one.
    #[inline(always)]
    pub fn only(self) -> Option<u32> {
        self.0.is_power_of_two().then(|| self.0.trailing_zeros())
    }

    /// The tile with the index `code`, and the ends that leading it leaves.
    #[inline(always)]
    pub fn lead(code: u32) -> (Tile, [u8; 2]) {
        let tile = Tile::from_index(code as usize);
        (tile, [tile.high(), tile.low()])
    }

    /// The tile of the move `code`, and the ends that it leaves.
    #[inline(always)]
    pub fn lay([first, second]: [u8; 2], code: u32) -> (Tile, [u8; 2]) {
        let tile = Tile::from_index(code as usize % 32);
        let (covered, kept) = if code < 32 { (first, second) } else { (second, first) };
        (tile, [tile.pips() as u8 - covered, kept])
    }
}

/// How well a move promises to cut a search short, from 0 to 122: it leaves `next` few replies, and is rid
/// of a tile that is hard to play later. The weights gave the smallest trees on random seven-tile deals.
#[inline(always)]
pub(crate) fn promise(hand: TileSet, next: TileSet, (tile, [a, b]): (Tile, [u8; 2])) -> usize {
    let replies = (next & (TileSet::suit(a) | TileSet::suit(b))).len();
    let last_of = |number| usize::from((hand & TileSet::suit(number)) == tile.into());
    8 * (14 - replies) + 4 * usize::from(tile.is_double()) + 3 * (last_of(tile.high()) + last_of(tile.low()))
}

/// Codes of moves, highest score first. Most searches stop at the first, so the rest are sorted on demand.
pub(crate) struct Ranked {
    keys: [u16; 16],
    count: usize,
}

impl Ranked {
    /// Ranks the bits of `codes`, at most 16, by a `score` under 1,024.
    #[inline(always)]
    pub fn new(codes: u64, score: impl Fn(u32) -> usize) -> Self {
        let mut ranked = Self { keys: [0; 16], count: 0 };
        for code in ones(codes) {
            ranked.keys[ranked.count % 16] = (score(code) as u16) << 6 | code as u16;
            ranked.count += 1;
        }
        ranked
    }
}

impl Iterator for Ranked {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        self.count = self.count.checked_sub(1)?;
        let mut best = self.keys[self.count % 16];
        for key in self.keys.iter_mut().take(self.count) {
            (best, *key) = (best.max(*key), best.min(*key));
        }
        Some(u32::from(best % 64))
    }
}
