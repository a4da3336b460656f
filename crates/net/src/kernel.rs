//! Inference in 16-bit integers. Integer sums are exact in any order, so every instruction set gives the same
//! bits, and the hidden layer can be updated by just the inputs that changed.

use std::sync::Arc;

use multiversion::multiversion;
use parlour_core::{Inputs, ones};

use crate::Net;
use crate::net::CEILING;

/// The integer that stands for 1, in weights and in hidden units.
const ONE: f32 = 1024.0;
const PRODUCT_SCALE: f32 = 1.0 / (ONE * ONE);
/// The hidden layer is padded to one of these, for which the loops are unrolled.
const WIDTHS: [usize; 5] = [64, 128, 256, 512, 1024];
/// The head is worked out in groups of this many units.
const GROUP: usize = 8;

/// Rows of integers that start on a cache line.
struct Rows {
    padded: Vec<i16>,
    start: usize,
}

impl Rows {
    fn zeroed(length: usize) -> Self {
        const LINE: usize = 32;
        let mut padded = vec![0; length + LINE];
        let start = padded.as_ptr().align_offset(2 * LINE).min(LINE);
        padded.truncate(start + length);
        Self { padded, start }
    }

    fn quantised(weights: &[f32], hidden: usize, width: usize, rows: usize) -> Self {
        // Adding and taking away 1.5 × 2^23 rounds to the nearest even integer, with no call to libm.
        const ROUNDER: f32 = 12_582_912.0;
        let mut quantised = Self::zeroed(rows * width);
        for (row, weights) in
            quantised.padded[quantised.start..].chunks_mut(width).zip(weights.chunks(hidden))
        {
            row.iter_mut()
                .zip(weights)
                .for_each(|(whole, weight)| *whole = (weight * ONE + ROUNDER - ROUNDER) as i16);
        }
        quantised
    }

    #[inline(always)]
    fn rows<const W: usize>(&self) -> &[[i16; W]] {
        self.padded[self.start..].as_chunks().0
    }

    #[inline(always)]
    fn rows_mut<const W: usize>(&mut self) -> &mut [[i16; W]] {
        self.padded[self.start..].as_chunks_mut().0
    }
}

/// A net in the form that plays, shared between threads.
pub struct QuickNet {
    width: usize,
    hidden: Rows,
    hidden_bias: Rows,
    head: Rows,
    head_bias: Vec<[f32; GROUP]>,
    value: Vec<[f32; GROUP]>,
    value_bias: f32,
    policy: Rows,
    policy_bias: Vec<f32>,
}

impl QuickNet {
    /// Rounds the weights of `net`.
    pub fn new(net: &Net) -> Arc<Self> {
        let (shape, layers) = (net.shape, net.shape.layers(&net.weights));
        let width = WIDTHS.into_iter().find(|&width| width >= shape.hidden).unwrap_or(shape.hidden);
        let rows = |weights, count| Rows::quantised(weights, shape.hidden, width, count);
        let group = |units: &[f32]| std::array::from_fn(|unit| units.get(unit).copied().unwrap_or(0.0));
        Arc::new(Self {
            width,
            hidden: rows(layers.hidden, shape.inputs),
            hidden_bias: rows(layers.hidden_bias, 1),
            head: rows(layers.head, shape.head.next_multiple_of(GROUP)),
            head_bias: layers.head_bias.chunks(GROUP).map(group).collect(),
            value: layers.value.chunks(GROUP).map(group).collect(),
            value_bias: layers.value_bias[0],
            policy: rows(layers.policy, shape.move_features),
            policy_bias: layers.policy_bias.to_vec(),
        })
    }
}

/// One thread's use of a net. It remembers the last inputs of each seat, as the next ones are usually alike.
pub struct Inference {
    net: Arc<QuickNet>,
    inputs: [Inputs; SLOTS],
    /// The hidden layer before clipping for each slot, and then the clipped units of the last call.
    sums: Rows,
    changed: [[u16; Inputs::MOST]; 2],
}

const SLOTS: usize = parlour_core::MAX_SEATS;

impl Inference {
    /// Makes room to run `net`.
    pub fn new(net: Arc<QuickNet>) -> Self {
        let mut sums = Rows::zeroed((SLOTS + 1) * net.width);
        for slot in sums.padded[sums.start..].chunks_mut(net.width) {
            slot.copy_from_slice(&net.hidden_bias.padded[net.hidden_bias.start..]);
        }
        Self { net, inputs: [Inputs::default(); SLOTS], sums, changed: [[0; Inputs::MOST]; 2] }
    }

    /// The value for `inputs` before `tanh`. `seat` only chooses which earlier inputs to start from.
    #[inline]
    pub fn value_logit(&mut self, seat: usize, inputs: &Inputs) -> f32 {
        run_best(self, seat, inputs, None)
    }

    /// Appends a logit to `logits` for every `per_move` of `features`.
    #[inline]
    pub fn move_logits(
        &mut self,
        seat: usize,
        inputs: &Inputs,
        features: &[u16],
        per_move: usize,
        logits: &mut Vec<f32>,
    ) {
        run_best(self, seat, inputs, Some(Moves { features, per_move, logits }));
    }

    #[inline(always)]
    fn run(&mut self, slot: usize, inputs: &Inputs, moves: Option<Moves<'_>>) -> f32 {
        match self.net.width {
            64 => self.run_at::<64>(slot, inputs, moves),
            128 => self.run_at::<128>(slot, inputs, moves),
            256 => self.run_at::<256>(slot, inputs, moves),
            512 => self.run_at::<512>(slot, inputs, moves),
            _ => self.run_at::<1024>(slot, inputs, moves),
        }
    }

    #[inline(always)]
    fn run_at<const W: usize>(&mut self, slot: usize, inputs: &Inputs, moves: Option<Moves<'_>>) -> f32 {
        self.update::<W>(slot, inputs);
        let (net, units) = (&*self.net, &self.sums.rows::<W>()[SLOTS]);
        let Some(Moves { features, per_move, logits }) = moves else { return value_logit(net, units) };
        for features in features.chunks_exact(per_move) {
            let (mut product, mut bias) = (0_i32, 0.0);
            for &feature in features {
                product = product.wrapping_add(dot(&net.policy.rows()[usize::from(feature)], units));
                bias += net.policy_bias[usize::from(feature)];
            }
            logits.push(product as f32 * PRODUCT_SCALE + bias);
        }
        0.0
    }

    #[inline(always)]
    fn update<const W: usize>(&mut self, slot: usize, inputs: &Inputs) {
        const BLOCK: usize = 64;
        let (net, old) = (&*self.net, &mut self.inputs[slot]);
        let (sums, units) = self.sums.rows_mut::<W>().split_at_mut(SLOTS);
        let count =
            |word: &dyn Fn(usize) -> u64| (0..inputs.0.len()).map(|at| word(at).count_ones()).sum::<u32>();
        if count(&|at| old.0[at] ^ inputs.0[at]) > count(&|at| inputs.0[at]) {
            *old = Inputs::default();
            sums[slot] = net.hidden_bias.rows()[0];
        }
        let [added, removed] = &mut self.changed;
        let (added, removed) = (list_difference(inputs, old, added), list_difference(old, inputs, removed));
        *old = *inputs;
        let rows = net.hidden.rows::<W>();
        let blocks =
            sums[slot].as_chunks_mut::<BLOCK>().0.iter_mut().zip(units[0].as_chunks_mut::<BLOCK>().0);
        for (block, (stored, units)) in blocks.enumerate() {
            // A block stays in registers while every changed row is applied to it.
            let mut sums = *stored;
            let row = |input: &u16| &rows[usize::from(*input)].as_chunks::<BLOCK>().0[block];
            for row in added.iter().map(row) {
                sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum = sum.wrapping_add(*weight));
            }
            for row in removed.iter().map(row) {
                sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum = sum.wrapping_sub(*weight));
            }
            *stored = sums;
            units
                .iter_mut()
                .zip(&sums)
                .for_each(|(unit, sum)| *unit = (*sum).clamp(0, (CEILING * ONE) as i16));
        }
    }
}

struct Moves<'a> {
    features: &'a [u16],
    per_move: usize,
    logits: &'a mut Vec<f32>,
}

#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx2+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
fn run_best(inference: &mut Inference, slot: usize, inputs: &Inputs, moves: Option<Moves<'_>>) -> f32 {
    inference.run(slot, inputs, moves)
}

/// The inputs that are on in `these` and off in `those`.
#[inline(always)]
fn list_difference<'a>(these: &Inputs, those: &Inputs, list: &'a mut [u16; Inputs::MOST]) -> &'a [u16] {
    let mut length = 0;
    for (word, (these, those)) in these.0.iter().zip(those.0).enumerate() {
        for bit in ones(these & !those) {
            list[length % Inputs::MOST] = (word as u32 * 64 + bit) as u16;
            length += 1;
        }
    }
    &list[..length]
}

#[inline(always)]
fn dot<const W: usize>(weights: &[i16; W], units: &[i16; W]) -> i32 {
    weights
        .iter()
        .zip(units)
        .fold(0, |sum, (&weight, &unit)| sum.wrapping_add(i32::from(weight) * i32::from(unit)))
}

#[inline(always)]
fn value_logit<const W: usize>(net: &QuickNet, units: &[i16; W]) -> f32 {
    let mut lanes = [0.0; GROUP];
    let groups = net.head.rows::<W>().as_chunks::<GROUP>().0.iter().zip(&net.head_bias).zip(&net.value);
    for ((rows, biases), weights) in groups {
        let mut products = [0_i32; GROUP];
        for at in 0..W {
            for (product, row) in products.iter_mut().zip(rows) {
                *product = product.wrapping_add(i32::from(row[at]) * i32::from(units[at]));
            }
        }
        for lane in 0..GROUP {
            let unit = products[lane] as f32 * PRODUCT_SCALE + biases[lane];
            lanes[lane] += if unit > 0.0 { unit } else { 0.0 } * weights[lane];
        }
    }
    lanes.iter().fold(net.value_bias, |sum, lane| sum + lane)
}

#[cfg(test)]
mod tests {
    use parlour_core::draughts::Draughts;
    use parlour_core::random;

    use super::*;
    use crate::Shape;

    #[test]
    fn the_portable_path_from_scratch_gives_the_same_bits_as_the_fastest_one_updated() {
        for hidden in [40, 128, 200, 512, 1000] {
            let mut rng = random::stream(1, 0, 0);
            let mut net = Net::random(&Draughts::English, Shape::of::<Draughts>(hidden, 20), &mut rng);
            net.weights.iter_mut().for_each(|weight| *weight += 0.1 * (random::unit(&mut rng) - 0.5));
            let net = QuickNet::new(&net);
            let (mut fastest, mut inputs) = (Inference::new(net.clone()), Inputs::default());
            for _ in 0..50 {
                let flipped = random::below(&mut rng, 128);
                inputs.0[flipped / 64] ^= 1 << (flipped % 64);
                let mut portable = Inference::new(net.clone());
                assert_eq!(
                    fastest.value_logit(0, &inputs).to_bits(),
                    portable.run(0, &inputs, None).to_bits()
                );
                let (features, mut found, mut expected) = (&[3, 161, 40, 162], Vec::new(), Vec::new());
                fastest.move_logits(0, &inputs, features, 2, &mut found);
                portable.run(0, &inputs, Some(Moves { features, per_move: 2, logits: &mut expected }));
                assert_eq!(found, expected);
            }
        }
    }
}
