//! The forward and backward pass over a chunk of a batch, as far as the gradients of the units.

use multiversion::multiversion;
use parlour_core::{Afterstate, ones};
use parlour_mcts::softmax;
use serde::{Deserialize, Serialize};

use crate::aligned::Matrix;
use crate::net::{CEILING, LEAK, tanh};
use crate::rows::{TILE_COLUMNS, TILE_ROWS, add_product, add_terms, dot, row};
use crate::samples::Sample;
use crate::weights::{Shape, Tensor, Weights};

/// The most samples in a chunk. It decides the order of sums, so it must not depend on the threads.
pub(crate) const CHUNK: usize = 64;

/// Mean losses over some samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    /// The squared error of the value.
    pub value: f32,
    /// The cross-entropy of the policy, in nats.
    pub policy: f32,
}

/// A sample's use of a move feature.
#[derive(Clone, Copy, Default)]
struct Use {
    feature: u16,
    sample: u16,
    /// The place of the feature's use before this one, or 0.
    earlier: u32,
    /// The feature's part of a logit, and later the gradient of that.
    number: f32,
}

/// What each sample's two losses are multiplied by.
#[derive(Clone, Copy)]
pub(crate) struct LossWeights {
    pub value: f32,
    pub policy: f32,
    /// The factor on the logits in the policy's loss.
    pub sharpness: f32,
}

/// A row for each sample, or for each afterstate.
pub(crate) struct Layer {
    pub units: Matrix,
    /// Of the units' sums.
    pub gradients: Matrix,
}

impl Layer {
    fn new(rows: usize, width: usize) -> Self {
        Self { units: Matrix::zeros(rows, width), gradients: Matrix::zeros(rows, width) }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.units.width()
    }

    /// Sets the units of the first `samples` rows to their sums. `transposed` is room to work in.
    #[inline(always)]
    fn sum(&mut self, samples: usize, below: &Self, [weights, biases]: [&Matrix; 2], transposed: &mut [f32]) {
        let width = self.width();
        let transposed = &mut transposed[..below.width() * width];
        transposed.fill(0.0);
        for (unit, weights) in weights.chunks_exact(below.width()).enumerate() {
            transposed.chunks_exact_mut(width).zip(weights).for_each(|(row, &weight)| row[unit] = weight);
        }
        let sums = &mut self.units[..samples * width];
        sums.chunks_exact_mut(width).for_each(|sums| sums[..biases.len()].copy_from_slice(biases));
        add_product(sums, &below.units, transposed, width);
    }

    /// Adds what comes back from the layer `above` to the gradients, and drops those of the units that were clipped.
    #[inline(always)]
    fn backward(&mut self, samples: usize, above: &Self, weights: &[f32]) {
        let width = self.width();
        let gradients = &mut self.gradients[..samples * width];
        add_product(gradients, &above.gradients, weights, width);
        for (gradient, &unit) in gradients.iter_mut().zip(self.units.iter()) {
            *gradient = if (unit > 0.0) & (unit < CEILING) { *gradient } else { 0.0 };
        }
    }
}

/// What the gradients of the weights are made from. It is kept from step to step, to save allocating it.
pub(crate) struct Chunk {
    /// The rows that are in use.
    pub rows: usize,
    /// The sums of the samples' losses.
    pub losses: Losses,
    pub hidden: Vec<Layer>,
    /// Padded to whole tiles.
    pub head: Layer,
    /// For each row, the value's logit, and later the gradient of that.
    pub values: Vec<f32>,
    /// Those of the rows, if the net looks at them.
    pub afterstates: Vec<Afterstate>,
    /// For each input, the samples in which it is on, as bits.
    pub input_samples: Vec<u64>,
    /// A linked list for each feature. The first entry is a placeholder.
    uses: Vec<Use>,
    last_uses: Vec<u32>,
}

impl Chunk {
    pub fn new(shape: Shape, layers: usize) -> Self {
        Self {
            rows: 0,
            losses: Losses::default(),
            hidden: (0..layers).map(|_| Layer::new(CHUNK, shape.hidden)).collect(),
            head: Layer::new(CHUNK, shape.head.next_multiple_of(TILE_COLUMNS)),
            values: vec![0.0; CHUNK],
            afterstates: Vec::new(),
            input_samples: vec![0; if shape.has_afterstates() { 0 } else { shape.inputs }],
            uses: Vec::new(),
            last_uses: vec![0; shape.policy_rows()],
        }
    }

    /// Passes `samples` through the net and back. The loss is the value's cross-entropy plus the policy's.
    pub fn run(&mut self, net: &Weights, samples: &[Sample<'_>], weights: LossWeights) {
        (self.rows, self.losses) = (samples.len(), Losses::default());
        self.input_samples.fill(0);
        self.last_uses.fill(0);
        self.uses.clear();
        self.uses.push(Use::default());
        if net.shape.has_afterstates() {
            self.take_afterstates(samples);
            return run(self, net, samples, weights);
        }
        // The samples lie scattered through memory. Touching them all at once lets the cache misses overlap.
        let touch = |sample: &Sample<'_>| {
            let ends = sample.features[0] ^ sample.features[sample.features.len() - 1];
            sample.inputs.0[0] ^ u64::from(ends) ^ u64::from(sample.policy[0].to_bits())
        };
        std::hint::black_box(samples.iter().map(touch).fold(0, u64::wrapping_add));
        run(self, net, samples, weights);
    }

    fn take_afterstates(&mut self, samples: &[Sample<'_>]) {
        let stored = samples.iter().flat_map(|sample| sample.features.as_chunks().0);
        self.afterstates.clear();
        self.afterstates.extend(stored.map(|&words| Afterstate { words }));
        self.rows = self.afterstates.len();
        if self.rows > self.values.len() {
            let room = self.rows.next_multiple_of(CHUNK);
            self.values = vec![0.0; room];
            for layer in self.hidden.iter_mut().chain([&mut self.head]) {
                *layer = Layer::new(room, layer.width());
            }
        }
    }

    /// Notes that the logit of the afterstate in the row `at` has this `gradient`.
    #[inline(always)]
    pub fn add_use(&mut self, at: usize, gradient: f32) {
        let earlier = std::mem::replace(&mut self.last_uses[0], self.uses.len() as u32);
        self.uses.push(Use { feature: 0, sample: at as u16, earlier, number: gradient });
    }

    #[inline(always)]
    pub fn last_hidden(&self) -> &Layer {
        &self.hidden[self.hidden.len() - 1]
    }

    /// The samples whose moves have `feature`, each with the gradient of the feature's part of their logits.
    #[inline(always)]
    pub fn uses(&self, feature: usize) -> impl Iterator<Item = (usize, f32)> {
        let at = |place: u32| (place > 0).then(|| &self.uses[place as usize]);
        std::iter::successors(at(self.last_uses[feature]), move |latest| at(latest.earlier))
            .map(|used| (used.sample.into(), used.number))
    }

    /// The feature and the gradient of every use.
    #[inline(always)]
    pub fn all_uses(&self) -> impl Iterator<Item = (usize, f32)> {
        self.uses[1..].iter().map(|used| (used.feature.into(), used.number))
    }

    #[inline(always)]
    fn first_layer(&mut self, net: &Weights, samples: &[Sample<'_>]) {
        let width = self.hidden[0].width();
        let (rows, biases) = (&*net[Tensor::Hidden], &*net[Tensor::HiddenBias]);
        let units = &mut self.hidden[0].units;
        let mut terms = Vec::with_capacity(128);
        for (at, (sample, units)) in samples.iter().zip(units.chunks_exact_mut(width)).enumerate() {
            terms.clear();
            for (word, &bits) in sample.inputs.0.iter().enumerate() {
                for input in ones(bits).map(|bit| word * 64 + bit as usize) {
                    terms.push((row(rows, input, width), 1.0));
                    self.input_samples[input] |= 1 << at;
                }
            }
            units.copy_from_slice(biases);
            add_terms(units, &terms);
            clip(units);
        }
    }

    /// From the head's sums to the logits of the values.
    #[inline(always)]
    fn value_logits(&mut self, net: &Weights) {
        let (value, bias) = (&*net[Tensor::Value], net[Tensor::ValueBias][0]);
        let width = self.head.width();
        let rows = self.head.units.chunks_exact_mut(width);
        for (units, logit) in rows.zip(&mut self.values[..self.rows]) {
            units.iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { LEAK * *unit });
            *logit = units.iter().zip(value).fold(bias, |sum, (unit, weight)| sum + unit * weight);
        }
    }

    /// From the gradients of those logits to those of the head's sums.
    #[inline(always)]
    fn head_gradients(&mut self, net: &Weights) {
        let width = self.head.width();
        let Layer { units, gradients } = &mut self.head;
        let rows = units.chunks_exact(width).zip(gradients.chunks_exact_mut(width));
        for ((units, gradients), of_logit) in rows.zip(&self.values[..self.rows]) {
            for ((gradient, &unit), value) in gradients.iter_mut().zip(units).zip(&*net[Tensor::Value]) {
                *gradient = if unit > 0.0 { 1.0 } else { LEAK } * of_logit * value;
            }
        }
    }

    /// From the logits of the values to their gradients, and to those of the last hidden layer by way of the policy.
    #[inline(always)]
    fn losses_of_turns(&mut self, net: &Weights, samples: &[Sample<'_>], weights: LossWeights) {
        let (last, width) = (self.hidden.len() - 1, self.hidden[0].width());
        let policy_rows = &*net[Tensor::Policy];
        let (mut terms, mut logits) = (Vec::new(), Vec::new());
        for (at, sample) in samples.iter().enumerate() {
            let error = tanh(self.values[at]) - sample.value;
            self.losses.value += error * error;
            self.values[at] = error * weights.value;
            let first = self.uses.len();
            self.logits(net, at, sample, &mut logits);
            self.policy(first, sample, weights, &mut logits);
            let term = |used: &Use| (row(policy_rows, used.feature.into(), width), used.number);
            terms.clear();
            terms.extend(self.uses[first..].iter().map(term));
            add_terms(&mut self.hidden[last].gradients[at * width..][..width], &terms);
        }
    }

    /// Sets `logits` to those of the sample's moves. A feature that several of them share is worked out once.
    #[inline(always)]
    fn logits(&mut self, net: &Weights, at: usize, sample: &Sample<'_>, logits: &mut Vec<f32>) {
        let first = self.uses.len();
        self.uses.resize(first + sample.features.len(), Use::default());
        let mut end = first;
        // Without branches, as whether a feature is new cannot be predicted.
        for &feature in sample.features {
            let last = &mut self.last_uses[usize::from(feature)];
            self.uses[end] = Use { feature, sample: at as u16, earlier: *last, number: 0.0 };
            let is_new = (*last as usize) < first;
            *last = std::hint::select_unpredictable(is_new, end as u32, *last);
            end += usize::from(is_new);
        }
        self.uses.truncate(end);
        let units = &self.hidden[self.hidden.len() - 1].units;
        let (hidden, width) = (row(units, at, units.width()), units.width());
        let (rows, biases) = (&*net[Tensor::Policy], &*net[Tensor::PolicyBias]);
        for used in &mut self.uses[first..] {
            used.number =
                dot(row(rows, used.feature.into(), width), hidden) + biases[usize::from(used.feature)];
        }
        let part = |&feature: &u16| self.uses[self.last_uses[usize::from(feature)] as usize].number;
        logits.clear();
        logits.extend(moves(sample).map(|features| features.iter().map(part).sum::<f32>()));
    }

    /// Replaces the numbers of the uses from `first` on by their gradients.
    #[inline(always)]
    fn policy(&mut self, first: usize, sample: &Sample<'_>, weights: LossWeights, logits: &mut [f32]) {
        self.losses.policy += policy_loss(logits, sample.policy, weights);
        self.uses[first..].iter_mut().for_each(|used| used.number = 0.0);
        for ((features, chance), target) in moves(sample).zip(&*logits).zip(sample.policy) {
            let gradient = flushed(chance - target) * (weights.policy * weights.sharpness);
            for &feature in features {
                self.uses[self.last_uses[usize::from(feature)] as usize].number += gradient;
            }
        }
    }
}

#[inline(always)]
fn moves<'a>(sample: &Sample<'a>) -> impl Iterator<Item = &'a [u16]> {
    sample.features.chunks_exact(sample.features.len() / sample.policy.len())
}

/// Turns `logits` into chances, and returns their cross-entropy with the `targets`.
#[inline(always)]
pub(crate) fn policy_loss(logits: &mut [f32], targets: &[f32], weights: LossWeights) -> f32 {
    logits.iter_mut().for_each(|logit| *logit *= weights.sharpness);
    let greatest = |values: &[f32]| values.iter().copied().fold(f32::MIN, f32::max);
    let target_logit: f32 = logits.iter().zip(targets).map(|(logit, target)| logit * target).sum();
    let (greatest_logit, chances) = (greatest(logits), logits);
    softmax(chances);
    greatest_logit - libm::logf(greatest(chances)) - target_logit
}

#[inline(always)]
pub(crate) fn clip(units: &mut [f32]) {
    units.iter_mut().for_each(|unit| *unit = unit.clamp(0.0, CEILING));
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn run(chunk: &mut Chunk, net: &Weights, samples: &[Sample<'_>], weights: LossWeights) {
    let (last, width) = (chunk.hidden.len() - 1, chunk.hidden[0].width());
    // The rows that pad a tile hold leftovers, which reach no sample's row and no gradient of a weight.
    let rows = chunk.rows.next_multiple_of(TILE_ROWS);
    let transposed = &mut vec![0.0; width * chunk.head.width().max(if last > 0 { width } else { 0 })];
    if net.shape.has_afterstates() {
        chunk.first_layer_of_afterstates(net)
    } else {
        chunk.first_layer(net, samples)
    }
    for layer in 1..=last {
        let [.., below, above] = &mut chunk.hidden[..=layer] else { unreachable!() };
        above.sum(rows, below, [&net[Tensor::Dense(layer)], &net[Tensor::DenseBias(layer)]], transposed);
        clip(&mut above.units);
    }
    chunk.head.sum(rows, &chunk.hidden[last], [&net[Tensor::Head], &net[Tensor::HeadBias]], transposed);
    chunk.value_logits(net);

    chunk.hidden.iter_mut().for_each(|layer| layer.gradients[..rows * width].fill(0.0));
    if net.shape.has_afterstates() {
        chunk.losses_of_afterstates(net, samples, weights)
    } else {
        chunk.losses_of_turns(net, samples, weights)
    }
    chunk.head_gradients(net);
    chunk.hidden[last].backward(rows, &chunk.head, &net[Tensor::Head]);
    for layer in (1..=last).rev() {
        let [.., below, above] = &mut chunk.hidden[..=layer] else { unreachable!() };
        below.backward(rows, above, &net[Tensor::Dense(layer)]);
    }
}

/// The tiniest gradients would turn subnormal, which is very slow on some processors.
#[inline(always)]
pub(crate) fn flushed(share: f32) -> f32 {
    if share.abs() > 1e-9 { share } else { 0.0 }
}
