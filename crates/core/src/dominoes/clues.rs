//! What the order of the moves suggests about the hands. The tiles alone do not show what a player chose not to do.

use super::{Move, TileSet};
use crate::{MAX_SEATS, Seat};

/// What a move did with a suit.
#[derive(Clone, Copy)]
enum Event {
    Led = 1,
    Opened,
    Doubled,
    /// It was an end, and the tile went on the other.
    Left,
    /// The tile went on it, when the other end was another number.
    Covered,
    /// The tile went on it, when it was both ends.
    Forced,
}

/// The events, and that of nothing.
pub(super) const EVENTS: u32 = 7;

/// A summary of the moves so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Clues {
    /// For each seat and suit, the event before the last times 8, plus the last.
    events: [[u8; 8]; MAX_SEATS],
    /// For each seat, the tiles that it could have laid had it held them.
    pub skipped: [TileSet; MAX_SEATS],
}

impl Clues {
    /// Notes the move that `seat` has `chosen` at these `ends`.
    #[inline(always)]
    pub fn note(&mut self, seat: Seat, ends: Option<[u8; 2]>, chosen: Move) {
        let Move::Lay { touching, open } = chosen else { return };
        let mut note = |suit: u8, event: Event| {
            let events = &mut self.events[seat][usize::from(suit)];
            *events = *events % 8 * 8 + event as u8;
        };
        let Some([first, second]) = ends else {
            note(touching, Event::Led);
            return note(open, Event::Led);
        };
        let other = if first == touching { second } else { first };
        if other != touching {
            note(other, Event::Left);
        }
        if open != touching {
            note(touching, if other == touching { Event::Forced } else { Event::Covered });
        }
        note(open, if open == touching { Event::Doubled } else { Event::Opened });
        self.skipped[seat] |= TileSet::fitting([first, second]);
    }

    /// The last event of `seat` with each suit.
    #[inline(always)]
    pub fn last(&self, seat: Seat) -> [u32; 8] {
        std::array::from_fn(|suit| u32::from(self.events[seat][suit] % 8))
    }

    /// Its last two with one `suit`, as a number below the square of [`EVENTS`].
    #[inline(always)]
    pub fn last_two(&self, seat: Seat, suit: usize) -> u32 {
        let events = u32::from(self.events[seat][suit]);
        events / 8 * EVENTS + events % 8
    }
}

/// Whether a seat has shown nothing of a suit (0), or its `last` event moved toward the suit (1) or away (2).
#[inline(always)]
pub(super) fn leaning(last: u32) -> u32 {
    u32::from(last >= Event::Led as u32) + u32::from(last >= Event::Covered as u32)
}
