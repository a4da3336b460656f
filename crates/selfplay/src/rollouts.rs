//! The teacher for games with hidden states: a policy gradient over every legal move, with an entropy bonus.
//!
//! The move played is drawn from the policy, which sees only the seat's view. The targets then use hindsight, as a
//! game's result does: the real deal is a fair draw from what the seat should believe, and costs nothing to find.
//! The bonus is the regulariser of Sokota et al., "A unified approach to reinforcement learning, quantal response
//! equilibria, and two-player zero-sum games", ICLR 2023.

use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Game, Result, Seat, Turn};
use parlour_mcts::{Evaluator, Policy, Target};

/// How far a target moves from the policy for each unit of advantage. It is linear in the advantage, so the luck of
/// single deals averages out without bias.
const STEP: f32 = 0.5;

pub(crate) struct Rollouts<'a, G: Game> {
    game: &'a G,
    pub start: G::State,
    /// The moves so far, which the caller keeps up.
    pub history: Vec<G::Move>,
    entropy: f32,
    rival: &'a mut Option<Box<dyn Agent<G>>>,
    /// The net's seat, when there is a rival.
    seat: Seat,
}

impl<'a, G: Game> Rollouts<'a, G> {
    pub fn new(
        game: &'a G,
        start: &G::State,
        entropy: f32,
        rival: &'a mut Option<Box<dyn Agent<G>>>,
        seat: Seat,
    ) -> Self {
        rival.iter_mut().for_each(|rival| rival.reset());
        Self { game, start: start.clone(), history: Vec::with_capacity(32), entropy, rival, seat }
    }

    /// The rival's move, if there is a rival and it is its turn.
    pub fn rival_move(
        &mut self,
        state: &G::State,
        legal: &[G::Move],
        rng: &mut Rng,
    ) -> Result<Option<G::Move>> {
        let (game, seat) = (self.game, self.game.to_move(state));
        let Some(rival) = self.rival.as_mut().filter(|_| seat != self.seat) else { return Ok(None) };
        let view_of =
            |state| if rival.sees_all() { game.open_view(state, seat) } else { game.view(state, seat) };
        let (view, start) = (view_of(state), view_of(&self.start));
        rival
            .choose(&Turn { game, seat, view: &view, start: &start, history: &self.history, legal }, rng)
            .map(Some)
    }

    pub fn teach<E: Evaluator<G>>(
        &mut self,
        policy: &mut Policy<G, E>,
        state: &G::State,
        legal: &[G::Move],
        rng: &mut Rng,
    ) -> Result<Target> {
        let seat = self.game.to_move(state);
        let mut chances = policy.chances(self.game, seat, &self.game.view(state, seat), legal).to_vec();
        let chosen = random::weighted(rng, &chances);
        let (mut worths, mut value, mut mean_worth) = (Vec::with_capacity(legal.len()), 0.0, 0.0);
        for (&tried, &chance) in legal.iter().zip(&chances) {
            let result = self.try_move(policy, state.clone(), tried, rng)?;
            let worth = result - self.entropy * libm::logf(chance.max(1e-12));
            value += chance * result;
            mean_worth += chance * worth;
            worths.push(worth);
        }
        chances
            .iter_mut()
            .zip(worths)
            .for_each(|(chance, worth)| *chance *= 1.0 + STEP * (worth - mean_worth));
        Ok(Target { chosen, value, policy: chances, sims: legal.len() as u32 })
    }

    /// The result of `tried`, or the net's value at the seat's next choice.
    fn try_move<E: Evaluator<G>>(
        &mut self,
        policy: &mut Policy<G, E>,
        mut state: G::State,
        mut tried: G::Move,
        rng: &mut Rng,
    ) -> Result<f32> {
        let (game, seat, played) = (self.game, self.game.to_move(&state), self.history.len());
        let has_rival = self.rival.is_some();
        let value = loop {
            game.play(&mut state, tried);
            self.history.push(tried);
            let seen = |other| self.history.push(other);
            if let Some(outcome) =
                policy.play_until(game, &mut state, rng, |mover| has_rival || mover == seat, seen)
            {
                break game.scaled_payoff(&state, outcome, seat);
            } else if game.to_move(&state) == seat {
                break policy.evaluator.value(game, &state, rng);
            }
            let legal = game.moves(&state);
            tried = self.rival_move(&state, &legal, rng)?.unwrap_or(legal[0]);
        };
        self.history.truncate(played);
        Ok(value)
    }
}
