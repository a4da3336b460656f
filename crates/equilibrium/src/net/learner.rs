//! Learning by self-play.
//!
//! The net is fitted to the advantages of its own moves, and plays their softmax. That is a policy gradient with
//! an entropy regulariser (Schulman et al., arXiv:1704.06440), whose fixed point is the quantal response
//! equilibrium. Rudolph et al., arXiv:2502.08938, found such methods as good as any deep CFR.

use multiversion::multiversion;
use parlour_core::dominoes::Dominoes;
use parlour_core::random;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Net;
use super::games::{Sample, SelfPlay};
use super::weights::{HIDDEN, Weights};

/// A step's games are played in so many parts, whatever the threads, so that the result does not depend on them.
const PARTS: u64 = 16;
const PART_GAMES: u64 = 128;
const STEPS_PER_ITERATION: u64 = 16;
const FIRST_RATE: f32 = 0.005;
/// The rate falls as the root of the steps, from about this many on.
const RATE_STEPS: f32 = 300.0;
/// What a net that is given to start from counts for, in steps, so that a high rate does not undo it.
const HEAD_START: u64 = 10_000;
/// The average of the weights remembers about this share of the steps.
const AVERAGED_SHARE: f32 = 0.15;
const DECAY: f32 = 0.06;

/// A net in training, with the moments of Adam.
#[derive(Serialize, Deserialize)]
pub(crate) struct Learner {
    seed: u64,
    head_start: u64,
    weights: Weights,
    mean: Weights,
    square: Weights,
    /// The weights that play. Averaging takes out the noise of the steps, and their circling round the equilibrium.
    average: Weights,
}

impl Learner {
    pub fn new(seed: u64, start: Option<&Net>) -> Self {
        let weights = start.map_or_else(|| random_weights(seed), Net::weights);
        Self {
            seed,
            head_start: start.map_or(0, |_| HEAD_START),
            average: weights.clone(),
            weights,
            mean: Weights::zeros(),
            square: Weights::zeros(),
        }
    }

    /// Whether it has the seed and the kind of start that `fresh` has.
    pub fn began_as(&self, fresh: &Self) -> bool {
        self.seed == fresh.seed && self.head_start == fresh.head_start
    }

    /// Makes iteration number `done + 1`.
    pub fn iterate(&mut self, game: &Dominoes, done: u64) {
        let mut gradient = Weights::zeros();
        for step in done * STEPS_PER_ITERATION..(done + 1) * STEPS_PER_ITERATION {
            let net = Net::new(&self.weights);
            let play = |part| {
                let rng = random::stream(self.seed, step * PARTS + part, 0);
                let mut self_play = SelfPlay { game, net: &net, rng, samples: Vec::new() };
                (0..PART_GAMES).for_each(|_| self_play.play_game());
                self_play.samples
            };
            let parts: Vec<_> = (0..PARTS).into_par_iter().map(play).collect();
            add_gradients(&net, &parts, &mut gradient);
            descend(self, step, &mut gradient);
        }
    }

    pub fn average(&self) -> Net {
        Net::new(&self.average)
    }
}

fn random_weights(seed: u64) -> Weights {
    let mut rng = random::stream(seed, 0, 1);
    let mut within = |spread: f32| spread * (2.0 * random::unit(&mut rng) - 1.0);
    let mut weights = Weights::zeros();
    weights.rows.iter_mut().for_each(|weight| *weight = within(0.05));
    for ((row, _), weight) in weights.head.indexed_iter_mut() {
        *weight = within(if row < HIDDEN { 0.2 } else { 0.05 });
    }
    weights
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn add_gradients(net: &Net, parts: &[Vec<Sample>], gradient: &mut Weights) {
    for sample in parts.iter().flatten() {
        net.add_gradient(&sample.features, sample.error, gradient);
    }
}

/// Makes a step of AdamW, and clears the gradient.
#[multiversion(targets("x86_64+avx2"))]
fn descend(learner: &mut Learner, step: u64, gradient: &mut Weights) {
    /// Keeps a feature that is seldom seen from leaping at each sight of it.
    const SOFTENING: f32 = 1e-4;
    let steps = (step + 1) as f32;
    let rate = FIRST_RATE / (1.0 + (learner.head_start as f32 + steps) / RATE_STEPS).sqrt();
    let (square_share, average_share) = ((1.0 / steps).max(0.002), (1.0 / (AVERAGED_SHARE * steps)).min(1.0));

    for part in 0..2 {
        let Learner { weights, mean, square, average, .. } = learner;
        let [weights, mean, square, average, gradient] = [weights, mean, square, average, &mut *gradient]
            .map(|all| std::mem::take(&mut all.parts_mut()[part]));
        let moments = mean.iter_mut().zip(square);
        for (((weight, (mean, square)), average), gradient) in
            weights.iter_mut().zip(moments).zip(average).zip(gradient)
        {
            // The tiny term keeps the moments of unseen features out of the slow, subnormal floats.
            let slope = std::mem::take(gradient) + 1e-15;
            *mean += 0.2 * (slope - *mean);
            *square += square_share * (slope * slope - *square);
            *weight += rate * (*mean / (*square + SOFTENING).sqrt() - DECAY * *weight);
            *average += average_share * (*weight - *average);
        }
    }
}
