//! The seam through which any net answers many turns at once.

use ndarray::{Array1, Array2, Array3};

use crate::{Encoding, InputSet, Result};

/// Turns as a net outside parlour takes them. Each is what its seat sees, and no more. Their moves are padded to the
/// most that any of them has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// By turn and input: 1 where the input is on.
    pub inputs: Array2<u8>,
    /// By turn and move: the move's features, which are 0 for the padding.
    pub features: Array3<u16>,
    /// By turn and move: false for the padding.
    pub legal: Array2<bool>,
}

impl Batch {
    /// The batch of some `turns`, each given as its inputs and the features of its moves.
    pub fn new<'a>(
        encoding: Encoding,
        turns: impl ExactSizeIterator<Item = (InputSet<'a>, &'a [u16])> + Clone,
    ) -> Self {
        let per_move = encoding.features_per_move;
        let moves = turns.clone().map(|(_, features)| features.len() / per_move).max().unwrap_or(0);
        let mut batch = Self {
            inputs: Array2::zeros((turns.len(), encoding.inputs)),
            features: Array3::zeros((turns.len(), moves, per_move)),
            legal: Array2::default((turns.len(), moves)),
        };
        for (turn, (inputs, features)) in turns.enumerate() {
            inputs.iter().for_each(|input| batch.inputs[[turn, input]] = 1);
            for (choice, features) in features.chunks(per_move).enumerate() {
                batch.legal[[turn, choice]] = true;
                for (place, &feature) in features.iter().enumerate() {
                    batch.features[[turn, choice, place]] = feature;
                }
            }
        }
        batch
    }
}

/// What a net says of a [`Batch`].
#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// By turn: its value for its seat, from -1 to 1.
    pub values: Array1<f32>,
    /// By turn and move. Those of the padding are ignored, and -∞ rules a move out.
    pub logits: Array2<f32>,
}

/// A net outside parlour, which may run on a GPU. Several threads may call it at once.
pub trait BatchNet: Send + Sync {
    /// Answers every turn of `batch`. An error ends the job.
    fn evaluate(&self, batch: Batch) -> Result<Answers>;
}
