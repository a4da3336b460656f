//! The tree, and one simulation through it.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use parlour_core::random::{Rng, mix};
use parlour_core::{Game, Seat};

use crate::{Evaluator, Policy, Tuning};

pub(crate) const NONE: u32 = u32::MAX;
/// Past this many edges, about 200 MB, simulations go on but the tree stops growing.
pub(crate) const MAX_EDGES: usize = 6_000_000;
/// An untried move is taken to be this much worse than the position.
const UNTRIED_PENALTY: f32 = 0.1;

/// A move, with its results as the seat that chooses it sees them.
#[derive(Clone, Copy)]
pub(crate) struct Edge<M> {
    pub choice: M,
    pub prior: f32,
    pub visits: u32,
    pub mean: f32,
    /// The plies of choice to a certain end, whose value `mean` then is.
    pub proof: Option<u8>,
    pub child: u32,
    /// In a game with nothing hidden, the forced moves between it and its child.
    pub forced: u16,
}

/// A position in which a seat has a real choice.
#[derive(Clone)]
pub(crate) struct Node {
    /// Empty until the second visit: most leaves never get one, and so cost no policy.
    pub edges: Range<u32>,
    pub side: u8,
    pub visits: u32,
    pub mean: f32,
    /// The evaluator's own value.
    pub judged: f32,
    /// A hash of the moves that led here from the edge above, whose next outcome is `sibling`, and of what else the
    /// seat has learnt. In a graph it is the state's key.
    pub seen: u64,
    sibling: u32,
}

impl Node {
    #[inline]
    pub fn leaf(side: u8, value: f32, seen: u64) -> Self {
        Self { edges: 0..0, side, visits: 1, mean: value, judged: value, seen, sibling: NONE }
    }
}

struct Seen(u64);

impl Hasher for Seen {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for word in bytes.chunks(8) {
            self.0 = mix(word.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte)));
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// A choice on the way from the root of a graph. The simulations of one call are numbered from 0.
pub(crate) struct Step {
    pub node: u32,
    pub edge: u32,
    /// The first simulation that this choice was made for.
    pub first: u32,
    /// The end of the run of simulations that the node was given.
    pub until: u32,
}

impl Step {
    /// Whether its node may have to choose again, for which its state is kept.
    #[inline(always)]
    pub fn is_branch(&self) -> bool {
        self.until > self.first + 1
    }
}

/// A search tree in one arena, with its evaluator.
pub struct Tree<G: Game, E> {
    /// The evaluator, which also plays the seats that the tree does not.
    pub policy: Policy<G, E>,
    /// Its settings.
    pub tuning: Tuning,
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge<G::Move>>,
    /// In a graph, nodes by the low bits of their keys.
    pub(crate) keyed: Vec<u32>,
    pub(crate) root: u32,
    seat: Seat,
    /// The nodes and edges of the present simulation.
    path: Vec<(u32, u32)>,
    /// The same in a graph, and the states of the steps that are branches.
    pub(crate) steps: Vec<Step>,
    pub(crate) branches: Vec<G::State>,
}

/// Whether both sides' choices can share a tree.
pub fn is_open<G: Game>(game: &G) -> bool {
    !game.has_hidden_information() && game.sides() == 2
}

impl<G: Game, E: Evaluator<G>> Tree<G, E> {
    /// An empty tree.
    pub fn new(evaluator: E, tuning: Tuning) -> Self {
        let policy = Policy::new(evaluator);
        Self {
            policy,
            tuning,
            nodes: Vec::new(),
            edges: Vec::new(),
            keyed: Vec::new(),
            root: NONE,
            seat: 0,
            path: Vec::new(),
            steps: Vec::new(),
            branches: Vec::new(),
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
            self.root != NONE && self.tuning.reuse && is_open(game) && self.edges.len() < MAX_EDGES / 2;
        let edge = is_kept.then(|| self.root_edges().iter().find(|edge| edge.choice == chosen)).flatten();
        self.root = edge.map_or(NONE, |edge| edge.child);
    }

    /// Makes the turn of `seat` the root, with its edges in the order of `legal`.
    pub(crate) fn plant(&mut self, game: &G, seat: Seat, view: &G::View, legal: &[G::Move]) {
        self.seat = seat;
        self.policy.doubt_opponents(game, seat, self.tuning.trust);
        if self.root != NONE && self.root_edges().iter().map(|edge| &edge.choice).eq(legal) {
            return;
        }
        self.edges.clear();
        self.nodes.clear();
        self.nodes.push(Node { visits: 0, ..Node::leaf(game.side(seat) as u8, 0.0, 0) });
        self.keyed.clear();
        self.keyed.resize(if Self::is_graph(game) { 256 } else { 0 }, NONE);
        self.root = 0;
        let priors = self.policy.chances(game, seat, view, legal);
        self.nodes[0].edges = add_edges(&mut self.edges, legal, priors);
    }

    pub(crate) fn root_edges(&self) -> &[Edge<G::Move>] {
        self.edges_of(self.root)
    }

    /// The most visited moves after the root's move `first`, in a game with nothing hidden.
    pub(crate) fn line(&self, game: &G, mut state: G::State, first: G::Move) -> Vec<G::Move> {
        let (mut line, mut next) = (Vec::new(), self.root_edges().iter().find(|edge| edge.choice == first));
        while let Some(edge) = next {
            let mut forced = vec![edge.choice];
            while let [only] = forced[..] {
                game.play(&mut state, only);
                line.push(only);
                forced = game.moves(&state);
            }
            let below = if edge.child == NONE { &[] } else { self.edges_of(edge.child) };
            let rank = |edge: &&Edge<G::Move>| (edge.proof.is_some() && edge.mean > 0.0, edge.visits);
            next = below.iter().filter(|edge| edge.visits > 0).max_by_key(rank);
        }
        line
    }

    /// Whether more simulations can change nothing.
    pub(crate) fn is_solved(&self) -> bool {
        self.proof_at(self.root).is_some()
    }

    /// Runs one simulation from `state`, which fits the root, through the root's edge `first` if that is given.
    pub(crate) fn simulate(&mut self, game: &G, mut state: G::State, first: Option<usize>, rng: &mut Rng) {
        if Self::is_graph(game) {
            return self.simulate_in_graph(game, state, first, 1, rng);
        }
        let (open, seat) = (is_open(game), self.seat);
        let mut node = self.root;
        let mut chosen = first
            .map_or_else(|| self.select(node), |index| self.nodes[node as usize].edges.start + index as u32);
        self.path.clear();
        // The value is for the side that goes with it.
        let (value, side) = loop {
            self.path.push((node, chosen));
            let (edge, side) = (self.edges[chosen as usize], self.nodes[node as usize].side);
            if edge.proof.is_some() {
                break (edge.mean, side);
            }
            let chooser = game.to_move(&state);
            game.play(&mut state, edge.choice);
            if open && edge.child != NONE && !self.nodes[edge.child as usize].edges.is_empty() {
                self.skip_forced(game, &mut state, edge.forced);
                node = edge.child;
                chosen = self.select(node);
                continue;
            }
            let (mut seen, mut forced) = (Seen(0), 0);
            let note = |other: G::Move| if open { forced += 1 } else { other.hash(&mut seen) };
            let outcome = self.policy.play_until(game, &mut state, rng, |mover| open || mover == seat, note);
            if let Some(outcome) = outcome {
                let value = game.scaled_payoff(&state, outcome, chooser);
                // In a game for points a win settles nothing, since another move may win more.
                if open && self.tuning.proofs && game.payoff_scale().is_none() {
                    self.prove(value);
                }
                break (value, side);
            }
            if self.tuning.repetitions && game.is_repetition(&state) {
                break (0.0, side);
            }
            let seen = if open { 0 } else { seen.0 ^ game.private_knowledge(&state, seat) };
            self.edges[chosen as usize].forced = forced;
            match self.child(edge.child, seen).filter(|_| self.edges.len() < MAX_EDGES) {
                Some(child) => node = child,
                None => break self.add_leaf(game, &state, chosen, seen, rng),
            }
            if self.nodes[node as usize].edges.is_empty() {
                let (moves, priors) = self.policy.weigh_listed(game, &state);
                self.nodes[node as usize].edges = add_edges(&mut self.edges, moves, priors);
            }
            chosen = self.select(node);
        };
        self.back_up(value, side);
    }

    #[inline]
    pub(crate) fn skip_forced(&mut self, game: &G, state: &mut G::State, count: u16) {
        for _ in 0..count {
            game.legal_moves(state, &mut self.policy.moves);
            game.play(state, self.policy.moves[0]);
        }
    }

    #[inline]
    pub(crate) fn edges_of(&self, node: u32) -> &[Edge<G::Move>] {
        let edges = &self.nodes[node as usize].edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    #[inline]
    fn child(&self, first: u32, seen: u64) -> Option<u32> {
        let present = |node: u32| (node != NONE).then_some(node);
        std::iter::successors(present(first), |&node| present(self.nodes[node as usize].sibling))
            .find(|&node| self.nodes[node as usize].seen == seen)
    }

    #[inline]
    fn add_leaf(&mut self, game: &G, state: &G::State, edge: u32, seen: u64, rng: &mut Rng) -> (f32, u8) {
        let (value, side) =
            (self.policy.evaluator.value(game, state, rng), game.side(game.to_move(state)) as u8);
        if self.edges.len() < MAX_EDGES && self.nodes.len() < MAX_EDGES {
            let sibling = std::mem::replace(&mut self.edges[edge as usize].child, self.nodes.len() as u32);
            self.nodes.push(Node { sibling, ..Node::leaf(side, value, seen) });
        }
        (value, side)
    }

    #[inline]
    fn select(&self, node: u32) -> u32 {
        let parent = &self.nodes[node as usize];
        let visits = parent.visits.max(1) as f32;
        let exploration =
            self.tuning.exploration * if E::GUIDED { visits.sqrt() } else { libm::logf(visits).sqrt() };
        let untried = if E::GUIDED { parent.mean - UNTRIED_PENALTY } else { f32::MAX };
        let (mut best, mut best_score) = (0, f32::MIN);
        for (index, edge) in self.edges_of(node).iter().enumerate() {
            let tries = 1.0 + edge.visits as f32;
            let bonus = if E::GUIDED { exploration * edge.prior / tries } else { exploration / tries.sqrt() };
            let score = if edge.visits == 0 { untried } else { edge.mean } + bonus;
            // A proven win or loss outweighs any bonus.
            let score = if edge.proof.is_some() { edge.mean * 1e6 } else { score };
            (best, best_score) = if score > best_score { (index, score) } else { (best, best_score) };
        }
        parent.edges.start + best as u32
    }

    /// Settles the last edge of the path at `value`, and each one above it that this settles in turn.
    fn prove(&mut self, value: f32) {
        let mut settled =
            Some((value, 0_u8, self.path.last().map_or(0, |&(node, _)| self.nodes[node as usize].side)));
        for step in (0..self.path.len()).rev() {
            let (Some((value, plies, side)), (node, edge)) = (settled, self.path[step]) else { return };
            let own_side = self.nodes[node as usize].side;
            let edge = &mut self.edges[edge as usize];
            (edge.mean, edge.proof) = (if side == own_side { value } else { -value }, Some(plies));
            settled = self.proof_at(node).map(|(value, plies)| (value, plies.saturating_add(1), own_side));
        }
    }

    /// The certain value of a node and its distance, if one move wins or every move is settled.
    fn proof_at(&self, node: u32) -> Option<(f32, u8)> {
        let edges = self.edges_of(node);
        let best = edges
            .iter()
            .filter(|edge| edge.proof.is_some())
            .max_by(|a, b| a.proof_rank().total_cmp(&b.proof_rank()))?;
        (best.mean > 0.0 || edges.iter().all(|edge| edge.proof.is_some())).then_some((best.mean, best.proof?))
    }

    #[inline]
    fn back_up(&mut self, value: f32, side: u8) {
        for &(node, edge) in &self.path {
            let (node, edge) = (&mut self.nodes[node as usize], &mut self.edges[edge as usize]);
            // By side, never by ply: a huff gives one seat two plies in a row.
            let value = if node.side == side { value } else { -value };
            node.visits += 1;
            node.mean += (value - node.mean) / node.visits as f32;
            edge.visits += 1;
            if edge.proof.is_none() {
                edge.mean += (value - edge.mean) / edge.visits as f32;
            }
        }
    }
}

impl<M> Edge<M> {
    /// Orders settled moves: the quickest win first, the slowest loss before other losses.
    pub fn proof_rank(&self) -> f32 {
        self.mean * (1000.0 - f32::from(self.proof.unwrap_or(0)))
    }
}

#[inline]
pub(crate) fn add_edges<M: Copy>(edges: &mut Vec<Edge<M>>, moves: &[M], priors: &[f32]) -> Range<u32> {
    let first = edges.len() as u32;
    let edge =
        |(&choice, &prior)| Edge { choice, prior, visits: 0, mean: 0.0, proof: None, child: NONE, forced: 0 };
    edges.extend(moves.iter().zip(priors).map(edge));
    first..edges.len() as u32
}
