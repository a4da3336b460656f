//! The positions of a game or of a line, as the page draws them.

use parlour_core::dominoes::TileSet;
use parlour_core::{AnyGame, Result, Seat};
use serde::{Deserialize, Serialize};

use crate::action::Action;
use crate::round::{GameStart, Round, Visibility};
use crate::snapshot::Board;

#[derive(Serialize)]
pub(super) struct Frame {
    board: Board,
    /// The seat to move, until the game ends.
    seat: Option<Seat>,
    legal: Vec<String>,
    played: Option<String>,
    pub comment: Option<String>,
}

impl Frame {
    fn of(round: &dyn Round) -> Self {
        let own = round.board(Visibility::Seat(round.to_move()));
        let legal = own.legal().into_iter().map(String::from).collect();
        // Only the mover's board has its moves, and in draughts it hides nothing.
        let board = if matches!(own, Board::Draughts(_)) { own } else { round.board(Visibility::All) };
        let seat = round.outcome().is_none().then(|| round.to_move());
        Self { board, seat, legal, played: None, comment: None }
    }
}

pub(super) fn begin(game: AnyGame, start: &str) -> Result<Box<dyn Round>> {
    GameStart { game, position: start.into(), face_up: TileSet::EMPTY, laws: false }.begin()
}

/// Plays `moves`, and returns the frames from before the first to after the last.
pub(super) fn play(round: &mut dyn Round, moves: &[String]) -> Result<Vec<Frame>> {
    let mut frames = Vec::new();
    for written in moves {
        frames.push(Frame { played: Some(written.clone()), ..Frame::of(round) });
        round.act(round.to_move(), "", &Action::play(written))?;
    }
    frames.push(Frame::of(round));
    Ok(frames)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LineQuery {
    game: String,
    start: String,
    /// The moves up to where the line begins.
    moves: Vec<String>,
    line: Vec<String>,
}

pub(super) fn of_line(query: &LineQuery) -> Result<Vec<Frame>> {
    let mut round = begin(query.game.parse()?, &query.start)?;
    for written in &query.moves {
        round.act(round.to_move(), "", &Action::play(written))?;
    }
    play(&mut *round, &query.line)
}
