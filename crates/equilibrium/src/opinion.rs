//! What a net thinks of the moves of a hand.

use std::sync::Arc;

use parlour_core::dominoes::{Dominoes, Move, View};
use parlour_mcts::Evaluator;
use parlour_net::{NetEvaluator, QuantisedNet};

use crate::node::Moves;

/// A move whose logit is lower than the best's by more is never made. That spares the exact response its subtree.
const CUTOFF: f32 = 1.5;
/// Mixing hides the hand for the rest of the game. After so many tiles it mostly multiplies the tree.
const MIXED_TILES: usize = 3;

/// One thread's use of a net.
pub(crate) struct Opinion {
    evaluator: NetEvaluator,
    logits: Vec<f32>,
}

impl Opinion {
    pub fn new(net: &Arc<QuantisedNet>) -> Self {
        Self { evaluator: NetEvaluator::new(net.clone()), logits: Vec::new() }
    }

    fn logits(&mut self, game: &Dominoes, view: &View, moves: &[Move]) -> &[f32] {
        self.logits.clear();
        self.evaluator.logits(game, view.seat(), view, moves, &mut self.logits);
        &self.logits
    }

    /// How much each of `moves` is to be played, the best having weight 1.
    pub fn weights(&mut self, game: &Dominoes, view: &View, moves: &[Move]) -> Vec<f64> {
        let cutoff = if view.line().laid_by(view.seat()).len() < MIXED_TILES { CUTOFF } else { 0.0 };
        let logits = self.logits(game, view, moves);
        let best = logits.iter().copied().fold(f32::MIN, f32::max);
        let weight =
            |&logit: &f32| if best - logit <= cutoff { libm::expf(logit - best).into() } else { 0.0 };
        logits.iter().map(weight).collect()
    }

    /// The `moves` from the best to the worst, whatever order they come in.
    pub fn ranking(&mut self, game: &Dominoes, view: &View, moves: &[Move]) -> Moves {
        let logits = self.logits(game, view, moves).iter();
        let mut ranked: arrayvec::ArrayVec<_, 14> = logits.zip(moves).collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(a.0).then(a.1.cmp(b.1)));
        ranked.into_iter().map(|(_, &chosen)| chosen).collect()
    }
}
