//! How a tree learns from a simulation: each value is the mean of those that passed through.

use crate::arena::{Arena, Node, SideValue, Step};
use crate::walk::Leaf;

/// Adds the `leaf` at the end of `path` if it is new, and counts its value along the path.
#[inline(always)]
pub(crate) fn apply<M: Copy>(arena: &mut Arena<M>, path: &[Step], leaf: Leaf, found: SideValue) {
    if let (Leaf::New(key), Some(last)) = (leaf, path.last()) {
        let sibling = arena.edge_mut(last.edge).child;
        if let Some(node) = arena.add(Node { sibling, ..Node::leaf(found.side, found.value, key) }) {
            arena.edge_mut(last.edge).child = node;
        }
    }
    for step in path {
        let (node, edge) = (&mut arena.nodes[step.node as usize], &mut arena.edges[step.edge as usize]);
        let value = found.for_side(node.side);
        node.visits += 1;
        node.mean += (value - node.mean) / node.visits as f32;
        edge.visits += 1;
        if edge.proof.is_none() {
            edge.mean += (value - edge.mean) / edge.visits as f32;
        }
    }
}
