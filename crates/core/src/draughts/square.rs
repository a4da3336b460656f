//! Squares, and their places on a bitboard.
//!
//! A bitboard leaves out one bit after every eight squares. Then each diagonal step is a shift by 4 or 5, and a
//! step off the side lands on a bit that is no square.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result, text};

pub(super) const BOARD: u64 = spread(u32::MAX);
/// The change of place for each of the four directions. The first two are forward for Black.
pub(super) const SHIFTS: [i32; 4] = [4, 5, -4, -5];

/// The bitboard of a set in which bit 0 is square 1 and bit 31 is square 32.
#[inline(always)]
pub(super) const fn spread(squares: u32) -> u64 {
    let bits = squares as u64;
    bits & 0xff | (bits & 0xff00) << 1 | (bits & 0xff_0000) << 2 | (bits & 0xff00_0000) << 3
}

/// The inverse of [`spread`].
#[inline(always)]
pub(super) const fn pack(bits: u64) -> u32 {
    (bits & 0xff | (bits >> 1) & 0xff00 | (bits >> 2) & 0xff_0000 | (bits >> 3) & 0xff00_0000) as u32
}

/// Moves every bit one step in a direction. Bits that leave the board must still be masked.
#[inline(always)]
pub(super) fn shift(bits: u64, direction: usize) -> u64 {
    bits.rotate_left(SHIFTS[direction] as u32 % 64)
}

/// A playing square, numbered 1 to 32 from Black's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square with this number, if there is one.
    pub fn new(number: u8) -> Option<Self> {
        (1..=32).contains(&number).then_some(Self(number))
    }

    /// Squares 1 to 32.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=32).map(Self)
    }

    /// 1 to 32.
    #[inline(always)]
    pub fn number(self) -> u8 {
        self.0
    }

    #[inline(always)]
    pub(super) fn at_place(place: u32) -> Self {
        Self((place - place / 9 + 1) as u8)
    }

    #[inline(always)]
    pub(super) fn bit(self) -> u64 {
        let index = self.0 - 1;
        1 << (index + index / 8)
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let digits = Some(written).filter(|digits| !digits.starts_with('+'));
        let square = digits.and_then(|digits| digits.parse().ok()).and_then(Self::new);
        square.ok_or_else(|| Error::usage(format!("{} is not a square from 1 to 32", text::quote(written))))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
