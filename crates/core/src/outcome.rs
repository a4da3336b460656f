//! How a game ended, for every seat.

use serde::{Deserialize, Serialize};

/// A place at the table, counted from the one that moves first.
pub type Seat = usize;

/// The most seats that a game can have.
pub const MAX_SEATS: usize = 4;

/// How a game ended for one seat. As a number, it indexes a `[wins, draws, losses]` array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The seat's side won.
    Win,
    /// The seat's side tied for first.
    Draw,
    /// Another side won, or others tied.
    Loss,
}

impl Verdict {
    /// 1, ½ or 0.
    #[inline]
    pub fn score(self) -> f64 {
        1.0 - 0.5 * f64::from(self as u8)
    }

    /// +1, 0 or -1.
    #[inline]
    pub fn value(self) -> f32 {
        1.0 - f32::from(self as u8)
    }
}

/// The verdict of every seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Outcome([Verdict; MAX_SEATS]);

impl Outcome {
    /// Every seat draws.
    pub const DRAW: Self = Self([Verdict::Draw; MAX_SEATS]);

    /// `winner` wins and every other seat loses.
    #[inline]
    pub fn won_by(winner: Seat) -> Self {
        Self::from_fn(|seat| if seat == winner { Verdict::Win } else { Verdict::Loss })
    }

    /// Asks `verdict` about each seat up to [`MAX_SEATS`].
    #[inline]
    pub fn from_fn(verdict: impl FnMut(Seat) -> Verdict) -> Self {
        Self(std::array::from_fn(verdict))
    }

    /// How the game ended for `seat`.
    #[inline]
    pub fn verdict(self, seat: Seat) -> Verdict {
        self.0[seat]
    }
}
