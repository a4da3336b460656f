//! Products of rows of 16-bit integers, for each instruction set.
//!
//! The compiler does not find the one instruction that multiplies and adds pairs of them, which is four times as
//! fast as what it writes, so these few loops use intrinsics.

use parlour_core::Inputs;

use crate::Inference;
use crate::kernel::Moves;

/// [`Inference::run`], compiled for one instruction set.
pub(crate) type Kernel = fn(&mut Inference, usize, &Inputs, Option<Moves<'_>>) -> f32;

/// Sums wrap, so every implementation gives the same result.
pub(crate) trait Products: Copy {
    /// The product of `units` with each of eight rows.
    fn eight<const W: usize>(self, rows: &[[i16; W]; 8], units: &[i16; W]) -> [i32; 8];
    /// The sum of the products of `units` with the `chosen` rows.
    fn summed<const W: usize>(self, rows: &[[i16; W]], chosen: &[u16], units: &[i16; W]) -> i32;
}

/// The kernels that this processor can run, fastest first.
pub(crate) fn kernels() -> Vec<Kernel> {
    let mut kernels: Vec<Kernel> = Vec::new();
    #[cfg(target_arch = "x86_64")]
    kernels.extend([x86::Avx512::kernel(), x86::Avx2::kernel()].into_iter().flatten());
    kernels.push(|inference, slot, inputs, moves| inference.run(Portable, slot, inputs, moves));
    kernels
}

#[derive(Clone, Copy)]
pub(crate) struct Portable;

#[inline(always)]
fn dot(weights: &[i16], units: &[i16]) -> i32 {
    weights
        .iter()
        .zip(units)
        .fold(0, |sum, (&weight, &unit)| sum.wrapping_add(i32::from(weight) * i32::from(unit)))
}

impl Products for Portable {
    #[inline(always)]
    fn eight<const W: usize>(self, rows: &[[i16; W]; 8], units: &[i16; W]) -> [i32; 8] {
        std::array::from_fn(|row| dot(&rows[row], units))
    }

    #[inline(always)]
    fn summed<const W: usize>(self, rows: &[[i16; W]], chosen: &[u16], units: &[i16; W]) -> i32 {
        chosen.iter().fold(0, |sum, &row| sum.wrapping_add(dot(&rows[usize::from(row)], units)))
    }
}

// Safety: the only requirement of the intrinsics used here is that the processor has their instructions; none takes
// a pointer. A value of `Avx2` or `Avx512` is made only inside a kernel that was handed out after detecting them.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::*;

    macro_rules! instruction_set {
        ($name:ident, [$($feature:tt),*], $lanes:literal, $zero:ident, $madd:ident, $add:ident, $narrow:path) => {
            #[derive(Clone, Copy)]
            pub(super) struct $name(());

            impl $name {
                pub(super) fn kernel() -> Option<Kernel> {
                    $(#[target_feature(enable = $feature)])*
                    fn run(inference: &mut Inference, slot: usize, inputs: &Inputs, moves: Option<Moves<'_>>) -> f32 {
                        inference.run($name(()), slot, inputs, moves)
                    }
                    let kernel: Kernel = |inference, slot, inputs, moves| unsafe { run(inference, slot, inputs, moves) };
                    ($(is_x86_feature_detected!($feature))&&*).then_some(kernel)
                }
            }

            impl Products for $name {
                #[inline(always)]
                fn eight<const W: usize>(self, rows: &[[i16; W]; 8], units: &[i16; W]) -> [i32; 8] {
                    unsafe {
                        let mut sums = [$zero(); 8];
                        for (at, &units) in units.as_chunks::<$lanes>().0.iter().enumerate() {
                            for row in 0..8 {
                                sums[row] = $add(sums[row], $madd(cast(rows[row].as_chunks::<$lanes>().0[at]), cast(units)));
                            }
                        }
                        let first = four_totals([$narrow(sums[0]), $narrow(sums[1]), $narrow(sums[2]), $narrow(sums[3])]);
                        let second = four_totals([$narrow(sums[4]), $narrow(sums[5]), $narrow(sums[6]), $narrow(sums[7])]);
                        cast([first, second])
                    }
                }

                #[inline(always)]
                fn summed<const W: usize>(self, rows: &[[i16; W]], chosen: &[u16], units: &[i16; W]) -> i32 {
                    let mut sum = unsafe { $zero() };
                    for &row in chosen {
                        let row = rows[usize::from(row)].as_chunks::<$lanes>().0;
                        for (&weights, &units) in row.iter().zip(units.as_chunks::<$lanes>().0) {
                            sum = unsafe { $add(sum, $madd(cast(weights), cast(units))) };
                        }
                    }
                    cast::<_, [i32; $lanes / 2]>(sum).into_iter().fold(0, i32::wrapping_add)
                }
            }
        };
    }

    instruction_set!(
        Avx2,
        ["avx2", "bmi1", "bmi2", "popcnt"],
        16,
        _mm256_setzero_si256,
        _mm256_madd_epi16,
        _mm256_add_epi32,
        cast
    );
    instruction_set!(
        Avx512,
        ["avx512f", "avx512bw", "avx2", "bmi1", "bmi2", "popcnt"],
        32,
        _mm512_setzero_si512,
        _mm512_madd_epi16,
        _mm512_add_epi32,
        halves_added
    );

    #[inline(always)]
    unsafe fn halves_added(sums: __m512i) -> __m256i {
        let [low, high]: [__m256i; 2] = cast(sums);
        unsafe { _mm256_add_epi32(low, high) }
    }

    /// The total of the lanes of each of four vectors.
    #[inline(always)]
    unsafe fn four_totals([a, b, c, d]: [__m256i; 4]) -> __m128i {
        unsafe {
            let [low, high]: [__m128i; 2] =
                cast(_mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d)));
            _mm_add_epi32(low, high)
        }
    }
}
