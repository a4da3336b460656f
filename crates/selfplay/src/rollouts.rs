//! The teacher for games with hidden states: a policy gradient over every legal move, with an entropy bonus.
//!
//! The move played is drawn from the policy, which sees only the seat's view. The targets then use hindsight, as a
//! game's result does: the real deal is a fair draw from what the seat should believe, and costs nothing to find.
//! The bonus is the regulariser of Sokota et al., "A unified approach to reinforcement learning, quantal response
//! equilibria, and two-player zero-sum games", ICLR 2023.

use std::ops::ControlFlow;

use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Game, Playing, Result};
use parlour_mcts::{Evaluator, Policy, Target};

/// How far a target moves from the policy for each unit of advantage. It is linear in the advantage, so the luck of
/// single deals averages out without bias.
const STEP: f32 = 0.5;
/// On a net's scale, points vary this many times less than wins do.
const POINTS_GAIN: f32 = 2.5;

/// The teacher at one turn.
pub(crate) struct Rollouts<'a, G: Game, E> {
    pub game: &'a G,
    pub playing: &'a Playing<G>,
    pub policy: &'a mut Policy<G, E>,
    /// Plays the other seats in place of the policy.
    pub rival: Option<&'a mut Box<dyn Agent<G>>>,
}

impl<G: Game, E: Evaluator<G>> Rollouts<'_, G, E> {
    pub fn teach(&mut self, entropy: f32, rng: &mut Rng) -> Result<Target> {
        let (seat, legal) = (self.playing.to_move(), self.playing.legal());
        let view = self.game.view(self.playing.state(), seat);
        let mut chances = self.policy.chances(self.game, seat, &view, legal).to_vec();
        let chosen = random::weighted(rng, &chances);
        let mut worths = Vec::with_capacity(legal.len());
        let gain = if self.game.payoff_scale().is_some() { POINTS_GAIN } else { 1.0 };
        let mut value = 0.0;
        let mut mean_worth = 0.0;
        for (&tried, &chance) in legal.iter().zip(&chances) {
            let result = self.try_move(tried, rng)?;
            let worth = gain * result - entropy * libm::logf(chance.max(1e-12));
            value += chance * result;
            mean_worth += chance * worth;
            worths.push(worth);
        }
        for (chance, worth) in chances.iter_mut().zip(worths) {
            *chance *= (1.0 + STEP * (worth - mean_worth)).max(0.0);
        }
        // A rare result in points is so bad that its target stops at 0.
        let total: f32 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        Ok(Target { chosen, value, regret: 0.0, policy: chances, sims: legal.len() as u32 })
    }

    /// The result of `tried`, or the net's value at the seat's next choice.
    fn try_move(&mut self, tried: G::Move, rng: &mut Rng) -> Result<f32> {
        let (game, seat) = (self.game, self.playing.to_move());
        let mut state = self.playing.state().clone();
        if let Some(rival) = &mut self.rival {
            // An agent is told the history, which the policy has no need of.
            let mut line = self.playing.clone();
            line.play(tried);
            let _ = line.play_out(|line| match line.legal() {
                [only] => Ok(ControlFlow::Continue(*only)),
                _ if line.to_move() == seat => Ok(ControlFlow::Break(())),
                _ => line.ask(rival.as_mut(), rng).map(ControlFlow::Continue),
            })?;
            state.clone_from(line.state());
        } else {
            game.play(&mut state, tried);
        }
        Ok(match self.policy.play_until(game, &mut state, rng, |mover| mover == seat, |_| ()) {
            Some(outcome) => game.scaled_payoff(&state, outcome, seat),
            None => self.policy.evaluator.value(game, &state, rng),
        })
    }
}
