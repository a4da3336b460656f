//! The parts of checkpoints and strategies as release 0.1.0 stored them. Its weights files are read as the present ones are.

use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result, random};
use serde::Deserialize;

use crate::learner::PhaseLearner;
use crate::net::are_sound;
use crate::quantised::{ONE, to_integer};
use crate::weights::{Flat, Tensor, Weights};
use crate::{Learner, Net, Phases, Samples, Shape};

/// The learner of format 3.
#[derive(Deserialize)]
pub struct PhasedLearner {
    phases: Phases,
    learners: Vec<PlainLearner>,
    steps: u64,
}

/// The learner of formats 1 and 2, which had no phases.
#[derive(Deserialize)]
pub struct PlainLearner {
    shape: Shape,
    steps: u64,
    latest: Vec<f32>,
    average: Vec<f32>,
    momentum: Vec<f32>,
    variance: Vec<f32>,
}

impl PlainLearner {
    fn into_phase(self) -> Result<PhaseLearner> {
        let weights = |numbers| Weights::try_from(Flat { shape: self.shape, numbers });
        Ok(PhaseLearner {
            steps: self.steps,
            latest: weights(self.latest)?,
            average: weights(self.average)?,
            momentum: weights(self.momentum)?,
            variance: weights(self.variance)?,
            chunks: Default::default(),
        })
    }
}

impl TryFrom<PlainLearner> for Learner {
    type Error = Error;

    fn try_from(only: PlainLearner) -> Result<Self> {
        Ok(Self { phases: Phases::default(), steps: only.steps, learners: vec![only.into_phase()?] })
    }
}

impl TryFrom<PhasedLearner> for Learner {
    type Error = Error;

    fn try_from(PhasedLearner { phases, learners, steps }: PhasedLearner) -> Result<Self> {
        let learners = learners.into_iter().map(PlainLearner::into_phase).collect::<Result<_>>()?;
        Ok(Self { phases, learners, steps })
    }
}

/// The samples of format 1, which had 512 inputs each.
#[derive(Deserialize)]
pub struct NarrowSamples {
    entries: Vec<NarrowSample>,
    features: Vec<u16>,
    policy: Vec<f32>,
    features_per_move: usize,
}

#[derive(Deserialize)]
struct NarrowSample {
    inputs: [u64; 8],
    first_move: u32,
    moves: u32,
    value: f32,
}

impl From<NarrowSamples> for Samples {
    fn from(NarrowSamples { entries, features, policy, features_per_move }: NarrowSamples) -> Self {
        Self {
            words: 8,
            features_per_move,
            inputs: entries.iter().flat_map(|entry| entry.inputs).collect(),
            features,
            move_ends: entries.iter().map(|entry| entry.first_move + entry.moves).collect(),
            policy,
            values: entries.iter().map(|entry| entry.value).collect(),
        }
    }
}

/// The net of a dominoes strategy. The first inputs of an afterstate fed 64 units, and 16 leaky ones gave the advantage
/// of its move.
#[derive(Deserialize)]
pub struct AdvantageNet {
    /// By input and unit.
    rows: Vec<i16>,
    /// A row for each of the 64 units, then one of biases, and then the output's weights.
    head: Vec<f32>,
}

impl AdvantageNet {
    const INPUTS: usize = 7191;
    const HIDDEN: usize = 64;
    const HEAD: usize = 16;
    /// The advantage that was worth one in a logit.
    const TEMPERATURE: f32 = 0.008;
    const LEAK: f32 = 0.125;
    /// The second layer is scaled up by this, which leaves less to rounding and keeps the policy's weights small.
    const GAIN: f32 = 2.0;

    /// From a learner's weights, which had the rows first.
    pub fn of_floats(mut numbers: Vec<f32>) -> Self {
        let head = numbers.split_off(numbers.len().min(Self::INPUTS * Self::HIDDEN));
        Self { rows: numbers.into_iter().map(to_integer).collect(), head }
    }

    /// A net of two layers with the same policy, up to rounding. Each leaky unit becomes two that are clipped at 0.
    pub fn converted(self, game: &Dominoes) -> Result<Net> {
        let unfit = || Error::failure("these are not the net's weights");
        if self.rows.len() != Self::INPUTS * Self::HIDDEN
            || self.head.len() != (Self::HIDDEN + 2) * Self::HEAD
        {
            return Err(unfit());
        }
        let shape = Shape::of_afterstates(game, Self::HIDDEN, Self::HEAD).ok_or_else(unfit)?;
        let mut net = Net::random(game, shape, &mut random::stream(0, 0, 0)).deepened(2);
        let weights = &mut net.weights[0];
        weights[Tensor::HiddenBias].fill(0.0);
        weights[Tensor::Hidden].fill(0.0);
        weights[Tensor::Hidden]
            .iter_mut()
            .zip(self.rows)
            .for_each(|(weight, row)| *weight = f32::from(row) / ONE);
        let head = self.head.as_chunks::<{ Self::HEAD }>().0;
        for unit in 0..2 * Self::HEAD {
            let (leaky, sign, slope) =
                if unit % 2 == 0 { (unit / 2, 1.0, 1.0) } else { (unit / 2, -1.0, -Self::LEAK) };
            for input in 0..Self::HIDDEN {
                weights[Tensor::Dense(1)][unit * Self::HIDDEN + input] =
                    sign * Self::GAIN * head[input][leaky];
            }
            weights[Tensor::DenseBias(1)][unit] = sign * Self::GAIN * head[Self::HIDDEN][leaky];
            weights[Tensor::Policy][unit] =
                slope * head[Self::HIDDEN + 1][leaky] / (Self::GAIN * Self::TEMPERATURE);
        }
        if weights.matrices.iter().all(|matrix| are_sound(matrix)) { Ok(net) } else { Err(unfit()) }
    }
}
