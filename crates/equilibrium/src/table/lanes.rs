//! A number for each of several branches that are walked together.
//!
//! Floats are added in a fixed order and never fused, so every instruction set gives the same bits. Hot loops are
//! written with `for`, since a closure that is not inlined is compiled without the vector instructions.

/// The renamings that a part of the tree walks at once. Sixteen floats fill a cache line.
pub(super) const LANES: usize = 16;

pub(super) type Lanes<const L: usize> = [f32; L];

/// Like `array::from_fn`, but sure to be inlined, and so compiled to the caller's vector instructions.
#[inline(always)]
pub(super) fn lanes<const L: usize>(number: impl Fn(usize) -> f32) -> Lanes<L> {
    let mut numbers = [0.0; L];
    for (lane, slot) in numbers.iter_mut().enumerate() {
        *slot = number(lane);
    }
    numbers
}

#[inline(always)]
pub(super) fn add<const L: usize>(sum: &mut Lanes<L>, term: Lanes<L>) {
    *sum = lanes(|lane| sum[lane] + term[lane]);
}

/// One instruction, which `f32::max` is not, as it looks for NaN.
#[inline(always)]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Zeros that start on a cache line.
pub(super) fn zeros<const L: usize>(count: usize) -> aligned_vec::AVec<Lanes<L>> {
    aligned_vec::avec![[0.0; L]; count]
}
