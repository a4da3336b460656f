//! A net as the guide of a search.

use std::sync::Arc;

use multiversion::multiversion;
use parlour_core::random::Rng;
use parlour_core::{Afterstate, Budget, Encode, Encoded, Player};
use parlour_mcts::{Evaluator, Searcher, Tuning};

use crate::afterstates::turn_value;
use crate::inference::Judgement;
use crate::net::tanh;
use crate::samples::describe;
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
    /// Room for a net that looks at afterstates.
    afterstates: Vec<Afterstate>,
    logits: Vec<f32>,
    values: Vec<f32>,
}

impl NetEvaluator {
    /// An evaluator for one thread. The net must [fit the game](crate::Net::check_game) that it is used for.
    pub fn new(net: Arc<QuantisedNet>) -> Self {
        Self {
            inference: Inference::new(net),
            turn: Encoded::default(),
            afterstates: Vec::new(),
            logits: Vec::new(),
            values: Vec::new(),
        }
    }

    #[inline(always)]
    fn has_afterstates(&self, game: &impl Encode) -> bool {
        game.afterstate_inputs().is_some() && self.inference.has_afterstates()
    }

    /// The value of the seat to move before `tanh`, from those of its afterstates.
    fn value_after_moves<G: Encode>(&mut self, game: &G, state: &G::State, view: &G::View) -> f32 {
        let Self { inference, afterstates, logits, values, .. } = self;
        let mut moves = Vec::with_capacity(16);
        game.legal_moves(state, &mut moves);
        describe(game, view, &moves, afterstates);
        logits.clear();
        values.clear();
        inference.judge(&mut Judgement { afterstates, logits, values: Some(values) });
        turn_value(values, logits)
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
        let view = game.view(state, seat);
        let logit = if self.has_afterstates(game) {
            self.value_after_moves(game, state, &view)
        } else {
            encode(game, &view, &[], &mut self.turn);
            self.inference.value_logit(seat, &self.turn.inputs)
        };
        after_stalling(tanh(logit), game.quiet_plies(state))
    }

    #[inline]
    fn logits(&mut self, game: &G, seat: usize, view: &G::View, moves: &[G::Move], logits: &mut Vec<f32>) {
        if self.has_afterstates(game) {
            describe(game, view, moves, &mut self.afterstates);
            return self.inference.judge(&mut Judgement {
                afterstates: &self.afterstates,
                logits,
                values: None,
            });
        }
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
