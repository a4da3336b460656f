//! AdamW, with a running average of the weights.
//!
//! A step is parallel twice over: first the chunks of its batch go through the net, and then the rows of weights are
//! updated. No sum is shared between threads, so the weights do not depend on how many there are.

use multiversion::multiversion;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::aligned::copied;
use crate::backprop::{CHUNK, Chunk, LossWeights, Losses, Tensors};
use crate::gradient;
use crate::net::{Net, Origin, Shape, Tensor, are_sound};
use crate::rows::{BLOCK, TILE_ROWS};
use crate::samples::Sample;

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
#[derive(Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Learner {
    shape: Shape,
    layers: usize,
    steps: u64,
    /// The weights, their average, their momentum and their variance.
    arrays: [Tensors; 4],
    chunks: Vec<Chunk>,
}

impl Clone for Learner {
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

impl From<Stored> for Learner {
    fn from(Stored { shape, steps, arrays }: Stored) -> Self {
        let layers = shape.layers(arrays[0].len());
        let split = |all: Vec<f32>| {
            Tensors(shape.tensors(layers).map(|tensor| copied(&all[shape.range(tensor)])).collect())
        };
        Self { shape, layers, steps, arrays: arrays.map(split), chunks: Vec::new() }
    }
}

impl From<Learner> for Stored {
    fn from(Learner { shape, steps, arrays, .. }: Learner) -> Self {
        Self { shape, steps, arrays: arrays.each_ref().map(Tensors::joined) }
    }
}

impl Learner {
    /// Starts from `net`.
    ///
    /// # Panics
    /// If its hidden units are not a multiple of 32.
    pub fn new(Net { shape, weights, .. }: Net) -> Self {
        assert!(
            shape.hidden.is_multiple_of(BLOCK),
            "a net that trains has a multiple of {BLOCK} hidden units"
        );
        let zeros = vec![0.0; weights.len()];
        Stored { shape, steps: 0, arrays: [weights.clone(), weights, zeros.clone(), zeros] }.into()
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
        let share = 1.0 / size as f32;
        let weights = LossWeights { value: share, policy: share * step.policy_weight };
        self.chunks.resize_with(size.div_ceil(CHUNK), || Chunk::new(self.shape, self.layers));
        self.chunks.par_iter_mut().enumerate().with_max_len(1).for_each(|(at, chunk)| {
            let samples: Vec<_> = (at * CHUNK..size.min((at + 1) * CHUNK)).map(&draw).collect();
            chunk.run(&self.arrays[0], &samples, weights);
        });
        self.steps += 1;
        self.update(step);
        let mean = |loss: fn(&Chunk) -> f32| share * self.chunks.iter().map(loss).sum::<f32>();
        Losses { value: mean(|chunk| chunk.losses.value), policy: mean(|chunk| chunk.losses.policy) }
    }

    fn update(&mut self, step: Step) {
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
        parts.into_par_iter().with_max_len(1).for_each(|part| update_part(part, &self.chunks));
    }

    /// Whether the weights are still numbers that inference can hold.
    pub fn is_sound(&self) -> bool {
        self.arrays[0].0.iter().all(|tensor| are_sound(tensor))
    }

    /// The latest weights.
    pub fn latest(&self) -> Net {
        Net { origin: Origin::default(), shape: self.shape, weights: self.arrays[0].joined() }
    }

    /// The average of the recent weights, which is less noisy and so plays better.
    pub fn averaged(&self) -> Net {
        Net { origin: Origin::default(), shape: self.shape, weights: self.arrays[1].joined() }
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

    /// The checksum is the same with AVX2 and without, so a processor that disagrees fails here.
    #[test]
    fn the_weights_are_the_same_on_any_threads_and_any_processor() {
        let samples = samples(&WideGame, 300);
        let step = Step { rate: 0.1, weight_decay: 0.01, policy_weight: 1.0, averaging: 0.1 };
        let train = || {
            let net = Net::random(&WideGame, Shape::of::<WideGame>(96, 6), &mut random::stream(0, 0, 0));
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
