//! The parts of a checkpoint as release 0.1.0 stored them. Its weights files are read as the present ones are.

use parlour_core::{Error, Result};
use serde::Deserialize;

use crate::learner::PhaseLearner;
use crate::weights::{Flat, Weights};
use crate::{Learner, Phases, Samples, Shape};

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
