//! Alpha-beta search for draughts, judged by a classical evaluation or by a net.

// For parlour's own crates, and free to change.
#![doc(hidden)]

mod agent;
mod classical;
mod evaluator;
mod search;
mod transpositions;

pub use agent::AlphaBeta;
pub use classical::Classical;
pub use evaluator::{Evaluator, NetValue};
