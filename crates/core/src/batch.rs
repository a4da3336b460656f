//! The seam through which any net answers many turns at once.

use crate::Result;

/// Turns to be evaluated, as arrays in row-major order. Each is what its seat sees, and no more.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// The number of turns.
    pub turns: usize,
    /// The most legal moves that any of them has. The others' moves are padded to it with feature 0.
    pub moves: usize,
    /// The features that describe each move.
    pub features_per_move: usize,
    /// `[turns, inputs]`: 1 where an input is on.
    pub inputs: Vec<u8>,
    /// `[turns, moves, features_per_move]`.
    pub features: Vec<u16>,
}

/// A net outside parlour, which may run on a GPU. Several threads may call it at once.
pub trait BatchNet: Send + Sync {
    /// The value of each turn for its seat, from -1 to 1, and the logits `[turns, moves]`. The padding's logits are
    /// ignored. An error ends the job.
    fn evaluate(&self, batch: &Batch) -> Result<(Vec<f32>, Vec<f32>)>;
}
