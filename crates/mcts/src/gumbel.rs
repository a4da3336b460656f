//! The root of a search in self-play: Gumbel sampling and sequential halving, which improve on the policy even with
//! few simulations. See Danihelka et al., "Policy improvement by planning with Gumbel", ICLR 2022.

use parlour_core::Game;
use parlour_core::random::{self, Rng};

use crate::arena::Edge;
use crate::{Evaluator, Tree, is_open, softmax};

/// The settings of a Gumbel root.
#[derive(Clone, Copy, Debug)]
pub struct Gumbel {
    /// The simulations for each move.
    pub sims: u32,
    /// The logits that one unit of value is worth. It is fixed, because the paper's rescaling to the range of
    /// the values seen blows up noise when the moves are nearly equal.
    pub value_scale: f32,
    /// The weight of the noise that varies play.
    pub noise: f32,
}

/// What a search has to teach about one turn.
#[derive(Clone, Debug, Default)]
pub struct Target {
    /// The index of the move to play.
    pub chosen: usize,
    /// What the turn is worth to its seat.
    pub value: f32,
    /// How much less than that the move to play is worth.
    pub regret: f32,
    /// The improved chance of each legal move.
    pub policy: Vec<f32>,
    /// The simulations that were run.
    pub sims: u32,
}

impl Gumbel {
    /// Searches the turn of the seat to move in `state`, of which it uses only that seat's view.
    pub fn search<G: Game, E: Evaluator<G>>(
        &self,
        tree: &mut Tree<G, E>,
        game: &G,
        state: &G::State,
        legal: &[G::Move],
        rng: &mut Rng,
    ) -> Target {
        let seat = game.to_move(state);
        let view = game.view(state, seat);
        let sample = game.sampler(&view);
        tree.plant(game, seat, &view, legal);
        let mut policy: Vec<_> =
            tree.root_edges().iter().map(|edge| libm::logf(edge.prior.max(1e-30))).collect();
        let mut noisy = |logit: f32| logit - self.noise * libm::logf(-libm::logf(random::unit(rng)));
        let mut contenders: Vec<_> = policy.iter().map(|&logit| noisy(logit)).enumerate().collect();
        contenders.sort_by(|a, b| b.1.total_cmp(&a.1));
        contenders.truncate(most_contenders(self.sims));

        let mut sims = 0;
        while contenders.len() > 1 {
            let visits = visits_each(self.sims.saturating_sub(sims), contenders.len());
            // Where something is hidden, each simulation has a state of its own.
            let together = if is_open(game) { visits } else { 1 };
            for &(index, _) in &contenders {
                for _ in 0..visits / together {
                    tree.simulate(game, sample(rng), Some(index), together, rng);
                }
                sims += visits;
            }
            let score = |&(index, logit): &(usize, f32)| logit + self.worth(&tree.root_edges()[index]);
            contenders.sort_by(|a, b| score(b).total_cmp(&score(a)));
            contenders.truncate(contenders.len().div_ceil(2));
        }

        let edges = tree.root_edges();
        let tried = || edges.iter().filter(|edge| edge.visits > 0);
        let weight = |edge: &Edge<G::Move>| edge.prior + f32::MIN_POSITIVE;
        let typical =
            tried().map(|edge| weight(edge) * edge.mean).sum::<f32>() / tried().map(weight).sum::<f32>();
        for (logit, edge) in policy.iter_mut().zip(edges) {
            *logit += if edge.visits > 0 { self.worth(edge) } else { self.value_scale * typical };
        }
        softmax(&mut policy);
        let completed = |edge: &Edge<G::Move>| if edge.visits > 0 { edge.mean } else { typical };
        let value = policy.iter().zip(edges).map(|(share, edge)| share * completed(edge)).sum();
        let chosen = contenders[0].0;
        Target { chosen, value, regret: value - completed(&edges[chosen]), policy, sims }
    }

    fn worth<M>(&self, edge: &Edge<M>) -> f32 {
        self.value_scale * edge.mean
    }
}

/// As many moves as can each be tried in every round.
fn most_contenders(sims: u32) -> usize {
    (sims as usize / 4).clamp(2, 16)
}

/// The visits for each of `contenders` moves in this round, when `sims` are left for all the rounds.
fn visits_each(sims: u32, contenders: usize) -> u32 {
    let rounds = contenders.next_power_of_two().ilog2();
    (sims / (rounds * contenders as u32)).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_gives_later_rounds_more_visits_each() {
        assert_eq!([visits_each(32, 8), visits_each(24, 4), visits_each(12, 2)], [1, 3, 6]);
    }
}
