//! Finding a written move among the legal ones.

use parlour_core::draughts::{Draughts, Move, State, WrittenMove};
use parlour_core::text::{list, quote};
use parlour_core::{Game, Outcome};

/// The moves that `written` can mean in `state`. Leaves all the legal moves in `legal`.
pub(super) fn candidates(rules: Draughts, state: &State, written: &str, legal: &mut Vec<Move>) -> Vec<Move> {
    match rules.outcome(state) {
        None | Some(Outcome::DRAW) => rules.legal_moves(state, legal),
        Some(_) => legal.clear(),
    }
    match written.parse::<WrittenMove>() {
        Ok(squares) => squares.candidates(legal),
        Err(_) => legal.iter().copied().filter(|&known| rules.read_move(written, &[known]).is_ok()).collect(),
    }
}

pub(super) fn illegal(written: &str, state: &State, legal: &mut [Move]) -> String {
    legal.sort();
    let (written, mover) = (quote(written), state.position().turn());
    match legal.is_empty() {
        true => format!("{written} comes after the end of the game"),
        false => format!("{written} is not legal for {mover}; the legal moves are {}", list(legal)),
    }
}
