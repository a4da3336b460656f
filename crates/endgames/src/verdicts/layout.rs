//! Where a position stands among the verdicts.
//!
//! The board is turned so that Black has the greater material. One piece, the lane piece, is left out of the index, and
//! its square picks one of the 32 bits of a word. So one operation on a word deals with 32 positions.

use parlour_core::draughts::Position;

use crate::index::{Sets, Slice, set_count, squares_of, subset};

/// The sets in the order of their digits in an index, the most significant first: the men, and then the kings.
const DIGITS: [usize; 4] = [0, 2, 1, 3];

/// How many men and kings Black has, and then White.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Material(pub [u32; 4]);

impl Material {
    /// Those with so many pieces on each side, each after all that a crowning can make of it.
    pub fn all([black, white]: [u32; 2]) -> Vec<Self> {
        let with_kings =
            |kings| (0..=white).map(move |other| Self([black - kings, kings, white - other, other]));
        let mut all: Vec<_> =
            (0..=black).flat_map(with_kings).filter(|material| material.is_upright()).collect();
        all.sort_by_key(|material| material.men());
        all
    }

    #[inline(always)]
    pub fn sides(self) -> [u32; 2] {
        let Self([black_men, black_kings, white_men, white_kings]) = self;
        [black_men + black_kings, white_men + white_kings]
    }

    pub fn men(self) -> u32 {
        let Self([black_men, _, white_men, _]) = self;
        black_men + white_men
    }

    /// Black's, and White's.
    #[inline(always)]
    fn kings(self) -> [u32; 2] {
        let Self([_, black_kings, _, white_kings]) = self;
        [black_kings, white_kings]
    }

    /// A small number that tells it from the others with the same sides.
    #[inline(always)]
    pub fn code(self) -> usize {
        let [black, white] = self.kings();
        (black * 4 + white) as usize
    }

    /// The sides to move that need storing. With equal material, White's positions are Black's turned round.
    pub fn movers(self) -> usize {
        if self.0[..2] == self.0[2..] { 1 } else { 2 }
    }

    #[inline(always)]
    fn is_upright(self) -> bool {
        let [black, white] = self.sides();
        let [black_kings, white_kings] = self.kings();
        (black, black_kings) >= (white, white_kings)
    }

    /// The set of the lane piece: the smaller set of kings, or else White's men. A position is in the index once for
    /// each piece of that set.
    #[inline(always)]
    pub fn lane_set(self) -> usize {
        match self.kings() {
            [0, 0] => 2,
            [black, white] if white == 0 || (1..white).contains(&black) => 1,
            _ => 3,
        }
    }

    /// The pieces in a set, but for the lane piece.
    #[inline(always)]
    pub fn fixed(self, set: usize) -> usize {
        self.0[set] as usize - usize::from(set == self.lane_set())
    }

    /// The number of ranks that a set has.
    #[inline(always)]
    pub fn size(self, set: usize) -> usize {
        set_count(set, self.fixed(set))
    }

    pub fn words(self) -> usize {
        (0..4).map(|set| self.size(set)).product()
    }

    /// What one more in the rank of `set` adds to a word's number.
    pub fn stride(self, set: usize) -> usize {
        DIGITS.iter().rev().take_while(|&&digit| digit != set).map(|&digit| self.size(digit)).product()
    }

    /// The sets of a word, and the squares left for its lane piece: none if two of its pieces share a square.
    #[inline(always)]
    pub fn unpack(self, word: usize) -> (Sets, u32) {
        let (mut sets, mut rest) = ([0; 4], word as u32);
        for set in DIGITS.into_iter().rev() {
            let size = self.size(set) as u32;
            sets[set] = subset(set, self.fixed(set), (rest % size) as usize);
            rest /= size;
        }
        let taken = sets[0] | sets[1] | sets[2] | sets[3];
        let is_apart = taken.count_ones() + 1 == self.0.iter().sum::<u32>();
        (sets, if is_apart { squares_of(self.lane_set()) & !taken } else { 0 })
    }
}

/// A position's bit.
pub(super) struct Place {
    pub material: Material,
    /// 0 for Black, and 1 for White.
    pub mover: usize,
    pub word: usize,
    pub lane: u32,
}

impl Place {
    /// Its lane piece is the one on the highest square of its set.
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mut sets @ [a, b, c, d] = position.from_mover();
        let count = |sets: Sets| {
            Material([sets[0].count_ones(), sets[1].count_ones(), sets[2].count_ones(), sets[3].count_ones()])
        };
        let mover = usize::from(!count(sets).is_upright());
        if mover == 1 {
            sets = [c.reverse_bits(), d.reverse_bits(), a.reverse_bits(), b.reverse_bits()];
        }
        let material = count(sets);
        let lane = sets[material.lane_set()].ilog2();
        sets[material.lane_set()] ^= 1 << lane;
        let mut word = 0;
        for set in DIGITS {
            word = word * material.size(set) + Slice::rank(set, sets[set]) as usize;
        }
        Self { material, mover, word, lane }
    }
}
