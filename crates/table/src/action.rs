//! What a person can do at the table.

use serde::{Deserialize, Serialize};

/// An end of the line of tiles, as it lies on the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum End {
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Action {
    /// Plays a move. `end` places a tile where its numbers leave a choice.
    Move {
        #[serde(rename = "move")]
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        end: Option<End>,
    },
    /// Lays a tile at this end, whether or not it matches there.
    Place {
        tile: String,
        end: End,
    },
    Touch {
        square: u8,
    },
    /// Says that the next touch of this piece only sets it straight.
    Adjust {
        square: u8,
    },
    /// Carries a piece along these squares.
    Drag {
        path: Vec<u8>,
    },
    Show {
        tile: String,
    },
    Challenge,
    Undo,
    Hint,
    Consent {
        given: bool,
    },
    /// Adds a seed to the shuffles to come.
    Shuffle {
        seed: u64,
    },
    /// Takes up one's hand at a shared screen.
    Look,
    Resign,
    /// Starts the next game of the series.
    Next,
}

impl Action {
    pub fn play(text: impl Into<String>) -> Self {
        Self::Move { text: text.into(), end: None }
    }
}
