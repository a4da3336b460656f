//! The laws of the table, by the books' names, and what the table says.

use std::fmt::{self, Display};

use parlour_core::Error;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Law(&'static str);

impl Law {
    pub const DRAW: Self = Self("The draw");
    pub const NO_RECALL: Self = Self("Law 1, no recall");
    pub const EXPOSED: Self = Self("Law 2, exposed tile");
    pub const EXPOSED_IN_SHUFFLE: Self = Self("Law 3, exposed in the shuffle");
    pub const ADVICE: Self = Self("Law 4, advice");
    pub const SHUFFLE: Self = Self("Law 5, right to shuffle");
    pub const WRONG_TILE: Self = Self("Law 6, wrong tile");
    pub const LEAD: Self = Self("Law 7, the lead");
    pub const OUT_OF_TURN: Self = Self("Law 8, out of turn");
    pub const ABANDONING: Self = Self("Law 9, abandoning");
    pub const BOARD: Self = Self("Law I, the board");
    pub const LOT: Self = Self("Law II, the lot");
    pub const FIRST_MOVE: Self = Self("Law III, first move");
    pub const NO_POINTING: Self = Self("Law IV, no pointing");
    pub const TOUCH: Self = Self("Law V, touch and move");
    pub const HUFF: Self = Self("Law VI, the huff");

    /// A ruling under this law.
    pub fn says(self, text: impl Into<String>) -> Notice {
        Notice { law: Some(self.0.into()), text: text.into() }
    }

    /// The refusal of what this law does not allow.
    pub fn forbids(self, reason: impl Display) -> Error {
        Error::usage(format!("{}: {reason}", self.0))
    }
}

/// The refusal of something that a friendly table has no use for.
pub(crate) fn laws_only(what: &str) -> Error {
    Error::usage(format!("{what} counts only under the laws, and this game is friendly"))
}

/// Something that the table tells everyone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Notice {
    pub law: Option<String>,
    pub text: String,
}

impl Notice {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { law: None, text: text.into() }
    }
}

impl Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.law {
            Some(law) => write!(f, "{law}. {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}
