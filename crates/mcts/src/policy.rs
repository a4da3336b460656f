//! An evaluator's logits as a way of playing.

use parlour_core::random::{self, Rng};
use parlour_core::{Game, Outcome, Seat};

use crate::{Evaluator, softmax};

/// An evaluator as a way of playing with no search.
pub struct Policy<G: Game, E> {
    /// The source of the logits.
    pub evaluator: E,
    pub(crate) moves: Vec<G::Move>,
    chances: Vec<f32>,
}

impl<G: Game, E: Evaluator<G>> Policy<G, E> {
    /// The policy of `evaluator`.
    pub fn new(evaluator: E) -> Self {
        Self { evaluator, moves: Vec::new(), chances: Vec::new() }
    }

    /// The chance of each of `moves` for `seat`, whose view it is.
    #[inline]
    pub fn chances(&mut self, game: &G, seat: Seat, view: &G::View, moves: &[G::Move]) -> &[f32] {
        fill_chances(&mut self.evaluator, game, seat, view, moves, &mut self.chances);
        &self.chances
    }

    /// The places of those `moves` that share the largest logit.
    #[inline]
    pub(crate) fn favourites(
        &mut self,
        game: &G,
        seat: Seat,
        view: &G::View,
        moves: &[G::Move],
    ) -> impl Iterator<Item = usize> + Clone + use<'_, G, E> {
        let logits = &mut self.chances;
        logits.clear();
        match moves {
            [_] => logits.push(0.0),
            _ => self.evaluator.logits(game, seat, view, moves, logits),
        }
        let (logits, greatest) =
            (&self.chances, self.chances.iter().copied().fold(f32::NEG_INFINITY, f32::max));
        (0..logits.len()).filter(move |&place| logits[place] == greatest)
    }

    /// Plays on until a seat for which `decides` holds has a real choice, or the game ends. Forced moves are
    /// made and other seats follow the policy. `seen` is told every move.
    #[inline(always)]
    pub fn play_until(
        &mut self,
        game: &G,
        state: &mut G::State,
        rng: &mut Rng,
        mut decides: impl FnMut(Seat) -> bool,
        mut seen: impl FnMut(G::Move),
    ) -> Option<Outcome> {
        loop {
            if let Some(outcome) = game.outcome(state) {
                return Some(outcome);
            }
            game.legal_moves(state, &mut self.moves);
            let index = match self.moves.len() {
                1 => 0,
                _ if decides(game.to_move(state)) => return None,
                count if !E::GUIDED => random::below(rng, count),
                _ => random::weighted(rng, self.weigh_listed(game, state).1),
            };
            game.play(state, self.moves[index]);
            seen(self.moves[index]);
        }
    }

    /// The moves last listed, which must be those of `state`, with their chances.
    #[inline]
    pub(crate) fn weigh_listed(&mut self, game: &G, state: &G::State) -> (&[G::Move], &[f32]) {
        let seat = game.to_move(state);
        fill_chances(
            &mut self.evaluator,
            game,
            seat,
            &game.view(state, seat),
            &self.moves,
            &mut self.chances,
        );
        (&self.moves, &self.chances)
    }
}

#[inline]
fn fill_chances<G: Game>(
    evaluator: &mut impl Evaluator<G>,
    game: &G,
    seat: Seat,
    view: &G::View,
    moves: &[G::Move],
    chances: &mut Vec<f32>,
) {
    chances.clear();
    if let [_] = moves {
        return chances.push(1.0);
    }
    evaluator.logits(game, seat, view, moves, chances);
    softmax(chances);
}
