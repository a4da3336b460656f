//! The search of a game with nothing hidden, when a net guides it.
//!
//! Lines that meet share a node, and a node's value is worked out afresh from its moves after each visit, as in Czech
//! et al., "Monte-Carlo graph search for AlphaZero", arXiv:2012.11045. A move counts for less the further it is below
//! the best, so a refutation soon outweighs the earlier visits. The numbers were chosen by matches at draughts.

use std::ops::Range;

use parlour_core::Game;
use parlour_core::random::Rng;

use crate::tree::{Edge, MAX_EDGES, NONE, Node, Step, add_edges};
use crate::{Evaluator, Tree};

/// The most keys that are remembered. Beyond that, new ones push out old ones.
const MAX_KEYS: usize = 1 << 20;
/// What a value keeps with each choice before it, so that sooner wins are better.
const DISCOUNT: f32 = 0.998;
/// What the tuning's exploration is multiplied by.
const EXPLORATION: f32 = 0.31;
/// An untried move is taken to be this much worse than the position.
const UNTRIED_PENALTY: f32 = 0.03;
/// A move this far below the best counts for nothing toward its position's value.
const BAND: f32 = 0.8;
/// A chosen move gets a run of one simulation and this share of its visits.
const RUN_SHARE: f32 = 0.4;
/// The most tactical positions that one simulation goes on past.
const MAX_EXTENSIONS: u32 = 2;

/// Values crowd together near a win or a loss, so differences there are measured on this finer scale.
#[inline(always)]
fn scale(value: f32) -> f32 {
    1.0 - 0.9 * (value * value).min(1.0)
}

/// The prior, flattened so that a sacrifice gets enough visits to show its point.
#[inline(always)]
fn appeal(prior: f32) -> f32 {
    prior + 0.36 * prior.sqrt() + 0.017
}

/// The move to play: the best by value, with a pull toward the more visited, whose values are surer.
pub(crate) fn best_move<M: Copy>(edges: &[Edge<M>]) -> M {
    const PULL: f32 = 0.015;
    let merit = |edge: &Edge<M>| match edge.visits {
        0 => (f32::MIN, edge.prior),
        visits => (edge.mean + PULL * scale(edge.mean) * libm::logf(visits as f32), edge.prior),
    };
    edges.iter().fold(&edges[0], |best, edge| if merit(edge) > merit(best) { edge } else { best }).choice
}

impl<G: Game, E: Evaluator<G>> Tree<G, E> {
    /// Runs `count` simulations, the first of them through the root's edge `first` if that is given. One more visit
    /// seldom changes the choice at a busy node, so a move there gets a run of them, which start below it.
    pub(crate) fn simulate_in_graph(
        &mut self,
        game: &G,
        mut state: G::State,
        mut first: Option<usize>,
        count: u32,
        rng: &mut Rng,
    ) {
        let (mut node, mut run) = (self.root, 0..count);
        self.steps.clear();
        self.branches.clear();
        loop {
            let mut value = self.descend(game, &mut state, node, first.take(), &mut run, rng);
            // A run is longer than one here only if the line can go no further, so all would find the same.
            let (done, mut side) = (run.end, None);
            let step = loop {
                let Some(step) = self.steps.pop() else { return };
                let own_side = self.nodes[step.node as usize].side;
                // By side, never by ply: a huff gives one seat two plies in a row.
                let mean = if side.is_none_or(|side| side == own_side) { value } else { -value };
                (value, side) = (DISCOUNT * self.revalue(&step, mean, done - step.first), Some(own_side));
                if done < step.until {
                    break step;
                }
                self.branches.truncate(self.branches.len() - usize::from(step.is_branch()));
            };
            state = self.branches.pop().expect("a node with simulations left is a branch");
            (node, run) = (step.node, done..step.until);
        }
    }

    /// Goes down from `node`, shortening `run` to what each move is given. Returns the value for the side that made
    /// the last choice.
    #[inline(always)]
    fn descend(
        &mut self,
        game: &G,
        state: &mut G::State,
        mut node: u32,
        mut first: Option<usize>,
        run: &mut Range<u32>,
        rng: &mut Rng,
    ) -> f32 {
        let mut extensions = if self.tuning.extensions { MAX_EXTENSIONS } else { 0 };
        loop {
            let chosen = self.nodes[node as usize].edges.start
                + first.take().unwrap_or_else(|| self.most_urgent(node)) as u32;
            let (edge, chooser) = (self.edges[chosen as usize], game.to_move(state));
            let step = Step { node, edge: chosen, first: run.start, until: run.end };
            if step.is_branch() {
                self.branches.push(state.clone());
                run.end = run.end.min(run.start + 1 + (RUN_SHARE * edge.visits as f32) as u32);
            }
            self.steps.push(step);
            game.play(state, edge.choice);
            let mut forced = edge.forced;
            if edge.child != NONE {
                self.skip_forced(game, state, forced);
            } else if let Some(outcome) = self.policy.play_until(game, state, rng, |_| true, |_| forced += 1)
            {
                return game.scaled_payoff(state, outcome, chooser);
            }
            if self.tuning.repetitions && game.is_repetition(state) {
                return 0.0;
            }
            node = edge.child;
            if node == NONE || self.edges.len() >= MAX_EDGES && self.nodes[node as usize].edges.is_empty() {
                let value;
                (node, value) = self.find_or_add(game, state, rng);
                let edge = &mut self.edges[chosen as usize];
                (edge.child, edge.forced) = (node, if node == NONE { 0 } else { forced });
                let may_grow =
                    self.edges.len() < MAX_EDGES && node != NONE && self.nodes[node as usize].visits == 1;
                if !(extensions > 0 && may_grow && game.is_tactical(state)) {
                    let is_same_side = game.side(game.to_move(state)) == game.side(chooser);
                    return DISCOUNT * if is_same_side { value } else { -value };
                }
                extensions -= 1;
            }
            if self.nodes[node as usize].edges.is_empty() {
                let (moves, priors) = self.policy.choices(game, state);
                self.nodes[node as usize].edges = add_edges(&mut self.edges, moves, priors);
            }
        }
    }

    /// The node of `state` and its value. There is no node once the graph is full.
    #[inline]
    fn find_or_add(&mut self, game: &G, state: &G::State, rng: &mut Rng) -> (u32, f32) {
        let key = game.transposition_key(state).filter(|_| self.tuning.transpositions);
        if let Some(key) = key {
            let found = self.keyed[key as usize & (self.keyed.len() - 1)];
            if let Some(node) = self.nodes.get(found as usize).filter(|node| node.seen == key) {
                return (found, node.mean);
            }
        }
        let (value, number) = (self.policy.evaluator.value(game, state, rng), self.nodes.len());
        if self.edges.len().max(number) >= MAX_EDGES {
            return (NONE, value);
        }
        self.nodes.push(Node::leaf(game.side(game.to_move(state)) as u8, value, key.unwrap_or(0)));
        if key.is_some() {
            let is_crowded = 2 * number > self.keyed.len() && self.keyed.len() < MAX_KEYS;
            if is_crowded {
                self.keyed = vec![NONE; MAX_KEYS.min(4 * self.keyed.len())];
            }
            let mask = self.keyed.len() - 1;
            for at in (if is_crowded { 0 } else { number }..=number).filter(|&at| self.nodes[at].seen != 0) {
                self.keyed[self.nodes[at].seen as usize & mask] = at as u32;
            }
        }
        (number as u32, value)
    }

    /// The place among the node's edges of the one to visit, by PUCT.
    #[inline]
    fn most_urgent(&self, node: u32) -> usize {
        let parent = &self.nodes[node as usize];
        let scale = scale(parent.mean);
        let exploration =
            EXPLORATION * self.tuning.exploration * scale * (parent.visits.max(1) as f32).sqrt();
        let untried = parent.mean - UNTRIED_PENALTY * scale;
        let (mut best, mut best_score) = (0, f32::MIN);
        for (index, edge) in self.edges_of(node).iter().enumerate() {
            let bonus = exploration * appeal(edge.prior) / (1.0 + edge.visits as f32);
            let score = if edge.visits == 0 { untried } else { edge.mean } + bonus;
            best = std::hint::select_unpredictable(score > best_score, index, best);
            best_score = if score > best_score { score } else { best_score };
        }
        best
    }

    /// Gives the edge of `step` its `mean` after so many more `visits`, and returns the new value of its node.
    #[inline]
    fn revalue(&mut self, step: &Step, mean: f32, visits: u32) -> f32 {
        let (node, edge) = (&mut self.nodes[step.node as usize], &mut self.edges[step.edge as usize]);
        (edge.mean, edge.visits) = (mean, edge.visits + visits);
        let edges = &self.edges[node.edges.start as usize..node.edges.end as usize];
        let (mut best, mut untried) = (f32::MIN, 0.0);
        for edge in edges {
            let mean = if edge.visits > 0 { edge.mean } else { f32::MIN };
            best = if mean > best { mean } else { best };
            untried += if edge.visits > 0 { 0.0 } else { edge.prior };
        }
        let steepness = if self.tuning.minimax { 1.0 / (BAND * scale(best)) } else { 0.0 };
        // The evaluator's own value stands for the moves that have not been tried.
        let mut weight = 1.0 + 2.0 * untried;
        let mut sum = weight * node.judged;
        for edge in edges {
            let nearness = 1.0 - (best - edge.mean) * steepness;
            // The square, or 0 if it is negative, without a branch that cannot be predicted.
            let share = (nearness + nearness.abs()) * nearness * 0.5 * edge.visits as f32;
            (sum, weight) = (sum + share * edge.mean, weight + share);
        }
        (node.mean, node.visits) = (sum / weight, node.visits + visits);
        node.mean
    }
}
