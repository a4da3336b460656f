//! Positions as PDN FENs, such as `B:W21,22,K30:B1-3,K9`.

use std::fmt;
use std::str::FromStr;

use super::notation::read_square;
use super::{Colour, Position, Square};
use crate::text::{DASHES, QUOTES, list, quote};
use crate::{Error, Result};

const MAX_PIECES: u32 = 12;
const MAX_FEN_BYTES: usize = 1000;

impl Position {
    /// Reads a FEN, which may still have its tag or quotes around it, and may have algebraic squares.
    ///
    /// A man on its crowning row is crowned, and its square is returned for the caller to warn of.
    pub fn read_fen(written: &str) -> Result<(Self, Vec<Square>)> {
        read(written).map_err(|error| error.at(format_args!("bad position {}", quote(written))))
    }
}

fn read(written: &str) -> Result<(Position, Vec<Square>)> {
    if written.len() > MAX_FEN_BYTES {
        return Err(Error::usage(format!("it is over {MAX_FEN_BYTES} bytes long")));
    }
    let fen = written.to_ascii_uppercase().replace(DASHES, "-");
    let mut fields: Vec<_> = unwrapped(&fen).split([':', ';']).map(str::trim).collect();
    // Lidraughts and others end with counts of moves, as in `:H0:F1`.
    let is_count = |field: &str| field.strip_prefix(['H', 'F']).is_some_and(|n| n.parse::<u32>().is_ok());
    while fields.pop_if(|field| is_count(field)).is_some() {}
    let [turn, _, _, ..] = fields[..] else {
        return Err(Error::usage("a FEN has three parts, as in B:W21,22,K30:B1,2,K9"));
    };
    let Some((turn, "")) = split_colour(turn) else {
        return Err(Error::usage(format!("the side to move must be B or W, not {}", quote(turn))));
    };
    let lists: Option<Vec<_>> = fields[1..].iter().map(|field| split_colour(field)).collect();
    let side = |colour| {
        let own = lists.iter().flatten().filter(|(owner, _)| *owner == colour);
        own.map(|(_, items)| items.to_string()).reduce(|items, more| items + "," + &more)
    };
    let (black, white) = side(Colour::Black)
        .zip(side(Colour::White))
        .ok_or_else(|| Error::usage("it needs one list of pieces that starts with W and one with B"))?;
    let (mut occupied, mut kings) = (0, 0);
    let black = read_side(Colour::Black, &black, &mut occupied, &mut kings)?;
    let white = read_side(Colour::White, &white, &mut occupied, &mut kings)?;
    if occupied == 0 {
        return Err(Error::usage("it has no pieces"));
    }
    let uncrowned = (black & 0xf000_0000 | white & 0xf) & !kings;
    Ok((Position::from_sets(turn, black, white, kings | uncrowned), squares(uncrowned).collect()))
}

/// A FEN without the tag, the setup or the quotes that it was copied with.
fn unwrapped(fen: &str) -> &str {
    let is_wrapping = |c: char| c.is_whitespace() || QUOTES.contains(&c) || "[]/.:;=".contains(c);
    fen.trim_matches(is_wrapping).trim_start_matches("FEN").trim_matches(is_wrapping)
}

/// The colour with which a field starts, and the rest. In America the black pieces are red.
fn split_colour(field: &str) -> Option<(Colour, &str)> {
    let black = field.strip_prefix(['B', 'R']).map(|rest| (Colour::Black, rest));
    black.or_else(|| Some((Colour::White, field.strip_prefix('W')?)))
}

fn read_side(colour: Colour, items: &str, occupied: &mut u32, kings: &mut u32) -> Result<u32> {
    let mut pieces = 0_u32;
    let items = items.split_whitespace().collect::<Vec<_>>().join(" ");
    let items = items.replace("K ", "K").replace(" -", "-").replace("- ", "-");
    for item in items.split([',', ' ']).filter(|item| !item.is_empty()) {
        let range = item.strip_prefix('K').unwrap_or(item);
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last) = (read_square(first)?, read_square(last)?);
        if first > last {
            return Err(Error::usage(format!("the range {} runs backwards", quote(range))));
        }
        for number in first.number()..=last.number() {
            let bit = 1 << (number - 1);
            if *occupied & bit != 0 {
                return Err(Error::usage(format!("square {number} is given twice")));
            }
            *occupied |= bit;
            pieces |= bit;
            *kings |= if item.starts_with('K') { bit } else { 0 };
        }
    }
    match pieces.count_ones() {
        ..=MAX_PIECES => Ok(pieces),
        count => {
            Err(Error::usage(format!("{colour} has {count} pieces, and a side has at most {MAX_PIECES}")))
        }
    }
}

fn squares(set: u32) -> impl Iterator<Item = Square> {
    Square::all().filter(move |square| set >> (square.number() - 1) & 1 != 0)
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        Self::read_fen(written).map(|(position, _)| position)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written =
            |square: Square| format!("{}{square}", if self.kings & square.bit() != 0 { "K" } else { "" });
        let side = |colour| list(squares(self.pieces(colour)).map(written)).replace(' ', "");
        let turn = if self.turn() == Colour::Black { 'B' } else { 'W' };
        write!(f, "{turn}:W{}:B{}", side(Colour::White), side(Colour::Black))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
