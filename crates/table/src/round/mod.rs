//! One game of a series, with the laws that act within it.

mod dominoes;
mod draughts;
mod interface;
mod line;
mod points;
mod reasons;

pub(crate) use interface::{Round, Visibility, announce};
pub(crate) use line::TileLayout;
use parlour_core::dominoes::TileSet;
use parlour_core::{Game, Result};

use crate::game::TableGame;

/// How a game stood before its first move.
#[derive(Clone)]
pub(crate) struct GameStart {
    pub game: TableGame,
    /// A FEN or a deal.
    pub position: String,
    /// The tiles that were exposed in the shuffle.
    pub face_up: TileSet,
    pub laws: bool,
}

impl GameStart {
    pub fn begin(&self) -> Result<Box<dyn Round>> {
        Ok(match self.game {
            TableGame::Draughts(game) => {
                Box::new(draughts::DraughtsRound::new(game, game.read_start(&self.position)?, self.laws))
            }
            TableGame::Dominoes(game) => {
                let mut start = game.read_start(&self.position)?;
                self.face_up.iter().for_each(|tile| start.show(tile));
                Box::new(dominoes::DominoesRound::new(game, start, self.laws))
            }
        })
    }
}
