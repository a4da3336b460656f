//! What guides a search.

use parlour_core::random::Rng;
use parlour_core::{Game, Result, Seat};

/// Judges the states of a game that has not ended, using only what the seat to move knows or what chance gives.
pub trait Evaluator<G: Game>: Send {
    /// Whether the logits tell moves apart. If so the search uses PUCT, and otherwise UCT.
    const GUIDED: bool;

    /// What the state is worth to the seat to move, from -1 to 1: its expected [scaled payoff](Game::scaled_payoff).
    fn value(&mut self, game: &G, state: &G::State, rng: &mut Rng) -> f32;

    /// Appends a logit to `logits` for each of the `moves` of `seat`.
    fn logits(&mut self, game: &G, seat: Seat, view: &G::View, moves: &[G::Move], logits: &mut Vec<f32>);

    /// The error that has made its answers worthless, if it can fail. A search asks before it trusts its result.
    #[inline]
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

/// Values a state by one random playout, and likes every move equally.
#[derive(Clone, Copy, Debug)]
pub struct Playouts;

impl<G: Game> Evaluator<G> for Playouts {
    const GUIDED: bool = false;

    fn value(&mut self, game: &G, state: &G::State, rng: &mut Rng) -> f32 {
        game.playout_payoff(state, game.to_move(state), rng)
    }

    fn logits(&mut self, _game: &G, _seat: Seat, _view: &G::View, moves: &[G::Move], logits: &mut Vec<f32>) {
        logits.extend(moves.iter().map(|_| 0.0));
    }
}
