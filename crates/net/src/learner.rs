//! AdamW, with a running average of the weights.
//!
//! A step is parallel twice over: first the chunks of its batch go through the net, and then the rows of weights are
//! updated. No sum is shared between threads, so the weights do not depend on how many there are.

use std::iter::zip;

use multiversion::multiversion;
use ndarray::{ArrayViewMut2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::backprop::{CHUNK, Chunk, LossWeights, Losses};
use crate::net::{Net, Origin, are_sound};
use crate::rows::{BLOCK, TILE_ROWS};
use crate::samples::Sample;
use crate::weights::{Tensor, Weights};
use crate::{Phases, gradient};

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.995;
/// The first steps all point one way, and at the full rate would switch many units off for good.
const WARM_UP_STEPS: f32 = 100.0;
/// Every hidden unit pushes a later unit at once, where only a few inputs push one of the first layer.
const DENSE_RATE: f32 = 0.2;

/// The settings of one step of learning.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The learning rate.
    pub rate: f32,
    /// The share of each weight that a step at rate 1 would take away.
    pub weight_decay: f32,
    /// The weight of the policy's loss beside the value's.
    pub policy_weight: f32,
    /// What the logits are divided by in that loss.
    pub temperature: f32,
    /// The share of the run so far that the average spans. 0 makes it the latest weights.
    pub averaging: f32,
}

/// A net in training, with all that its optimiser remembers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Learner {
    pub(crate) phases: Phases,
    pub(crate) learners: Vec<PhaseLearner>,
    pub(crate) steps: u64,
}

impl Learner {
    /// Starts from `net`.
    ///
    /// # Panics
    /// If its hidden units are not a multiple of 32.
    pub fn new(net: Net) -> Self {
        Self {
            learners: net.weights.into_iter().map(PhaseLearner::new).collect(),
            phases: net.phases,
            steps: 0,
        }
    }

    /// Goes on from `net`, which may have another shape. Only the count of steps is kept.
    pub fn restart(&mut self, net: Net) {
        *self = Self { steps: self.steps, ..Self::new(net) };
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Takes one step on a batch of `size` samples, which `draw` gives by their places in it. Returns the losses before
    /// the step.
    pub fn learn<'a>(
        &mut self,
        size: usize,
        draw: impl Fn(usize) -> Sample<'a> + Sync,
        step: Step,
    ) -> Losses {
        self.steps += 1;
        if let [only] = &mut self.learners[..] {
            return only.learn(size, draw, size, step);
        }
        // Drawn first and sorted after, so that the cache misses overlap.
        let samples: Vec<_> = (0..size).into_par_iter().with_min_len(CHUNK).map(&draw).collect();
        let phases: Vec<_> = samples.iter().map(|sample| self.phases.of(sample.inputs.0)).collect();
        let learn = |(phase, learner): (usize, &mut PhaseLearner)| {
            let own: Vec<_> = (0..size).filter(|&at| phases[at] == phase).collect();
            (!own.is_empty()).then(|| learner.learn(own.len(), |at| samples[own[at]], size, step))
        };
        let parts: Vec<_> = self.learners.par_iter_mut().enumerate().filter_map(learn).collect();
        let total = |loss: fn(&Losses) -> f32| parts.iter().map(loss).sum();
        Losses { value: total(|part| part.value), policy: total(|part| part.policy) }
    }

    /// Whether the weights are still numbers that inference can hold.
    pub fn is_sound(&self) -> bool {
        self.learners.iter().flat_map(|learner| &learner.latest.matrices).all(|tensor| are_sound(tensor))
    }

    /// The latest weights.
    pub fn latest(&self) -> Net {
        self.net(|learner| &learner.latest)
    }

    /// The average of the recent weights, which is less noisy and so plays better.
    pub fn averaged(&self) -> Net {
        self.net(|learner| &learner.average)
    }

    fn net(&self, weights: fn(&PhaseLearner) -> &Weights) -> Net {
        let weights = self.learners.iter().map(weights).cloned().collect();
        Net { origin: Origin::default(), phases: self.phases.clone(), weights }
    }
}

/// One phase in training.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PhaseLearner {
    pub steps: u64,
    pub latest: Weights,
    pub average: Weights,
    pub momentum: Weights,
    pub variance: Weights,
    #[serde(skip)]
    pub chunks: Room,
}

/// Memory that a step works in, which a copy of the learner has no need of.
#[derive(Default)]
pub(crate) struct Room(Vec<Chunk>);

impl Clone for Room {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PhaseLearner {
    fn new(weights: Weights) -> Self {
        assert!(
            weights.shape.hidden.is_multiple_of(BLOCK),
            "a net that trains has a multiple of {BLOCK} hidden units"
        );
        let zeros = Weights::zeros(weights.shape, weights.layers());
        Self {
            steps: 0,
            latest: weights.clone(),
            average: weights,
            momentum: zeros.clone(),
            variance: zeros,
            chunks: Room::default(),
        }
    }

    /// Learns from `size` of the samples of a `batch`, and returns their part of its losses.
    fn learn<'a>(
        &mut self,
        size: usize,
        draw: impl Fn(usize) -> Sample<'a> + Sync,
        batch: usize,
        step: Step,
    ) -> Losses {
        let (share, used) = (1.0 / batch as f32, size.div_ceil(CHUNK));
        let weights = LossWeights {
            value: share,
            policy: share * step.policy_weight,
            sharpness: 1.0 / step.temperature,
        };
        let Room(chunks) = &mut self.chunks;
        chunks.resize_with(used.max(chunks.len()), || Chunk::new(self.latest.shape, self.latest.layers()));
        chunks[..used].par_iter_mut().enumerate().with_max_len(1).for_each(|(at, chunk)| {
            let samples: Vec<_> = (at * CHUNK..size.min((at + 1) * CHUNK)).map(&draw).collect();
            chunk.run(&self.latest, &samples, weights);
        });
        self.steps += 1;
        self.update(step, used);
        let mean = |loss: fn(&Chunk) -> f32| share * self.chunks.0[..used].iter().map(loss).sum::<f32>();
        Losses { value: mean(|chunk| chunk.losses.value), policy: mean(|chunk| chunk.losses.policy) }
    }

    fn update(&mut self, step: Step, chunks: usize) {
        let steps = self.steps as f32;
        let correction =
            (1.0 - libm::powf(VARIANCE_MEMORY, steps)).sqrt() / (1.0 - libm::powf(MOMENTUM, steps));
        let rate = step.rate * correction * (steps / WARM_UP_STEPS).min(1.0);
        let (kept, pull) = (1.0 - step.rate * step.weight_decay, 1.0 / (1.0 + step.averaging * steps));
        let has_afterstates = self.latest.shape.has_afterstates();
        let softening = if has_afterstates { 1e-5 } else { 1e-8 };
        let (mut parts, tensors) = (Vec::new(), Tensor::all(self.latest.layers()));
        let weights = zip(&mut self.latest.matrices, &mut self.average.matrices);
        let moments = zip(&mut self.momentum.matrices, &mut self.variance.matrices);
        for (tensor, ((latest, average), (momentum, variance))) in zip(tensors, zip(weights, moments)) {
            // Each part is a similar amount of work: every sample adds to a dense row, and few to a sparse one.
            let (rows, rate) = match tensor {
                Tensor::Head | Tensor::Dense(_) => (TILE_ROWS, rate * DENSE_RATE),
                // Each part of these goes through every afterstate.
                Tensor::Hidden if has_afterstates => (2048, rate),
                _ => (16, rate),
            };
            let [latest, average, momentum, variance] = [latest, average, momentum, variance]
                .map(|matrix| matrix.view_mut().into_axis_chunks_iter_mut(Axis(0), rows));
            let blocks = zip(zip(latest, average), zip(momentum, variance));
            for (first_row, ((latest, average), (momentum, variance))) in zip((0..).step_by(rows), blocks) {
                parts.push(Part {
                    tensor,
                    first_row,
                    latest,
                    average,
                    momentum,
                    variance,
                    rate,
                    kept,
                    pull,
                    softening,
                });
            }
        }
        parts.into_par_iter().with_max_len(1).for_each(|part| update_part(part, &self.chunks.0[..chunks]));
    }
}

/// Some rows of a tensor, for one thread to update.
struct Part<'a> {
    tensor: Tensor,
    first_row: usize,
    latest: ArrayViewMut2<'a, f32>,
    average: ArrayViewMut2<'a, f32>,
    momentum: ArrayViewMut2<'a, f32>,
    variance: ArrayViewMut2<'a, f32>,
    rate: f32,
    /// The share of a weight that its decay leaves.
    kept: f32,
    /// How far the average moves toward the weight.
    pull: f32,
    /// Keeps a row that is seldom used from leaping at each use.
    softening: f32,
}

#[multiversion(targets("x86_64+avx2"))]
fn update_part(part: Part<'_>, chunks: &[Chunk]) {
    let Part { rate, kept, pull, softening, .. } = part;
    let mut gradients = gradient::of_rows(chunks, part.tensor, part.first_row, part.latest.dim());
    // What decays for ever would turn subnormal, which is very slow on some processors.
    let flushed = |number: f32| if number.abs() < 1e-24 { 0.0 } else { number };
    let weights = zip(flat(part.latest), flat(part.average));
    let moments = zip(flat(part.momentum), flat(part.variance));
    for (((weight, average), (momentum, variance)), &mut gradient) in
        zip(zip(weights, moments), flat(gradients.view_mut()))
    {
        *momentum = flushed(MOMENTUM * *momentum + (1.0 - MOMENTUM) * gradient);
        *variance = flushed(VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * gradient * gradient);
        *weight = flushed(*weight * kept - rate * *momentum / (variance.sqrt() + softening));
        *average = flushed(*average + pull * (*weight - *average));
    }
}

/// A loop over slices is inlined, and so gets its caller's vector instructions. One in ndarray might not.
#[inline(always)]
fn flat(rows: ArrayViewMut2<'_, f32>) -> &mut [f32] {
    rows.into_slice().expect("whole rows are contiguous")
}

#[cfg(test)]
mod tests {
    use parlour_core::random;

    use super::*;
    use crate::Shape;
    use crate::wide_game::{WideGame, samples};

    #[test]
    fn each_phase_learns_from_its_own_samples_alone() {
        let samples = samples(&WideGame, 200);
        let step =
            Step { rate: 0.1, weight_decay: 0.0, policy_weight: 1.0, temperature: 1.0, averaging: 0.0 };
        let input = samples.get(0).inputs.iter().next().unwrap();
        let phases = Phases::parse(&[input.to_string()], 700).unwrap();
        let net = Net::random(&WideGame, Shape::of(&WideGame, 32, 4), &mut random::stream(0, 0, 0));
        let mut learner = Learner::new(net.clone().with_phases(phases.clone()));
        let all = (0..200).map(|at| samples.get(at));
        let (first, second): (Vec<_>, Vec<_>) = all.partition(|sample| phases.of(sample.inputs.0) == 0);
        let unchanged = |learner: &Learner| {
            learner.latest().weights.iter().map(|phase| *phase == net.weights[0]).collect::<Vec<_>>()
        };
        learner.learn(second.len(), |at| second[at], step);
        assert_eq!(unchanged(&learner), [true, false]);
        learner.learn(first.len(), |at| first[at], step);
        assert_eq!(unchanged(&learner), [false, false]);
    }

    /// The checksum is the same with AVX2 and without, so a processor that disagrees fails here.
    #[test]
    fn the_weights_are_the_same_on_any_threads_and_any_processor() {
        let samples = samples(&WideGame, 300);
        let step =
            Step { rate: 0.1, weight_decay: 0.01, policy_weight: 1.0, temperature: 1.0, averaging: 0.1 };
        let train = || {
            let net = Net::random(&WideGame, Shape::of(&WideGame, 96, 6), &mut random::stream(0, 0, 0));
            let mut learner = Learner::new(net.deepened(2));
            let losses: Vec<_> =
                (0..30).map(|first| learner.learn(270, |at| samples.get(first + at), step)).collect();
            assert!(
                losses[29].value < 0.5 * losses[0].value && losses[29].policy < losses[0].policy,
                "{losses:?}"
            );
            learner.averaged().weights[0]
                .numbers()
                .fold(0, |hash, weight| random::mix(hash ^ u64::from(weight.to_bits())))
        };
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(train), 9_503_879_962_220_750_151);
        }
    }
}
