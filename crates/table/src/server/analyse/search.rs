//! Finding games in a file, by player, event, year or position.

use parlour_core::draughts::Position;
use parlour_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::collection::{Collection, Listing, StoredGame, folded, is_fen};

/// The games that one answer lists.
const PAGE: usize = 200;
const MAX_WORDS: usize = 16;
/// What people write between two players' names.
const VERSUS: [&str; 2] = ["v", "vs"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SearchQuery {
    /// Words that must all occur, or a FEN.
    text: String,
    /// The matches to pass over.
    #[serde(default)]
    skip: usize,
}

#[derive(Serialize)]
pub(super) struct Matches<'a> {
    count: usize,
    games: Vec<Match<'a>>,
}

#[derive(Serialize)]
struct Match<'a> {
    number: usize,
    /// Where the position first stands, in a search for one.
    ply: usize,
    #[serde(flatten)]
    listing: &'a Listing,
}

pub(super) fn find<'a>(file: &'a Collection, query: &SearchQuery) -> Result<Matches<'a>> {
    let position = match query.text.parse::<Position>() {
        Err(fault) if is_fen(&query.text) => return Err(fault),
        read => read.ok(),
    };
    let text = if position.is_some() { String::new() } else { folded(&query.text) };
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty() && !VERSUS.contains(word)).collect();
    if words.len() > MAX_WORDS {
        return Err(Error::usage(format!("a search may have at most {MAX_WORDS} words")));
    }
    let key = position.map(|position| position.key());
    let ply_in = |game: &StoredGame| match key {
        Some(key) => game.keys().iter().position(|&known| known == key),
        None => words.iter().all(|word| begins_a_word(word, &game.keywords)).then_some(0),
    };
    let all = (1..).zip(&file.games);
    let all =
        all.filter_map(|(number, game)| Some(Match { number, ply: ply_in(game)?, listing: &game.listing }));
    let all: Vec<_> = all.collect();
    Ok(Matches { count: all.len(), games: all.into_iter().skip(query.skip).take(PAGE).collect() })
}

/// So `king` finds Kingston, but not Hawking.
fn begins_a_word(word: &str, text: &str) -> bool {
    text.match_indices(word).any(|(place, _)| !text[..place].ends_with(char::is_alphanumeric))
}
