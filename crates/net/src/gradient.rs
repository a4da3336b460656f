//! The loss of a batch and its gradient.

use multiversion::multiversion;
use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2};
use parlour_mcts::softmax;
use serde::{Deserialize, Serialize};

use crate::aligned::{Aligned, zeros};
use crate::net::{CEILING, LEAK, Tensors};
use crate::{Sample, Shape};

/// The floats that are worked on together. Rows are padded to a multiple of it by the choice of shapes that train.
const BLOCK: usize = 32;

/// Mean losses over some samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    /// The squared error of the value.
    pub value: f32,
    /// The cross-entropy of the policy, in nats.
    pub policy: f32,
}

/// Room for the units of a batch, kept from one step to the next.
#[derive(Clone)]
pub(crate) struct Backprop {
    hidden: Aligned<f32>,
    hidden_gradients: Aligned<f32>,
    head: Aligned<f32>,
    /// The weights and their gradients, tensor by tensor. Aligned copies repay their making many times over.
    weights: [Aligned<f32>; 8],
    gradients: [Aligned<f32>; 8],
}

impl Default for Backprop {
    fn default() -> Self {
        let none = || std::array::from_fn(|_| zeros(0));
        Self {
            hidden: zeros(0),
            hidden_gradients: zeros(0),
            head: zeros(0),
            weights: none(),
            gradients: none(),
        }
    }
}

impl Backprop {
    /// Sets `gradient` to that of the mean loss: the value's cross-entropy plus `policy_weight` times the policy's.
    pub fn run(
        &mut self,
        shape: Shape,
        weights: &[f32],
        batch: &[Sample<'_>],
        policy_weight: f32,
        gradient: &mut [f32],
    ) -> Losses {
        assert!(
            shape.hidden.is_multiple_of(BLOCK),
            "a net that trains has a multiple of {BLOCK} hidden units"
        );
        self.load(shape, weights, batch.len());
        let net = Tensors::from(self.weights.each_ref().map(|tensor| &**tensor));
        let mut gradients = Tensors::from(self.gradients.each_mut().map(|tensor| &mut **tensor));
        let head = matrix(net.head, shape.hidden);

        forward(&net, batch, &mut self.hidden);
        let hidden = matrix(&self.hidden, shape.hidden);
        multiply(hidden, head.t(), &mut self.head);
        let value = back_through_value(&net, batch, &mut self.head, &mut gradients);
        multiply(matrix(&self.head, shape.head).t(), hidden, gradients.head);
        multiply(matrix(&self.head, shape.head), head, &mut self.hidden_gradients);
        let units = (&*self.hidden, &mut *self.hidden_gradients);
        let policy = back_through_policy_and_inputs(&net, batch, policy_weight, units, &mut gradients);

        let mut unfilled = gradient;
        for tensor in &self.gradients {
            unfilled.split_off_mut(..tensor.len()).unwrap_or_default().copy_from_slice(tensor);
        }
        Losses { value, policy }
    }

    fn load(&mut self, shape: Shape, mut weights: &[f32], samples: usize) {
        let fit = |room: &mut Aligned<f32>, length| {
            if room.len() != length {
                *room = zeros(length);
            }
        };
        fit(&mut self.hidden, samples * shape.hidden);
        fit(&mut self.hidden_gradients, samples * shape.hidden);
        fit(&mut self.head, samples * shape.head);
        for ((tensor, gradients), size) in self.weights.iter_mut().zip(&mut self.gradients).zip(shape.sizes())
        {
            fit(tensor, size);
            fit(gradients, size);
            tensor.copy_from_slice(weights.split_off(..size).unwrap_or_default());
            gradients.fill(0.0);
        }
    }
}

fn matrix(numbers: &[f32], columns: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((numbers.len() / columns, columns), numbers).expect("the rows are whole")
}

fn multiply(left: ArrayView2<'_, f32>, right: ArrayView2<'_, f32>, product: &mut [f32]) {
    let product = ArrayViewMut2::from_shape((left.nrows(), right.ncols()), product);
    general_mat_mul(1.0, &left, &right, 0.0, &mut product.expect("the room fits the product"));
}

#[inline(always)]
fn row(layer: &[f32], index: usize, width: usize) -> &[f32] {
    &layer[index * width..][..width]
}

// Not in blocks: with AVX-512 the compiler vectorises across eight of them by gathers, which is far slower.
#[inline(always)]
fn add_scaled(sums: &mut [f32], scale: f32, terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}

/// Summed lane by lane, in an order that no instruction set changes.
#[inline(always)]
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut lanes = [0.0; BLOCK];
    for (left, right) in left.as_chunks::<BLOCK>().0.iter().zip(right.as_chunks::<BLOCK>().0) {
        lanes = std::array::from_fn(|lane| lanes[lane] + left[lane] * right[lane]);
    }
    let eight: [f32; 8] =
        std::array::from_fn(|at| (lanes[at] + lanes[at + 8]) + (lanes[at + 16] + lanes[at + 24]));
    eight.iter().sum()
}

#[inline(always)]
fn list_inputs(sample: &Sample<'_>, list: &mut Vec<usize>) {
    list.clear();
    sample.inputs.iter().for_each(|input| list.push(input));
}

#[multiversion(targets("x86_64+avx512f+avx2+bmi1+popcnt", "x86_64+avx2+bmi1+popcnt"))]
fn forward(net: &Tensors<&[f32]>, batch: &[Sample<'_>], hidden: &mut [f32]) {
    let (width, mut inputs) = (net.hidden_bias.len(), Vec::new());
    let (rows, biases) = (net.hidden.as_chunks::<BLOCK>().0, net.hidden_bias.as_chunks::<BLOCK>().0);
    for (sample, units) in batch.iter().zip(hidden.chunks_exact_mut(width)) {
        list_inputs(sample, &mut inputs);
        for (block, units) in units.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let mut sums = biases[block];
            for input in &inputs {
                let weights = &rows[input * biases.len() + block];
                sums = std::array::from_fn(|lane| sums[lane] + weights[lane]);
            }
            *units = std::array::from_fn(|lane| sums[lane].clamp(0.0, CEILING));
        }
    }
}

/// Replaces the head's sums by their gradients, and returns the mean squared error.
#[multiversion(targets("x86_64+avx2"))]
fn back_through_value(
    net: &Tensors<&[f32]>,
    batch: &[Sample<'_>],
    head: &mut [f32],
    gradients: &mut Tensors<&mut [f32]>,
) -> f32 {
    let (share, mut squared_errors) = (1.0 / batch.len() as f32, 0.0);
    for (sample, units) in batch.iter().zip(head.chunks_exact_mut(net.value.len())) {
        units
            .iter_mut()
            .zip(net.head_bias)
            .for_each(|(unit, bias)| *unit = (*unit + bias).max(LEAK * (*unit + bias)));
        let logit =
            units.iter().zip(net.value).fold(net.value_bias[0], |sum, (unit, weight)| sum + unit * weight);
        let error = libm::tanhf(logit) - sample.value;
        squared_errors += error * error;
        let gradient = error * share;
        gradients.value_bias[0] += gradient;
        gradients.value.iter_mut().zip(&*units).for_each(|(sum, unit)| *sum += gradient * unit);
        units
            .iter_mut()
            .zip(net.value)
            .for_each(|(unit, weight)| *unit = if *unit > 0.0 { 1.0 } else { LEAK } * gradient * weight);
        gradients.head_bias.iter_mut().zip(&*units).for_each(|(sum, unit_gradient)| *sum += unit_gradient);
    }
    squared_errors * share
}

/// `units` are the hidden units and their gradients so far. Returns the policy's mean cross-entropy.
#[multiversion(targets("x86_64+avx512f+avx2+bmi1+popcnt", "x86_64+avx2+bmi1+popcnt"))]
fn back_through_policy_and_inputs(
    net: &Tensors<&[f32]>,
    batch: &[Sample<'_>],
    policy_weight: f32,
    units: (&[f32], &mut [f32]),
    gradients: &mut Tensors<&mut [f32]>,
) -> f32 {
    let (width, share) = (net.hidden_bias.len(), 1.0 / batch.len() as f32);
    let (mut cross_entropy, mut chances, mut inputs) = (0.0, Vec::new(), Vec::new());
    for ((sample, units), unit_gradients) in
        batch.iter().zip(units.0.chunks_exact(width)).zip(units.1.chunks_exact_mut(width))
    {
        let moves = sample.features.chunks_exact(sample.features.len() / sample.policy.len());
        chances.clear();
        for features in moves.clone() {
            let mut logit = 0.0;
            for &feature in features {
                logit += dot(row(net.policy, feature.into(), width), units)
                    + net.policy_bias[usize::from(feature)];
            }
            chances.push(logit);
        }
        let target_logit: f32 = chances.iter().zip(sample.policy).map(|(logit, target)| logit * target).sum();
        let greatest = |values: &[f32]| values.iter().copied().fold(f32::MIN, f32::max);
        let greatest_logit = greatest(&chances);
        softmax(&mut chances);
        cross_entropy += greatest_logit - libm::logf(greatest(&chances)) - target_logit;

        for ((features, chance), target) in moves.zip(&chances).zip(sample.policy) {
            // The tiniest gradients would turn subnormal, which is very slow on some processors.
            let gradient = if (chance - target).abs() > 1e-9 {
                (chance - target) * policy_weight * share
            } else {
                continue;
            };
            for feature in features.iter().map(|&feature| usize::from(feature)) {
                add_scaled(unit_gradients, gradient, row(net.policy, feature, width));
                add_scaled(&mut gradients.policy[feature * width..][..width], gradient, units);
                gradients.policy_bias[feature] += gradient;
            }
        }
        for (gradient, &unit) in unit_gradients.iter_mut().zip(units) {
            *gradient = if (unit > 0.0) & (unit < CEILING) { *gradient } else { 0.0 };
        }
        add_scaled(gradients.hidden_bias, 1.0, unit_gradients);
        list_inputs(sample, &mut inputs);
        for input in &inputs {
            add_scaled(&mut gradients.hidden[input * width..][..width], 1.0, unit_gradients);
        }
    }
    cross_entropy * share
}

#[cfg(test)]
#[path = "gradient_tests.rs"]
mod tests;
