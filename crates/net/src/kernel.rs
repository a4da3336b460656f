//! Inference in 16-bit integers. Integer sums are exact in any order, so every instruction set gives the same
//! bits, and the hidden layer can be updated by just the inputs that changed.

use std::sync::Arc;

use parlour_core::{Inputs, ones};

use crate::Net;
use crate::aligned::Aligned;
use crate::net::{CEILING, LEAK};
use crate::simd::{self, Products};

/// The integer that stands for 1, in weights and in hidden units.
const ONE: f32 = 1024.0;
const PRODUCT_SCALE: f32 = 1.0 / (ONE * ONE);
/// The hidden layer is padded to one of these, for which the loops are unrolled.
const WIDTHS: [usize; 5] = [64, 128, 256, 512, 1024];
/// The head is worked out in groups of this many units.
const GROUP: usize = 8;

type Rows = Aligned<i16>;

fn quantised(weights: &[f32], hidden: usize, width: usize, rows: usize) -> Rows {
    // Adding and taking away 1.5 × 2^23 rounds to the nearest even integer, with no call to libm.
    const ROUNDER: f32 = 12_582_912.0;
    let mut quantised = Rows::zeroed(rows * width);
    for (row, weights) in quantised.chunks_mut(width).zip(weights.chunks(hidden)) {
        row.iter_mut()
            .zip(weights)
            .for_each(|(whole, weight)| *whole = (weight * ONE + ROUNDER - ROUNDER) as i16);
    }
    quantised
}

/// A net in the form that plays, shared between threads.
pub struct QuantisedNet {
    width: usize,
    /// The words of [`Inputs`] that the game uses.
    words: usize,
    hidden: Rows,
    hidden_bias: Rows,
    head: Rows,
    head_bias: Vec<[f32; GROUP]>,
    value: Vec<[f32; GROUP]>,
    value_bias: f32,
    policy: Rows,
    policy_bias: Vec<f32>,
}

impl QuantisedNet {
    /// Rounds the weights of `net`.
    pub fn new(net: &Net) -> Arc<Self> {
        let (shape, layers) = (net.shape, net.shape.layers(&net.weights));
        let width = WIDTHS.into_iter().find(|&width| width >= shape.hidden).unwrap_or(shape.hidden);
        let rows = |weights, count| quantised(weights, shape.hidden, width, count);
        let group = |units: &[f32]| std::array::from_fn(|unit| units.get(unit).copied().unwrap_or(0.0));
        Arc::new(Self {
            width,
            words: shape.inputs.div_ceil(64),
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
    net: Arc<QuantisedNet>,
    inputs: [Inputs; SLOTS],
    /// The hidden layer before clipping for each slot, and then the clipped units of the last call.
    sums: Rows,
    /// The fastest version of [`Inference::run`] that this processor has.
    run: simd::Kernel,
}

const SLOTS: usize = parlour_core::MAX_SEATS;

impl Inference {
    /// Makes room to run `net`.
    pub fn new(net: Arc<QuantisedNet>) -> Self {
        let mut sums = Rows::zeroed((SLOTS + 1) * net.width);
        for slot in sums.chunks_mut(net.width) {
            slot.copy_from_slice(&net.hidden_bias);
        }
        Self { net, inputs: [Inputs::default(); SLOTS], sums, run: simd::kernels()[0] }
    }

    /// The value for `inputs` before `tanh`. `seat` only chooses which earlier inputs to start from.
    #[inline]
    pub fn value_logit(&mut self, seat: usize, inputs: &Inputs) -> f32 {
        (self.run)(self, seat, inputs, None)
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
        (self.run)(self, seat, inputs, Some(Moves { features, per_move, logits }));
    }

    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        simd: impl Products,
        slot: usize,
        inputs: &Inputs,
        moves: Option<Moves<'_>>,
    ) -> f32 {
        match self.net.width {
            64 => self.run_at::<64, 64>(simd, slot, inputs, moves),
            128 => self.run_at::<128, 128>(simd, slot, inputs, moves),
            256 => self.run_at::<256, 128>(simd, slot, inputs, moves),
            512 => self.run_at::<512, 128>(simd, slot, inputs, moves),
            _ => self.run_at::<1024, 128>(simd, slot, inputs, moves),
        }
    }

    #[inline(always)]
    fn run_at<const W: usize, const BLOCK: usize>(
        &mut self,
        simd: impl Products,
        slot: usize,
        inputs: &Inputs,
        moves: Option<Moves<'_>>,
    ) -> f32 {
        self.update::<W, BLOCK>(slot, inputs);
        let (net, units) = (&*self.net, &self.sums.rows::<W>()[SLOTS]);
        let Some(Moves { features, per_move, logits }) = moves else { return value_logit(simd, net, units) };
        let rows = net.policy.rows::<W>();
        for features in features.chunks(per_move) {
            let bias =
                features.iter().fold(0.0, |bias, &feature| bias + net.policy_bias[usize::from(feature)]);
            logits.push(simd.summed(rows, features, units) as f32 * PRODUCT_SCALE + bias);
        }
        0.0
    }

    #[inline(always)]
    fn update<const W: usize, const BLOCK: usize>(&mut self, slot: usize, inputs: &Inputs) {
        let (net, old) = (&*self.net, &mut self.inputs[slot]);
        let (sums, units) = self.sums.rows_mut::<W>().split_at_mut(SLOTS);
        let words = || inputs.0.iter().zip(old.0).take(net.words);
        let saved: i32 =
            words().map(|(new, old)| new.count_ones() as i32 - (new ^ old).count_ones() as i32).sum();
        if saved < 0 {
            *old = Inputs::default();
            sums[slot] = net.hidden_bias.rows()[0];
        }
        let rows = net.hidden.rows::<W>();
        let blocks =
            sums[slot].as_chunks_mut::<BLOCK>().0.iter_mut().zip(units[0].as_chunks_mut::<BLOCK>().0);
        for (block, (stored, units)) in blocks.enumerate() {
            // A block stays in registers while every changed row is applied to it.
            let mut sums = *stored;
            for (word, (new, old)) in inputs.0.iter().zip(&old.0).enumerate().take(net.words) {
                for bit in ones(new ^ old) {
                    let row = &rows[word * 64 + bit as usize].as_chunks::<BLOCK>().0[block];
                    // Multiplying by ±1 is cheaper than a branch that cannot be predicted.
                    let sign = (new >> bit & 1) as i16 * 2 - 1;
                    for lane in 0..BLOCK {
                        sums[lane] = sums[lane].wrapping_add(row[lane].wrapping_mul(sign));
                    }
                }
            }
            *stored = sums;
            for lane in 0..BLOCK {
                units[lane] = sums[lane].clamp(0, (CEILING * ONE) as i16);
            }
        }
        *old = *inputs;
    }
}

/// The moves whose logits are wanted.
pub(crate) struct Moves<'a> {
    features: &'a [u16],
    per_move: usize,
    logits: &'a mut Vec<f32>,
}

#[inline(always)]
fn value_logit<const W: usize>(simd: impl Products, net: &QuantisedNet, units: &[i16; W]) -> f32 {
    let mut lanes = [0.0; GROUP];
    let groups = net.head.rows::<W>().as_chunks::<GROUP>().0.iter().zip(&net.head_bias).zip(&net.value);
    for ((rows, biases), weights) in groups {
        let products = simd.eight(rows, units);
        for lane in 0..GROUP {
            let unit = products[lane] as f32 * PRODUCT_SCALE + biases[lane];
            lanes[lane] += if unit > 0.0 { unit } else { LEAK * unit } * weights[lane];
        }
    }
    let [a, b, c, d, e, f, g, h] = lanes;
    ((a + e) + (c + g)) + ((b + f) + (d + h)) + net.value_bias
}

#[cfg(test)]
mod tests {
    use parlour_core::draughts::Draughts;
    use parlour_core::random;

    use super::*;
    use crate::Shape;

    #[test]
    fn every_instruction_set_updating_gives_the_bits_of_the_portable_path_from_scratch() {
        let kernels = simd::kernels();
        for (hidden, &kernel) in [40, 128, 200, 512, 1000]
            .into_iter()
            .flat_map(|hidden| kernels.iter().map(move |kernel| (hidden, kernel)))
        {
            let mut rng = random::stream(1, 0, 0);
            let mut net = Net::random(&Draughts::English, Shape::of::<Draughts>(hidden, 20), &mut rng);
            net.weights.iter_mut().for_each(|weight| *weight += 0.1 * (random::unit(&mut rng) - 0.5));
            let net = QuantisedNet::new(&net);
            let (mut fastest, mut inputs) = (Inference::new(net.clone()), Inputs::default());
            fastest.run = kernel;
            for _ in 0..50 {
                let flipped = random::below(&mut rng, 128);
                inputs.0[flipped / 64] ^= 1 << (flipped % 64);
                let mut portable = Inference::new(net.clone());
                assert_eq!(
                    fastest.value_logit(0, &inputs).to_bits(),
                    portable.run(simd::Portable, 0, &inputs, None).to_bits()
                );
                let (features, mut found, mut expected) = (&[3, 161, 40, 162], Vec::new(), Vec::new());
                fastest.move_logits(0, &inputs, features, 2, &mut found);
                portable.run(
                    simd::Portable,
                    0,
                    &inputs,
                    Some(Moves { features, per_move: 2, logits: &mut expected }),
                );
                assert_eq!(found, expected);
            }
        }
    }
}
