//! The values of hands where the game ends. A win counts 1, a draw ½ and a loss nothing.

use aligned_vec::AVec;
use parlour_core::Seat;
use parlour_core::dominoes::{Line, Tile, TileSet};

use super::hands::{Hands, Numbering};
use super::lanes::{Lanes, add, lanes, larger, smaller, zeros};
use crate::node::fitting;

/// One of the opponent's hands in a blocked game.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Rival<const L: usize> {
    /// Half its pips, plus ½. Less half of another hand's, and held to between 0 and 1, it is that hand's score.
    mark: Lanes<L>,
    reach: Lanes<L>,
    /// Its tiles, in every lane.
    tiles: [u32; L],
}

pub(super) struct Endings<const L: usize> {
    /// The seat whose hands are valued.
    seat: Seat,
    /// By tile.
    half_pips: AVec<Lanes<L>>,
    numberings: &'static [Numbering],
    // The rest are kept for their memory.
    idle: Hands,
    rivals: Vec<Rival<L>>,
}

impl<const L: usize> Endings<L> {
    /// `pips` gives those of a tile in a lane.
    pub fn new(seat: Seat, pips: impl Fn(Tile, usize) -> u32) -> Self {
        let mut half_pips = zeros(28);
        for tile in TileSet::ALL.iter() {
            half_pips[tile.index()] = lanes(|lane| pips(tile, lane) as f32 / 2.0);
        }
        Self { seat, half_pips, numberings: Numbering::all(), idle: Hands::default(), rivals: Vec::new() }
    }

    /// Each seat has one tile. The first that fits wins, and if neither does the game is blocked.
    #[inline(always)]
    pub fn last_tiles(&mut self, line: &Line, reach: &[Lanes<L>], values: &mut [Lanes<L>]) {
        let (own, other, fitting) = (line.possible(self.seat), line.possible(1 - self.seat), fitting(line));
        self.blocked(
            Holding { pool: own - fitting, size: 1 },
            Holding { pool: other - fitting, size: 1 },
            reach,
            values,
        );
        let beaten = if line.turn() == self.seat { other } else { other - fitting };
        self.going_out(own & fitting, Holding { pool: beaten, size: 1 }, reach, values);
    }

    /// The valued seat lays its last tile, which is one of `tiles`. That beats each `other` hand that lacks it.
    #[inline(always)]
    pub fn going_out(&mut self, tiles: TileSet, other: Holding, reach: &[Lanes<L>], values: &mut [Lanes<L>]) {
        if tiles.is_empty() {
            return;
        }
        let mut total = [0.0; L];
        if other.size == 1 {
            for tile in other.pool.iter() {
                add(&mut total, reach[tile.index()]);
            }
            for tile in tiles.iter() {
                let share = f32::from(other.pool.contains(tile));
                add(&mut values[tile.index()], lanes(|lane| total[lane] - share * reach[tile.index()][lane]));
            }
            return;
        }
        for &hand in self.idle.list(other.pool.iter(), other.size) {
            let reach = reach[self.numberings[other.size].of(hand)];
            add(&mut total, reach);
            for tile in (hand & tiles).iter() {
                add(&mut values[tile.index()], lanes(|lane| -reach[lane]));
            }
        }
        for tile in tiles.iter() {
            add(&mut values[tile.index()], total);
        }
    }

    /// Both hands lack two suits, so they are few enough for every pair to be compared.
    #[inline(always)]
    pub fn blocked(&mut self, own: Holding, other: Holding, reach: &[Lanes<L>], values: &mut [Lanes<L>]) {
        self.rivals.clear();
        for &hand in self.idle.list(other.pool.iter(), other.size) {
            let half_pips = half_pips(&self.half_pips, hand, other.size);
            self.rivals.push(Rival {
                mark: lanes(|lane| half_pips[lane] + 0.5),
                reach: reach[self.numberings[other.size].of(hand)],
                tiles: [hand.0; L],
            });
        }
        // Two sums at once keep the adders busy. With more, the compiler no longer keeps the lanes together.
        for hands in self.idle.list(own.pool.iter(), own.size).chunks(2) {
            let (first, second) = (hands[0], hands[hands.len() - 1]);
            let first_pips = half_pips(&self.half_pips, first, own.size);
            let second_pips = half_pips(&self.half_pips, second, own.size);
            let (mut first_sum, mut second_sum) = ([0.0; L], [0.0; L]);
            for rival in &self.rivals {
                add(&mut first_sum, rival.concedes(first, &first_pips));
                add(&mut second_sum, rival.concedes(second, &second_pips));
            }
            add(&mut values[self.numberings[own.size].of(first)], first_sum);
            if first != second {
                add(&mut values[self.numberings[own.size].of(second)], second_sum);
            }
        }
    }
}

impl<const L: usize> Rival<L> {
    /// What it adds to the value of `hand`.
    #[inline(always)]
    fn concedes(&self, hand: TileSet, half_pips: &Lanes<L>) -> Lanes<L> {
        lanes(|lane| {
            let gain = smaller(larger(self.mark[lane] - half_pips[lane], 0.0), 1.0) * self.reach[lane];
            if self.tiles[lane] & hand.0 == 0 { gain } else { 0.0 }
        })
    }
}

/// The hands of one size from a pool.
#[derive(Clone, Copy)]
pub(super) struct Holding {
    pool: TileSet,
    size: usize,
}

impl Holding {
    #[inline(always)]
    pub fn of(line: &Line, seat: usize) -> Self {
        Self { pool: line.possible(seat), size: line.count(seat) }
    }
}

#[inline(always)]
fn half_pips<const L: usize>(by_tile: &[Lanes<L>], hand: TileSet, size: usize) -> Lanes<L> {
    let (mut sum, mut tiles) = (by_tile[hand.0.trailing_zeros() as usize], hand.0);
    for _ in 1..size {
        tiles &= tiles - 1;
        add(&mut sum, by_tile[tiles.trailing_zeros() as usize]);
    }
    sum
}
