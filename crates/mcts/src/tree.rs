//! The core of the search: its root, and one simulation as the steps gather, evaluate and apply.

use parlour_core::random::Rng;
use parlour_core::{Game, Seat};

use crate::arena::{Arena, Edge, MAX_EDGES, NONE, Node, Step};
use crate::graph::{self, Graph};
use crate::walk::Walk;
use crate::{Evaluator, Policy, Tuning, averaging, is_open, one_seat, proofs, two_sides};

/// A search tree, with its evaluator.
pub struct Tree<G: Game, E> {
    /// The evaluator, which also plays the seats that the tree does not.
    pub policy: Policy<G, E>,
    pub(crate) tuning: Tuning,
    pub(crate) arena: Arena<G::Move>,
    root: u32,
    /// That of the present simulation, unless the tree is a graph.
    path: Vec<Step>,
    graph: Graph<G>,
}

impl<G: Game, E: Evaluator<G>> Tree<G, E> {
    /// An empty tree.
    pub fn new(evaluator: E, tuning: Tuning) -> Self {
        Self {
            policy: Policy::new(evaluator),
            tuning,
            arena: Arena { nodes: Vec::new(), edges: Vec::new() },
            root: NONE,
            path: Vec::new(),
            graph: Graph::new(),
        }
    }

    /// Whether it searches `game` as a graph.
    #[inline(always)]
    pub(crate) fn is_graph(game: &G) -> bool {
        E::GUIDED && is_open(game)
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.root = NONE;
    }

    /// Follows a move that was a real choice, keeping what lies below it if that is sound.
    pub fn follow(&mut self, game: &G, chosen: G::Move) {
        let is_kept =
            self.root != NONE && self.tuning.reuse && is_open(game) && self.arena.edges.len() < MAX_EDGES / 2;
        let edge = is_kept.then(|| self.root_edges().iter().find(|edge| edge.choice == chosen)).flatten();
        self.root = edge.map_or(NONE, |edge| edge.child);
        self.graph.is_root_stale = false;
    }

    /// Makes the turn of `seat` the root, with its edges in the order of `legal`.
    pub(crate) fn plant(&mut self, game: &G, seat: Seat, view: &G::View, legal: &[G::Move]) {
        if self.root != NONE && self.root_edges().iter().map(|edge| &edge.choice).eq(legal) {
            return;
        }
        self.arena.edges.clear();
        self.arena.nodes.clear();
        self.arena.nodes.push(Node { visits: 0, ..Node::leaf(game.side(seat) as u8, 0.0, 0) });
        if Self::is_graph(game) {
            self.graph.clear();
        }
        self.root = 0;
        self.arena.expand(self.root, legal, self.policy.chances(game, seat, view, legal));
    }

    pub(crate) fn root_edges(&self) -> &[Edge<G::Move>] {
        self.arena.edges_of(self.root)
    }

    /// Whether more simulations can change nothing.
    pub(crate) fn is_solved(&self) -> bool {
        proofs::proof_at(&self.arena, self.root).is_some()
    }

    /// Runs `count` simulations from `state`, which fits the root, through the root's edge `first` if that is given. In
    /// a [graph](Self::is_graph) that is cheaper than one at a time.
    #[inline(always)]
    pub(crate) fn simulate(
        &mut self,
        game: &G,
        mut state: G::State,
        first: Option<usize>,
        count: u32,
        rng: &mut Rng,
    ) {
        let Self { policy, tuning, arena, path, graph, root } = self;
        let mut walk = Walk { game, policy, tuning, arena, rng };
        if Self::is_graph(game) {
            return graph::simulate(graph, &mut walk, &mut state, *root, first, count);
        }
        for mut state in std::iter::repeat_n(state, count as usize) {
            let first = walk.choose(*root, first);
            path.clear();
            let leaf = match is_open(game) {
                true => two_sides::gather(&mut walk, &mut state, first, path),
                false => one_seat::gather(&mut walk, &mut state, first, path),
            };
            let value = walk.evaluate(leaf, &state);
            averaging::apply(walk.arena, path, leaf, value);
        }
    }

    /// The most visited moves after the root's move `first`, in a game with nothing hidden.
    pub(crate) fn line(&self, game: &G, mut state: G::State, first: G::Move) -> Vec<G::Move> {
        let mut line = Vec::new();
        let mut next = self.root_edges().iter().find(|edge| edge.choice == first);
        while let Some(edge) = next {
            let named = game.moves(&state).into_iter().find(|&legal| legal == edge.choice);
            let mut forced = vec![named.unwrap_or(edge.choice)];
            while let [only] = forced[..] {
                game.play(&mut state, only);
                line.push(only);
                forced = game.moves(&state);
            }
            let below = if edge.child == NONE { &[] } else { self.arena.edges_of(edge.child) };
            let rank = |edge: &&Edge<G::Move>| (edge.proof.is_some() && edge.mean > 0.0, edge.visits);
            next = below.iter().filter(|edge| edge.visits > 0).max_by_key(rank);
        }
        line
    }
}
