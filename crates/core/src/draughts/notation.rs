//! Moves as people write them.

use std::str::FromStr;

use arrayvec::ArrayVec;

use super::{Move, MoveKind, Square};
use crate::game::illegal_move;
use crate::text::{DASHES, list, quote};
use crate::{Error, Result};

/// A square by its number, or as in chess with White at the foot of the board, where a1 is 29.
pub(super) fn read_square(written: &str) -> Result<Square> {
    let [file @ b'a'..=b'h', rank @ b'1'..=b'8'] = *written.to_ascii_lowercase().as_bytes() else {
        return written.parse();
    };
    let square = Square::new((b'8' - rank) * 4 + (file - b'a') / 2 + 1).filter(|_| file % 2 == rank % 2);
    square.ok_or_else(|| Error::usage(format!("{} is not a playing square, as a1 is", quote(written))))
}

/// A step or capture as written: two or more squares, with `-`, `x` or `:` between them in any mix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenMove(ArrayVec<Square, 10>);

impl FromStr for WrittenMove {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let malformed = || Error::usage(format!("{} is not a move such as 9-13 or 9x18x27", quote(written)));
        let mut squares = ArrayVec::new();
        for part in written.split(|c| DASHES.contains(&c) || matches!(c, 'x' | 'X' | ':' | '×')) {
            let part = part.trim();
            // The fast way first: a collection has millions of squares.
            let square = part.parse().or_else(|_| read_square(part));
            squares.try_push(square.map_err(|_| malformed())?).map_err(|_| malformed())?;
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
    let bare = written.trim().trim_end_matches(['!', '?', '*']);
    let candidates = match bare.parse::<WrittenMove>() {
        Ok(squares) => squares.candidates(legal),
        // Two digits alone are a square.
        Err(_) if bare.len() > 2 && bare.bytes().all(|byte| byte.is_ascii_digit()) => {
            legal.iter().copied().filter(|&known| is_unsigned_form(bare, known)).collect()
        }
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

/// Whether `digits` are the ends or the whole path of a move with no signs between them, as in `1115` or `0913`.
fn is_unsigned_form(digits: &str, known: Move) -> bool {
    let spells = |squares: &[Square]| {
        let rest = squares.iter().try_fold(digits, |rest, square| {
            rest.strip_prefix(&format!("{:02}", square.number()))
                .or_else(|| rest.strip_prefix(&square.to_string()))
        });
        rest == Some("")
    };
    known.kind() <= MoveKind::Capture && {
        let path: Vec<_> = known.path().collect();
        spells(&path) || spells(&[path[0], path[path.len() - 1]])
    }
}

/// The whole capture, if the written move `next` leaps on from where `capture` landed. No reply can start there.
pub fn joined_leaps(capture: &str, next: &str) -> Option<String> {
    let (start, rest) = next.split_once(['-', 'x'])?;
    let before = capture.strip_suffix(start)?.strip_suffix(['-', 'x'])?;
    // A step changes the number by at most 5.
    let is_leap = |other: &str| match (read_square(other), read_square(start)) {
        (Ok(other), Ok(start)) => other.number().abs_diff(start.number()) > 5,
        _ => other.contains(['-', 'x']),
    };
    (is_leap(before) && is_leap(rest)).then(|| format!("{capture}x{rest}").replace('-', "x"))
}

/// Splits at spaces and commas, drops move numbers such as `12.`, and keeps `huff 14` and `9x18 18x27` together.
pub(super) fn split_moves(written: &str) -> Vec<String> {
    let mut moves: Vec<String> = Vec::new();
    for word in written.split(|c: char| c.is_whitespace() || c == ',' || c == ';') {
        let word = match word.split_once('.') {
            Some((number, rest)) if number.bytes().all(|byte| byte.is_ascii_digit()) => {
                rest.trim_start_matches('.')
            }
            _ => word,
        };
        let whole = |last: &String| match last.eq_ignore_ascii_case("huff") {
            true => Some(format!("huff-{word}")),
            false => joined_leaps(last, word),
        };
        match moves.last().and_then(whole) {
            _ if word.is_empty() => {}
            Some(whole) => {
                moves.pop();
                moves.push(whole);
            }
            None => moves.push(word.to_owned()),
        }
    }
    moves
}
