//! The tree search as an agent.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Analysis, Budget, Clock, Error, Game, Opinion, Result, Turn};

use crate::arena::Edge;
use crate::beliefs::{Beliefs, likelihood};
use crate::{Evaluator, Tree, Tuning, choice, is_open};

/// The simulations between two looks at the clock.
const BATCH: u32 = 32;
/// The same in a graph once it has had `LONG_SEARCH` simulations, since more at a time are cheaper there.
const LONG_BATCH: u32 = 4 * BATCH;
const LONG_SEARCH: u32 = 1024;
/// Visits must fit a signed integer, with those that an earlier search left in the tree.
const MAX_SIMS: u32 = 1 << 30;
/// One more hidden state is weighed for every so many simulations, after a first few.
const SIMS_PER_STATE: u32 = 3;
const FIRST_STATES: usize = 48;
const MAX_STATES: usize = 200_000;
/// With hidden states, an analysis gives this share of its simulations to the moves in turn. One state says little of
/// a move, so a move that the policy dislikes needs many before its value can be trusted.
const SPREAD: f32 = 0.25;
/// The states in which an analysis with no simulations looks at each move, when they are hidden.
const GLANCES: usize = 64;

/// What a search is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The best move alone.
    Choice,
    /// An opinion on every move.
    Analysis,
}

/// An agent that searches for a number of simulations or a time. With no simulations, it plays the move that
/// its evaluator likes best, and picks among equals at random.
pub struct Searcher<G: Game, E> {
    tree: Tree<G, E>,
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

    /// What guides it.
    pub fn evaluator_mut(&mut self) -> &mut E {
        &mut self.tree.policy.evaluator
    }

    fn search(&mut self, turn: &Turn<'_, G>, purpose: Purpose, rng: &mut Rng) -> Result<()> {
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
        let least_spread = if purpose == Purpose::Analysis { turn.legal.len() } else { 0 };
        let spreads = purpose == Purpose::Analysis && game.has_hidden_information() && E::GUIDED;
        let mut share = if spreads { SPREAD } else { 0.0 };
        let mut spread = 0;
        let mut sims = 0;
        while sims < MAX_SIMS {
            let is_spent = match self.budget {
                Budget::Count(most) => sims >= most,
                Budget::Time(time) => sims > 0 && sims % BATCH == 0 && began.elapsed() >= time,
            };
            let is_solved = sims % BATCH == 0 && self.tree.is_solved();
            if self.stop.load(Ordering::Relaxed) {
                return Err(Error::interrupted("interrupted"));
            } else if is_spent || (purpose == Purpose::Choice && is_solved) {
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
            let mut count = 1;
            if Tree::<G, E>::is_graph(game) && first.is_none() {
                let left = if let Budget::Count(most) = self.budget { most - sims } else { u32::MAX };
                let batch = if sims < LONG_SEARCH { BATCH } else { LONG_BATCH };
                count = left.min(batch - sims % BATCH);
            }
            self.tree.simulate(game, state, first, count, rng);
            sims += count;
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
            choice::best_valued(edges)
        } else if game.has_hidden_information() && E::GUIDED {
            choice::best_of_noisy(edges)
        } else {
            choice::most_visited(edges)
        }
    }

    /// The evaluator's own view of each move: one step ahead, in a few of the states that fit.
    fn glance(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) {
        let sample = turn.game.sampler(turn.view);
        for _ in 0..if turn.game.has_hidden_information() { GLANCES } else { 1 } {
            for place in 0..turn.legal.len() {
                self.tree.simulate(turn.game, sample(rng), Some(place), 1, rng);
            }
        }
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
            let mut favourites = self.tree.policy.favourites(turn.game, turn.seat, turn.view, turn.legal);
            let count = favourites.clone().count();
            let best = favourites.nth(if count > 1 { random::below(rng, count) } else { 0 });
            drop(favourites);
            self.tree.policy.evaluator.check()?;
            return Ok(turn.legal[best.unwrap_or(0)]);
        }
        self.search(turn, Purpose::Choice, rng)?;
        Ok(self.best(turn.game))
    }

    fn best_so_far(&mut self, turn: &Turn<'_, G>) -> Option<G::Move> {
        Some(self.best(turn.game))
    }

    fn analyse(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<Analysis<G::Move>> {
        self.last = None;
        self.search(turn, Purpose::Analysis, rng)?;
        let best = self.best(turn.game);
        let is_glance = self.budget == Budget::Count(0);
        if is_glance {
            self.glance(turn, rng);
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
        if self.budget != Budget::Count(0) {
            return None;
        }
        let mut chances = vec![0.0; turn.legal.len()];
        let favourites = self.tree.policy.favourites(turn.game, turn.seat, turn.view, turn.legal);
        let chance = 1.0 / favourites.clone().count() as f64;
        favourites.for_each(|place| chances[place] = chance);
        self.tree.policy.evaluator.check().ok().map(|()| chances)
    }
}
