//! What the order of the moves suggests about the hands. The line alone does not show what a player chose not to do.

use parlour_core::dominoes::{Move, TileSet};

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
#[derive(Clone, Copy, Default)]
pub(crate) struct Clues {
    /// For each seat and suit, the event before the last times [`EVENTS`], plus the last.
    pub(super) events: [[u8; 8]; 2],
    /// The last alone.
    pub(super) last: [[u8; 8]; 2],
    /// For each seat, the tiles that it could have laid had it held them.
    pub(super) skipped: [TileSet; 2],
    ends: Option<[u8; 2]>,
    turn: usize,
}

impl Clues {
    pub fn of(history: &[Move]) -> Self {
        let mut clues = Self::default();
        history.iter().for_each(|&chosen| clues.add(chosen));
        clues
    }

    #[inline(always)]
    pub fn add(&mut self, chosen: Move) {
        let seat = self.turn;
        self.turn = 1 - seat;
        let Move::Lay { touching, open } = chosen else { return };
        let mut note = |suit: u8, event: Event| {
            let before = std::mem::replace(&mut self.last[seat][usize::from(suit)], event as u8);
            self.events[seat][usize::from(suit)] = before * EVENTS as u8 + event as u8;
        };
        let Some([first, second]) = self.ends else {
            note(touching, Event::Led);
            note(open, Event::Led);
            self.ends = Some([touching, open]);
            return;
        };
        let other = if first == touching { second } else { first };
        if other != touching {
            note(other, Event::Left);
        }
        if open != touching {
            note(touching, if other == touching { Event::Forced } else { Event::Covered });
        }
        note(open, if open == touching { Event::Doubled } else { Event::Opened });
        self.skipped[seat] |= TileSet::suit(first) | TileSet::suit(second);
        self.ends = Some([open, other]);
    }
}

/// Whether a seat has shown nothing of a suit (0), or its `last` event moved toward the suit (1) or away (2).
#[inline(always)]
pub(super) fn leaning(last: u8) -> u32 {
    u32::from(last >= Event::Led as u8) + u32::from(last >= Event::Covered as u8)
}
