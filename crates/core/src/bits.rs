//! Sets held as the bits of a word.

use std::hint::select_unpredictable as select;

/// The places of the set bits, lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// The set without its `count` lowest members.
#[inline(always)]
pub(crate) fn without_lowest(bits: u64, count: usize) -> u64 {
    let less = |bits: u64| bits & bits.wrapping_sub(1);
    // Counts are mostly small and unpredictable, so the first steps do without a branch.
    let bits = select(count >= 2, less(less(bits)), bits);
    let bits = select(count == 1 || count >= 3, less(bits), bits);
    (3..count).fold(bits, |bits, _| less(bits))
}

/// The place of the set bit that has `rank` set bits below it.
#[inline(always)]
pub(crate) fn nth_one(bits: u64, rank: usize) -> u32 {
    without_lowest(bits, rank).trailing_zeros()
}
