//! Moves as people write them.

use std::str::FromStr;

use arrayvec::ArrayVec;

use super::{Move, MoveKind, Square};
use crate::game::illegal_move;
use crate::text::{list, quote};
use crate::{Error, Result};

/// A step or capture as written: two or more squares, with `-`, `x` or `:` between them in any mix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenMove(ArrayVec<Square, 10>);

impl FromStr for WrittenMove {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let malformed = || Error::usage(format!("{} is not a move such as 9-13 or 9x18x27", quote(written)));
        let mut squares = ArrayVec::new();
        for part in written.split(['-', 'x', 'X', ':', '×', '–']) {
            squares.try_push(part.trim().parse().map_err(|_| malformed())?).map_err(|_| malformed())?;
        }
        if squares.len() < 2 { Err(malformed()) } else { Ok(Self(squares)) }
    }
}

impl WrittenMove {
    /// The moves among `legal` that it can mean: the one with just this path, or else those with the same ends
    /// that land on its other squares in order.
    pub fn candidates(&self, legal: &[Move]) -> Vec<Move> {
        let (first, between, last) = (self.0[0], &self.0[1..self.0.len() - 1], self.0[self.0.len() - 1]);
        let fits = |known: &Move| {
            let mut landings = known.path().skip(1);
            known.kind() <= MoveKind::Capture
                && Square::at_place(known.first_place()) == first
                && between.iter().all(|square| landings.any(|landing| landing == *square))
                && landings.last() == Some(last)
        };
        let mut fitting: Vec<_> = legal.iter().copied().filter(fits).collect();
        if let Some(&exact) = fitting.iter().find(|known| known.path().count() == self.0.len()) {
            fitting.retain(|known| *known == exact);
        }
        fitting.sort();
        fitting
    }
}

pub(super) fn read_move(written: &str, legal: &[Move]) -> Result<Move> {
    let candidates = match written.trim().trim_end_matches(['!', '?']).parse::<WrittenMove>() {
        Ok(squares) => squares.candidates(legal),
        Err(_) => {
            let letters = |text: &str| text.to_lowercase().replace(['-', ' '], "");
            let named = |known: &Move| {
                known.kind() >= MoveKind::Huff && letters(&known.to_string()) == letters(written)
            };
            legal.iter().copied().filter(named).collect()
        }
    };
    match candidates[..] {
        [] => Err(illegal_move(written, legal)),
        [only] => Ok(only),
        _ => Err(Error::usage(format!("{} is ambiguous: it can be {}", quote(written), list(candidates)))),
    }
}

/// Splits at spaces and commas, drops move numbers such as `12.`, and keeps `huff 14` together.
pub(super) fn split_moves(written: &str) -> Vec<String> {
    let mut moves: Vec<String> = Vec::new();
    for word in written.split(|c: char| c.is_whitespace() || c == ',' || c == ';') {
        let word = match word.split_once('.') {
            Some((number, rest)) if number.bytes().all(|byte| byte.is_ascii_digit()) => {
                rest.trim_start_matches('.')
            }
            _ => word,
        };
        match moves.last_mut() {
            _ if word.is_empty() => {}
            Some(last) if last.eq_ignore_ascii_case("huff") => *last = format!("huff-{word}"),
            _ => moves.push(word.to_owned()),
        }
    }
    moves
}
