//! Games of self-play, in which the moves not taken are played out too.
//!
//! Two moves are compared on the same deal, so most of the luck of the deal cancels.

use multiversion::multiversion;
use parlour_core::dominoes::{Dominoes, Duel, Move, State};
use parlour_core::random::{self, Rng};
use parlour_core::{Afterstate, Game};

use super::Net;
use super::model::{PerMove, TEMPERATURE, falloff, shortfalls};
use crate::node::{Moves, Node};

/// A move that is thought worse by this much is tried 1/e as often, as its exact worth matters less.
const CURIOSITY: f32 = 0.04;
/// The chance of trying even the worst move.
const LEAST_TRIAL: f32 = 0.04;
/// The chance that a game continues with a random move. A best response makes odd moves, and they need answers.
const EXPLORATION: f32 = 0.03;
/// Most trials all end alike, and say little. One in so many of those is kept, and weighs for the rest.
const KEPT_TIES: usize = 4;

/// A move, and by how much more than the net expected it beat the others that were tried.
pub(super) struct Sample {
    pub features: Afterstate,
    pub error: f32,
}

/// Plays games, and collects what they teach.
pub(super) struct SelfPlay<'a> {
    pub game: &'a Dominoes,
    pub net: &'a Net,
    pub rng: Rng,
    pub samples: Vec<Sample>,
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn features(position: &State, chosen: Move) -> Afterstate {
    let line = position.line();
    Duel::new(line, position.hand(line.turn()), 1 - line.turn()).afterstate(chosen)
}

impl SelfPlay<'_> {
    pub fn play_game(&mut self) {
        let state = self.game.start(&mut self.rng);
        self.learn_from(state);
    }

    #[inline(always)]
    fn after(&self, mut position: State, chosen: Move) -> State {
        self.game.play(&mut position, chosen);
        position
    }

    /// Makes the forced moves. Then gives the next choice with the net's shortfalls, or else the leader's score.
    fn next_choice(&self, position: &mut State) -> Result<(Moves, PerMove), f32> {
        loop {
            if let Some(outcome) = self.game.outcome(position) {
                return Err((1.0 + outcome.verdict(0).value()) / 2.0);
            }
            let (line, hand) = (position.line(), position.hand(position.line().turn()));
            let moves = Node { game: self.game, line, history: &[] }.moves(hand);
            if moves.len() > 1 {
                let shortfalls = shortfalls(self.net, line, hand, &moves);
                return Ok((moves, shortfalls));
            }
            *position = self.after(*position, moves[0]);
        }
    }

    fn pick(&mut self, shortfalls: &[f32]) -> usize {
        let weights: PerMove = shortfalls.iter().map(|shortfall| falloff(shortfall / TEMPERATURE)).collect();
        random::weighted(&mut self.rng, &weights)
    }

    /// The leader's score when the game is played on.
    fn play_out(&mut self, mut position: State) -> f32 {
        loop {
            match self.next_choice(&mut position) {
                Ok((moves, shortfalls)) => {
                    let picked = self.pick(&shortfalls);
                    position = self.after(position, moves[picked]);
                }
                Err(score) => return score,
            }
        }
    }

    /// The same, taking samples at each choice.
    fn learn_from(&mut self, mut position: State) -> f32 {
        let (moves, shortfalls) = match self.next_choice(&mut position) {
            Ok(choice) => choice,
            Err(score) => return score,
        };
        let picked = self.pick(&shortfalls);
        let explores = random::unit(&mut self.rng) < EXPLORATION;
        let followed = if explores { random::below(&mut self.rng, moves.len()) } else { picked };
        let mut trials = arrayvec::ArrayVec::<(usize, f32), 14>::new();
        let mut picked_score = 0.0;
        for (index, (&chosen, shortfall)) in moves.iter().zip(&shortfalls).enumerate() {
            let next = self.after(position, chosen);
            let score = if index == followed {
                self.learn_from(next)
            } else if index == picked
                || random::unit(&mut self.rng) < falloff(shortfall / CURIOSITY) + LEAST_TRIAL
            {
                self.play_out(next)
            } else {
                continue;
            };
            picked_score = if index == picked { score } else { picked_score };
            trials.push((index, if position.line().turn() == 0 { score } else { 1.0 - score }));
        }
        let is_tie = trials.iter().all(|trial| trial.1 == trials[0].1);
        if trials.len() > 1 && (!is_tie || random::below(&mut self.rng, KEPT_TIES) == 0) {
            let residual = |&(index, score): &(usize, f32)| score + shortfalls[index];
            let mean = trials.iter().map(residual).sum::<f32>() / trials.len() as f32;
            let weight = if is_tie { KEPT_TIES as f32 } else { 1.0 };
            self.samples.extend(trials.iter().map(|trial| Sample {
                features: features(&position, moves[trial.0]),
                error: weight * (residual(trial) - mean),
            }));
        }
        picked_score
    }
}
