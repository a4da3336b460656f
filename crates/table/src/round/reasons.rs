//! Why a move of draughts is refused, in a player's words.

use parlour_core::draughts::{Colour, Draughts, Move, MoveKind, Square, WrittenMove};
use parlour_core::text::list;
use parlour_core::{Error, Playing};

use crate::law::Law;

/// The numbers in a written move, if all of them are squares.
pub(super) fn squares(text: &str) -> Vec<u8> {
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok());
    if text.trim().parse::<WrittenMove>().is_ok() { numbers.collect() } else { Vec::new() }
}

pub(super) fn out_of_turn(playing: &Playing<Draughts>, laws: bool) -> Error {
    let mover = playing.state().position().turn();
    match laws && playing.history().is_empty() && mover == Colour::Black {
        true => Law::FIRST_MOVE.forbids("Black moves first"),
        false => Error::usage(format!("it is {mover}'s turn")),
    }
}

/// The reason why `text` names none of the legal moves, where there is more to say than that.
pub(super) fn draughts(playing: &Playing<Draughts>, text: &str, laws: bool) -> Option<Error> {
    let mut legal = playing.legal().to_vec();
    let position = playing.state().position();
    legal.sort();
    if playing.state().offence().is_some() {
        return Some(Error::usage(format!("first answer the neglected capture: {}", list(legal))));
    }
    if !text.trim().parse::<WrittenMove>().ok()?.candidates(&legal).is_empty() {
        return None;
    }
    let squares = squares(text);
    let (from, to) = (*squares.first()?, *squares.last()?);
    let on = |number| Square::new(number).and_then(|square| position.piece_on(square));
    let row = |number: u8| (number - 1) / 4;
    let goes_on = |known: &Move| known.path().map(Square::number).collect::<Vec<_>>().starts_with(&squares);
    let reason = match on(from) {
        None => format!("there is no piece on {from}"),
        Some(piece) if piece.colour != position.turn() => {
            let whose = format!("the piece on {from} is {}'s", piece.colour);
            return Some(Error::usage(format!("{}, and {whose}", out_of_turn(playing, laws))));
        }
        Some(_) if legal.iter().any(goes_on) => "a capture must be completed".into(),
        Some(_) if legal.iter().all(|known| known.kind() == MoveKind::Capture) => {
            "a capture must be made".into()
        }
        Some(_) if on(to).is_some() => format!("square {to} is taken"),
        Some(piece)
            if !piece.king && row(to) != row(from) && (to > from) != (piece.colour == Colour::Black) =>
        {
            "a man moves only forward".into()
        }
        Some(_) if laws => {
            Law::BOARD.forbids(format_args!("no diagonal step or leap joins {from} to {to}")).to_string()
        }
        Some(_) => format!("no diagonal step or leap joins {from} to {to}"),
    };
    Some(Error::usage(format!("{reason}; the legal moves are {}", list(legal))))
}
