//! A node's value from those of its moves. A move counts for less the further it is below the best, so a refutation
//! soon outweighs the earlier visits.

use wide::f32x8;

use super::octet::{LANES, Octet, add_in_order, greatest, is_own};
use crate::Tuning;
use crate::arena::Arena;
use crate::selection::scale;

/// A move this far below the best counts for nothing.
const BAND: f32 = 0.8;

/// Works out the value of `node` from its edges, of which one at least has been tried.
#[inline(always)]
pub(super) fn revalue<M>(arena: &mut Arena<M>, node: u32, tuning: &Tuning) -> f32 {
    let node = &mut arena.nodes[node as usize];
    let edges = &arena.edges[node.edges.start as usize..node.edges.end as usize];
    let (first, later) = (Octet::of(edges, 0), (LANES..edges.len()).step_by(LANES));
    let (mut best, mut untried) = (f32x8::splat(f32::MIN), 0.0);
    survey(&first, edges.len(), &mut best, &mut untried);
    for start in later.clone() {
        survey(&Octet::of(edges, start), edges.len() - start, &mut best, &mut untried);
    }
    let best = greatest(best);
    let steepness = if tuning.minimax { 1.0 / (BAND * scale(best)) } else { 0.0 };
    // The evaluator's own value stands for the moves that have not been tried.
    let weight = 1.0 + 2.0 * untried;
    let mut mean = Mean { best, steepness, weight, sum: weight * node.judged };
    mean.add(&first, edges.len());
    for start in later {
        mean.add(&Octet::of(edges, start), edges.len() - start);
    }
    node.mean = mean.sum / mean.weight;
    node.mean
}

/// Takes the edges of `octet`, with so many `left` in the node, into the `best` means and the prior of the `untried`.
#[inline(always)]
fn survey(octet: &Octet, left: usize, best: &mut f32x8, untried: &mut f32) {
    *best = best.fast_max(octet.is_tried().select(octet.mean, *best));
    *untried = add_in_order(*untried, octet.prior & is_own(left) & !octet.is_tried());
}

/// A mean of edges, by their visits and their nearness to the `best`.
struct Mean {
    best: f32,
    steepness: f32,
    sum: f32,
    weight: f32,
}

impl Mean {
    #[inline(always)]
    fn add(&mut self, octet: &Octet, left: usize) {
        let nearness = 1.0 - (self.best - octet.mean) * self.steepness;
        // The square, or 0 if it is negative.
        let share = ((nearness + nearness.abs()) * nearness * 0.5 * octet.visits) & is_own(left);
        self.sum = add_in_order(self.sum, share * octet.mean);
        self.weight = add_in_order(self.weight, share);
    }
}
