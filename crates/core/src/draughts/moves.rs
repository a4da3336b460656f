//! A move, in 32 bits.

use std::cmp::Ordering;
use std::fmt;

use super::square::{SHIFTS, Square};

/// What a [`Move`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveKind {
    /// One square, with no capture.
    Step,
    /// One or more leaps.
    Capture,
    /// Removes a piece that neglected a capture.
    Huff,
    /// Takes the offending move back.
    Compel,
    /// Lets the offending move stand.
    Stand,
}

/// A step, a capture with its whole path, or an answer to a neglected capture.
// Bits 0-5 and 6-11: the first and last place. Bits 12-30: two for each leap's direction, the first leap lowest,
// under a closing 1; nine leaps are the most that the board allows. Bit 31 marks an answer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(u32);

const ANSWER: u32 = 1 << 31;

impl Move {
    /// The answer that takes the offending move back.
    pub const COMPEL: Self = Self(ANSWER | 1 << 12);
    /// The answer that lets the offending move stand.
    pub const STAND: Self = Self(ANSWER | 2 << 12);

    #[inline(always)]
    pub(super) fn step(from: u32, to: u32) -> Self {
        Self(from | to << 6)
    }

    /// A capture that has made no leap yet.
    #[inline(always)]
    pub(super) fn lifted(from: u32) -> Self {
        Self(from | from << 6 | 1 << 12)
    }

    /// This capture, one leap longer.
    #[inline(always)]
    pub(super) fn leap(self, direction: usize) -> Self {
        let closing = self.0.ilog2();
        let leaps = (self.0 ^ 1 << closing) | (direction as u32 | 4) << closing;
        Self(leaps.wrapping_add_signed(2 * SHIFTS[direction] * 64))
    }

    pub(super) fn huff(place: u32) -> Self {
        Self(ANSWER | place | place << 6)
    }

    #[inline(always)]
    pub(super) fn first_place(self) -> u32 {
        self.0 & 63
    }

    #[inline(always)]
    pub(super) fn last_place(self) -> u32 {
        self.0 >> 6 & 63
    }

    #[inline(always)]
    pub(super) fn directions(self) -> impl Iterator<Item = usize> {
        let mut leaps = if self.0 < ANSWER { self.0 >> 12 } else { 0 };
        std::iter::from_fn(move || {
            let direction = (leaps > 1).then_some(leaps as usize & 3);
            leaps >>= 2;
            direction
        })
    }

    /// The place leaped and the place landed on, for each leap.
    #[inline(always)]
    pub(super) fn leaps(self) -> impl Iterator<Item = (u32, u32)> {
        self.directions().scan(self.first_place(), |place, direction| {
            let leaped = place.wrapping_add_signed(SHIFTS[direction]);
            *place = leaped.wrapping_add_signed(SHIFTS[direction]);
            Some((leaped, *place))
        })
    }

    /// The bitboard of the pieces that it leaps.
    #[inline(always)]
    pub(super) fn taken(self) -> u64 {
        match self.0 >> 12 {
            // A step or a single leap, with no branch between them.
            leaps @ ..8 => u64::from(leaps >> 2) << ((self.first_place() + self.last_place()) / 2),
            _ => self.leaps().fold(0, |taken, (leaped, _)| taken | 1 << leaped),
        }
    }

    /// What it does.
    #[inline(always)]
    pub fn kind(self) -> MoveKind {
        match self {
            Self(..0x1000) => MoveKind::Step,
            Self(..ANSWER) => MoveKind::Capture,
            Self::COMPEL => MoveKind::Compel,
            Self::STAND => MoveKind::Stand,
            _ => MoveKind::Huff,
        }
    }

    /// The squares that the piece stands on, first to last. For a huff, its one square; for other answers, none.
    pub fn path(self) -> impl Iterator<Item = Square> {
        let first = (self.kind() <= MoveKind::Huff).then(|| self.first_place());
        let stepped = (self.kind() == MoveKind::Step).then(|| self.last_place());
        first.into_iter().chain(stepped).chain(self.leaps().map(|(_, landed)| landed)).map(Square::at_place)
    }

    /// The squares that it leaps, in order.
    pub fn captured(self) -> impl Iterator<Item = Square> {
        self.leaps().map(|(leaped, _)| Square::at_place(leaped))
    }

    /// A number under 4,096 for its two ends, to index a search's tables.
    #[inline(always)]
    pub fn ends_index(self) -> usize {
        self.0 as usize & 0xfff
    }
}

impl Ord for Move {
    fn cmp(&self, other: &Self) -> Ordering {
        let group = |ply: &Self| ply.kind().max(MoveKind::Capture);
        group(self).cmp(&group(other)).then_with(|| self.path().cmp(other.path()))
    }
}

impl PartialOrd for Move {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = Square::at_place(self.first_place());
        match self.kind() {
            MoveKind::Step => write!(f, "{first}-{}", Square::at_place(self.last_place())),
            MoveKind::Capture => {
                write!(f, "{first}")?;
                self.path().skip(1).try_for_each(|square| write!(f, "x{square}"))
            }
            MoveKind::Huff => write!(f, "huff-{first}"),
            MoveKind::Compel => f.write_str("compel"),
            MoveKind::Stand => f.write_str("stand"),
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
