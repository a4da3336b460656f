//! The tiles as they lie on the table, left to right.

use std::collections::VecDeque;

use parlour_core::Seat;
use parlour_core::dominoes::{Move, Step};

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
pub(crate) struct TileLayout {
    pub tiles: VecDeque<[u8; 2]>,
    /// The places of the first and the latest tile.
    pub lead: usize,
    pub last: Option<usize>,
}

impl TileLayout {
    pub(super) fn of(moves: &[Laid]) -> Self {
        let mut layout = Self::default();
        moves.iter().for_each(|laid| layout.add(laid.chosen, laid.end));
        layout
    }

    /// With each tile at the end where it is [usually put](Self::end_for).
    pub fn of_steps(steps: &[Step]) -> Self {
        let mut layout = Self::default();
        steps.iter().for_each(|step| layout.add(step.chosen, layout.end_for(step.chosen, None)));
        layout
    }

    fn add(&mut self, chosen: Move, end: End) {
        let Move::Lay { touching, open } = chosen else { return };
        if end == End::Left && !self.tiles.is_empty() {
            self.tiles.push_front([open, touching]);
            self.lead += 1;
            self.last = Some(0);
        } else {
            self.last = Some(self.tiles.len());
            self.tiles.push_back([touching, open]);
        }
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
