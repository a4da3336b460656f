//! What a search asks about the positions that it reaches.

use std::sync::Arc;

use multiversion::multiversion;
use parlour_core::draughts::{Draughts, Move, Position, State};
use parlour_core::{Encode, Inputs};
use parlour_net::{Inference, QuantisedNet};

use crate::score::SCORE_SCALE;

/// An evaluation of draughts positions.
pub trait Evaluator: Clone + Send {
    /// The score for the side to move, which has a step and no capture. A man is worth about 200.
    fn score(&mut self, position: &Position) -> i32;

    /// Appends to `logits` how likely each of `moves` is to be best, or nothing if it cannot tell.
    fn logits(&mut self, _position: &Position, _moves: &[Move], _logits: &mut Vec<f32>) {}
}

/// Scores by a net's value, and orders moves by its policy.
#[derive(Clone)]
pub struct NetValue {
    inference: Inference,
    features: Vec<u16>,
}

impl NetValue {
    /// An evaluator for one thread. The net must be one for draughts.
    pub fn new(net: Arc<QuantisedNet>) -> Self {
        Self { inference: Inference::new(net), features: Vec::new() }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn encode(position: &Position, moves: &[Move], features: &mut Vec<u16>) -> [u64; 3] {
    let mut words = [0; 3];
    features.clear();
    Draughts::English.encode(&State::new(*position), moves, &mut Inputs::cleared(&mut words), features);
    words
}

impl Evaluator for NetValue {
    #[inline(always)]
    fn score(&mut self, position: &Position) -> i32 {
        (self.inference.value_logit(position.turn() as usize, &position.inputs()) * SCORE_SCALE) as i32
    }

    #[inline(always)]
    fn logits(&mut self, position: &Position, moves: &[Move], logits: &mut Vec<f32>) {
        let (inputs, seat) = (encode(position, moves, &mut self.features), position.turn() as usize);
        let per_move = Draughts::English.encoding().features_per_move;
        self.inference.move_logits(seat, &inputs, &self.features, per_move, logits);
    }
}
