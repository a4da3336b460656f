//! A net as the guide of a search.

use std::sync::Arc;

use multiversion::multiversion;
use parlour_core::random::Rng;
use parlour_core::{Budget, Encode, Encoded, Player};
use parlour_mcts::{Evaluator, Searcher, Tuning};

use crate::net::tanh;
use crate::{Inference, Net, QuantisedNet};

/// A lead shrinks by this share with every ply that makes no progress, so that a winning side presses on.
const STALL_DECAY: f32 = 0.005;

/// What a net's `value` is worth after so many plies without progress.
#[inline]
pub fn after_stalling(value: f32, quiet_plies: usize) -> f32 {
    value * (1.0 - STALL_DECAY * quiet_plies as f32).max(0.0)
}

/// Gives a search the priors and values of a net.
pub struct NetEvaluator {
    inference: Inference,
    turn: Encoded,
}

impl NetEvaluator {
    /// An evaluator for one thread. The net must [fit the game](crate::Net::check_game) that it is used for.
    pub fn new(net: Arc<QuantisedNet>) -> Self {
        Self { inference: Inference::new(net), turn: Encoded::default() }
    }
}

impl Net {
    /// A player that searches with this net, which must [fit the game](Net::check_game).
    pub fn player<G: Encode>(&self, name: &str, budget: Budget) -> Player<G> {
        let net = QuantisedNet::new(self);
        Player::new(name, move || Searcher::new(NetEvaluator::new(net.clone()), Tuning::NET, budget))
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn encode<G: Encode>(game: &G, view: &G::View, moves: &[G::Move], turn: &mut Encoded) {
    turn.replace(game, view, moves);
}

impl<G: Encode> Evaluator<G> for NetEvaluator {
    const GUIDED: bool = true;

    #[inline]
    fn value(&mut self, game: &G, state: &G::State, _rng: &mut Rng) -> f32 {
        let seat = game.to_move(state);
        encode(game, &game.view(state, seat), &[], &mut self.turn);
        let value = tanh(self.inference.value_logit(seat, &self.turn.inputs));
        after_stalling(value, game.quiet_plies(state))
    }

    #[inline]
    fn logits(&mut self, game: &G, seat: usize, view: &G::View, moves: &[G::Move], logits: &mut Vec<f32>) {
        encode(game, view, moves, &mut self.turn);
        self.inference.move_logits(
            seat,
            &self.turn.inputs,
            &self.turn.features,
            game.encoding().features_per_move,
            logits,
        );
    }
}
