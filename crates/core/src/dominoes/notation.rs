//! Tiles, hands and moves as people type them: `6-4`, `6:4`, `6|4`, `[6,4]` or `64`.

use std::str::FromStr;

use super::{Move, Tile, TileSet};
use crate::game::illegal_move;
use crate::text::quote;
use crate::{Error, Result};

const JOINERS: [char; 5] = ['-', ':', '|', '/', '–'];

/// Splits at spaces, commas and semicolons, except inside one tile, as in `[6, 4]` or `6 | 4`.
pub(super) fn split(written: &str) -> Vec<String> {
    let written = written.trim();
    // A whole list may stand in brackets, as Python prints one.
    let inner = written.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let is_list = |inner: &&str| match inner.find(['[', '(', ']']) {
        Some(place) => !inner[place..].starts_with(']'),
        None => inner.matches(|c: char| c.is_ascii_digit()).count() > 2,
    };
    let (mut words, mut bracketed, mut parted) = (Vec::<String>::new(), false, true);
    for c in inner.filter(is_list).unwrap_or(written).chars().filter(|c| !matches!(c, '"' | '\'')) {
        let joined = JOINERS.contains(&c) || words.last().is_some_and(|word| word.ends_with(JOINERS));
        let is_gap = !bracketed && (c.is_whitespace() || c == ',' || c == ';');
        let opens = !bracketed && matches!(c, '[' | '(');
        match words.last_mut() {
            _ if is_gap => {}
            Some(word) if !opens && (!parted || joined) => word.push(c),
            _ => words.push(c.into()),
        }
        let closes = bracketed && matches!(c, ']' | ')');
        bracketed = (bracketed || opens) && !closes;
        parted = is_gap || closes;
    }
    words
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let bare = written.trim().trim_matches(['[', ']', '(', ')']).trim();
        if bare.eq_ignore_ascii_case("pass") {
            return Ok(Self::Pass);
        } else if bare.eq_ignore_ascii_case("draw") {
            return Ok(Self::DRAW);
        }
        let is_joiner = |c: char| JOINERS.contains(&c) || c == ',';
        let mut marks = bare.chars().filter(|c| !c.is_whitespace());
        let number = |c: char| c.to_digit(7).map(|number| number as u8);
        let numbers = match [marks.next(), marks.next(), marks.next(), marks.next()] {
            [Some(a), Some(b), None, _] => number(a).zip(number(b)),
            [Some(a), Some(joiner), Some(b), None] if is_joiner(joiner) => number(a).zip(number(b)),
            _ => None,
        };
        numbers.map(|(touching, open)| Self::Lay { touching, open }).ok_or_else(|| not_a_tile(written))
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
