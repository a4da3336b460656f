//! The built-in games, by name.

use std::fmt;
use std::str::FromStr;

use crate::dominoes::Dominoes;
use crate::draughts::Draughts;
use crate::{Error, Result, Spec, text};

/// A built-in game, read from a name such as `draughts:rules=household`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnyGame {
    /// Draughts, under either rule set.
    Draughts(Draughts),
    /// Dominoes, with any options.
    Dominoes(Dominoes),
}

/// Runs generic code on the game inside an [`AnyGame`]: `with_game!(any, game => game.seats())`.
#[macro_export]
macro_rules! with_game {
    ($any:expr, $game:ident => $body:expr) => {
        match $any {
            $crate::AnyGame::Draughts($game) => $body,
            $crate::AnyGame::Dominoes($game) => $body,
        }
    };
}

impl FromStr for AnyGame {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let spec: Spec = name.parse()?;
        match spec.name() {
            "draughts" => Draughts::from_spec(&spec).map(Self::Draughts),
            "dominoes" => Dominoes::from_spec(&spec).map(Self::Dominoes),
            "checkers" => Err(Error::usage("unknown game `checkers`; did you mean `draughts`?")),
            other => Err(text::unknown("game", other, &["draughts", "dominoes"])),
        }
    }
}

impl fmt::Display for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_game!(self, game => game.fmt(f))
    }
}
