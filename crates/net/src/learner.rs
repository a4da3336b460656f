//! AdamW, with a running average of the weights.
//!
//! A step is parallel twice over: first the chunks of its batch go through the net, and then the rows of weights are
//! updated. No sum is shared between threads, so the weights do not depend on how many there are.

use multiversion::multiversion;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::aligned::copied;
use crate::backprop::{CHUNK, Chunk, LossWeights, Losses, Tensors};
use crate::net::{Net, Origin, Shape, Tensor, are_sound};
use crate::rows::{BLOCK, TILE_ROWS};
use crate::samples::Sample;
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
    /// The share of the run so far that the average spans. 0 makes it the latest weights.
    pub averaging: f32,
}

/// A net in training, with all that its optimiser remembers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Learner {
    phases: Phases,
    learners: Vec<PhaseLearner>,
    steps: u64,
}

impl From<PhaseLearner> for Learner {
    fn from(only: PhaseLearner) -> Self {
        Self { phases: Phases::default(), steps: only.steps, learners: vec![only] }
    }
}

impl Learner {
    /// Starts from `net`.
    ///
    /// # Panics
    /// If its hidden units are not a multiple of 32.
    pub fn new(net: Net) -> Self {
        Self { learners: net.each_phase().map(PhaseLearner::new).collect(), phases: net.phases, steps: 0 }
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
        self.learners.iter().flat_map(|learner| &learner.arrays[0].0).all(|tensor| are_sound(tensor))
    }

    /// The latest weights.
    pub fn latest(&self) -> Net {
        self.net(0)
    }

    /// The average of the recent weights, which is less noisy and so plays better.
    pub fn averaged(&self) -> Net {
        self.net(1)
    }

    fn net(&self, array: usize) -> Net {
        let weights: Vec<_> = self.learners.iter().map(|learner| learner.arrays[array].joined()).collect();
        let (shape, phases) = (self.learners[0].shape, self.phases.clone());
        Net { origin: Origin::default(), shape, phases, weights: weights.concat() }
    }
}

/// One phase in training. A checkpoint of format 1 or 2 holds just this.
#[derive(Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct PhaseLearner {
    shape: Shape,
    layers: usize,
    steps: u64,
    /// The weights, their average, their momentum and their variance.
    arrays: [Tensors; 4],
    chunks: Vec<Chunk>,
}

impl Clone for PhaseLearner {
    fn clone(&self) -> Self {
        Self { arrays: self.arrays.clone(), chunks: Vec::new(), ..*self }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    shape: Shape,
    steps: u64,
    arrays: [Vec<f32>; 4],
}

impl From<Stored> for PhaseLearner {
    fn from(Stored { shape, steps, arrays }: Stored) -> Self {
        let layers = shape.layers(arrays[0].len());
        let split = |all: Vec<f32>| {
            Tensors(shape.tensors(layers).map(|tensor| copied(&all[shape.range(tensor)])).collect())
        };
        Self { shape, layers, steps, arrays: arrays.map(split), chunks: Vec::new() }
    }
}

impl From<PhaseLearner> for Stored {
    fn from(PhaseLearner { shape, steps, arrays, .. }: PhaseLearner) -> Self {
        Self { shape, steps, arrays: arrays.each_ref().map(Tensors::joined) }
    }
}

impl PhaseLearner {
    fn new(Net { shape, weights, .. }: Net) -> Self {
        assert!(
            shape.hidden.is_multiple_of(BLOCK),
            "a net that trains has a multiple of {BLOCK} hidden units"
        );
        let zeros = vec![0.0; weights.len()];
        Stored { shape, steps: 0, arrays: [weights.clone(), weights, zeros.clone(), zeros] }.into()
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
        let weights = LossWeights { value: share, policy: share * step.policy_weight };
        self.chunks.resize_with(used.max(self.chunks.len()), || Chunk::new(self.shape, self.layers));
        self.chunks[..used].par_iter_mut().enumerate().with_max_len(1).for_each(|(at, chunk)| {
            let samples: Vec<_> = (at * CHUNK..size.min((at + 1) * CHUNK)).map(&draw).collect();
            chunk.run(&self.arrays[0], &samples, weights);
        });
        self.steps += 1;
        self.update(step, used);
        let mean = |loss: fn(&Chunk) -> f32| share * self.chunks[..used].iter().map(loss).sum::<f32>();
        Losses { value: mean(|chunk| chunk.losses.value), policy: mean(|chunk| chunk.losses.policy) }
    }

    fn update(&mut self, step: Step, chunks: usize) {
        let steps = self.steps as f32;
        let correction =
            (1.0 - libm::powf(VARIANCE_MEMORY, steps)).sqrt() / (1.0 - libm::powf(MOMENTUM, steps));
        let rate = step.rate * correction * (steps / WARM_UP_STEPS).min(1.0);
        let (kept, pull) = (1.0 - step.rate * step.weight_decay, 1.0 / (1.0 + step.averaging * steps));
        let mut parts = Vec::new();
        let mut arrays = self.arrays.each_mut().map(|tensors| tensors.0.iter_mut());
        for tensor in self.shape.tensors(self.layers) {
            let mut rest =
                arrays.each_mut().map(|tensors| tensors.next().map_or(&mut [][..], |tensor| tensor));
            // Each part is a similar amount of work: every sample adds to a dense row, and few to a sparse one.
            let (width, rows, rate) = match tensor {
                Tensor::Hidden | Tensor::Policy => (self.shape.hidden, 16, rate),
                Tensor::Head | Tensor::Dense(_) => (self.shape.hidden, TILE_ROWS, rate * DENSE_RATE),
                _ => (rest[0].len(), 1, rate),
            };
            for first_row in (0..rest[0].len() / width).step_by(rows) {
                let length = rest[0].len().min(rows * width);
                let arrays = rest.each_mut().map(|rest| rest.split_off_mut(..length).unwrap_or_default());
                parts.push(Part { tensor, first_row, arrays, rate, kept, pull });
            }
        }
        parts.into_par_iter().with_max_len(1).for_each(|part| update_part(part, &self.chunks[..chunks]));
    }
}

/// Some rows of a tensor, for one thread to update.
struct Part<'a> {
    tensor: Tensor,
    first_row: usize,
    arrays: [&'a mut [f32]; 4],
    rate: f32,
    /// The share of a weight that its decay leaves.
    kept: f32,
    /// How far the average moves toward the weight.
    pull: f32,
}

#[multiversion(targets("x86_64+avx2"))]
fn update_part(part: Part<'_>, chunks: &[Chunk]) {
    let Part { tensor, first_row, arrays: [weights, average, momentum, variance], rate, kept, pull } = part;
    let gradients = gradient::of_rows(chunks, tensor, first_row, weights.len());
    // What decays for ever would turn subnormal, which is very slow on some processors.
    let flushed = |number: f32| if number.abs() < 1e-24 { 0.0 } else { number };
    let (weights, moments) = (weights.iter_mut().zip(average), momentum.iter_mut().zip(variance));
    for (((weight, average), (momentum, variance)), gradient) in weights.zip(moments).zip(&gradients) {
        *momentum = flushed(MOMENTUM * *momentum + (1.0 - MOMENTUM) * gradient);
        *variance = flushed(VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * gradient * gradient);
        *weight = flushed(*weight * kept - rate * *momentum / (variance.sqrt() + 1e-8));
        *average = flushed(*average + pull * (*weight - *average));
    }
}

#[cfg(test)]
mod tests {
    use parlour_core::random;

    use super::*;
    use crate::wide_game::{WideGame, samples};

    #[test]
    fn each_phase_learns_from_its_own_samples_alone() {
        let samples = samples(&WideGame, 200);
        let step = Step { rate: 0.1, weight_decay: 0.0, policy_weight: 1.0, averaging: 0.0 };
        let input = samples.get(0).inputs.iter().next().unwrap();
        let phases = Phases::parse(&[input.to_string()], 700).unwrap();
        let net = Net::random(&WideGame, Shape::of(&WideGame, 32, 4), &mut random::stream(0, 0, 0));
        let mut learner = Learner::new(net.clone().with_phases(phases.clone()));
        let all = (0..200).map(|at| samples.get(at));
        let (first, second): (Vec<_>, Vec<_>) = all.partition(|sample| phases.of(sample.inputs.0) == 0);
        let unchanged = |learner: &Learner| {
            learner.latest().each_phase().map(|phase| phase.weights == net.weights).collect::<Vec<_>>()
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
        let step = Step { rate: 0.1, weight_decay: 0.01, policy_weight: 1.0, averaging: 0.1 };
        let train = || {
            let net = Net::random(&WideGame, Shape::of(&WideGame, 96, 6), &mut random::stream(0, 0, 0));
            let mut learner = Learner::new(net.deepened(2));
            let losses: Vec<_> =
                (0..30).map(|first| learner.learn(270, |at| samples.get(first + at), step)).collect();
            assert!(
                losses[29].value < 0.5 * losses[0].value && losses[29].policy < losses[0].policy,
                "{losses:?}"
            );
            learner
                .averaged()
                .weights
                .iter()
                .fold(0, |hash, weight| random::mix(hash ^ u64::from(weight.to_bits())))
        };
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(train), 9_503_879_962_220_750_151);
        }
    }
}
