//! Alpha-beta search for draughts, judged by a classical evaluation or by a net.

mod agent;
mod classical;
mod evaluator;
mod history;
mod memory;
mod root;
mod score;
mod search;
mod selectivity;
mod transpositions;

pub use agent::AlphaBeta;
pub use classical::Classical;
pub use evaluator::{Evaluator, NetValue};
