//! How a net sees the position after a move.
//!
//! An input is one combination of a few small counts. Suits and tiles are described by their part in the position, and
//! all of a kind share their inputs, so one lesson serves for every renaming of the numbers. Changing an input changes
//! the meaning of every stored net.

/// Declares kinds of input by the sizes of their counts, and numbers them end to end.
macro_rules! kinds {
    ($start:expr;) => {
        /// The inputs up to the last of these kinds.
        pub(super) const END: usize = ($start) as usize;
    };
    ($start:expr; $name:ident = [$($size:expr),*]; $($rest:tt)*) => {
        const $name: Kind<{ [$($size),*].len() }> = Kind { start: $start, sizes: [$($size),*] };
        kinds!($name.start + 1 $(* $size)*; $($rest)*);
    };
}

mod duel;
mod table;

use self::duel::Duel;
use super::{Dominoes, Move, TileSet, View};
use crate::Afterstate;

pub(super) const INPUTS: usize = table::END;

/// Tells `found` the afterstate of each of `moves`.
#[inline(always)]
pub(super) fn each(game: &Dominoes, view: &View, moves: &[Move], mut found: impl FnMut(&Afterstate)) {
    let duel = Duel::new(&view.line, view.hand(), game.seat_after(view, 1));
    let table = table::Table::new(game, view);
    for &chosen in moves {
        let mut afterstate = Afterstate::EMPTY;
        if let Some(after) = duel.add_inputs(chosen, &mut afterstate) {
            table.add_inputs(&after, &mut afterstate);
        }
        found(&afterstate);
    }
}

struct Kind<const N: usize> {
    start: u32,
    sizes: [u32; N],
}

impl<const N: usize> Kind<N> {
    /// The input for some counts. A count past its size is taken as the largest.
    #[inline(always)]
    fn of(self, counts: [u32; N]) -> u32 {
        let mut place = 0;
        for (digit, &count) in counts.iter().enumerate() {
            place = place * self.sizes[digit] + count.min(self.sizes[digit] - 1);
        }
        self.start + place
    }
}

/// The mover's side of the table after a move.
#[derive(Clone, Copy)]
struct After {
    /// The number that the move opened, and the other end.
    ends: [usize; 2],
    hand: TileSet,
    held: BySuit,
    /// The tiles that join each suit to an end: 1 if the hand has one, plus 2 if the next seat may.
    links: BySuit,
}

/// A count for each suit, and an eighth that means nothing, so that all are worked out in one vector register.
type BySuit = [u32; 8];

#[inline(always)]
fn by_suit(count: impl Fn(usize) -> u32) -> BySuit {
    let mut counts = [0; 8];
    for (suit, slot) in counts.iter_mut().enumerate() {
        *slot = count(suit);
    }
    counts
}

#[inline(always)]
fn suit(number: usize) -> TileSet {
    TileSet::suit(number as u8)
}

#[inline(always)]
fn count(tiles: TileSet) -> u32 {
    tiles.len() as u32
}

#[inline(always)]
fn expected_pips(pool: TileSet, tiles: u32) -> f32 {
    (pool.pips() * tiles) as f32 / count(pool).max(1) as f32
}

/// How likely a hand of so many `tiles` from `pool` is to have none that is `fitting`, from 0 for never to 11 for surely.
#[inline(always)]
fn pass_level(pool: TileSet, fitting: TileSet, tiles: u32) -> u32 {
    let hands = |pool: TileSet| pool.hands_of(tiles as usize) as f32;
    let chance = hands(pool - fitting) / hands(pool).max(1.0);
    u32::from(chance > 0.0) + (10.0 * chance.sqrt()) as u32
}
