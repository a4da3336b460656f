//! A node's value from those of its moves. A move counts for less the further it is below the best, so a refutation
//! soon outweighs the earlier visits.

use crate::Tuning;
use crate::arena::{Arena, Step};
use crate::selection::scale;

/// A move this far below the best counts for nothing.
const BAND: f32 = 0.8;

/// Gives the edge of `step` its `mean` after so many more `visits`, and returns the new value of its node.
#[inline]
pub(super) fn revalue<M>(arena: &mut Arena<M>, step: Step, mean: f32, visits: u32, tuning: &Tuning) -> f32 {
    let (node, edge) = (&mut arena.nodes[step.node as usize], &mut arena.edges[step.edge as usize]);
    edge.mean = mean;
    edge.visits += visits;
    let edges = &arena.edges[node.edges.start as usize..node.edges.end as usize];
    let (mut best, mut untried) = (f32::MIN, 0.0);
    for edge in edges {
        let mean = if edge.visits > 0 { edge.mean } else { f32::MIN };
        best = if mean > best { mean } else { best };
        untried += if edge.visits > 0 { 0.0 } else { edge.prior };
    }
    let steepness = if tuning.minimax { 1.0 / (BAND * scale(best)) } else { 0.0 };
    // The evaluator's own value stands for the moves that have not been tried.
    let mut weight = 1.0 + 2.0 * untried;
    let mut sum = weight * node.judged;
    for edge in edges {
        let nearness = 1.0 - (best - edge.mean) * steepness;
        // The square, or 0 if it is negative, without a branch that cannot be predicted.
        let share = (nearness + nearness.abs()) * nearness * 0.5 * edge.visits as f32;
        sum += share * edge.mean;
        weight += share;
    }
    node.mean = sum / weight;
    node.visits += visits;
    node.mean
}
