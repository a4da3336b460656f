//! The text of a variation, in which every move is an [`Item::Move`].
//!
//! In draughts it is PDN. In dominoes it has the same brackets, but `pass` and `1-0` are moves.

use parlour_core::draughts::Draughts;
use parlour_records::{Item, answer_as_comment, join_items, parse_variation, split_answer};

use crate::game::TableGame;

/// The items between a variation's brackets. Text that is no variation is one comment.
pub(super) fn read_items(game: TableGame, text: &str) -> Vec<Item> {
    let TableGame::Draughts(rules) = game else { return read_tiles(text) };
    let Some(bracketed) = parse_variation(text) else { return vec![Item::Comment(format!("({text})"))] };
    let mut items = Vec::new();
    for item in &bracketed[1..bracketed.len() - 1] {
        if let Item::Comment(comment) = item
            && rules == Draughts::Household
            && let Some((answer, rest)) = split_answer(comment)
        {
            items.push(Item::Move(answer));
            items.extend((!rest.is_empty()).then(|| Item::Comment(rest.into())));
        } else {
            items.push(item.clone());
        }
    }
    items
}

fn read_tiles(text: &str) -> Vec<Item> {
    let mut items = Vec::new();
    for piece in text.split('}') {
        let (moves, comment) = piece.split_once('{').unwrap_or((piece, ""));
        for word in moves.replace('(', " ( ").replace(')', " ) ").split_whitespace() {
            let played = word.trim_end_matches(['!', '?']);
            match played {
                "(" => items.push(Item::Open),
                ")" => items.push(Item::Close),
                number if number.is_empty() || number.ends_with('.') => {}
                _ => items.push(Item::Move(played.into())),
            }
            items.extend((played != word).then(|| Item::Mark(word[played.len()..].into())));
        }
        items.extend((!comment.is_empty()).then(|| Item::Comment(comment.into())));
    }
    items
}

pub(super) fn write_items(game: TableGame, items: Vec<Item>) -> String {
    join_items(items.into_iter().map(|item| match (&item, game) {
        (Item::Move(played), TableGame::Draughts(_)) => answer_as_comment(played).map_or(item, Item::Comment),
        _ => item,
    }))
}
