//! The policy and value net of parlour: inference, gradients and the weights file.
//!
//! Sparse inputs feed one or more hidden layers. A small head gives the value, and each legal move's logit is read
//! from the last hidden layer by the rows of its features. docs/nets.md gives the formulas and the file format.

mod aligned;
mod backprop;
mod batched;
mod evaluator;
mod file;
mod gradient;
mod inference;
mod learner;
mod net;
mod phases;
mod quantised;
mod rows;
mod samples;
mod simd;

pub use backprop::Losses;
pub use net::{Net, Origin, Shape};

// For parlour's own crates, and free to change.
#[doc(hidden)]
pub use {
    batched::{BatchedEvaluator, Batcher},
    evaluator::NetEvaluator,
    file::LARGEST_FILE,
    inference::Inference,
    learner::{Learner, PhaseLearner, Step},
    phases::Phases,
    quantised::QuantisedNet,
    samples::{Sample, SampleArrays, Samples, SamplesFormat1},
};

#[cfg(test)]
mod wide_game;
