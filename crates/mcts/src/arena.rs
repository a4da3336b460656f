//! The nodes and edges of a search, in two arrays.

use std::ops::Range;

pub(crate) const NONE: u32 = u32::MAX;
/// Past this many edges, about 200 MB, simulations go on but the tree stops growing.
pub(crate) const MAX_EDGES: usize = 6_000_000;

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
    /// What tells it from its siblings, or in a graph from all other nodes.
    pub key: u64,
    /// The next node that the edge above can lead to.
    pub sibling: u32,
}

impl Node {
    #[inline]
    pub fn leaf(side: u8, value: f32, key: u64) -> Self {
        Self { edges: 0..0, side, visits: 1, mean: value, judged: value, key, sibling: NONE }
    }
}

/// A node, and the edge that a simulation took from it.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub node: u32,
    pub edge: u32,
}

/// A value from -1 to 1, with the side that it is for.
#[derive(Clone, Copy)]
pub(crate) struct SideValue {
    pub side: u8,
    pub value: f32,
}

impl SideValue {
    /// Values change sign by side, never by ply: a huff gives one seat two plies in a row.
    #[inline(always)]
    pub fn for_side(self, side: u8) -> f32 {
        if side == self.side { self.value } else { -self.value }
    }
}

pub(crate) struct Arena<M> {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge<M>>,
}

impl<M: Copy> Arena<M> {
    #[inline(always)]
    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline(always)]
    pub fn edge_mut(&mut self, edge: u32) -> &mut Edge<M> {
        &mut self.edges[edge as usize]
    }

    #[inline]
    pub fn edges_of(&self, node: u32) -> &[Edge<M>] {
        let edges = &self.node(node).edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    /// The step from `node` by the edge at this `place` among its own.
    #[inline(always)]
    pub fn step(&self, node: u32, place: usize) -> Step {
        Step { node, edge: self.node(node).edges.start + place as u32 }
    }

    #[inline(always)]
    pub fn is_expanded(&self, node: u32) -> bool {
        !self.node(node).edges.is_empty()
    }

    /// Whether a leaf may be given edges.
    #[inline(always)]
    pub fn can_expand(&self) -> bool {
        self.edges.len() < MAX_EDGES
    }

    /// Gives the edge of `step` its `mean` after so many more `visits`.
    #[inline(always)]
    pub fn visit(&mut self, step: Step, mean: f32, visits: u32) {
        self.nodes[step.node as usize].visits += visits;
        let edge = self.edge_mut(step.edge);
        edge.mean = mean;
        edge.visits += visits;
    }

    /// Gives a leaf an edge for each of its `moves`.
    #[inline]
    pub fn expand(&mut self, node: u32, moves: &[M], priors: &[f32]) {
        let first = self.edges.len() as u32;
        let edge = |(&choice, &prior)| Edge {
            choice,
            prior,
            visits: 0,
            mean: 0.0,
            proof: None,
            child: NONE,
            forced: 0,
        };
        self.edges.extend(moves.iter().zip(priors).map(edge));
        self.nodes[node as usize].edges = first..self.edges.len() as u32;
    }

    /// Adds a leaf and returns its number, unless the arena is full.
    #[inline]
    pub fn add(&mut self, leaf: Node) -> Option<u32> {
        (self.can_expand() && self.nodes.len() < MAX_EDGES).then(|| {
            self.nodes.push(leaf);
            self.nodes.len() as u32 - 1
        })
    }
}
