//! What is kept of the information sets of the trunk, or of one part.

use parlour_core::dominoes::Dominoes;
use serde::{Deserialize, Serialize};

use super::hands::MAX_HAND;
use super::layout::Extent;
use super::tree::Tree;

/// How much room a table takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Precision {
    /// Whether a chance has two bytes, and not one.
    pub is_wide: bool,
    /// Whether the mean of the iterations is played, and not the latest. Only the mean gets nearer than about 0.003
    /// points.
    pub is_averaged: bool,
}

impl Precision {
    pub const FINE: Self = Self { is_wide: true, is_averaged: true };
    /// A byte for each move.
    pub const COMPACT: Self = Self { is_wide: false, is_averaged: false };

    /// That with which `game` is solved.
    pub fn of(game: &Dominoes) -> Self {
        if game.hand_size() == MAX_HAND { Self::COMPACT } else { Self::FINE }
    }

    /// That of the trunk, which is small and counts for most.
    pub fn widened(self) -> Self {
        Self { is_wide: true, ..self }
    }

    /// That of the sizes. They only set the length of the next step, so in the parts one byte serves.
    pub fn of_sizes(self, lanes: usize) -> Self {
        Self { is_wide: lanes == 1, ..self }
    }

    /// The bytes of so many places.
    pub fn bytes(self, places: usize, lanes: usize) -> usize {
        places * lanes * (1 + usize::from(self.is_wide))
    }
}

/// Rows of [`Levels`](super::levels::Levels). A set's regrets are its current chances times its size.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sets {
    pub precision: Precision,
    /// The chances that are played. A table that has been read as a strategy has nothing else.
    pub played: Vec<u8>,
    /// The chances of the latest iteration, unless those are played.
    pub current: Vec<u8>,
    pub sizes: Vec<u8>,
}

impl Sets {
    /// With no regrets, and all moves alike.
    pub fn even(tree: &Tree, lanes: usize, precision: Precision) -> Self {
        let extent = tree.each_node(|_, _| ());
        let mut played = vec![0; precision.bytes(extent.chances(), lanes)];
        tree.each_node(|_, span| {
            let Some(layout) = span.layout else { return };
            let mut place = span.start;
            for block in layout.blocks().filter(|block| block.moves() > 1) {
                let (set, end) = (even_set(block.moves(), lanes, precision), place + layout.extent_of(block));
                let bytes = precision.bytes(place.chances(), lanes)..precision.bytes(end.chances(), lanes);
                played[bytes].chunks_exact_mut(set.len()).for_each(|bytes| bytes.copy_from_slice(&set));
                place = end;
            }
        });
        let current = if precision.is_averaged { played.clone() } else { Vec::new() };
        Self {
            precision,
            played,
            current,
            sizes: vec![0; precision.of_sizes(lanes).bytes(extent.sets, lanes)],
        }
    }

    /// Zeros, to be read into.
    pub fn blank(extent: Extent, lanes: usize, precision: Precision, has_regrets: bool) -> Self {
        let (played, sizes) =
            (precision.bytes(extent.chances(), lanes), precision.of_sizes(lanes).bytes(extent.sets, lanes));
        Self {
            precision,
            played: vec![0; played],
            current: vec![0; if has_regrets && precision.is_averaged { played } else { 0 }],
            sizes: vec![0; if has_regrets { sizes } else { 0 }],
        }
    }
}

fn even_set(moves: usize, lanes: usize, precision: Precision) -> Vec<u8> {
    let rows = (1..moves).flat_map(|before| {
        let level = (before * usize::from(u16::MAX) / moves) as u16;
        level.to_be_bytes().into_iter().take(precision.bytes(1, 1))
    });
    rows.flat_map(|byte| std::iter::repeat_n(byte, lanes)).collect()
}
