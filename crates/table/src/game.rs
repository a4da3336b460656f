//! The games that have a table. The table knows their pieces and their laws, so no other game can have one.

use std::fmt;
use std::str::FromStr;

use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{Error, Game, Result};
use parlour_study::Registry;
use serde::{Deserialize, Serialize};

/// In a file, it is its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) enum TableGame {
    Draughts(Draughts),
    Dominoes(Dominoes),
}

/// Runs generic code on the rules inside a [`TableGame`]: `with_rules!(game, rules => rules.sides())`.
macro_rules! with_rules {
    ($game:expr, $rules:ident => $body:expr) => {
        match $game {
            $crate::game::TableGame::Draughts($rules) => $body,
            $crate::game::TableGame::Dominoes($rules) => $body,
        }
    };
}
pub(crate) use with_rules;

impl TableGame {
    pub fn seats(self) -> usize {
        with_rules!(self, rules => rules.seats())
    }

    pub fn is_dominoes(self) -> bool {
        matches!(self, Self::Dominoes(_))
    }
}

impl FromStr for TableGame {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let game = Registry::default().game(name)?;
        let draughts = game.rules().copied().map(Self::Draughts);
        let dominoes = game.rules().copied().map(Self::Dominoes);
        draughts.or(dominoes).ok_or_else(|| Error::usage(format!("{game} has no table")))
    }
}

impl fmt::Display for TableGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_rules!(self, rules => rules.fmt(f))
    }
}

impl TryFrom<String> for TableGame {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

impl From<TableGame> for String {
    fn from(game: TableGame) -> Self {
        game.to_string()
    }
}
