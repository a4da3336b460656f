//! Random numbers that repeat on any machine and any number of threads.

use rand::{Rng as _, SeedableRng};

/// The generator, named so that no new release of `rand` changes a seeded result.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The generator for one `purpose` (the deal, an agent) in item number `index` (a game, a batch) of a job.
pub fn stream(seed: u64, index: u64, purpose: u64) -> Rng {
    Rng::seed_from_u64(mix(mix(mix(seed) ^ index) ^ purpose))
}

/// Scrambles a number, as a step of SplitMix64 does.
#[inline]
pub fn mix(number: u64) -> u64 {
    let number = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let number = (number ^ (number >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ (number >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ (number >> 31)
}

/// A number in `0..bound`, with a bias under `bound` in 2^64.
#[inline(always)]
pub fn below(rng: &mut Rng, bound: usize) -> usize {
    ((u128::from(rng.next_u64()) * bound as u128) >> 64) as usize
}

/// A number strictly between 0 and 1.
#[inline]
pub fn unit(rng: &mut Rng) -> f32 {
    ((rng.next_u64() >> 41) as f32 + 0.5) / (1 << 23) as f32
}

/// An index drawn in proportion to `weights`, of which at least one is positive.
#[inline]
pub fn weighted(rng: &mut Rng, weights: &[f32]) -> usize {
    let mut rest = unit(rng) * weights.iter().sum::<f32>();
    let mut last = 0;
    for (index, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
        last = index;
        rest -= weight;
        if rest < 0.0 {
            break;
        }
    }
    last
}
