//! Where a position stands in its table.
//!
//! A position is seen from the mover, as four sets of squares: its men, its kings, the other men and the other
//! kings. Each set is ranked on its own, so some indices put two pieces on one square. That wastes a fifth of
//! the space, and in return a rank needs no knowledge of the other sets.
//!
//! Slices follow each other in the lexicographic order of the sets' sizes. Within a slice the four ranks are the digits
//! of the index, the first the most significant. The rank of squares s1 < s2 < … is C(s1, 1) + C(s2, 2) + …, where
//! squares count from 0 among those that the set can use.

use std::sync::LazyLock;

use parlour_core::draughts::{Colour, Position};
use parlour_core::ones;

use crate::MAX_PIECES;

/// The four sets, as [`Position::from_mover`] gives them.
pub(crate) type Sets = [u32; 4];

/// One more than the most pieces in a set.
const COUNTS: usize = MAX_PIECES as usize;
/// How many squares each set can use, and the first of them: no man stands on its crowning row.
const SQUARES: [usize; 4] = [28, 32, 28, 32];
const FIRST_SQUARE: [u32; 4] = [0, 0, 4, 0];

/// `CHOOSE[k][n]` ways to choose `k` of `n` squares.
const CHOOSE: [[u32; 33]; 8] = {
    let mut ways = [[1; 33]; 8];
    let mut cell = 33;
    while cell < 8 * 33 {
        let (k, n) = (cell / 33, cell % 33);
        ways[k][n] = if n == 0 { 0 } else { ways[k][n - 1] + ways[k - 1][n - 1] };
        cell += 1;
    }
    ways
};

/// The sets of each size, in the order of their ranks, which is also their order as numbers.
static SUBSETS: LazyLock<Vec<Vec<u32>>> = LazyLock::new(|| {
    let larger = |smaller: &Vec<u32>| {
        let below =
            |top: u32| smaller.iter().take_while(move |&&set| set < 1 << top).map(move |set| set | 1 << top);
        Some((0..32).flat_map(below).collect())
    };
    std::iter::successors(Some(vec![0]), larger).take(COUNTS + 1).collect()
});

/// The squares that set number `set` can use.
#[inline(always)]
pub(crate) fn squares_of(set: usize) -> u32 {
    u32::MAX >> (32 - SQUARES[set]) << FIRST_SQUARE[set]
}

/// The number of ways to give set number `set` so many pieces.
#[inline(always)]
pub(crate) fn set_count(set: usize, pieces: usize) -> usize {
    CHOOSE[pieces][SQUARES[set]] as usize
}

/// The way that has this `rank`.
#[inline(always)]
pub(crate) fn subset(set: usize, pieces: usize, rank: usize) -> u32 {
    SUBSETS[pieces][rank] << FIRST_SQUARE[set]
}

/// The squares from which Black's men are crowned, and White's.
pub(crate) const LAST_ROW_BUT_ONE: [u32; 2] = [0x0f00_0000, 0x0000_00f0];

/// The squares one step up the board from `squares`, as Black's men go.
#[inline(always)]
pub(crate) fn forward(squares: u32) -> u32 {
    squares << 4 | (squares & 0x0707_0707) << 5 | (squares & 0xe0e0_e0e0) << 3
}

/// The squares one step down from them.
#[inline(always)]
pub(crate) fn backward(squares: u32) -> u32 {
    squares >> 4 | (squares & 0xe0e0_e0e0) >> 5 | (squares & 0x0707_0707) >> 3
}

/// The positions with the same number of pieces in each set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slice {
    pub counts: [u8; 4],
    sizes: [u32; 4],
    /// Where it starts in the table for its number of pieces.
    pub offset: u32,
}

/// Every slice by its counts, read as the digits of a number. Those that no table has are empty.
static SLICES: [Slice; COUNTS.pow(4)] = {
    let mut slices = [Slice { counts: [0; 4], sizes: [0; 4], offset: 0 }; COUNTS.pow(4)];
    let (mut offsets, mut code) = ([0; COUNTS + 1], 0);
    while code < slices.len() {
        let (slice, mut set) = (&mut slices[code], 0);
        let counts =
            [code / COUNTS.pow(3), code / COUNTS.pow(2) % COUNTS, code / COUNTS % COUNTS, code % COUNTS];
        let (own, other) = (counts[0] + counts[1], counts[2] + counts[3]);
        if own > 0 && other > 0 && own + other <= COUNTS {
            while set < 4 {
                slice.counts[set] = counts[set] as u8;
                slice.sizes[set] = CHOOSE[counts[set]][SQUARES[set]];
                set += 1;
            }
            slice.offset = offsets[own + other];
            offsets[own + other] += slice.len() as u32;
        }
        code += 1;
    }
    slices
};

/// The rank of `squares` among the sets of its size that can be set number `set`, and that size.
#[inline(always)]
fn rank(set: usize, squares: u32) -> (u32, usize) {
    let squares = ones(u64::from(squares >> FIRST_SQUARE[set]));
    squares.fold((0, 0), |(rank, count), square| {
        (rank + CHOOSE[(count + 1) % 8][square as usize % 32], count + 1)
    })
}

/// The number of pieces and the index in their table, if both sides have pieces and there are at most five.
#[inline(always)]
pub(crate) fn locate(sets: Sets) -> (usize, usize) {
    let [(a, men), (b, kings), (c, other_men), (d, other_kings)] =
        [rank(0, sets[0]), rank(1, sets[1]), rank(2, sets[2]), rank(3, sets[3])];
    let slice = &SLICES[((men * COUNTS + kings) * COUNTS + other_men) * COUNTS + other_kings];
    (men + kings + other_men + other_kings, (slice.offset + slice.join([a, b, c, d])) as usize)
}

/// The slices of the table for `pieces`, in the order in which it holds them.
pub(crate) fn slices(pieces: u32) -> impl Iterator<Item = &'static Slice> {
    SLICES.iter().filter(move |slice| slice.counts.iter().sum::<u8>() == pieces as u8)
}

/// The bytes of the table for `pieces`.
pub(crate) fn table_len(pieces: u32) -> usize {
    slices(pieces).map(Slice::len).sum()
}

/// The position at `index` of the table for `pieces`, with Black to move.
pub(crate) fn position_at(pieces: u32, index: usize) -> Option<Position> {
    let slice = slices(pieces).find(|slice| index < slice.offset as usize + slice.len())?;
    position(slice.sets(slice.ranks(index as u32 - slice.offset)))
}

/// The position with Black to move, unless two pieces share a square.
#[inline(always)]
pub(crate) fn position([men, kings, other_men, other_kings]: Sets) -> Option<Position> {
    let (black, white) = (men | kings, other_men | other_kings);
    let apart = (men & kings) | (other_men & other_kings) | (black & white) == 0;
    apart.then(|| Position::from_sets(Colour::Black, black, white, kings | other_kings))
}

impl Slice {
    pub const fn len(&self) -> usize {
        (self.sizes[0] * self.sizes[1] * self.sizes[2] * self.sizes[3]) as usize
    }

    /// The slice with the other side to move.
    pub fn mirror(&self) -> &'static Self {
        let [men, kings, other_men, other_kings] = self.counts.map(usize::from);
        &SLICES[((other_men * COUNTS + other_kings) * COUNTS + men) * COUNTS + kings]
    }

    #[inline(always)]
    pub fn join(&self, ranks: [u32; 4]) -> u32 {
        ((ranks[0] * self.sizes[1] + ranks[1]) * self.sizes[2] + ranks[2]) * self.sizes[3] + ranks[3]
    }

    /// The inverse of [`join`](Self::join).
    #[inline(always)]
    pub fn ranks(&self, index: u32) -> [u32; 4] {
        let [_, b, c, d] = self.sizes;
        [index / d / c / b, index / d / c % b, index / d % c, index % d]
    }

    #[inline(always)]
    pub fn sets(&self, ranks: [u32; 4]) -> Sets {
        let set = |set: usize| subset(set, self.counts[set].into(), ranks[set] as usize);
        [set(0), set(1), set(2), set(3)]
    }

    /// The rank of `squares` as set number `set`.
    #[inline(always)]
    pub fn rank(set: usize, squares: u32) -> u32 {
        rank(set, squares).0
    }
}
