//! PUCT on a finer scale near a win or a loss, with flatter priors. The numbers were chosen by matches at draughts.

use wide::f32x8;

use super::octet::{LANES, Octet, greatest};
use crate::arena::{Edge, Node};
use crate::selection::scale;

const EXPLORATION: f32 = 0.31;
const UNTRIED_PENALTY: f32 = 0.03;

/// The place of the edge that a simulation takes. Of equals, it is the first.
#[inline(always)]
pub(super) fn flattened_puct<M>(parent: &Node, edges: &[Edge<M>], exploration: f32) -> usize {
    let scale = scale(parent.mean);
    let exploration = EXPLORATION * exploration * scale * (parent.visits.max(1) as f32).sqrt();
    let untried = f32x8::splat(parent.mean - UNTRIED_PENALTY * scale);
    let (mut best, mut best_score, mut first) = (0, f32::MIN, 0);
    while first < edges.len() {
        let octet = Octet::of(edges, first);
        // So that a sacrifice gets enough visits to show its point.
        let appeal = octet.prior + 0.36 * octet.prior.sqrt() + 0.017;
        let scores =
            exploration * appeal / (1.0 + octet.visits) + octet.is_tried().select(octet.mean, untried);
        let score = greatest(scores);
        let place = first + scores.simd_eq(f32x8::splat(score)).to_bitmask().trailing_zeros() as usize;
        best = std::hint::select_unpredictable(score > best_score, place, best);
        best_score = if score > best_score { score } else { best_score };
        first += LANES;
    }
    best
}
