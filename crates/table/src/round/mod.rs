//! One game of a series, with the laws that act within it.

mod dominoes;
mod draughts;
mod line;
mod reasons;

use parlour_core::dominoes::TileSet;
use parlour_core::{AnyGame, Game, Outcome, Result, Seat};
use parlour_records::Record;

use crate::action::Action;
use crate::law::Notice;
use crate::mind::Prompt;
use crate::scene::Board;

/// Whose tiles a board shows, besides those that are face up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sight {
    Nobody,
    Seat(Seat),
    All,
}

pub(crate) trait Round: Send {
    fn to_move(&self) -> Seat;

    /// How the moves ended the game, and a sentence on why.
    fn ending(&self) -> Option<(Outcome, String)>;

    /// Does what `seat`, who is called `name`, asks. A penalty is a notice. An error changes nothing.
    fn act(&mut self, seat: Seat, name: &str, action: &Action) -> Result<Vec<Notice>>;

    /// The seat whose wrong tile can still be challenged.
    fn offender(&self) -> Option<Seat> {
        None
    }

    fn board(&self, sight: Sight) -> Board;

    fn moves(&self) -> Vec<(Seat, String)>;

    /// The turn, for an agent.
    fn prompt(&self) -> Result<Prompt>;

    /// The moves, as far as the rules of the game allow them.
    fn record(&self) -> Record;
}

/// How a game stood before its first move.
#[derive(Clone)]
pub(crate) struct Opening {
    pub game: AnyGame,
    /// A FEN or a deal.
    pub start: String,
    /// The tiles that were exposed in the shuffle.
    pub face_up: TileSet,
    pub laws: bool,
}

impl Opening {
    pub fn begin(&self) -> Result<Box<dyn Round>> {
        Ok(match self.game {
            AnyGame::Draughts(game) => {
                Box::new(draughts::DraughtsRound::new(game, game.read_start(&self.start)?, self.laws))
            }
            AnyGame::Dominoes(game) => {
                let mut start = game.read_start(&self.start)?;
                self.face_up.iter().for_each(|tile| start.show(tile));
                Box::new(dominoes::DominoesRound::new(game, start, self.laws))
            }
        })
    }
}
