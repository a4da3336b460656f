//! Passing certain results up the tree, so that no more playouts are spent on them.

use crate::arena::{Arena, Edge, SideValue, Step};

/// Settles the last edge of `path` at the game's `result`, and each one above it that this settles in turn.
pub(crate) fn prove<M: Copy>(arena: &mut Arena<M>, path: &[Step], mut result: SideValue) {
    let mut plies = 0_u8;
    for step in path.iter().rev() {
        let side = arena.node(step.node).side;
        let edge = arena.edge_mut(step.edge);
        edge.mean = result.for_side(side);
        edge.proof = Some(plies);
        let Some(best) = proof_at(arena, step.node) else { return };
        result = SideValue { side, value: best.mean };
        plies = best.proof.map_or(0, |plies| plies.saturating_add(1));
    }
}

/// The edge that settles `node`, if one move wins or every move is settled.
pub(crate) fn proof_at<M: Copy>(arena: &Arena<M>, node: u32) -> Option<&Edge<M>> {
    let edges = arena.edges_of(node);
    let settled = edges.iter().filter(|edge| edge.proof.is_some());
    let best = settled.clone().max_by(|a, b| rank(a).total_cmp(&rank(b)))?;
    (best.mean > 0.0 || settled.count() == edges.len()).then_some(best)
}

/// Orders settled moves: the quickest win first, the slowest loss before other losses.
pub(crate) fn rank<M>(edge: &Edge<M>) -> f32 {
    edge.mean * (1000.0 - f32::from(edge.proof.unwrap_or(0)))
}
