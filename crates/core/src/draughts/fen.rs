//! Positions as PDN FENs, such as `B:W21,22,K30:B1-3,K9`.

use std::fmt;
use std::str::FromStr;

use super::{Colour, Position, Square};
use crate::text::{list, quote};
use crate::{Error, Result};

const MAX_PIECES: u32 = 12;
const MAX_FEN_BYTES: usize = 1000;

impl Position {
    /// Reads a FEN. A man on its crowning row is crowned, and its square is returned for the caller to warn of.
    pub fn read_fen(written: &str) -> Result<(Self, Vec<Square>)> {
        read(written).map_err(|error| error.at(format_args!("bad position {}", quote(written))))
    }
}

fn read(written: &str) -> Result<(Position, Vec<Square>)> {
    if written.len() > MAX_FEN_BYTES {
        return Err(Error::usage(format!("it is over {MAX_FEN_BYTES} bytes long")));
    }
    let fen = written.to_ascii_uppercase();
    let fields: Vec<_> =
        fen.trim().trim_matches('"').trim_end_matches('.').split(':').map(str::trim).collect();
    let [turn, first, second] = fields[..] else {
        return Err(Error::usage("a FEN has three parts, as in B:W21,22,K30:B1,2,K9"));
    };
    let turn = match turn {
        "B" => Colour::Black,
        "W" => Colour::White,
        _ => return Err(Error::usage(format!("the side to move must be B or W, not {}", quote(turn)))),
    };
    let sides = |black: &'_ str, white: &'_ str| {
        Some((black.strip_prefix('B')?.to_owned(), white.strip_prefix('W')?.to_owned()))
    };
    let (black, white) = sides(first, second)
        .or_else(|| sides(second, first))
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

fn read_side(colour: Colour, items: &str, occupied: &mut u32, kings: &mut u32) -> Result<u32> {
    let mut pieces = 0_u32;
    for item in items.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let range = item.strip_prefix('K').unwrap_or(item);
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last): (Square, Square) = (first.trim().parse()?, last.trim().parse()?);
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
