//! Sets held as the bits of a word.

/// The places of the set bits, lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// The place of the set bit that has `rank` set bits below it.
#[inline(always)]
pub(crate) fn nth_one(mut bits: u64, rank: usize) -> u32 {
    // Ranks are mostly small and unpredictable, so the first steps do without a branch.
    for step in 0..3 {
        bits &= bits.wrapping_sub(u64::from(rank > step));
    }
    for _ in 3..rank {
        bits &= bits.wrapping_sub(1);
    }
    bits.trailing_zeros()
}
