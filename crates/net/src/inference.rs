//! Inference in integers. Their sums are exact in any order, so every instruction set gives the same bits, and the
//! hidden layer can be updated by just the inputs that changed.

use std::sync::Arc;

use multiversion::multiversion;
use parlour_core::{Afterstate, InputSet, MAX_SEATS, ones};

use crate::aligned::{Aligned, zeros};
use crate::net::{CEILING, LEAK};
use crate::quantised::{DenseLayer, GROUP, MAX_UNIT, ONE, QuantisedNet, QuantisedPhase, to_integer};
use crate::simd::{InstructionSet, Kernel, Simd, Wide};

const PRODUCT_SCALE: f32 = 1.0 / (ONE * ONE);

/// One thread's use of a net.
#[derive(Clone)]
pub struct Inference {
    net: Arc<QuantisedNet>,
    phases: Vec<PhaseInference>,
}

/// It remembers the last inputs of each seat, as the next ones are usually alike.
#[derive(Clone)]
struct PhaseInference {
    net: Arc<QuantisedPhase>,
    inputs: Vec<u64>,
    /// For each seat, the hidden layer's sums plus their offsets. Then the same with no input on.
    sums: Aligned<u16>,
    /// The units of the latest layer, and room for those of the next.
    units: Aligned<i16>,
    /// The seat whose `inputs` gave the `units`. A search often asks for a position's value and then for its logits.
    latest: Option<usize>,
    instructions: InstructionSet,
}

impl Inference {
    /// Makes room to run `net`.
    pub fn new(net: Arc<QuantisedNet>) -> Self {
        Self { phases: net.weights.iter().cloned().map(PhaseInference::new).collect(), net }
    }

    /// The value for `inputs` before `tanh`. `seat` only chooses which earlier inputs to start from.
    #[inline]
    pub fn value_logit(&mut self, seat: usize, inputs: &[u64]) -> f32 {
        self.answer(&mut Query { seat, inputs, features: &[], per_move: 1, logits: None })
    }

    /// Appends a logit to `logits` for every `per_move` of `features`.
    #[inline]
    pub fn move_logits(
        &mut self,
        seat: usize,
        inputs: &[u64],
        features: &[u16],
        per_move: usize,
        logits: &mut Vec<f32>,
    ) {
        self.answer(&mut Query { seat, inputs, features, per_move, logits: Some(logits) });
    }

    /// Whether the net is to be asked through [`judge`](Self::judge), and in no other way.
    #[inline]
    pub(crate) fn has_afterstates(&self) -> bool {
        self.net.has_afterstates
    }

    /// Appends the logit of each of some afterstates, and of its value if there is somewhere to put that.
    #[inline]
    pub(crate) fn judge(&mut self, query: &mut Judgement<'_>) {
        let phase = &mut self.phases[0];
        match phase.net.safe_rows {
            0 => Wide::run((phase, query)),
            _ => phase.instructions.run((phase, query)),
        };
    }

    #[inline]
    fn answer(&mut self, query: &mut Query<'_>) -> f32 {
        let phase = &mut self.phases[self.net.phases.of(query.inputs)];
        if query.per_move > phase.net.safe_rows {
            return Wide::run((phase, query));
        }
        phase.instructions.run((phase, query))
    }
}

impl PhaseInference {
    fn new(net: Arc<QuantisedPhase>) -> Self {
        let mut sums = zeros((MAX_SEATS + 1) * net.width);
        let empty = net.offsets.iter().zip(&*net.hidden_bias).cycle();
        sums.iter_mut().zip(empty).for_each(|(sum, (offset, &bias))| *sum = offset.wrapping_add_signed(bias));
        let (units, instructions) = (zeros(2 * net.width), InstructionSet::available()[0]);
        Self { inputs: vec![0; MAX_SEATS * net.words], net, sums, units, latest: None, instructions }
    }

    #[inline(always)]
    fn run<const W: usize, const BLOCK: usize>(&mut self, simd: impl Simd, query: &mut Query<'_>) -> f32 {
        let has_changed = self.update::<W, BLOCK>(simd, query.seat, query.inputs);
        let (net, [units, next]) = (&*self.net, self.units.as_chunks_mut::<W>().0) else { unreachable!() };
        for layer in net.dense.iter().filter(|_| has_changed) {
            dense_layer(simd, layer, units, next);
            *units = *next;
        }
        let Some(logits) = &mut query.logits else { return value_logit(simd, net, units) };
        let rows = net.policy.as_chunks::<W>().0;
        for features in query.features.chunks(query.per_move) {
            let bias =
                features.iter().fold(0.0, |bias, &feature| bias + net.policy_bias[usize::from(feature)]);
            logits.push(simd.summed(rows, features, units) * PRODUCT_SCALE + bias);
        }
        0.0
    }

    #[inline(always)]
    fn judge<const W: usize, const BLOCK: usize>(&mut self, simd: impl Simd, query: &mut Judgement<'_>) {
        let (net, [units, next]) = (&*self.net, self.units.as_chunks_mut::<W>().0) else { unreachable!() };
        let (rows, biases) = (net.hidden.as_chunks::<W>().0, net.hidden_bias.as_chunks::<BLOCK>().0);
        for afterstate in query.afterstates {
            for (block, units) in units.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
                let mut sums = biases[block];
                for &input in afterstate.inputs() {
                    let row = &rows[usize::from(input)].as_chunks::<BLOCK>().0[block];
                    for lane in 0..BLOCK {
                        sums[lane] = sums[lane].saturating_add(row[lane]);
                    }
                }
                for lane in 0..BLOCK {
                    units[lane] = sums[lane].clamp(0, MAX_UNIT as i16);
                }
            }
            for layer in &net.dense {
                dense_layer(simd, layer, units, next);
                *units = *next;
            }
            query.logits.push(simd.summed(net.policy.as_chunks::<W>().0, &[0], units) * PRODUCT_SCALE);
            if let Some(values) = &mut query.values {
                values.push(value_logit(simd, net, units));
            }
        }
    }

    /// Puts the hidden layer in `units`. Returns false if they hold the last layer for these inputs already.
    #[inline(always)]
    fn update<const W: usize, const BLOCK: usize>(
        &mut self,
        simd: impl Simd,
        seat: usize,
        inputs: &[u64],
    ) -> bool {
        let (net, old) = (&*self.net, &mut self.inputs[seat * self.net.words..][..self.net.words]);
        let inputs = &inputs[..net.words];
        let (rows, units) = (net.hidden.as_chunks::<W>().0, &mut self.units.as_chunks_mut::<W>().0[0]);
        let (mut on, mut changed) = (0, 0);
        for (new, old) in inputs.iter().zip(&*old) {
            (on, changed) = (on + new.count_ones(), changed + (new ^ old).count_ones());
        }
        if on > net.safe_inputs {
            sum_in_32_bits(net, inputs, units);
            self.latest = None;
            return true;
        } else if self.latest.replace(seat) == Some(seat) && changed == 0 {
            return false;
        }
        let sums = self.sums.as_chunks_mut::<W>().0;
        if on < changed {
            old.fill(0);
            sums[seat] = sums[MAX_SEATS];
        }
        let blocks = sums[seat].as_chunks_mut::<BLOCK>().0.iter_mut().zip(units.as_chunks_mut::<BLOCK>().0);
        for (block, ((stored, units), offsets)) in blocks.zip(net.offsets.as_chunks::<BLOCK>().0).enumerate()
        {
            // A block stays in registers while every changed row is applied to it. It may wrap on the way.
            let mut sums = simd.load(stored);
            for (word, (new, old)) in inputs.iter().zip(&*old).enumerate() {
                for bit in ones(new ^ old) {
                    let row = &rows[word * 64 + bit as usize].as_chunks::<BLOCK>().0[block];
                    // Multiplying by ±1 is cheaper than a branch that cannot be predicted.
                    simd.add_row(&mut sums, row, (new >> bit & 1) as i16 * 2 - 1);
                }
            }
            simd.store(sums, stored, offsets, units);
        }
        old.copy_from_slice(inputs);
        true
    }
}

#[cold]
#[multiversion(targets("x86_64+avx2+bmi1"))]
fn sum_in_32_bits(net: &QuantisedPhase, inputs: &[u64], units: &mut [i16]) {
    let (rows, biases) = (net.hidden.as_chunks::<64>().0, net.hidden_bias.as_chunks::<64>().0);
    for (block, units) in units.chunks_mut(64).enumerate() {
        let mut sums = biases[block].map(i32::from);
        for input in InputSet(inputs).iter() {
            let row = &rows[input * biases.len() + block];
            sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += i32::from(weight));
        }
        units.iter_mut().zip(sums).for_each(|(unit, sum)| *unit = sum.clamp(0, MAX_UNIT.into()) as i16);
    }
}

/// Asks for the logits of some moves or, if there is nowhere to put those, for the value.
struct Query<'a> {
    seat: usize,
    inputs: &'a [u64],
    features: &'a [u16],
    per_move: usize,
    logits: Option<&'a mut Vec<f32>>,
}

impl Kernel for (&mut PhaseInference, &mut Query<'_>) {
    #[inline(always)]
    fn run(self, simd: impl Simd) -> f32 {
        let (inference, query) = self;
        match inference.net.width {
            64 => inference.run::<64, 64>(simd, query),
            128 => inference.run::<128, 128>(simd, query),
            256 => inference.run::<256, 128>(simd, query),
            512 => inference.run::<512, 128>(simd, query),
            _ => inference.run::<1024, 128>(simd, query),
        }
    }
}

/// Asks a net that looks at afterstates about those of one turn.
pub(crate) struct Judgement<'a> {
    pub afterstates: &'a [Afterstate],
    pub logits: &'a mut Vec<f32>,
    pub values: Option<&'a mut Vec<f32>>,
}

impl Kernel for (&mut PhaseInference, &mut Judgement<'_>) {
    #[inline(always)]
    fn run(self, simd: impl Simd) -> f32 {
        let (inference, query) = self;
        match inference.net.width {
            64 => inference.judge::<64, 64>(simd, query),
            128 => inference.judge::<128, 128>(simd, query),
            256 => inference.judge::<256, 128>(simd, query),
            512 => inference.judge::<512, 128>(simd, query),
            _ => inference.judge::<1024, 128>(simd, query),
        }
        0.0
    }
}

#[inline(always)]
fn dense_layer<const W: usize>(simd: impl Simd, layer: &DenseLayer, units: &[i16; W], next: &mut [i16; W]) {
    let groups = layer.weights.as_chunks::<W>().0.as_chunks::<GROUP>().0.iter().zip(&layer.biases);
    for ((rows, biases), next) in groups.zip(next.as_chunks_mut::<GROUP>().0) {
        let products = simd.eight(rows, units);
        *next = std::array::from_fn(|lane| {
            to_integer((products[lane] * PRODUCT_SCALE + biases[lane]).clamp(0.0, CEILING))
        });
    }
}

#[inline(always)]
fn value_logit<const W: usize>(simd: impl Simd, net: &QuantisedPhase, units: &[i16; W]) -> f32 {
    let mut lanes = [0.0; GROUP];
    let groups =
        net.head.as_chunks::<W>().0.as_chunks::<GROUP>().0.iter().zip(&net.head_bias).zip(&net.value);
    for ((rows, biases), weights) in groups {
        let products = simd.eight(rows, units);
        for lane in 0..GROUP {
            let unit = products[lane] * PRODUCT_SCALE + biases[lane];
            lanes[lane] += if unit > 0.0 { unit } else { LEAK * unit } * weights[lane];
        }
    }
    // Seeing the sum below, the compiler would work on the lanes above two at a time.
    let [a, b, c, d, e, f, g, h] = std::hint::black_box(lanes);
    ((a + e) + (c + g)) + ((b + f) + (d + h)) + net.value_bias
}

#[cfg(test)]
#[path = "inference_tests.rs"]
mod tests;
