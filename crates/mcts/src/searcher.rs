//! The tree search as an agent.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use parlour_core::random::Rng;
use parlour_core::{Agent, Analysis, Budget, Clock, Error, Game, Opinion, Result, Turn};

use crate::beliefs::{Beliefs, likelihood};
use crate::tree::{Edge, is_open};
use crate::{Evaluator, Tree, Tuning, graph};

/// The simulations between two looks at the clock.
const BATCH: u32 = 32;
/// The same in a graph once it has had `LONG_SEARCH` simulations, since more at a time are cheaper there.
const LONG_BATCH: u32 = 4 * BATCH;
const LONG_SEARCH: u32 = 1024;
/// One more hidden state is weighed for every so many simulations, after a first few.
const SIMS_PER_STATE: u32 = 3;
const FIRST_STATES: usize = 48;
const MAX_STATES: usize = 200_000;

/// An agent that searches for a number of simulations or a time. With no simulations, it plays the move that
/// its evaluator likes best.
pub struct Searcher<G: Game, E> {
    /// Its tree and evaluator.
    #[doc(hidden)]
    pub tree: Tree<G, E>,
    budget: Budget,
    stop: Arc<AtomicBool>,
    /// The state at the tree's root and the moves that led to it, in a game with nothing hidden.
    last: Option<(G::State, Vec<G::Move>)>,
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// An agent guided by `evaluator`.
    pub fn new(evaluator: E, tuning: Tuning, budget: Budget) -> Self {
        Self { tree: Tree::new(evaluator, tuning), budget, stop: Arc::default(), last: None }
    }

    /// The same agent, which gives up a search with an interruption once `stop` is set.
    #[must_use]
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    fn search(&mut self, turn: &Turn<'_, G>, until_solved: bool, rng: &mut Rng) -> Result<()> {
        let (game, began) = (turn.game, Instant::now());
        let sample = game.sampler(turn.view);
        if is_open(game) {
            self.catch_up(turn, sample(rng));
        } else {
            self.tree.clear();
        }
        self.tree.plant(game, turn.seat, turn.view, turn.legal);
        let is_weighted = game.has_hidden_information()
            && E::GUIDED
            && self.tree.tuning.beliefs
            && !turn.history.is_empty();
        let mut beliefs = Beliefs::<G>::new();
        // An analysis owes an opinion on every move.
        let least_spread = if until_solved { 0 } else { turn.legal.len() };
        let (mut spread, mut share) =
            (0, if game.has_hidden_information() { self.tree.tuning.spread } else { 0.0 });
        let mut sims = 0;
        while sims < u32::MAX - LONG_BATCH {
            let is_spent = match self.budget {
                Budget::Count(most) => sims >= most,
                Budget::Time(time) => sims > 0 && sims % BATCH == 0 && began.elapsed() >= time,
            };
            let is_solved = sims % BATCH == 0 && self.tree.is_solved();
            if self.stop.load(Ordering::Relaxed) {
                return Err(Error::interrupted("interrupted"));
            } else if is_spent || (until_solved && is_solved) {
                break;
            } else if is_solved {
                // A proven win would take every later visit, and leave the other moves judged by one each.
                share = 1.0;
            }
            while is_weighted
                && beliefs.len() < (FIRST_STATES + (sims / SIMS_PER_STATE) as usize).min(MAX_STATES)
            {
                let state = sample(rng);
                let weight = likelihood(&mut self.tree.policy, turn, &state);
                beliefs.add(state, weight);
            }
            let state = if is_weighted { beliefs.draw(rng) } else { sample(rng) };
            let first =
                (spread < least_spread + (share * sims as f32) as usize).then_some(spread % turn.legal.len());
            spread += usize::from(first.is_some());
            if Tree::<G, E>::is_graph(game) && first.is_none() {
                let left = if let Budget::Count(most) = self.budget { most - sims } else { u32::MAX };
                let batch = if sims < LONG_SEARCH { BATCH } else { LONG_BATCH };
                let count = left.min(batch - sims % BATCH);
                self.tree.simulate_in_graph(game, state, None, count, rng);
                sims += count;
            } else {
                self.tree.simulate(game, state, first, rng);
                sims += 1;
            }
            self.tree.policy.evaluator.check()?;
        }
        Ok(())
    }

    /// Moves the root down to the present turn, if that lies below it.
    fn catch_up(&mut self, turn: &Turn<'_, G>, now: G::State) {
        let (game, mut legal) = (turn.game, Vec::new());
        match self.last.replace((now, turn.history.to_vec())) {
            Some((mut state, earlier))
                if turn.history.len() > earlier.len() && turn.history.starts_with(&earlier) =>
            {
                for &played in &turn.history[earlier.len()..] {
                    game.legal_moves(&state, &mut legal);
                    if !legal.contains(&played) {
                        return self.tree.clear();
                    }
                    if legal.len() > 1 {
                        self.tree.follow(game, played);
                    }
                    game.play(&mut state, played);
                }
            }
            _ => self.tree.clear(),
        }
    }

    fn best(&self, game: &G) -> G::Move {
        let edges = self.tree.root_edges();
        if Tree::<G, E>::is_graph(game) {
            return graph::best_move(edges);
        } else if game.has_hidden_information()
            && E::GUIDED
            && let Some(choice) = best_of_noisy(edges)
        {
            return choice;
        }
        let settled_draws_are_best = edges.iter().all(|edge| edge.proof.is_some() || edge.mean < 0.0);
        let rank = |edge: &Edge<G::Move>| match edge.proof {
            Some(_) if edge.mean != 0.0 => (edge.proof_rank(), 0.0, 0.0),
            Some(_) if settled_draws_are_best && edge.visits > 0 => (0.5, 0.0, 0.0),
            _ => (0.0, edge.visits as f32, if edge.visits > 0 { edge.mean } else { edge.prior }),
        };
        edges.iter().fold(&edges[0], |best, edge| if rank(edge) > rank(best) { edge } else { best }).choice
    }
}

impl<G: Game, E: Evaluator<G>> Agent<G> for Searcher<G, E> {
    fn set_clock(&mut self, clock: &Clock) {
        self.budget = Budget::Time(clock.share);
    }

    fn reset(&mut self) {
        self.last = None;
    }

    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        if let [only] = turn.legal {
            return Ok(*only);
        }
        if self.budget == Budget::Count(0) {
            let best = self.tree.policy.favourite(turn.game, turn.seat, turn.view, turn.legal);
            return self.tree.policy.evaluator.check().map(|()| turn.legal[best]);
        }
        self.search(turn, true, rng)?;
        Ok(self.best(turn.game))
    }

    fn analyse(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<Analysis<G::Move>> {
        self.last = None;
        self.search(turn, false, rng)?;
        let best = self.best(turn.game);
        let is_glance = self.budget == Budget::Count(0);
        if is_glance {
            // The evaluator's own view of each move: one step ahead, in a few of the states that fit.
            let sample = turn.game.sampler(turn.view);
            for index in (0..turn.legal.len())
                .cycle()
                .take(turn.legal.len() * if turn.game.has_hidden_information() { 64 } else { 1 })
            {
                self.tree.simulate(turn.game, sample(rng), Some(index), rng);
            }
        }
        self.tree.policy.evaluator.check()?;
        let opinion = |edge: &Edge<G::Move>| Opinion {
            choice: edge.choice,
            // Adding zero turns -0 into 0.
            value: (edge.visits > 0).then_some(edge.mean + 0.0),
            visits: if is_glance { 0 } else { edge.visits.into() },
        };
        Ok(Analysis { best, moves: self.tree.root_edges().iter().map(opinion).collect() })
    }

    fn line(&mut self, turn: &Turn<'_, G>, first: G::Move) -> Vec<G::Move> {
        match &self.last {
            Some((state, _)) => self.tree.line(turn.game, state.clone(), first),
            None => vec![first],
        }
    }

    fn chances(&mut self, turn: &Turn<'_, G>) -> Option<Vec<f64>> {
        (self.budget == Budget::Count(0))
            .then(|| {
                let best = self.tree.policy.favourite(turn.game, turn.seat, turn.view, turn.legal);
                (0..turn.legal.len()).map(|index| f64::from(index == best)).collect()
            })
            .filter(|_| self.tree.policy.evaluator.check().is_ok())
    }
}

/// Sampled states make values noisy, and visits follow early luck. So of the moves that were tried enough, this takes
/// the best value with a pull toward the policy that fades as simulations grow.
fn best_of_noisy<M: Copy>(edges: &[Edge<M>]) -> Option<M> {
    const LASTING_PULL: f32 = 0.005;
    const FADING_PULL: f32 = 6.0;
    /// Of an even share of the visits.
    const ENOUGH: f32 = 0.2;
    let sims = edges.iter().map(|edge| edge.visits as f32).sum::<f32>();
    let merit =
        |edge: &Edge<M>| edge.mean + (LASTING_PULL + FADING_PULL / sims) * libm::logf(edge.prior.max(1e-9));
    let tried = edges.iter().filter(|edge| edge.visits as f32 > ENOUGH * sims / edges.len() as f32);
    tried.max_by(|a, b| merit(a).total_cmp(&merit(b))).map(|edge| edge.choice)
}
