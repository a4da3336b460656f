//! Who wins a blocked game, under every renaming at once.

use std::sync::LazyLock;

use multiversion::multiversion;
use parlour_core::dominoes::{Tile, TileSet};

use super::renamings::{self, BLOCKS, NONE, NUMBERS, Questions};

/// For each number, how many more times the leader holds it than the follower, a byte each above a bias.
/// It settles a blocked game: the leader's excess of pips is its product with the renaming.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Excess(u64);

const BIAS: u8 = 16;

#[inline(always)]
fn halves(tile: Tile) -> u64 {
    (1 << (8 * tile.high())) + (1 << (8 * tile.low()))
}

impl Excess {
    /// That of two hands.
    pub fn of(leader: TileSet, follower: TileSet) -> Self {
        let held = |hand: TileSet| hand.iter().map(halves).sum::<u64>();
        Self(u64::from_le_bytes([BIAS; 8]) + held(leader) - held(follower))
    }

    /// What is left when the leader, or else the follower, lays `tile`.
    #[inline(always)]
    pub fn without(self, tile: Tile, leader: bool) -> Self {
        Self(if leader { self.0 - halves(tile) } else { self.0 + halves(tile) })
    }

    /// The least and the most pips by which any renaming puts the leader above the follower.
    #[inline(always)]
    pub fn range(self) -> (i32, i32) {
        // The most gives the highest name to the largest count, so each count is weighed by how many lie
        // below it: that is the sum of the larger of each pair. Three rotations meet every pair once.
        const SEVEN_BYTES: u64 = u64::MAX >> 8;
        const TOPS: u64 = 0x0080_8080_8080_8080;
        let total = |bytes: u64| {
            let pairs = (bytes & 0x00ff_00ff_00ff_00ff) + (bytes >> 8 & 0x00ff_00ff_00ff_00ff);
            (pairs.wrapping_mul(0x0001_0001_0001_0001) >> 48) as i32
        };
        let counts = self.0 & SEVEN_BYTES;
        let larger = |shift: u32| {
            let turned = (counts >> shift | counts << (56 - shift)) & SEVEN_BYTES;
            let keep = ((((counts | TOPS) - turned) & TOPS) >> 7) * 0xff;
            counts & keep | turned & !keep
        };
        let most = total(larger(8) + larger(16) + larger(24)) - 21 * i32::from(BIAS);
        (6 * (total(counts) - 7 * i32::from(BIAS)) - most, most)
    }
}

/// The answers for the blocked games met lately.
pub(super) struct Blocked {
    keys: Vec<Excess>,
    answers: Vec<Questions>,
}

impl Blocked {
    /// Room for 2^`bits` of them, at 1,280 bytes each.
    pub fn new(bits: u32) -> Self {
        Self { keys: vec![Excess(0); 1 << bits], answers: vec![NONE; 1 << bits] }
    }

    /// The slot that holds the answers for `excess`, until the next call.
    #[inline(always)]
    pub fn find(&mut self, excess: Excess) -> usize {
        let slot = (excess.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.keys.len().trailing_zeros()))
            as usize;
        if self.keys[slot] != excess {
            self.keys[slot] = excess;
            answer(excess, &mut self.answers[slot]);
        }
        slot
    }

    /// The questions whose answer is yes.
    #[inline(always)]
    pub fn answers(&self, slot: usize) -> &Questions {
        &self.answers[slot]
    }
}

/// The name of each number under each renaming of a block, laid out so that bit `k` of the block's 32
/// bytes comes from one row of 32.
type Names = [[i8; 256]; NUMBERS];

static NAMES: LazyLock<Vec<Names>> = LazyLock::new(|| {
    let name =
        |block, number: usize, place| renamings::at(block, place % 32 * 8 + place / 32).numbers[number];
    let names =
        |block| std::array::from_fn(|number| std::array::from_fn(|place| name(block, number, place) as i8));
    (0..BLOCKS).map(names).collect()
});

#[multiversion(targets("x86_64+avx2"))]
fn answer(excess: Excess, answers: &mut Questions) {
    let counts = excess.0.to_le_bytes().map(|count| count as i8 - BIAS as i8);
    for (names, block) in NAMES.iter().zip(answers) {
        let mut pips = [0i8; 256];
        for (names, &count) in names.iter().zip(&counts) {
            for _ in 0..count {
                pips.iter_mut().zip(names).for_each(|(sum, name)| *sum = sum.wrapping_add(*name));
            }
            for _ in count..0 {
                pips.iter_mut().zip(names).for_each(|(sum, name)| *sum = sum.wrapping_sub(*name));
            }
        }
        let mut bytes = [0u8; 64];
        for (bit, row) in pips.as_chunks::<32>().0.iter().enumerate() {
            for (place, &pips) in row.iter().enumerate() {
                bytes[place] |= if pips < 0 { 1 << bit } else { 0 };
                bytes[32 + place] |= if pips <= 0 { 1 << bit } else { 0 };
            }
        }
        for (word, bytes) in block.0.iter_mut().zip(bytes.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
    }
}
