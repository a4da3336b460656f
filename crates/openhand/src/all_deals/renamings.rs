//! The 5,040 ways to rename the seven numbers, and sets of them.

use std::sync::LazyLock;

use parlour_core::dominoes::{Tile, TileSet};

/// How many numbers the set has.
pub(super) const NUMBERS: usize = 7;
/// How many renamings there are.
pub(super) const COUNT: usize = 5040;
/// A set of renamings has this many blocks of 256 bits. The spare bits repeat the last renaming.
pub(super) const BLOCKS: usize = 20;

/// One way to rename the numbers.
pub(super) struct Renaming {
    /// The new name of each number.
    pub numbers: [u8; NUMBERS],
    tiles: [Tile; 28],
}

impl Renaming {
    /// What `tile` becomes.
    pub fn tile(&self, tile: Tile) -> Tile {
        self.tiles[tile.index()]
    }

    /// What `hand` becomes.
    pub fn hand(&self, hand: TileSet) -> TileSet {
        hand.iter().map(|tile| self.tile(tile)).collect()
    }
}

/// Every renaming, in lexical order, so that those of one block are alike.
pub(super) static ALL: LazyLock<Vec<Renaming>> = LazyLock::new(|| (0..COUNT).map(nth).collect());

fn nth(mut index: usize) -> Renaming {
    let mut unused: Vec<u8> = (0..NUMBERS as u8).collect();
    let mut ways = COUNT;
    let numbers: [u8; NUMBERS] = std::array::from_fn(|_| {
        ways /= unused.len();
        let number = unused.remove(index / ways);
        index %= ways;
        number
    });
    let renamed = |tile: Tile| Tile::new(numbers[usize::from(tile.high())], numbers[usize::from(tile.low())]);
    Renaming { numbers, tiles: std::array::from_fn(|index| renamed(Tile::from_index(index))) }
}

/// The renaming that bit `bit` of block `block` stands for.
pub(super) fn at(block: usize, bit: usize) -> &'static Renaming {
    &ALL[(block * 256 + bit).min(COUNT - 1)]
}

/// Two questions about each of 256 renamings, in one cache line: the first four words ask whether the
/// leader wins, and the last four whether the leader at least draws.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Block(pub [u64; 8]);

impl Block {
    /// Combines two blocks word by word.
    #[inline(always)]
    pub fn zip(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let mut words = [0; 8];
        for (index, word) in words.iter_mut().enumerate() {
            *word = combine(self.0[index], other.0[index]);
        }
        Self(words)
    }

    /// Whether it holds any question.
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) != 0
    }
}

/// A set of questions about all the renamings.
pub(super) type Questions = [Block; BLOCKS];

/// Every question.
pub(super) const EVERY: Questions = [Block([u64::MAX; 8]); BLOCKS];
/// No question.
pub(super) const NONE: Questions = [Block([0; 8]); BLOCKS];

/// Both questions about each renaming that passes `test`.
pub(super) fn such_that(test: impl Fn(&Renaming) -> bool) -> Questions {
    let word = |block, word: usize| {
        (0..64).fold(0, |bits, bit| bits | u64::from(test(at(block, word * 64 + bit))) << bit)
    };
    std::array::from_fn(|block| {
        let words = [0, 1, 2, 3].map(|index| word(block, index));
        Block(std::array::from_fn(|index| words[index % 4]))
    })
}
