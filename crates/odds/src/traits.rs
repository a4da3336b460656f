//! What a player can count in a hand.

use std::fmt;
use std::str::FromStr;

use parlour_core::dominoes::TileSet;
use parlour_core::random::mix;
use parlour_core::{Error, Result, text};
use serde::{Deserialize, Serialize};

/// What the rows of a table differ in: a count of the hand, or the lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum By {
    /// The spots on all its tiles.
    Pips,
    /// Its doubles.
    Doubles,
    /// The different numbers that it holds.
    Suits,
    /// The most of its tiles that show one number.
    Longest,
    /// The tile that is led. Without a hand, the way in which it is chosen.
    Lead,
}

impl By {
    /// The counts of a study.
    pub const ALL: [Self; 4] = [Self::Pips, Self::Doubles, Self::Suits, Self::Longest];
    const NAMES: [&str; 5] = ["pips", "doubles", "suits", "longest", "lead"];

    /// The count of `hand`.
    pub fn of(self, hand: TileSet) -> u32 {
        match self {
            Self::Suits => self.signature(hand).count_ones(),
            Self::Longest => suit_lengths(hand).max().unwrap_or(0),
            _ => self.signature(hand),
        }
    }

    /// All that some tiles bring to the count of any hand that they are part of.
    pub(crate) fn signature(self, tiles: TileSet) -> u32 {
        match self {
            Self::Lead => 0,
            Self::Pips => tiles.pips(),
            Self::Doubles => (tiles & TileSet::DOUBLES).len() as u32,
            Self::Suits => {
                (0..7).map(|suit| u32::from(!(tiles & TileSet::suit(suit)).is_empty()) << suit).sum()
            }
            Self::Longest => suit_lengths(tiles).fold(0, |lengths, length| lengths << 3 | length),
        }
    }

    /// Its name at the head of a column.
    pub fn heading(self) -> &'static str {
        ["Pips", "Doubles", "Suits", "Longest suit", "Lead"][self as usize]
    }
}

/// How many of the `tiles` show each number: from 0 to 7.
fn suit_lengths(tiles: TileSet) -> impl Iterator<Item = u32> {
    (0..7).map(move |suit| (tiles & TileSet::suit(suit)).len() as u32)
}

impl fmt::Display for By {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize])
    }
}

impl FromStr for By {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let known = Self::ALL
            .into_iter()
            .chain([Self::Lead])
            .find(|by| by.to_string().eq_ignore_ascii_case(typed.trim()));
        known.ok_or_else(|| text::unknown("count", typed, &Self::NAMES))
    }
}

impl TryFrom<String> for By {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self> {
        typed.parse()
    }
}

impl From<By> for String {
    fn from(by: By) -> Self {
        by.to_string()
    }
}

/// The counts of a hand, and the half of all hands that it falls in: all that the tables need of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Traits(pub u32);

impl Traits {
    /// Each count has a byte, and the last shares its own with this bit.
    const HELD_OUT: u32 = 1 << 31;

    pub fn of(hand: TileSet) -> Self {
        let counts = By::ALL.map(|by| by.of(hand) as u8);
        Self(u32::from_le_bytes(counts) | if is_held_out(hand) { Self::HELD_OUT } else { 0 })
    }

    /// Without the longest suit, unless it is among the `counts` by which tables tell hands apart.
    pub fn needed_for(self, counts: &[By]) -> Self {
        let longest = self.count(By::Longest) << (8 * By::Longest as u32);
        if counts.contains(&By::Longest) { self } else { Self(self.0 - longest) }
    }

    pub fn count(self, by: By) -> u32 {
        (self.0 & !Self::HELD_OUT).to_le_bytes()[by as usize].into()
    }

    pub fn is_held_out(self) -> bool {
        self.0 & Self::HELD_OUT != 0
    }
}

/// Whether a hand is in the half that a rule of thumb is tested on, and not fitted to.
pub(crate) fn is_held_out(hand: TileSet) -> bool {
    mix(hand.0.into()) % 2 == 1
}
