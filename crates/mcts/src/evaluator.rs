//! What guides a search.

use parlour_core::random::{self, Rng};
use parlour_core::{Game, MAX_SEATS, Outcome, Result, Seat};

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

/// Turns logits into chances, in place. The result is the same on every machine.
#[inline]
pub fn softmax(logits: &mut [f32]) {
    let greatest =
        logits.iter().fold(f32::MIN, |greatest, &logit| if logit > greatest { logit } else { greatest });
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - greatest));
    let scale = 1.0 / logits.iter().sum::<f32>();
    logits.iter_mut().for_each(|share| *share *= scale);
}

/// An evaluator as a way of playing with no search.
pub struct Policy<G: Game, E> {
    /// The source of the logits.
    pub evaluator: E,
    pub(crate) moves: Vec<G::Move>,
    chances: Vec<f32>,
    /// What each seat's logits are multiplied by.
    sharpness: [f32; MAX_SEATS],
}

impl<G: Game, E: Evaluator<G>> Policy<G, E> {
    /// The policy of `evaluator`.
    pub fn new(evaluator: E) -> Self {
        Self { evaluator, moves: Vec::new(), chances: Vec::new(), sharpness: [1.0; MAX_SEATS] }
    }

    /// Takes the opponents of `seat` to follow the policy loosely, or at a `trust` of 1 exactly.
    pub fn doubt_opponents(&mut self, game: &G, seat: Seat, trust: f32) {
        self.sharpness =
            std::array::from_fn(|other| if game.side(other) == game.side(seat) { 1.0 } else { trust });
    }

    /// The chance of each of `moves` for `seat`, whose view it is.
    #[inline]
    pub fn chances(&mut self, game: &G, seat: Seat, view: &G::View, moves: &[G::Move]) -> &[f32] {
        fill_chances(&mut self.evaluator, game, (seat, self.sharpness[seat]), view, moves, &mut self.chances);
        &self.chances
    }

    /// The place of the first of the likeliest `moves`, which is that of the largest logit.
    #[inline]
    pub(crate) fn favourite(&mut self, game: &G, seat: Seat, view: &G::View, moves: &[G::Move]) -> usize {
        let logits = &mut self.chances;
        logits.clear();
        if moves.len() > 1 {
            self.evaluator.logits(game, seat, view, moves, logits);
        }
        (0..logits.len()).fold(0, |best, index| if logits[index] > logits[best] { index } else { best })
    }

    /// Lists the legal moves of `state`, and returns them with their chances.
    #[inline]
    pub fn choices(&mut self, game: &G, state: &G::State) -> (&[G::Move], &[f32]) {
        game.legal_moves(state, &mut self.moves);
        self.weigh_listed(game, state)
    }

    /// Plays on until a seat for which `decides` holds has a real choice, or the game ends. Forced moves are
    /// made and other seats follow the policy. `seen` is told every move.
    #[inline]
    pub fn play_until(
        &mut self,
        game: &G,
        state: &mut G::State,
        rng: &mut Rng,
        decides: impl Fn(Seat) -> bool,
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
            (seat, self.sharpness[seat]),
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
    (seat, sharpness): (Seat, f32),
    view: &G::View,
    moves: &[G::Move],
    chances: &mut Vec<f32>,
) {
    chances.clear();
    if let [_] = moves {
        return chances.push(1.0);
    }
    evaluator.logits(game, seat, view, moves, chances);
    if game.has_hidden_information() {
        chances.iter_mut().for_each(|logit| *logit *= sharpness);
    }
    softmax(chances);
}

#[cfg(test)]
mod tests {
    #[test]
    fn hugely_negative_logits_give_equal_chances() {
        let mut logits = [-1000.0; 4];
        super::softmax(&mut logits);
        assert_eq!(logits, [0.25; 4]);
    }
}
