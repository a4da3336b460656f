//! Which of a node's edges a simulation takes. Each function returns its place among them.

use crate::arena::{Edge, Node};

/// With no policy: every move once, and then UCT (Kocsis and Szepesvári, 2006).
#[inline]
pub(crate) fn uct<M>(parent: &Node, edges: &[Edge<M>], exploration: f32) -> usize {
    let exploration = exploration * libm::logf(parent.visits.max(1) as f32).sqrt();
    first_best(edges, |edge| match edge.proof {
        // A proven win or loss outweighs any bonus.
        Some(_) => edge.mean * 1e6,
        None if edge.visits == 0 => f32::MAX,
        None => edge.mean + exploration / (1.0 + edge.visits as f32).sqrt(),
    })
}

/// With a policy: PUCT, as in AlphaZero.
#[inline]
pub(crate) fn puct<M>(parent: &Node, edges: &[Edge<M>], exploration: f32) -> usize {
    /// An untried move is taken to be this much worse than the position.
    const UNTRIED_PENALTY: f32 = 0.1;
    let exploration = exploration * (parent.visits.max(1) as f32).sqrt();
    let untried = parent.mean - UNTRIED_PENALTY;
    first_best(edges, |edge| {
        let bonus = exploration * edge.prior / (1.0 + edge.visits as f32);
        bonus + if edge.visits == 0 { untried } else { edge.mean }
    })
}

/// Values crowd together near a win or a loss, so a graph measures differences there on this finer scale.
#[inline(always)]
pub(crate) fn scale(value: f32) -> f32 {
    1.0 - 0.9 * (value * value).min(1.0)
}

#[inline(always)]
fn first_best<M>(edges: &[Edge<M>], score: impl Fn(&Edge<M>) -> f32) -> usize {
    let (mut best, mut best_score) = (0, f32::MIN);
    for (place, edge) in edges.iter().enumerate() {
        let score = score(edge);
        best = std::hint::select_unpredictable(score > best_score, place, best);
        best_score = if score > best_score { score } else { best_score };
    }
    best
}
