//! Which move to play when a search has ended.

use crate::arena::Edge;
use crate::proofs;
use crate::selection::scale;

/// A proven win, or else the most visited move that is not a proven loss.
pub(crate) fn most_visited<M: Copy>(edges: &[Edge<M>]) -> M {
    let settled_draws_are_best = edges.iter().all(|edge| edge.proof.is_some() || edge.mean < 0.0);
    first_best(edges, |edge| match edge.proof {
        Some(_) if edge.mean != 0.0 => [proofs::rank(edge), 0.0, 0.0],
        Some(_) if settled_draws_are_best && edge.visits > 0 => [0.5, 0.0, 0.0],
        _ => [0.0, edge.visits as f32, if edge.visits > 0 { edge.mean } else { edge.prior }],
    })
}

/// In a graph: the best by value, with a pull toward the more visited, whose values are surer.
pub(crate) fn best_valued<M: Copy>(edges: &[Edge<M>]) -> M {
    const PULL: f32 = 0.015;
    first_best(edges, |edge| match edge.visits {
        0 => [f32::MIN, edge.prior],
        visits => [edge.mean + PULL * scale(edge.mean) * libm::logf(visits as f32), edge.prior],
    })
}

/// Sampled states make values noisy, and visits follow early luck. So of the moves that were tried enough, this takes
/// the best value with a pull toward the policy that fades as simulations grow.
pub(crate) fn best_of_noisy<M: Copy>(edges: &[Edge<M>]) -> M {
    const LASTING_PULL: f32 = 0.005;
    const FADING_PULL: f32 = 6.0;
    /// Of an even share of the visits.
    const ENOUGH: f32 = 0.2;
    let sims = edges.iter().map(|edge| edge.visits as f32).sum::<f32>();
    let merit =
        |edge: &Edge<M>| edge.mean + (LASTING_PULL + FADING_PULL / sims) * libm::logf(edge.prior.max(1e-9));
    let tried = edges.iter().filter(|edge| edge.visits as f32 > ENOUGH * sims / edges.len() as f32);
    tried.max_by(|a, b| merit(a).total_cmp(&merit(b))).map_or_else(|| most_visited(edges), |edge| edge.choice)
}

/// The first move of the highest rank. The later numbers of a rank break ties.
fn first_best<M: Copy, const N: usize>(edges: &[Edge<M>], rank: impl Fn(&Edge<M>) -> [f32; N]) -> M {
    edges.iter().fold(&edges[0], |best, edge| if rank(edge) > rank(best) { edge } else { best }).choice
}
