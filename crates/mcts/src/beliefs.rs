//! Weighing hidden states by how well they explain what the other seats did.

use parlour_core::random::{self, Rng};
use parlour_core::{Game, Turn};

use crate::{Evaluator, Policy};

/// The share of another seat's moves that are taken to be random, since it may not play as the policy does.
const DOUBT: f32 = 0.15;

/// How likely the other seats were to make the moves of `turn.history`, had `state` been the truth.
pub(crate) fn likelihood<G: Game, E: Evaluator<G>>(
    policy: &mut Policy<G, E>,
    turn: &Turn<'_, G>,
    state: &G::State,
) -> f32 {
    let game = turn.game;
    let Some(mut past) = game.rewind(state, turn.history) else { return 1.0 };
    let mut likelihood = 1.0;
    for &played in turn.history {
        game.legal_moves(&past, &mut policy.moves);
        // A table's laws can let an illegal move stand, and nothing after it can be replayed.
        let Some(index) = policy.moves.iter().position(|&legal| legal == played) else { break };
        if policy.moves.len() > 1 && game.to_move(&past) != turn.seat {
            let (moves, chances) = policy.weigh_listed(game, &past);
            likelihood *= (1.0 - DOUBT) * chances[index] + DOUBT / moves.len() as f32;
        }
        game.play(&mut past, played);
    }
    likelihood
}

/// States that fit a view, to be drawn in proportion to their likelihood.
pub(crate) struct Beliefs<G: Game> {
    states: Vec<G::State>,
    running_weights: Vec<f32>,
}

impl<G: Game> Beliefs<G> {
    pub fn new() -> Self {
        Self { states: Vec::new(), running_weights: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn add(&mut self, state: G::State, weight: f32) {
        self.states.push(state);
        self.running_weights.push(self.total() + weight);
    }

    /// There must be a state to draw.
    pub fn draw(&self, rng: &mut Rng) -> G::State {
        let mark = random::unit(rng) * self.total();
        let index = self.running_weights.partition_point(|&running| running < mark);
        self.states[index.min(self.len() - 1)].clone()
    }

    fn total(&self) -> f32 {
        self.running_weights.last().copied().unwrap_or(0.0)
    }
}
