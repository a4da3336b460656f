//! The choices in which a taught strategy departs from its net.

use std::collections::HashMap;
use std::ops::Range;

use flate2::Compression;
use parlour_core::Result;
use parlour_core::dominoes::{Line, TileSet};
use parlour_jobs::encode;
use serde::{Deserialize, Serialize};

use crate::node::Key;
use crate::packing::{compress, damaged, unpack};
use crate::table::Layout;

/// More bytes than the corrections of any strategy unpack to.
const MAX_BYTES: u64 = 1 << 30;

/// One hand's move at one node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Correction {
    pub node: Key,
    /// The place of the hand among the node's sets.
    pub set: u32,
    /// The number of moves that the net likes better. It is mostly 1, and so takes less room than the move.
    pub rank: u8,
}

impl Correction {
    /// The place of `hand`, which can be held at `line` and has a choice.
    pub fn set_of(line: &Line, hand: TileSet) -> u32 {
        Layout::new(line).place(hand).sets as u32
    }
}

/// Lists of like numbers, most of them small, which is what gzip packs best.
#[derive(Default, Serialize, Deserialize)]
struct Columns {
    /// From one node's key to the next's.
    node_steps: Vec<u128>,
    counts: Vec<u32>,
    /// From one set to the next within a node.
    set_steps: Vec<u32>,
    ranks: Vec<u8>,
}

pub(crate) struct Corrections {
    nodes: HashMap<Key, Range<u32>>,
    sets: Vec<u32>,
    ranks: Vec<u8>,
}

impl Corrections {
    /// The bytes of some `corrections`, which must come in order.
    pub fn packed(corrections: impl Iterator<Item = Correction>) -> Result<Vec<u8>> {
        let (mut columns, mut last_node, mut last_set) = (Columns::default(), 0, 0);
        for Correction { node: Key(node), set, rank } in corrections {
            if node != last_node {
                columns.node_steps.push(node - last_node);
                columns.counts.push(0);
                last_node = node;
                last_set = 0;
            }
            columns.counts.last_mut().into_iter().for_each(|count| *count += 1);
            columns.set_steps.push(set - last_set);
            columns.ranks.push(rank);
            last_set = set;
        }
        Ok(compress(&encode(&columns)?, Compression::default()))
    }

    pub fn unpacked(packed: &[u8]) -> Result<Self> {
        let Columns { node_steps, counts, set_steps: mut sets, ranks } = unpack(packed, MAX_BYTES)?;
        if counts.iter().map(|&count| count as usize).sum::<usize>() != sets.len()
            || ranks.len() != sets.len()
        {
            return Err(damaged());
        }
        let (mut nodes, mut node, mut start) = (HashMap::with_capacity(counts.len()), 0_u128, 0);
        for (step, count) in node_steps.into_iter().zip(counts) {
            node = node.wrapping_add(step);
            nodes.insert(Key(node), start..start + count);
            for place in (start + 1..start + count).map(|place| place as usize) {
                sets[place] = sets[place].wrapping_add(sets[place - 1]);
            }
            start += count;
        }
        Ok(Self { nodes, sets, ranks })
    }

    /// The number of moves that the net likes better than the one to make with `hand`, which has a choice.
    pub fn rank(&self, node: Key, line: &Line, hand: TileSet) -> usize {
        let is_possible = (hand - line.possible(line.turn())).is_empty();
        let Some(places) = self.nodes.get(&node).filter(|_| is_possible) else { return 0 };
        let places = places.start as usize..places.end as usize;
        let found = self.sets[places.clone()].binary_search(&Correction::set_of(line, hand));
        found.map_or(0, |place| self.ranks[places.start + place].into())
    }
}
