//! The hands that a player may hold, and how a move sorts them.

use parlour_core::dominoes::{Dominoes, Move, TileSet};
use parlour_core::{Agent, ones};

use crate::node::{BRANCHES, Moves, Node, agent_chances, branch, branch_move, fitting, laid};

/// Hands of one size, each with a weight: mostly the chance that it would have played as it has.
#[derive(Clone, Default)]
pub(crate) struct Range {
    pub hands: Vec<TileSet>,
    pub weights: Vec<f32>,
}

impl Range {
    /// Every hand of `size` tiles from `pool`, with weight 1.
    pub fn all(pool: TileSet, size: usize) -> Self {
        parlour_openhand::hands_from(pool, size).map(|hand| (hand, 1.0)).collect()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.hands.len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.hands.is_empty()
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (TileSet, f32)> {
        self.hands.iter().copied().zip(self.weights.iter().copied())
    }

    #[inline(always)]
    pub fn total(&self) -> f64 {
        self.weights.iter().map(|&weight| f64::from(weight)).sum()
    }

    #[inline(always)]
    fn push(&mut self, hand: TileSet, weight: f32) {
        self.hands.push(hand);
        self.weights.push(weight);
    }

    /// Becomes the hands of `source` that have none of `tiles`, in their order.
    #[inline(always)]
    pub fn set_without(&mut self, source: &Self, tiles: TileSet) {
        self.hands.resize(source.len(), TileSet::EMPTY);
        self.weights.resize(source.len(), 0.0);
        let mut kept = 0;
        // Writing every hand and counting only some avoids a branch that cannot be predicted.
        for (hand, weight) in source.iter() {
            (self.hands[kept], self.weights[kept]) = (hand, weight);
            kept += usize::from((hand & tiles).is_empty());
        }
        self.hands.truncate(kept);
        self.weights.truncate(kept);
    }
}

impl FromIterator<(TileSet, f32)> for Range {
    fn from_iter<I: IntoIterator<Item = (TileSet, f32)>>(hands: I) -> Self {
        let (hands, weights) = hands.into_iter().unzip();
        Self { hands, weights }
    }
}

/// A range sorted by the move that each hand makes. A hand that mixes its moves is under several.
pub(crate) struct Split {
    /// What is left of the hands after each move, in the order that they had.
    pub ranges: [Range; BRANCHES],
    used: u64,
}

impl Default for Split {
    fn default() -> Self {
        Self { ranges: std::array::from_fn(|_| Range::default()), used: 0 }
    }
}

impl Split {
    /// Sorts the `range` of the seat to move. `chances` is asked about each hand that has a choice, with its weight
    /// and its moves.
    #[inline(always)]
    pub fn fill<C: IntoIterator<Item = f64>>(
        &mut self,
        node: Node<'_>,
        range: &Range,
        mut chances: impl FnMut(TileSet, f32, &[Move]) -> C,
    ) {
        for branch in ones(std::mem::take(&mut self.used)) {
            let range = &mut self.ranges[branch as usize];
            range.hands.clear();
            range.weights.clear();
        }
        let (fitting, mut moves) = (fitting(node.line), Moves::new());
        for (hand, weight) in range.iter() {
            if (hand & fitting).is_empty() {
                self.add(Move::Pass, hand, weight);
                continue;
            }
            moves.clear();
            node.line.each_move(
                node.game,
                hand,
                #[inline(always)]
                |found| moves.push(found),
            );
            if let [forced] = moves[..] {
                self.add(forced, hand, weight);
                continue;
            }
            for (&chosen, chance) in moves.iter().zip(chances(hand, weight, &moves)) {
                if chance > 0.0 {
                    self.add(chosen, hand, weight * chance as f32);
                }
            }
        }
    }

    /// Sorts the `range` of the seat to move as `agent` plays, which sees only its own hand.
    #[inline(always)]
    pub fn fill_as(&mut self, agent: &mut dyn Agent<Dominoes>, node: Node<'_>, range: &Range) {
        self.fill(node, range, |hand, _, moves| agent_chances(agent, node, hand, None, moves));
    }

    #[inline(always)]
    fn add(&mut self, chosen: Move, hand: TileSet, weight: f32) {
        self.used |= 1 << branch(chosen);
        self.ranges[branch(chosen)].push(hand - laid(chosen), weight);
    }

    /// The moves that some hand makes.
    #[inline(always)]
    pub fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        ones(self.used).map(|branch| branch_move(branch as usize))
    }

    /// Each of those moves with the hands that make it.
    pub fn into_ranges(mut self) -> Vec<(Move, Range)> {
        self.moves().map(|chosen| (chosen, std::mem::take(&mut self.ranges[branch(chosen)]))).collect()
    }

    /// The hands that make `chosen`, without its tile.
    #[inline(always)]
    pub fn after(&self, chosen: Move) -> &Range {
        &self.ranges[branch(chosen)]
    }
}
