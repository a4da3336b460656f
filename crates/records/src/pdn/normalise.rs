//! Brings the moves and setups of a game of English draughts to the usual notation.

use parlour_core::draughts::joined_leaps;
use parlour_core::text::quote;

use super::answers::split_answer;
use super::notation::Notation;
use super::token::Item;
use crate::problem::Diagnostics;

/// Gives every square its usual number.
pub(super) fn rename_squares(items: &mut [(Item, u64)], notation: Notation, diagnostics: &mut Diagnostics) {
    let is_usual = notation == Notation::USUAL;
    for (item, line) in items {
        let (usual, written) = match item {
            Item::Move(written) if !is_usual || written.starts_with(char::is_alphabetic) => {
                (notation.usual_move(written), written)
            }
            Item::Setup(written) if !is_usual => (notation.usual_fen(written), written),
            _ => continue,
        };
        match usual {
            Some(usual) => *written = usual,
            None if is_usual => {}
            None => diagnostics.fail(
                *line,
                format!("{} does not fit the board on which the game is written", quote(written)),
            ),
        }
    }
}

/// Joins a capture that is written one leap at a time, whatever numbers, marks and comments stand between the leaps.
pub(super) fn join_leaps(items: &mut Vec<(Item, u64)>, diagnostics: &mut Diagnostics) {
    let mut joined: Vec<(Item, u64)> = Vec::with_capacity(items.len());
    // The place of the last move, while the position is the one that it left.
    let mut last = None;
    for (item, line) in items.drain(..) {
        if let (Item::Move(next), Some(place)) = (&item, last)
            && let Some((Item::Move(capture), _)) = joined.get_mut::<usize>(place)
            && let Some(whole) = joined_leaps(capture, next)
        {
            diagnostics.warn(
                line,
                format!("{} goes on from {}, and is read as the same move", quote(next), quote(capture)),
            );
            *capture = whole;
            // The leap's own number would have no move after it.
            while joined.pop_if(|(item, _)| matches!(item, Item::Number { .. } | Item::Ellipsis)).is_some() {}
            continue;
        }
        last = match &item {
            Item::Move(_) => Some(joined.len()),
            Item::Setup(_) | Item::Open | Item::Close => None,
            Item::Comment(text) if split_answer(text).is_some() => None,
            _ => last,
        };
        joined.push((item, line));
    }
    *items = joined;
}
