//! Powers of e with no branches, several at a time.
//!
//! The library's function branches on the size of its argument, which a search cannot predict. This takes the same
//! steps in every lane, and so gives the same bits. Stored games depend on those.

use bytemuck::cast;
use wide::{f32x4, i32x4};

/// Within this, neither the power of two nor the result leaves the normal floats.
const LARGEST: f32 = 80.0;
/// Below this, the result is 1 plus the argument.
const TINY: f32 = 1.0 / 8192.0;
/// The natural logarithm of 2, in a part whose small multiples are exact and the rest.
const LN_2: [f32; 2] = [f32::from_bits(0x3f31_7200), f32::from_bits(0x35bf_be8e)];
/// The coefficients of the usual rational approximation, for up to half that logarithm.
const TERMS: [f32; 2] = [0.166_666_25, -0.002_766_733_3];

#[inline(always)]
fn exp4(x: f32x4) -> f32x4 {
    let size = x.abs();
    if !size.simd_le(f32x4::splat(LARGEST)).all() {
        return by_library(x);
    }
    let doublings = (x * std::f32::consts::LOG2_E + f32x4::HALF.copysign(x)).fast_trunc_int();
    // Rounding would carry the arguments at the very edge of the first step over it.
    let doublings = doublings & cast::<_, i32x4>(size.simd_gt(f32x4::splat(std::f32::consts::LN_2 / 2.0)));
    let (high, low) = (x - doublings.round_float() * LN_2[0], doublings.round_float() * LN_2[1]);
    let rest = high - low;
    let square = rest * rest;
    let bend = rest - square * (square * TERMS[1] + TERMS[0]);
    let power = (rest * bend / (2.0 - bend) - low + high) + 1.0;
    let scale: f32x4 = cast((doublings + i32x4::splat(127)) << 23);
    size.simd_gt(f32x4::splat(TINY)).select(power * scale, x + 1.0)
}

#[cold]
fn by_library(x: f32x4) -> f32x4 {
    x.to_array().map(libm::expf).into()
}

/// e to the power of `x`, the same on every machine.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    exp4(f32x4::splat(x)).to_array()[0]
}

/// Turns logits into chances, in place. The result is the same on every machine.
#[inline]
pub fn softmax(logits: &mut [f32]) {
    const MOST_AT_ONCE: usize = 8;
    let count = logits.len();
    if !(1..=MOST_AT_ONCE).contains(&count) {
        let greatest =
            logits.iter().fold(f32::MIN, |greatest, &logit| if logit > greatest { logit } else { greatest });
        logits.iter_mut().for_each(|logit| *logit = exp(*logit - greatest));
        let scale = 1.0 / logits.iter().sum::<f32>();
        return logits.iter_mut().for_each(|share| *share *= scale);
    }
    // The last logit fills the spare lanes, so that no loop has a length to be predicted.
    let place = |lane: usize| lane.min(count - 1);
    let halves = [0, 4].map(|first| f32x4::from([0, 1, 2, 3].map(|lane| logits[place(first + lane)])));
    let [a, b, c, d] = halves[0].fast_max(halves[1]).to_array();
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let greatest = larger(larger(a, b), larger(c, d));
    let powers: [f32; MOST_AT_ONCE] = cast([exp4(halves[0] - greatest), exp4(halves[1] - greatest)]);
    let mut total = 0.0;
    for (lane, power) in powers.into_iter().enumerate() {
        total += f32::from_bits(power.to_bits() * u32::from(lane < count));
    }
    let scale = 1.0 / total;
    for (lane, power) in powers.into_iter().enumerate() {
        logits[place(lane)] = power * scale;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_power_has_the_bits_of_the_librarys() {
        let edges = [TINY, 0.5 * std::f32::consts::LN_2, 1.5 * std::f32::consts::LN_2, LARGEST];
        let near_edges = edges.into_iter().flat_map(|edge| edge.to_bits() - 100..edge.to_bits() + 100);
        for bits in (0..=f32::INFINITY.to_bits()).step_by(1021).chain(near_edges) {
            for x in [f32::from_bits(bits), -f32::from_bits(bits)] {
                assert_eq!(exp(x).to_bits(), libm::expf(x).to_bits(), "{x}");
            }
        }
    }

    #[test]
    fn chances_are_those_of_the_plain_sums_for_any_number_of_moves() {
        for count in 0..12 {
            let mut logits: Vec<_> = (0..count).map(|place| -1000.0 + (place * 7 % 5) as f32 * 0.7).collect();
            let greatest = logits.iter().copied().fold(f32::MIN, f32::max);
            let powers: Vec<_> = logits.iter().map(|logit| libm::expf(logit - greatest)).collect();
            let scale = 1.0 / powers.iter().sum::<f32>();
            softmax(&mut logits);
            assert_eq!(logits, powers.iter().map(|power| power * scale).collect::<Vec<_>>());
        }
    }
}
