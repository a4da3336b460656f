//! Finding the node of a position that another line has reached.

use crate::arena::{NONE, Node};

const FIRST_KEYS: usize = 256;
/// The most keys that are remembered. Beyond that, new ones push out old ones.
const MAX_KEYS: usize = 1 << 20;

/// Nodes by the low bits of their keys.
#[derive(Default)]
pub(super) struct Transpositions(Vec<u32>);

impl Transpositions {
    /// Forgets every node, and makes room for the first.
    pub fn clear(&mut self) {
        self.0.clear();
        self.0.resize(FIRST_KEYS, NONE);
    }

    #[inline]
    pub fn find(&self, nodes: &[Node], key: u64) -> Option<u32> {
        let found = self.0[self.slot(key)];
        nodes.get(found as usize).is_some_and(|node| node.key == key).then_some(found)
    }

    /// Remembers the last of the `nodes`.
    #[inline]
    pub fn add_last(&mut self, nodes: &[Node]) {
        let mut first = nodes.len() - 1;
        if 2 * first > self.0.len() && self.0.len() < MAX_KEYS {
            self.0 = vec![NONE; MAX_KEYS.min(4 * self.0.len())];
            first = 0;
        }
        for number in (first..nodes.len()).filter(|&number| nodes[number].key != 0) {
            let slot = self.slot(nodes[number].key);
            self.0[slot] = number as u32;
        }
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        key as usize & (self.0.len() - 1)
    }
}
