//! The policy and value net of parlour: inference, gradients and the weights file.
//!
//! Sparse inputs feed one or more hidden layers. A small head gives the value, and each legal move's logit is read
//! from the last hidden layer by the rows of its features. docs/nets.md gives the formulas and the file format.

mod afterstates;
mod aligned;
mod backprop;
mod evaluator;
mod file;
mod gradient;
mod inference;
mod learner;
mod net;
pub mod older;
mod phases;
mod quantised;
mod rows;
mod samples;
mod simd;
mod weights;

pub use backprop::Losses;
pub use evaluator::{NetEvaluator, after_stalling};
pub use file::LARGEST_FILE;
pub use inference::Inference;
pub use learner::{Learner, Step};
pub use net::{Net, Origin};
pub use phases::Phases;
pub use quantised::QuantisedNet;
pub use samples::{Sample, SampleArrays, Samples};
pub use weights::Shape;

#[cfg(test)]
mod wide_game;
