//! Tiles, hands and moves as people type them and programs print them: `6-4`, `6:4`, `6|4`, `64` or `<6:4>`.
//!
//! Brackets of any kind that hold two numbers are a tile, and any others are a list. The names that programs add, as in
//! `Domino(left=6, right=4)`, say nothing and are dropped.

use std::str::FromStr;

use super::{Move, Tile, TileSet};
use crate::game::illegal_move;
use crate::text::{DASHES, QUOTES, quote};
use crate::{Error, Result};

const OPENERS: [char; 5] = ['[', '(', '{', '<', '⟨'];
const CLOSERS: [char; 5] = [']', ')', '}', '>', '⟩'];
/// No program nests a hand more deeply.
const MAX_DEPTH: usize = 8;

/// Whether `c` can stand between the two numbers of a tile, outside brackets too.
fn is_joiner(c: char) -> bool {
    DASHES.contains(&c) || matches!(c, ':' | '|' | '/' | '_' | 'x' | '×' | '=')
}

/// The tiles and other moves in a list.
pub(super) fn split(written: &str) -> Vec<String> {
    let mut words = Vec::<String>::new();
    let flat = without_brackets(&without_labels(written));
    for piece in flat.split(|c: char| c.is_whitespace() || c == ',' || c == ';') {
        match words.last_mut() {
            _ if piece.is_empty() => {}
            Some(word) if word.ends_with(is_joiner) || piece.starts_with(is_joiner) => word.push_str(piece),
            _ => words.push(piece.into()),
        }
    }
    words
}

/// Drops quotation marks, the names of types and fields, and the `.0` of a float. Spells out Unicode's dominoes.
fn without_labels(written: &str) -> String {
    let unquoted = written.replace(QUOTES, " ").replace('\u{feff}', "");
    let (mut plain, mut rest) = (String::new(), unquoted.as_str());
    while let Some(c) = rest.chars().next() {
        let follows_number = plain.ends_with(|c: char| c.is_ascii_digit());
        let (token, after) = match c {
            '.' if follows_number => split_run(rest, |c| c.is_ascii_digit()),
            'a'..='z' | 'A'..='Z' if !follows_number => {
                split_run(rest, |c| c.is_ascii_alphanumeric() || c == '_' || c == '.')
            }
            _ => rest.split_at(c.len_utf8()),
        };
        rest = after;
        let is_name = c.is_ascii_alphabetic() && !follows_number && plain_move(token).is_none();
        if is_name && let Some(value) = after.trim_start().strip_prefix(['=', ':']) {
            rest = value;
        } else if let Some([first, second]) = pictured_numbers(c) {
            plain += &format!(" {first}-{second} ");
        } else {
            let is_type = after.starts_with(OPENERS) || after.starts_with(" {") || plain.ends_with('<');
            let is_empty_fraction = follows_number && token.trim_end_matches('0') == ".";
            if !(is_name && is_type || is_empty_fraction) {
                plain += token;
            }
        }
    }
    plain
}

/// Splits `text` after its first character, which is ASCII, and the run of those that `continue_it`.
fn split_run(text: &str, continue_it: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.len() - text[1..].trim_start_matches(continue_it).len())
}

/// The numbers of a tile in Unicode's block of dominoes, which lists all 49 lying and then all 49 standing.
fn pictured_numbers(c: char) -> Option<[u32; 2]> {
    let place = match c {
        '🀱'..='🁡' => u32::from(c) - u32::from('🀱'),
        '🁣'..='🂓' => u32::from(c) - u32::from('🁣'),
        _ => return None,
    };
    Some([place / 7, place % 7])
}

/// Writes each bracketed tile as `6-4`, and turns the brackets of lists into spaces.
fn without_brackets(written: &str) -> String {
    let (mut outer, mut inner) = (Vec::new(), String::new());
    for c in written.chars() {
        if OPENERS.contains(&c) && outer.len() < MAX_DEPTH {
            outer.push(std::mem::take(&mut inner));
        } else if CLOSERS.contains(&c)
            && let Some(before) = outer.pop()
        {
            let held = std::mem::replace(&mut inner, before);
            inner += &match two_digits(&held) {
                Some([first, second]) => format!(" {first}-{second} "),
                None => format!(" {held} "),
            };
        } else {
            inner.push(c);
        }
    }
    outer.push(inner);
    outer.join(" ")
}

/// The digits of a text that holds two, and between them at most a joiner or a comma.
fn two_digits(written: &str) -> Option<[u32; 2]> {
    let mut marks = written.trim().trim_end_matches(',').chars().filter(|c| !c.is_whitespace());
    let (first, second) = match [marks.next(), marks.next(), marks.next(), marks.next()] {
        [Some(a), Some(b), None, _] => (a, b),
        [Some(a), Some(between), Some(b), None] if is_joiner(between) || matches!(between, ',' | ';') => {
            (a, b)
        }
        _ => return None,
    };
    Some([first.to_digit(10)?, second.to_digit(10)?])
}

/// A move that is written with no brackets or labels.
fn plain_move(word: &str) -> Option<Move> {
    match two_digits(word) {
        Some([touching @ 0..=6, open @ 0..=6]) => {
            Some(Move::Lay { touching: touching as u8, open: open as u8 })
        }
        _ if word.eq_ignore_ascii_case("pass") => Some(Move::Pass),
        _ if word.eq_ignore_ascii_case("draw") => Some(Move::Draw),
        _ => None,
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let unwrapped = || match &split(written)[..] {
            [word] => plain_move(word),
            _ => None,
        };
        plain_move(written).or_else(unwrapped).ok_or_else(|| not_a_tile(written))
    }
}

fn not_a_tile(written: &str) -> Error {
    Error::usage(format!("{} is not a tile: write two numbers from 0 to 6, such as 6-4", quote(written)))
}

impl FromStr for Tile {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        written.parse::<Move>()?.tile().ok_or_else(|| not_a_tile(written))
    }
}

impl FromStr for TileSet {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        split(written).iter().try_fold(Self::EMPTY, |set, word| match word.parse()? {
            tile if set.contains(tile) => Err(Error::usage(format!("the tile {tile} is given twice"))),
            tile => Ok(set | tile.into()),
        })
    }
}

/// Splits a draw that names its tile, as `draw:6-4` does, into the move and the tile. Any other move is left whole.
pub(super) fn split_draw(written: &str) -> Result<(&str, Option<Tile>)> {
    match written.split_once([':', '=']) {
        Some((draw, tile)) if draw.eq_ignore_ascii_case("draw") => Ok((draw, Some(tile.parse()?))),
        _ => Ok((written, None)),
    }
}

/// A tile that fits only one way round may be written either way.
pub(super) fn read_move(written: &str, legal: &[Move]) -> Result<Move> {
    let found = written.parse::<Move>().ok().and_then(|typed| {
        let same_tile =
            || legal.iter().find(|known| known.tile().is_some_and(|tile| Some(tile) == typed.tile()));
        legal.iter().find(|&&known| known == typed).or_else(same_tile)
    });
    found.copied().ok_or_else(|| illegal_move(written, legal))
}
