//! Pieces on the board, and the steps and captures that they have.

use std::fmt;

use super::moves::Move;
use super::square::{BOARD, SHIFTS, Square, pack, shift, spread};
use crate::bits::ones;

/// The two rows on which men are crowned.
const FAR_ROWS: u64 = spread(0xf000_000f);

/// A side. As a number, it is the side's seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// Starts on 1 to 12, and moves first.
    Black,
    /// Starts on 21 to 32.
    White,
}

impl Colour {
    /// The other side.
    #[inline(always)]
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What stands on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Whose it is.
    pub colour: Colour,
    /// Whether it is crowned.
    pub king: bool,
}

/// The pieces and the side to move, with no history. It reads and writes as a FEN.
///
/// Its sets of squares are `u32`s in which bit 0 is square 1. Its moves are those of English rules.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) mine: u64,
    pub(super) theirs: u64,
    pub(super) kings: u64,
    turn: Colour,
}

impl Position {
    /// The position before the first move.
    pub const START: Self = Self::from_sets(Colour::Black, 0xfff, 0xfff0_0000, 0);

    /// A position from sets of squares. `black` and `white` must not overlap, `kings` must lie within them, and
    /// no man may stand on its crowning row.
    #[inline(always)]
    pub const fn from_sets(turn: Colour, black: u32, white: u32, kings: u32) -> Self {
        let (mine, theirs) = if matches!(turn, Colour::Black) { (black, white) } else { (white, black) };
        Self { mine: spread(mine), theirs: spread(theirs), kings: spread(kings), turn }
    }

    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Colour {
        self.turn
    }

    /// The squares of one side's men and kings.
    #[inline(always)]
    pub fn pieces(&self, colour: Colour) -> u32 {
        pack(if colour == self.turn { self.mine } else { self.theirs })
    }

    /// The squares of both sides' kings.
    #[inline(always)]
    pub fn kings(&self) -> u32 {
        pack(self.kings)
    }

    /// The number of pieces on the board.
    #[inline(always)]
    pub fn piece_count(&self) -> u32 {
        (self.mine | self.theirs).count_ones()
    }

    /// The mover's men, the mover's kings, the other men and the other kings, with the board turned so that the
    /// mover plays up it as Black does.
    #[inline(always)]
    pub fn from_mover(&self) -> [u32; 4] {
        let turned = |bits| if self.turn == Colour::Black { pack(bits) } else { pack(bits).reverse_bits() };
        let (mine, theirs, kings) = (turned(self.mine), turned(self.theirs), turned(self.kings));
        [mine & !kings, mine & kings, theirs & !kings, theirs & kings]
    }

    /// What stands on `square`.
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        let bit = square.bit();
        let colour = if self.mine & bit != 0 { self.turn } else { self.turn.other() };
        ((self.mine | self.theirs) & bit != 0).then_some(Piece { colour, king: self.kings & bit != 0 })
    }

    /// A hash for a search's table.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        let pieces = fold(self.mine ^ 0xa076_1d64_78bd_642f, self.theirs ^ 0xe703_7ed1_a0b4_28db);
        fold(pieces, (self.kings << 1 | self.turn as u64) ^ 0x8ebc_6af0_9c88_c6e3)
    }

    /// The same pieces with the other side to move.
    #[inline(always)]
    #[must_use]
    pub fn passed(&self) -> Self {
        Self { mine: self.theirs, theirs: self.mine, kings: self.kings, turn: self.turn.other() }
    }

    /// The position after a step or a capture.
    #[inline(always)]
    #[must_use]
    pub fn after(&self, chosen: Move) -> Self {
        self.moved(1 << chosen.first_place(), 1 << chosen.last_place(), chosen.taken())
    }

    /// The same, for a move given as bitboards.
    #[inline(always)]
    pub(super) fn moved(&self, from: u64, to: u64, taken: u64) -> Self {
        let crown = if self.kings & from != 0 { to } else { to & FAR_ROWS };
        Self {
            mine: self.theirs ^ taken,
            theirs: self.mine ^ from ^ to,
            kings: self.kings & !(from | taken) | crown,
            turn: self.turn.other(),
        }
    }

    /// Whether `chosen` moves a king without capturing, which is the only kind of move that can be undone.
    #[inline(always)]
    pub fn is_quiet(&self, chosen: Move) -> bool {
        self.kings >> chosen.first_place() & 1 != 0 && chosen.kind() == super::MoveKind::Step
    }

    /// Whether the mover has a capture.
    #[inline(always)]
    pub fn can_capture(&self) -> bool {
        self.capturers() != 0
    }

    /// Whether the mover has any move.
    #[inline(always)]
    pub fn can_move(&self) -> bool {
        self.steppers().iter().fold(0, |all, bits| all | bits) != 0 || self.can_capture()
    }

    /// The number of steps that the mover has, whether or not a capture is due.
    #[inline(always)]
    pub fn step_count(&self) -> u32 {
        self.steppers().iter().map(|bits| bits.count_ones()).sum()
    }

    /// Calls `found` with each legal move: the complete captures, or else the steps.
    #[inline(always)]
    pub fn each_move(&self, mut found: impl FnMut(Move)) {
        if self.can_capture() {
            self.each_capture(&mut |capture, complete| {
                if complete {
                    found(capture);
                }
            });
        } else {
            self.each_step(found);
        }
    }

    #[inline(always)]
    pub(super) fn empty(&self) -> u64 {
        BOARD & !(self.mine | self.theirs)
    }

    /// The mover's pieces that may go in `direction`.
    #[inline(always)]
    pub(super) fn facing(&self, direction: usize) -> u64 {
        let forward = (direction < 2) == (self.turn == Colour::Black);
        self.mine & (self.kings | u64::from(forward).wrapping_neg())
    }

    /// For each direction, the pieces that can step that way.
    #[inline(always)]
    pub(super) fn steppers(&self) -> [u64; 4] {
        let able = |direction: usize| self.facing(direction) & shift(self.empty(), direction ^ 2);
        [able(0), able(1), able(2), able(3)]
    }

    #[inline(always)]
    pub(super) fn capturers(&self) -> u64 {
        let able = |direction: usize| {
            let open = shift(self.empty(), direction ^ 2) & self.theirs;
            self.facing(direction) & shift(open, direction ^ 2)
        };
        able(0) | able(1) | able(2) | able(3)
    }

    #[inline(always)]
    pub(super) fn each_step(&self, mut found: impl FnMut(Move)) {
        for (pieces, by) in self.steppers().into_iter().zip(SHIFTS) {
            for from in ones(pieces) {
                found(Move::step(from, from.wrapping_add_signed(by)));
            }
        }
    }

    /// Calls `found` with every capture of one or more leaps, and whether it is complete.
    #[inline(always)]
    pub(super) fn each_capture(&self, found: &mut impl FnMut(Move, bool)) {
        for from in ones(self.capturers()) {
            let directions = match (self.kings >> from & 1, self.turn) {
                (1, _) => 0b1111,
                (_, Colour::Black) => 0b0011,
                (_, Colour::White) => 0b1100,
            };
            let empty = self.empty() | 1 << from;
            let open = open_leaps(from, self.theirs, empty) & directions;
            leap_once(Move::lifted(from), open, directions, self.theirs, empty, found);
        }
    }

    /// Whether the piece that made `capture` could have leaped again.
    pub(super) fn is_short(&self, capture: Move) -> bool {
        let mut short = false;
        self.each_capture(&mut |known, complete| short |= known == capture && !complete);
        short
    }
}

/// One bit for each direction in which a piece on `place` has an enemy to leap.
#[inline(always)]
fn open_leaps(place: u32, enemies: u64, empty: u64) -> u64 {
    let open = |direction| u64::from(shift(shift(1 << place, direction) & enemies, direction) & empty != 0);
    open(0) | open(1) << 1 | open(2) << 2 | open(3) << 3
}

// A man keeps its own directions to the end, so it stops on the far row with no rule of its own.
#[inline(always)]
fn leap_once(
    so_far: Move,
    open: u64,
    directions: u64,
    enemies: u64,
    empty: u64,
    found: &mut impl FnMut(Move, bool),
) {
    for direction in ones(open) {
        let capture = so_far.leap(direction as usize);
        let enemies = enemies ^ shift(1 << so_far.last_place(), direction as usize);
        let onward = open_leaps(capture.last_place(), enemies, empty) & directions;
        found(capture, onward == 0);
        if onward != 0 {
            leap_on(capture, onward, directions, enemies, empty, found);
        }
    }
}

/// The recursion, kept out of line so that the common single leap is not.
#[inline(never)]
fn leap_on(
    so_far: Move,
    open: u64,
    directions: u64,
    enemies: u64,
    empty: u64,
    found: &mut impl FnMut(Move, bool),
) {
    leap_once(so_far, open, directions, enemies, empty, found);
}
