//! Sums and products of rows of 16-bit integers, for each instruction set.
//!
//! The compiler does not find the one instruction that multiplies and adds pairs of them, which is four times as
//! fast as what it writes, and it moves running sums through the stack. So these few loops use intrinsics.

use crate::quantised::MAX_UNIT;

/// Every implementation gives the same result, as long as its sums do not overflow.
pub(crate) trait Simd: Copy {
    /// Up to 128 sums of the hidden layer, in registers.
    type Sums;

    fn load<const B: usize>(self, stored: &[u16; B]) -> Self::Sums;
    fn add_row<const B: usize>(self, sums: &mut Self::Sums, row: &[i16; B], sign: i16);
    /// Also sets `units` to the sums less their offsets, clipped.
    fn store<const B: usize>(
        self,
        sums: Self::Sums,
        stored: &mut [u16; B],
        offsets: &[u16; B],
        units: &mut [i16; B],
    );
    /// The sum of the products of `units` with the `chosen` rows.
    fn summed<const W: usize>(self, rows: &[[i16; W]], chosen: &[u16], units: &[i16; W]) -> f32;

    /// The product of `units` with each of eight rows.
    #[inline(always)]
    fn eight<const W: usize>(self, rows: &[[i16; W]; 8], units: &[i16; W]) -> [f32; 8] {
        std::array::from_fn(|row| self.summed(rows, &[row as u16], units))
    }
}

/// Work that is compiled once for each instruction set.
pub(crate) trait Kernel {
    fn run(self, simd: impl Simd) -> f32;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub(crate) enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    Portable,
}

impl InstructionSet {
    /// All of them, fastest first.
    pub fn available() -> Vec<Self> {
        let mut sets = Vec::new();
        #[cfg(target_arch = "x86_64")]
        sets.extend(
            x86::Avx512::detect().map(Self::Avx512).into_iter().chain(x86::Avx2::detect().map(Self::Avx2)),
        );
        sets.push(Self::Portable);
        sets
    }

    #[inline(always)]
    pub fn run(self, kernel: impl Kernel) -> f32 {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(set) => set.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(set) => set.run(kernel),
            Self::Portable => Portable::run(kernel),
        }
    }
}

macro_rules! plain_products {
    ($name:ident, $sum:ty) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name;

        impl $name {
            #[inline(never)]
            pub fn run(kernel: impl Kernel) -> f32 {
                kernel.run(Self)
            }
        }

        impl Simd for $name {
            type Sums = [u16; 128];

            #[inline(always)]
            fn load<const B: usize>(self, stored: &[u16; B]) -> Self::Sums {
                std::array::from_fn(|lane| stored[lane % B])
            }

            #[inline(always)]
            fn add_row<const B: usize>(self, sums: &mut Self::Sums, row: &[i16; B], sign: i16) {
                sums.iter_mut()
                    .zip(row)
                    .for_each(|(sum, weight)| *sum = sum.wrapping_add_signed(weight * sign));
            }

            #[inline(always)]
            fn store<const B: usize>(
                self,
                sums: Self::Sums,
                stored: &mut [u16; B],
                offsets: &[u16; B],
                units: &mut [i16; B],
            ) {
                stored.copy_from_slice(&sums[..B]);
                *units =
                    std::array::from_fn(|lane| sums[lane].saturating_sub(offsets[lane]).min(MAX_UNIT) as i16);
            }

            #[inline(always)]
            fn summed<const W: usize>(self, rows: &[[i16; W]], chosen: &[u16], units: &[i16; W]) -> f32 {
                let pairs = chosen.iter().flat_map(|&row| rows[usize::from(row)].iter().zip(units));
                pairs.map(|(&weight, &unit)| <$sum>::from(weight) * <$sum>::from(unit)).sum::<$sum>() as f32
            }
        }
    };
}

plain_products!(Portable, i32);
// For weights so large that 32 bits might overflow.
plain_products!(Wide, i64);

// Safety: the only requirement of the intrinsics used here is that the processor has their instructions; none takes
// a pointer. A value of `Avx2` or `Avx512` is made only after detecting them.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::*;

    macro_rules! instruction_set {
        ($name:ident, [$($feature:tt),*], $vector:ty, $lanes:literal, $narrow:path,
         [$zero:ident, $madd:ident, $add:ident, $add16:ident, $mul16:ident, $subs16:ident, $min16:ident]) => {
            #[derive(Clone, Copy)]
            pub(crate) struct $name(());

            impl $name {
                pub(super) fn detect() -> Option<Self> {
                    ($(is_x86_feature_detected!($feature))&&*).then_some(Self(()))
                }

                #[inline(always)]
                pub(super) fn run(self, kernel: impl Kernel) -> f32 {
                    $(#[target_feature(enable = $feature)])*
                    fn run(set: $name, kernel: impl Kernel) -> f32 {
                        kernel.run(set)
                    }
                    unsafe { run(self, kernel) }
                }
            }

            impl Simd for $name {
                type Sums = [$vector; 128 / $lanes];

                #[inline(always)]
                fn load<const B: usize>(self, stored: &[u16; B]) -> Self::Sums {
                    std::array::from_fn(|at| cast(stored.as_chunks::<$lanes>().0[at % (B / $lanes)]))
                }

                #[inline(always)]
                fn add_row<const B: usize>(self, sums: &mut Self::Sums, row: &[i16; B], sign: i16) {
                    for (sum, &weights) in sums.iter_mut().zip(row.as_chunks::<$lanes>().0) {
                        *sum = unsafe { $add16(*sum, $mul16(cast(weights), cast([sign; $lanes]))) };
                    }
                }

                #[inline(always)]
                fn store<const B: usize>(self, sums: Self::Sums, stored: &mut [u16; B], offsets: &[u16; B], units: &mut [i16; B]) {
                    for at in 0..B / $lanes {
                        let offsets = cast(offsets.as_chunks::<$lanes>().0[at]);
                        let clipped = unsafe { $min16($subs16(sums[at], offsets), cast([MAX_UNIT; $lanes])) };
                        stored.as_chunks_mut::<$lanes>().0[at] = cast(sums[at]);
                        units.as_chunks_mut::<$lanes>().0[at] = cast(clipped);
                    }
                }

                #[inline(always)]
                fn eight<const W: usize>(self, rows: &[[i16; W]; 8], units: &[i16; W]) -> [f32; 8] {
                    unsafe {
                        let mut sums = [$zero(); 8];
                        for (at, &units) in units.as_chunks::<$lanes>().0.iter().enumerate() {
                            for row in 0..8 {
                                sums[row] = $add(sums[row], $madd(cast(rows[row].as_chunks::<$lanes>().0[at]), cast(units)));
                            }
                        }
                        let first = four_totals([$narrow(sums[0]), $narrow(sums[1]), $narrow(sums[2]), $narrow(sums[3])]);
                        let second = four_totals([$narrow(sums[4]), $narrow(sums[5]), $narrow(sums[6]), $narrow(sums[7])]);
                        cast(_mm256_cvtepi32_ps(cast([first, second])))
                    }
                }

                #[inline(always)]
                fn summed<const W: usize>(self, rows: &[[i16; W]], chosen: &[u16], units: &[i16; W]) -> f32 {
                    let mut sum = unsafe { $zero() };
                    for &row in chosen {
                        let row = rows[usize::from(row)].as_chunks::<$lanes>().0;
                        for (&weights, &units) in row.iter().zip(units.as_chunks::<$lanes>().0) {
                            sum = unsafe { $add(sum, $madd(cast(weights), cast(units))) };
                        }
                    }
                    cast::<_, [i32; $lanes / 2]>(sum).into_iter().fold(0, i32::wrapping_add) as f32
                }
            }
        };
    }

    instruction_set! {
        Avx2, ["avx2", "bmi1", "bmi2", "popcnt"], __m256i, 16, cast,
        [_mm256_setzero_si256, _mm256_madd_epi16, _mm256_add_epi32,
         _mm256_add_epi16, _mm256_mullo_epi16, _mm256_subs_epu16, _mm256_min_epu16]
    }
    instruction_set! {
        Avx512, ["avx512f", "avx512bw", "avx2", "bmi1", "bmi2", "popcnt"], __m512i, 32, halves_added,
        [_mm512_setzero_si512, _mm512_madd_epi16, _mm512_add_epi32,
         _mm512_add_epi16, _mm512_mullo_epi16, _mm512_subs_epu16, _mm512_min_epu16]
    }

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
