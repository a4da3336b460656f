//! How the net sees the position after a move.
//!
//! A feature is one combination of a few small counts, and has a row of weights. Suits and tiles are described by
//! their part in the position, and all of a kind share their rows, so one lesson serves for every renaming of the
//! numbers. Changing a feature changes the meaning of every stored net.

use parlour_core::dominoes::{Line, Move, Tile, TileSet};

use super::clues::{Clues, EVENTS, leaning};
use crate::node::{possible, ways};

/// Room for the features of one move: 10 of the whole, those of the ends, 2 for each other suit and 1 for each tile.
const MAX_FEATURES: usize = 64;
const END_FEATURES: usize = 4;
/// What a number of a held tile can be: either end, or a suit by the tiles held, the tiles unseen and the leaning.
const SIDES: u32 = 2 + 3 * 5 * 3;

/// Declares kinds of feature by the sizes of their counts, and lays their rows end to end.
macro_rules! kinds {
    ($start:expr;) => {
        /// The number of features.
        pub(super) const FEATURES: usize = ($start) as usize;
    };
    ($start:expr; $name:ident = [$($size:expr),*]; $($rest:tt)*) => {
        const $name: Kind<{ [$($size),*].len() }> = Kind { start: $start, sizes: [$($size),*] };
        kinds!($name.start + 1 $(* $size)*; $($rest)*);
    };
}

kinds! { 0;
    COUNTS = [8, 8, 2];
    UNSEEN = [22, 8];
    LAID = [13, 2, 2];
    PIPS = [48, 4];
    PIP_LEAD = [41, 4];
    BLOCK_NOW = [21, 5, 2];
    BLOCK_LATER = [21, 4, 4];
    PASS = [12, 4, 4];
    STRANDING = [8, 4, 4];
    COVER = [7, 7, 4];
    END = [3, 5, 3, 8];
    END_THEIRS = [3, EVENTS * EVENTS, 4];
    END_MINE = [3, EVENTS * EVENTS, 2];
    END_NUMBER = [3, 7, 3, 4];
    SUIT = [4, 4, 3, 5, 3, 3];
    SUIT_NUMBER = [7, 2, 2, EVENTS, 3];
    TILE = [SIDES * (SIDES + 3) / 2];
}

struct Kind<const N: usize> {
    start: u32,
    sizes: [u32; N],
}

impl<const N: usize> Kind<N> {
    /// The feature for some counts. A count past its size is taken as the largest.
    #[inline(always)]
    fn of(self, counts: [u32; N]) -> u32 {
        let mut place = 0;
        for (digit, &count) in counts.iter().enumerate() {
            place = place * self.sizes[digit] + count.min(self.sizes[digit] - 1);
        }
        self.start + place
    }
}

/// The features of one move.
#[derive(Clone, Copy)]
pub(super) struct Features {
    rows: [u16; MAX_FEATURES],
    len: usize,
}

impl Features {
    pub const NONE: Self = Self { rows: [0; MAX_FEATURES], len: 0 };

    #[inline(always)]
    pub fn rows(&self) -> &[u16] {
        &self.rows[..self.len]
    }

    #[inline(always)]
    fn add(&mut self, feature: u32) {
        self.rows[self.len % MAX_FEATURES] = feature as u16;
        self.len += 1;
    }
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

/// The index of the tile with two numbers, and for the eighth suit an index that no set has.
const TILES: [BySuit; 8] = {
    let mut tiles = [[31; 8]; 8];
    let mut place = 0;
    while place < 49 {
        let (a, b) = (place / 7, place % 7);
        tiles[a][b] = if a > b { a * (a + 1) / 2 + b } else { b * (b + 1) / 2 + a } as u32;
        place += 1;
    }
    tiles
};
const DOUBLES: BySuit = [0, 2, 5, 9, 14, 20, 27, 31];

#[inline(always)]
fn suit(number: usize) -> TileSet {
    TileSet::suit(number as u8)
}

#[inline(always)]
fn count(tiles: TileSet) -> u32 {
    tiles.len() as u32
}

/// What the mover knows, in so far as it is the same for all its moves.
pub(super) struct Situation<'a> {
    clues: &'a Clues,
    seat: usize,
    ends: Option<[u8; 2]>,
    passes: u32,
    hand: TileSet,
    held: BySuit,
    /// The tiles that the opponent may hold.
    unseen: TileSet,
    unseen_by_suit: BySuit,
    /// The number of tiles that it does hold, and the pips that they are expected to have.
    opposing: u32,
    opposing_pips: f32,
}

/// The position after a move.
#[derive(Clone, Copy)]
struct Afterstate {
    /// The number that the move opened, and the other end.
    ends: [usize; 2],
    hand: TileSet,
    held: BySuit,
}

impl<'a> Situation<'a> {
    #[inline(always)]
    pub fn new(line: &Line, clues: &'a Clues, hand: TileSet) -> Self {
        let seat = line.turn() & 1;
        let (unseen, opposing) = (possible(line, 1 - seat) - hand, line.count(1 - seat) as u32);
        Self {
            clues,
            seat,
            ends: line.ends(),
            passes: line.passes() as u32,
            hand,
            held: by_suit(|number| count(hand & suit(number))),
            unseen,
            unseen_by_suit: by_suit(|number| count(unseen & suit(number))),
            opposing,
            opposing_pips: expected_pips(unseen, opposing),
        }
    }

    /// The features of the position after `chosen`.
    #[inline(always)]
    pub fn features(&self, chosen: Move) -> Features {
        let mut features = Features::NONE;
        let Move::Lay { touching, open } = chosen else { return features };
        let tile = Tile::new(touching, open);
        let other = self.ends.map_or(touching, |[first, second]| first ^ second ^ touching);
        let (mut a, mut b) = (usize::from(open) & 7, usize::from(other) & 7);
        let held = by_suit(|number| self.held[number] - ((suit(number) & self.hand).0 >> tile.index() & 1));
        if self.ends.is_none() && held[a] < held[b] {
            (a, b) = (b, a);
        }
        let after = Afterstate { ends: [a, b], hand: self.hand - tile.into(), held };
        features.add(LAID.of([tile.pips(), tile.is_double().into(), self.ends.is_none().into()]));
        self.add_end(&after, if a == b { 2 } else { 0 }, a, &mut features);
        self.add_end(&after, 1, b, &mut features);
        features.len -= END_FEATURES * usize::from(a == b);
        let stranding = self.add_suits(&after, &mut features);
        self.add_whole(&after, stranding, &mut features);
        self.add_tiles(&after, &mut features);
        features
    }

    /// Where a tile is: 1 in the hand, 2 perhaps with the opponent, and otherwise 0.
    #[inline(always)]
    fn place(&self, after: &Afterstate, tile: u32) -> u32 {
        (after.hand.0 >> tile & 1) + 2 * (self.unseen.0 >> tile & 1)
    }

    #[inline(always)]
    fn add_end(&self, after: &Afterstate, role: u32, end: usize, features: &mut Features) {
        let (held, unseen, events) = (after.held[end], self.unseen_by_suit[end], &self.clues.events);
        features.add(END.of([role, held, self.place(after, DOUBLES[end]), unseen]));
        features.add(END_THEIRS.of([role, events[1 - self.seat][end].into(), unseen]));
        features.add(END_MINE.of([role, events[self.seat][end].into(), held]));
        features.add(END_NUMBER.of([role, end as u32, held, unseen]));
    }

    /// Adds the suits that are not ends. Returns how many of the opponent's replies would leave nothing that fits.
    #[inline(always)]
    fn add_suits(&self, after: &Afterstate, features: &mut Features) -> u32 {
        let (Afterstate { ends: [a, b], held, .. }, differ) =
            (*after, u32::from(after.ends[0] != after.ends[1]));
        let skipped = self.unseen & self.clues.skipped[1 - self.seat];
        // The tiles that join each suit to an end. One that the opponent has passed over is told apart, as 3.
        let link = |tile: u32| self.place(after, tile) + (skipped.0 >> tile & 1);
        let (to_a, to_b) =
            (by_suit(|number| link(TILES[a][number])), by_suit(|number| link(TILES[b][number])));
        let (mine, theirs) = (&self.clues.last[self.seat], &self.clues.last[1 - self.seat]);
        let shapes = by_suit(|n| {
            let onward = self.unseen_by_suit[n] - to_a[n] / 2 - to_b[n] / 2 * differ;
            SUIT.of([to_a[n], to_b[n], held[n], onward, self.place(after, DOUBLES[n]), leaning(theirs[n])])
        });
        let stories = by_suit(|n| {
            SUIT_NUMBER.of([n as u32, (to_a[n] | to_b[n]) / 2, held[n], theirs[n].into(), leaning(mine[n])])
        });
        let (lacks_a, lacks_b) = (u32::from(held[a] == 0) * differ, u32::from(held[b] == 0));
        let strandings =
            by_suit(|n| u32::from(held[n] == 0) * (to_a[n] / 2 * lacks_b + to_b[n] / 2 * lacks_a));
        let mut stranding = 0;
        for number in 0..7 {
            let is_end = (number == a) | (number == b);
            features.add(shapes[number]);
            features.add(stories[number]);
            // Adding every suit and taking some back avoids a branch that cannot be predicted.
            features.len -= 2 * usize::from(is_end);
            stranding += strandings[number] * u32::from(!is_end);
        }
        stranding
    }

    #[inline(always)]
    fn add_tiles(&self, after: &Afterstate, features: &mut Features) {
        let theirs = &self.clues.last[1 - self.seat];
        let mut sides = by_suit(|n| {
            2 + ((after.held[n].clamp(1, 3) - 1) * 5 + self.unseen_by_suit[n].min(4)) * 3 + leaning(theirs[n])
        });
        sides[after.ends[1]] = 1;
        sides[after.ends[0]] = 0;
        for tile in after.hand.iter() {
            let (x, y) = (sides[usize::from(tile.high()) & 7], sides[usize::from(tile.low()) & 7]);
            let (high, low) = (x.max(y), x.min(y) + u32::from(tile.is_double()));
            features.add(TILE.of([high * (high + 3) / 2 + low]));
        }
    }

    #[inline(always)]
    fn add_whole(&self, after: &Afterstate, stranding: u32, features: &mut Features) {
        let Afterstate { ends: [a, b], hand, held } = *after;
        let (fitting, tiles, opposing, pips) = (suit(a) | suit(b), count(hand), self.opposing, hand.pips());
        let (idle, few_mine, few_theirs) =
            (self.unseen - fitting, tiles.saturating_sub(1), opposing.saturating_sub(1));
        let fits = u32::from(held[a] > 0) + 2 * u32::from(held[b] > 0);
        // The chance that the opponent must pass, were all its possible hands equally likely.
        let hands = |pool: TileSet| ways(pool.len(), opposing as usize) as f32;
        let pass = hands(idle) / hands(self.unseen).max(1.0);
        let pass_level = u32::from(pass > 0.0) + (10.0 * pass.sqrt()) as u32;
        // A lead in pips, in steps that widen with the doubt about the opponent's.
        let per_pip = 1.5 / (opposing as f32).sqrt();
        let level = |opposing_pips: f32, pips: u32| (10.5 + (opposing_pips - pips as f32) * per_pip) as u32;
        // Within a suit, a later tile is a heavier one. The bit of 0-0 stands in for no tile.
        let heaviest = |end| Tile::from_index(((hand & suit(end)).0 | 1).ilog2() as usize).pips();
        let pips_later = pips + 4 - heaviest(a).max(heaviest(b));
        let suits: u32 = by_suit(|number| held[number].min(1)).iter().sum();
        let other_replies = count(self.unseen & fitting).saturating_sub(stranding);
        features.add(COUNTS.of([tiles, opposing, self.passes]));
        features.add(UNSEEN.of([count(self.unseen), opposing]));
        features.add(PIPS.of([pips, few_mine]));
        features.add(PIP_LEAD.of([(20.5 + self.opposing_pips - pips as f32) as u32, few_theirs]));
        features.add(BLOCK_NOW.of([
            level(expected_pips(idle, opposing), pips),
            pass_level.saturating_sub(2) / 2,
            fits,
        ]));
        features.add(BLOCK_LATER.of([
            level(self.opposing_pips, pips_later),
            (tiles + 2).saturating_sub(opposing),
            few_theirs,
        ]));
        features.add(PASS.of([pass_level, fits, few_theirs]));
        features.add(STRANDING.of([stranding, other_replies.div_ceil(2), few_mine]));
        features.add(COVER.of([tiles, suits.saturating_sub(1), count(hand & TileSet::DOUBLES)]));
    }
}

#[inline(always)]
fn expected_pips(pool: TileSet, tiles: u32) -> f32 {
    (pool.pips() * tiles) as f32 / count(pool).max(1) as f32
}
