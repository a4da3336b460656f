//! Brings the moves and setups of a game of English draughts to the usual notation.

use parlour_core::text::quote;

use super::game_type::Notation;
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
            None => diagnostics
                .fail(*line, format!("{} does not fit the board of the GameType tag", quote(written))),
        }
    }
}

/// Joins a capture that is written one leap at a time. No reply can start where the last move landed.
pub(super) fn join_leaps(items: &mut Vec<(Item, u64)>, diagnostics: &mut Diagnostics) {
    let mut joined: Vec<(Item, u64)> = Vec::with_capacity(items.len());
    // The place of the last move, while only marks have followed it.
    let mut last = None;
    for (item, line) in items.drain(..) {
        if let (Item::Move(next), Some(place)) = (&item, last)
            && let Some((Item::Move(capture), _)) = joined.get_mut::<usize>(place)
            && let Some(rest) = continuation(capture, next)
        {
            diagnostics.warn(
                line,
                format!("{} goes on from {}, and is read as the same move", quote(next), quote(capture)),
            );
            *capture = format!("{capture}x{rest}").replace('-', "x");
            continue;
        }
        last = match item {
            Item::Move(_) => Some(joined.len()),
            Item::Mark(_) => last,
            _ => None,
        };
        joined.push((item, line));
    }
    *items = joined;
}

/// The squares of `next` after its first, if it leaps on from where `capture` landed.
fn continuation<'a>(capture: &str, next: &'a str) -> Option<&'a str> {
    let (start, rest) = next.split_once(['-', 'x'])?;
    let before = capture.strip_suffix(start)?.strip_suffix(['-', 'x'])?;
    // A step changes the number by at most 5.
    let is_leap = |other: &str| match (other.parse::<u8>(), start.parse()) {
        (Ok(other), Ok(start)) => other.abs_diff(start) > 5,
        _ => true,
    };
    (is_leap(before) && is_leap(rest)).then_some(rest)
}
