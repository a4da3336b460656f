//! What a position is worth, and its one byte in a table.

use std::cmp::Ordering;

use parlour_core::Verdict;

/// The byte of a draw. A decided position has its plies plus one: odd plies win, and even plies lose.
pub(crate) const DRAW: u8 = 0;
/// The byte of an index that puts two pieces on one square.
pub(crate) const NO_POSITION: u8 = u8::MAX;

/// The result of best play for the side to move. Of two values, the greater is the better for that side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Who wins.
    pub verdict: Verdict,
    /// The plies to the end when the winner hurries and the loser delays. `None` for a draw, and where a table has only
    /// the verdict.
    pub plies: Option<u16>,
}

impl Value {
    pub(crate) const LOST: Self = Self { verdict: Verdict::Loss, plies: Some(0) };
    pub(crate) const DRAWN: Self = Self { verdict: Verdict::Draw, plies: None };
    pub(crate) const WON: Self = Self { verdict: Verdict::Win, plies: Some(0) };

    #[inline(always)]
    pub(crate) fn from_byte(byte: u8) -> Self {
        let verdict = match byte {
            DRAW => Verdict::Draw,
            _ if byte.is_multiple_of(2) => Verdict::Win,
            _ => Verdict::Loss,
        };
        Self { verdict, plies: u16::from(byte).checked_sub(1) }
    }

    #[inline(always)]
    pub(crate) fn byte(self) -> u8 {
        self.plies.map_or(DRAW, |plies| plies as u8 + 1)
    }

    /// The value, to the other side, of the move that led here.
    #[inline(always)]
    #[must_use]
    pub fn one_ply_earlier(self) -> Self {
        let verdict = match self.verdict {
            Verdict::Win => Verdict::Loss,
            Verdict::Draw => Verdict::Draw,
            Verdict::Loss => Verdict::Win,
        };
        Self { verdict, plies: self.plies.map(|plies| plies.saturating_add(1)) }
    }

    #[inline(always)]
    fn merit(self) -> i32 {
        let nearness = (1 << 16) - i32::from(self.plies.unwrap_or(u16::MAX));
        nearness * (1 - self.verdict as i32)
    }
}

impl Ord for Value {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.merit().cmp(&other.merit())
    }
}

impl PartialOrd for Value {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
