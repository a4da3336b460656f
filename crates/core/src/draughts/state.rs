//! A position with what the draw rules and the huff must remember.

use arrayvec::ArrayVec;

use super::square::pack;
use super::{Draughts, Move, MoveKind, Position};
use crate::{Outcome, Seat, ones};

/// The plies in a row, with no capture and no man moved, that draw a game.
pub const QUIET_LIMIT: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Free,
    /// The side to move must answer `offence`, which was played in `before`.
    Answering {
        before: Position,
        offence: Move,
    },
    Compelled,
}

/// A game of draughts in progress.
///
/// Moves can still be listed and played after a draw, so records that go on past one can be read.
#[derive(Debug, PartialEq, Eq)]
pub struct State {
    position: Position,
    phase: Phase,
    /// Where the kings stood before each quiet ply in a row. The men are the same throughout.
    trail: ArrayVec<u64, QUIET_LIMIT>,
    repeats: u8,
}

impl Clone for State {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { position: self.position, phase: self.phase, trail: self.trail.clone(), repeats: self.repeats }
    }

    /// The trail is mostly empty, and a derived copy would move all its room.
    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        self.position = source.position;
        self.phase = source.phase;
        self.repeats = source.repeats;
        self.trail.clone_from(&source.trail);
    }
}

impl Default for State {
    fn default() -> Self {
        Self::new(Position::START)
    }
}

#[inline(always)]
fn king_places(position: &Position) -> u64 {
    u64::from(pack(position.kings & position.mine)) << 32 | u64::from(pack(position.kings & position.theirs))
}

impl State {
    /// A game that starts from `position`.
    pub fn new(position: Position) -> Self {
        Self { position, phase: Phase::Free, trail: ArrayVec::new(), repeats: 0 }
    }

    /// The board and the side to move.
    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The plies in a row with no capture and no man moved.
    #[inline(always)]
    pub fn quiet_plies(&self) -> usize {
        self.trail.len()
    }

    /// How many times this position has stood before with the same side to move.
    #[inline(always)]
    pub fn repeats(&self) -> usize {
        self.repeats.into()
    }

    /// Whether any position has stood twice since the last capture or move of a man.
    pub fn has_repeated(&self) -> bool {
        // Places are seen from the mover, so only every second entry is comparable.
        let recurs =
            |at: usize| self.trail[at..].iter().step_by(2).skip(1).any(|&later| later == self.trail[at]);
        self.repeats > 0 || (0..self.trail.len()).any(recurs)
    }

    /// The neglected or short capture that the side to move must answer, if any.
    #[inline(always)]
    pub fn offence(&self) -> Option<Move> {
        match self.phase {
            Phase::Answering { offence, .. } => Some(offence),
            _ => None,
        }
    }

    /// Whether the side to move has been compelled to capture.
    #[inline(always)]
    pub fn is_compelled(&self) -> bool {
        matches!(self.phase, Phase::Compelled)
    }

    /// Whether `chosen`, a legal move, neglects a capture or stops one short.
    #[inline]
    pub fn is_offence(&self, chosen: Move) -> bool {
        match chosen.kind() {
            MoveKind::Step => self.position.can_capture(),
            MoveKind::Capture => self.position.is_short(chosen),
            _ => false,
        }
    }

    /// Whether the draw rules end the game here, unless the side to move has lost.
    #[inline(always)]
    fn is_drawn(&self) -> bool {
        self.repeats >= 2 || self.trail.is_full()
    }

    /// Whether the game goes on with two steps or more, and nothing else to do.
    #[inline(always)]
    pub(super) fn has_choice_of_steps(&self) -> bool {
        let position = &self.position;
        let is_free = matches!(self.phase, Phase::Free) & !self.is_drawn() & (position.theirs != 0);
        is_free & !position.can_capture() & (position.step_count() > 1)
    }

    #[inline(always)]
    pub(super) fn outcome(&self) -> Option<Outcome> {
        let mover = self.position.turn();
        if self.offence().is_some() {
            None
        } else if !self.position.can_move() {
            Some(Outcome::won_by(mover.other() as Seat))
        } else if self.position.theirs == 0 {
            Some(Outcome::won_by(mover as Seat))
        } else {
            self.is_drawn().then_some(Outcome::DRAW)
        }
    }

    #[inline(always)]
    pub(super) fn each_move(&self, rules: Draughts, mut found: impl FnMut(Move)) {
        match (rules, &self.phase) {
            (Draughts::English, _) | (_, Phase::Compelled) => self.position.each_move(found),
            (_, Phase::Free) => {
                self.position.each_capture(&mut |capture, _| found(capture));
                self.position.each_step(found);
            }
            (_, Phase::Answering { before, offence }) => {
                let (from, to) = (1 << offence.first_place(), 1 << offence.last_place());
                let guilty = if offence.kind() == MoveKind::Step { before.capturers() } else { from };
                let guilty = if guilty & from != 0 { guilty & !from | to } else { guilty };
                ones(guilty).map(Move::huff).chain([Move::COMPEL, Move::STAND]).for_each(found);
            }
        }
    }

    #[inline(always)]
    pub(super) fn play(&mut self, rules: Draughts, chosen: Move) {
        if rules == Draughts::English { self.advance(chosen) } else { self.play_household(chosen) }
    }

    // An offence enters the draw counts only when it stands, so `compel` has nothing there to undo.
    fn play_household(&mut self, chosen: Move) {
        match (std::mem::replace(&mut self.phase, Phase::Free), chosen.kind()) {
            (Phase::Answering { before, .. }, MoveKind::Compel) => {
                self.position = before;
                self.phase = Phase::Compelled;
            }
            (Phase::Answering { before, offence }, MoveKind::Stand) => {
                self.position = before;
                self.advance(offence);
            }
            (Phase::Answering { .. }, _) => {
                self.position.theirs &= !(1 << chosen.first_place());
                self.position.kings &= !(1 << chosen.first_place());
                *self = Self::new(self.position);
            }
            _ if self.is_offence(chosen) => {
                self.phase = Phase::Answering { before: self.position, offence: chosen };
                self.position = self.position.after(chosen);
            }
            _ => self.advance(chosen),
        }
    }

    /// Goes on to the positions that `next` gives, by moves that are no offences, until it has none or a draw.
    #[inline(always)]
    pub(super) fn advance_while(&mut self, mut next: impl FnMut(&Position) -> Option<(Position, bool)>) {
        let mut before = self.position;
        while !self.is_drawn()
            && let Some((after, quiet)) = next(&before)
        {
            self.count(&before, &after, quiet);
            before = after;
        }
        self.position = before;
    }

    #[inline(always)]
    fn advance(&mut self, chosen: Move) {
        let (before, after) = (self.position, self.position.after(chosen));
        self.count(&before, &after, before.is_quiet(chosen));
        self.position = after;
    }

    /// Enters a move in the counts of the draw rules.
    #[inline(always)]
    fn count(&mut self, before: &Position, after: &Position, quiet: bool) {
        if quiet {
            // The trail is full only past a draw, where its length is all that matters.
            self.trail.try_push(king_places(before)).ok();
            let now = king_places(after);
            // Places are seen from the mover, so only every second entry is comparable.
            let same_mover = self.trail.rchunks_exact(2).map(|pair| pair[0]);
            self.repeats = same_mover.filter(|&earlier| earlier == now).count() as u8;
        } else {
            self.trail.clear();
            self.repeats = 0;
        }
    }
}
