//! The teacher for games with hidden states: a policy gradient over every legal move, with an entropy bonus.
//!
//! The move played is drawn from the policy, which sees only the seat's view. The targets then use hindsight, as a
//! game's result does: the real deal is a fair draw from what the seat should believe, and costs nothing to find.
//! The bonus is the regulariser of Sokota et al., "A unified approach to reinforcement learning, quantal response
//! equilibria, and two-player zero-sum games", ICLR 2023.

use std::ops::ControlFlow;

use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Game, Playing, Result};
use parlour_mcts::{Evaluator, Policy, Target, softmax};

use crate::Settings;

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
    pub settings: &'a Settings,
}

impl<G: Game, E: Evaluator<G>> Rollouts<'_, G, E> {
    pub fn teach(&mut self, rng: &mut Rng) -> Result<Target> {
        let Settings { entropy, temperature, deviation, .. } = *self.settings;
        let (seat, legal) = (self.playing.to_move(), self.playing.legal());
        let (view, mut played) = (self.game.view(self.playing.state(), seat), Vec::new());
        self.policy.evaluator.logits(self.game, seat, &view, legal, &mut played);
        let mut chances: Vec<_> = played.iter().map(|logit| logit / temperature).collect();
        softmax(&mut played);
        softmax(&mut chances);
        // An opponent that exploits the net makes odd moves, and they need answers.
        let deviates = deviation > 0.0 && random::unit(rng) < deviation;
        let chosen = if deviates { random::below(rng, legal.len()) } else { random::weighted(rng, &played) };
        let results = legal.iter().map(|&tried| self.try_move(tried, rng)).collect::<Result<Vec<_>>>()?;
        let gain = if self.game.payoff_scale().is_some() { POINTS_GAIN } else { 1.0 };
        let worth = |(result, chance): (&f32, &f32)| {
            gain * result - entropy * temperature * libm::logf(chance.max(1e-12))
        };
        let worths: Vec<_> = results.iter().zip(&chances).map(worth).collect();
        let (value, mean_worth) = (mean(&results, &played), mean(&worths, &chances));
        for (chance, worth) in chances.iter_mut().zip(worths) {
            *chance *= (1.0 + STEP * (worth - mean_worth)).max(0.0);
        }
        // A rare result in points is so bad that its target stops at 0.
        let total: f32 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        let regret = if deviates { value - results[chosen] } else { 0.0 };
        Ok(Target { chosen, value, regret, policy: chances, sims: legal.len() as u32 })
    }

    /// The result of `tried`, or the net's value at the seat's first choice beyond the horizon.
    fn try_move(&mut self, tried: G::Move, rng: &mut Rng) -> Result<f32> {
        let (game, seat) = (self.game, self.playing.to_move());
        let mut state = self.playing.state().clone();
        // Beyond the seat's next choice the policy would have to stand in for a rival.
        let horizon = if self.rival.is_some() { 0 } else { self.settings.horizon };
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
        let mut choices = 0;
        let is_beyond = |mover| {
            choices += u32::from(mover == seat);
            choices > horizon
        };
        Ok(match self.policy.play_until(game, &mut state, rng, is_beyond, |_| ()) {
            Some(outcome) => game.scaled_payoff(&state, outcome, seat),
            None => self.policy.evaluator.value(game, &state, rng),
        })
    }
}

fn mean(numbers: &[f32], chances: &[f32]) -> f32 {
    numbers.iter().zip(chances).map(|(number, chance)| chance * number).sum()
}
