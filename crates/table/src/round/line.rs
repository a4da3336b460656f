//! The tiles as they lie on the table, left to right.

use std::collections::VecDeque;

use parlour_core::Seat;
use parlour_core::dominoes::Move;

use crate::action::End;

/// A move as it was made.
#[derive(Clone, Copy)]
pub(super) struct Laid {
    pub seat: Seat,
    pub chosen: Move,
    pub end: End,
    /// Whether the tile does not match the end that it lies at.
    pub wrong: bool,
}

#[derive(Default)]
pub(super) struct TileLayout {
    pub tiles: VecDeque<[u8; 2]>,
    /// The places of the first and the latest tile.
    pub lead: usize,
    pub last: Option<usize>,
}

impl TileLayout {
    pub fn of(moves: &[Laid]) -> Self {
        let mut layout = Self::default();
        for laid in moves {
            let Move::Lay { touching, open } = laid.chosen else { continue };
            if laid.end == End::Left && !layout.tiles.is_empty() {
                layout.tiles.push_front([open, touching]);
                layout.lead += 1;
                layout.last = Some(0);
            } else {
                layout.last = Some(layout.tiles.len());
                layout.tiles.push_back([touching, open]);
            }
        }
        layout
    }

    pub fn number_at(&self, end: End) -> Option<u8> {
        match end {
            End::Left => self.tiles.front().map(|tile| tile[0]),
            End::Right => self.tiles.back().map(|tile| tile[1]),
        }
    }

    /// Where a legal move goes. With both ends alike, that is the end asked for, or else the shorter arm.
    pub fn end_for(&self, chosen: Move, asked: Option<End>) -> End {
        let Move::Lay { touching, .. } = chosen else { return End::Right };
        let shorter = if 2 * self.lead + 1 < self.tiles.len() { End::Left } else { End::Right };
        let ends = [asked.unwrap_or(shorter), End::Left, End::Right];
        ends.into_iter().find(|&end| self.number_at(end) == Some(touching)).unwrap_or(End::Right)
    }
}
