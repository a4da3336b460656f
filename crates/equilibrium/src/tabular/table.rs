//! A strategy as a table.

use std::collections::BTreeMap;

use parlour_core::dominoes::{Move, TileSet};
use serde::{Deserialize, Serialize};

use super::layout::{Layout, key};
use crate::node::Node;

/// For each public node by its key, a weight for each slot. A hand whose weights are all 0 never gets there.
#[derive(Serialize, Deserialize)]
pub(crate) struct Table(pub(super) BTreeMap<u128, Box<[u16]>>);

impl Table {
    /// The weight of each of `legal` for `hand`, if the table has the position. The laws of the table can lead to
    /// positions that the rules do not.
    pub fn weights(&self, node: Node<'_>, hand: TileSet, legal: &[Move]) -> Option<Vec<f64>> {
        let moves = node.moves(hand);
        if moves.len() < 2 || !(hand - node.line.possible(node.line.turn())).is_empty() {
            return None;
        }
        let weights = self.0.get(&key(node.history))?.get(Layout::new(node.line).slots(hand))?;
        let weight = |chosen| moves.iter().zip(weights).find(|&(known, _)| known == chosen);
        Some(legal.iter().map(|chosen| weight(chosen).map_or(0.0, |(_, &weight)| weight.into())).collect())
    }
}
