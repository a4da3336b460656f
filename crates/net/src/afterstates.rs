//! The passes through a net that looks at afterstates. Each move of a sample takes a row of a chunk.

use parlour_core::Afterstate;
use parlour_mcts::softmax;

use crate::backprop::{Chunk, LossWeights, clip, flushed, policy_loss};
use crate::net::tanh;
use crate::rows::{add, add_terms, dot, row};
use crate::samples::Sample;
use crate::weights::{Tensor, Weights};

impl Chunk {
    #[inline(always)]
    pub(crate) fn first_layer_of_afterstates(&mut self, net: &Weights) {
        let width = self.hidden[0].width();
        let (rows, biases) = (&*net[Tensor::Hidden], &*net[Tensor::HiddenBias]);
        let mut terms = Vec::with_capacity(Afterstate::WORDS);
        for (afterstate, units) in self.afterstates.iter().zip(self.hidden[0].units.chunks_exact_mut(width)) {
            terms.clear();
            terms.extend(afterstate.inputs().iter().map(|&input| (row(rows, input.into(), width), 1.0)));
            units.copy_from_slice(biases);
            add_terms(units, &terms);
            clip(units);
        }
    }

    /// From the logits of the rows' values to their gradients, and to those of the last hidden layer by way of the policy.
    #[inline(always)]
    pub(crate) fn losses_of_afterstates(
        &mut self,
        net: &Weights,
        samples: &[Sample<'_>],
        weights: LossWeights,
    ) {
        let (last, width) = (self.hidden.len() - 1, self.hidden[0].width());
        let (policy, mut first) = (&*net[Tensor::Policy], 0);
        let (mut chances, mut taught) = (Vec::new(), Vec::new());
        for sample in samples {
            let rows = first..first + sample.policy.len();
            first = rows.end;
            chances.clear();
            chances.extend(rows.clone().map(|at| dot(policy, row(&self.hidden[last].units, at, width))));
            taught.clone_from(&chances);
            self.losses.policy += policy_loss(&mut taught, sample.policy, weights);
            // The value's loss leaves the chances alone, or the policy would shift to make its value right.
            let error = tanh(turn_value(&self.values[rows.clone()], &mut chances)) - sample.value;
            self.losses.value += error * error;
            for (place, at) in rows.enumerate() {
                self.values[at] = flushed(chances[place]) * error * weights.value;
                let gradient =
                    flushed(taught[place] - sample.policy[place]) * (weights.policy * weights.sharpness);
                self.add_use(at, gradient);
                add_terms(&mut self.hidden[last].gradients[at * width..][..width], &[(policy, gradient)]);
            }
        }
    }

    /// Adds to `gradient`, which holds the first layer's rows from `first_row` on.
    #[inline(always)]
    pub(crate) fn scatter(&self, gradient: &mut [f32], first_row: usize) {
        let width = self.hidden[0].width();
        for (afterstate, units) in self.afterstates.iter().zip(self.hidden[0].gradients.chunks_exact(width)) {
            for &input in afterstate.inputs() {
                let Some(place) = usize::from(input).checked_sub(first_row) else { continue };
                if let Some(sums) = gradient.get_mut(place * width..(place + 1) * width) {
                    add(sums, units);
                }
            }
        }
    }
}

/// The logit of a turn's value, from those of its moves' `values` and their `logits`, which become their chances.
#[inline(always)]
pub(crate) fn turn_value(values: &[f32], logits: &mut [f32]) -> f32 {
    softmax(logits);
    values.iter().zip(logits).map(|(value, chance)| value * *chance).sum()
}
