//! AdamW, with a running average of the weights.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use crate::gradient::Backprop;
use crate::net::are_sound;
use crate::{Losses, Net, Origin, Sample, Shape};

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.995;
/// The first steps all point one way, and at the full rate would switch many units off for good.
const WARM_UP_STEPS: f32 = 100.0;
/// Every hidden unit pushes a head unit at once, where only a few inputs push a hidden one.
const HEAD_RATE: f32 = 0.2;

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
    shape: Shape,
    steps: u64,
    weights: Vec<f32>,
    average: Vec<f32>,
    momentum: Vec<f32>,
    variance: Vec<f32>,
    #[serde(skip)]
    gradient: Vec<f32>,
    #[serde(skip)]
    backprop: Backprop,
}

impl Learner {
    /// Starts from `net`, whose hidden units must be a multiple of 32.
    pub fn new(net: Net) -> Self {
        let (zeros, average) = (vec![0.0; net.weights.len()], net.weights.clone());
        let (momentum, variance, gradient, backprop) =
            (zeros.clone(), zeros, Vec::new(), Backprop::default());
        Self {
            shape: net.shape,
            steps: 0,
            weights: net.weights,
            average,
            momentum,
            variance,
            gradient,
            backprop,
        }
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Takes one step on a batch that is not empty, and returns its losses before the step.
    pub fn learn(&mut self, batch: &[Sample<'_>], step: Step) -> Losses {
        self.gradient.resize(self.weights.len(), 0.0);
        let losses =
            self.backprop.run(self.shape, &self.weights, batch, step.policy_weight, &mut self.gradient);
        self.steps += 1;
        update(self, step);
        losses
    }

    /// Whether the weights are still numbers that inference can hold.
    pub fn is_sound(&self) -> bool {
        are_sound(&self.weights)
    }

    /// The latest weights.
    pub fn latest(&self) -> Net {
        Net { origin: Origin::default(), shape: self.shape, weights: self.weights.clone() }
    }

    /// The average of the recent weights, which is less noisy and so plays better.
    pub fn averaged(&self) -> Net {
        Net { origin: Origin::default(), shape: self.shape, weights: self.average.clone() }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn update(learner: &mut Learner, step: Step) {
    let steps = learner.steps as f32;
    let rate =
        step.rate * (1.0 - libm::powf(VARIANCE_MEMORY, steps)).sqrt() / (1.0 - libm::powf(MOMENTUM, steps));
    let (kept, pull) = (1.0 - step.rate * step.weight_decay, 1.0 / (1.0 + step.averaging * steps));
    let rate = rate * (steps / WARM_UP_STEPS).min(1.0);
    let sizes = learner.shape.sizes();
    let head = sizes[0] + sizes[1]..sizes[0] + sizes[1] + sizes[2];
    // What decays for ever would turn subnormal, which is very slow on some processors.
    let flushed = |number: f32| if number.abs() < 1e-24 { 0.0 } else { number };
    let all = learner.weights.len();
    for (part, rate) in [(0..head.start, rate), (head.clone(), rate * HEAD_RATE), (head.end..all, rate)] {
        let weights = learner.weights[part.clone()].iter_mut().zip(&mut learner.average[part.clone()]);
        let moments = learner.momentum[part.clone()].iter_mut().zip(&mut learner.variance[part.clone()]);
        for (((weight, average), (momentum, variance)), gradient) in
            weights.zip(moments).zip(&learner.gradient[part])
        {
            *momentum = flushed(MOMENTUM * *momentum + (1.0 - MOMENTUM) * gradient);
            *variance = flushed(VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * gradient * gradient);
            *weight = flushed(*weight * kept - rate * *momentum / (variance.sqrt() + 1e-8));
            *average = flushed(*average + pull * (*weight - *average));
        }
    }
}
