//! A net's weights as 16-bit integers, and the limits within which their sums cannot overflow.

use std::sync::Arc;

use crate::Phases;
use crate::aligned::{Aligned, zeros};
use crate::net::{CEILING, Net};
use crate::weights::{Tensor, Weights};

/// The integer that stands for 1, in weights and in hidden units.
pub(crate) const ONE: f32 = 1024.0;
pub(crate) const MAX_UNIT: u16 = (CEILING * ONE) as u16;
/// The head is worked out in groups of this many units.
pub(crate) const GROUP: usize = 8;

type Rows = Aligned<i16>;

/// A hidden layer after the first.
pub(crate) struct DenseLayer {
    pub weights: Rows,
    pub biases: Vec<[f32; GROUP]>,
}

/// A net in the form that plays, shared between threads.
pub struct QuantisedNet {
    pub(crate) phases: Phases,
    pub(crate) weights: Vec<Arc<QuantisedPhase>>,
    pub(crate) has_afterstates: bool,
}

impl QuantisedNet {
    /// Rounds the weights of `net`.
    pub fn new(net: &Net) -> Arc<Self> {
        let weights = net.weights.iter().map(QuantisedPhase::new).collect();
        Arc::new(Self { phases: net.phases.clone(), weights, has_afterstates: net.shape().has_afterstates() })
    }
}

/// The weights of one phase.
pub(crate) struct QuantisedPhase {
    /// The hidden units, padded to a size for which the loops are unrolled.
    pub(crate) width: usize,
    /// The 64-bit words that hold the game's inputs.
    pub(crate) words: usize,
    pub(crate) hidden: Rows,
    pub(crate) hidden_bias: Rows,
    /// What is added to each hidden unit's sum to keep it within an unsigned 16-bit integer.
    pub(crate) offsets: Aligned<u16>,
    /// With more inputs on than this, a hidden unit's sum might not fit in 16 bits.
    pub(crate) safe_inputs: u32,
    /// The products of the hidden units with more rows than this might not fit in 32 bits.
    pub(crate) safe_rows: usize,
    pub(crate) dense: Vec<DenseLayer>,
    pub(crate) head: Rows,
    pub(crate) head_bias: Vec<[f32; GROUP]>,
    pub(crate) value: Vec<[f32; GROUP]>,
    pub(crate) value_bias: f32,
    pub(crate) policy: Rows,
    pub(crate) policy_bias: Vec<f32>,
}

impl QuantisedPhase {
    pub fn new(net: &Weights) -> Arc<Self> {
        let shape = net.shape;
        let width = shape.hidden.next_power_of_two().max(64);
        let rows = |tensor: Tensor, count| quantise(&net[tensor], shape.hidden, width, count);
        let group = |units: &[f32]| std::array::from_fn(|unit| units.get(unit).copied().unwrap_or(0.0));
        let groups = |tensor: Tensor| net[tensor].chunks(GROUP).map(group).collect();
        let (hidden, hidden_bias) = (rows(Tensor::Hidden, shape.inputs), rows(Tensor::HiddenBias, 1));
        let head = rows(Tensor::Head, shape.head.next_multiple_of(GROUP));
        let policy = rows(Tensor::Policy, shape.policy_rows());
        let dense_layer = |layer| DenseLayer {
            weights: rows(Tensor::Dense(layer), shape.hidden.next_multiple_of(GROUP)),
            biases: groups(Tensor::DenseBias(layer)),
        };
        let dense: Vec<_> = (1..net.layers()).map(dense_layer).collect();
        // The rows of an afterstate are summed afresh each time, so the sums can saturate and need no offsets.
        let summed_rows = if shape.has_afterstates() { &[][..] } else { &hidden[..] };
        let (offsets, safe_inputs) = offsets_and_safe_inputs(summed_rows, &hidden_bias);
        let size = |row: &[i16]| row.iter().map(|&weight| i32::from(weight).abs()).sum();
        let multiplied = dense.iter().map(|layer| &layer.weights).chain([&head, &policy]);
        let largest_row = multiplied.flat_map(|rows| rows.chunks(width)).map(size).fold(1, i32::max);
        Arc::new(Self {
            width,
            words: shape.inputs.div_ceil(64),
            hidden,
            hidden_bias,
            offsets,
            safe_inputs,
            safe_rows: (i32::MAX / i32::from(MAX_UNIT) / largest_row) as usize,
            dense,
            head,
            head_bias: groups(Tensor::HeadBias),
            value: groups(Tensor::Value),
            value_bias: net[Tensor::ValueBias][0],
            policy,
            policy_bias: net[Tensor::PolicyBias].to_vec(),
        })
    }
}

/// The integer that stands for a number within ±32.
#[inline(always)]
pub(crate) fn to_integer(number: f32) -> i16 {
    // Adding 1.5 × 2^23 rounds to the nearest even integer, and leaves that in the low bits.
    (number * ONE + 12_582_912.0).to_bits() as i16
}

fn quantise(weights: &[f32], hidden: usize, width: usize, rows: usize) -> Rows {
    let mut quantised = zeros(rows * width);
    for (row, weights) in quantised.chunks_mut(width).zip(weights.chunks(hidden)) {
        row.iter_mut().zip(weights).for_each(|(to, &from)| *to = to_integer(from));
    }
    quantised
}

/// Fits the range of each unit's sum into 16 bits, for as many inputs as possible.
fn offsets_and_safe_inputs(rows: &[i16], biases: &[i16]) -> (Aligned<u16>, u32) {
    let widen = |[low, high]: [i32; 2], least: i16, most: i16| {
        [low + i32::from(least.min(0)), high + i32::from(most.max(0))]
    };
    let fits = |[low, high]: [i32; 2]| high.max(0) - low.min(0) <= u16::MAX.into();
    let mut ranges: Vec<_> = biases.iter().map(|&bias| [i32::from(bias); 2]).collect();
    for row in rows.chunks(biases.len()) {
        ranges.iter_mut().zip(row).for_each(|(range, &weight)| *range = widen(*range, weight, weight));
    }
    let (mut offsets, mut safe_inputs) = (zeros(biases.len()), u32::MAX);
    for (unit, mut range) in ranges.into_iter().enumerate() {
        if !fits(range) {
            let mut weights: Vec<_> = rows[unit..].iter().step_by(biases.len()).collect();
            weights.sort_unstable();
            range = [biases[unit].into(); 2];
            let extremes = weights.iter().zip(weights.iter().rev());
            let fitting = extremes.map_while(|(&&least, &&most)| {
                Some(widen(range, least, most)).filter(|&wider| fits(wider)).map(|wider| range = wider)
            });
            safe_inputs = safe_inputs.min(fitting.count() as u32);
        }
        offsets[unit] = (-range[0]).max(0) as u16;
    }
    (offsets, safe_inputs)
}
