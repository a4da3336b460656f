//! The tables in memory: opening them, and looking things up.

use std::path::Path;

use parlour_core::draughts::{Move, Position};
use parlour_core::random::{Rng, below};
use parlour_core::{Error, Result, Verdict};

use crate::file::TableFile;
use crate::index::{locate, position, position_at, squares_of};
use crate::value::NO_POSITION;
use crate::verdicts::Verdicts;
use crate::{MAX_PIECES, Value, file};

pub(crate) const FEWEST_PIECES: u32 = 2;

/// The value of every position with up to some number of pieces. Five pieces take 187 MB, so share them.
pub struct Tables {
    /// A byte for each index, for two pieces, for three, and so on.
    pub(crate) tables: Vec<Vec<u8>>,
    /// For one more piece.
    pub(crate) verdicts: Option<Verdicts>,
}

/// What the table for one number of pieces holds, for Black to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of pieces.
    pub pieces: u32,
    /// The positions in which both sides have a piece.
    pub positions: u64,
    /// Those that the mover wins, draws and loses.
    pub counts: [u64; 3],
    /// The plies of the longest win, or 0 if the table has only verdicts.
    pub longest_win: u16,
    /// A position that takes that long.
    pub hardest: Option<Position>,
}

impl Tables {
    /// Loads the tables that `folder` has, of up to `most_pieces`.
    pub fn open(folder: &Path, most_pieces: u32) -> Result<Self> {
        let wanted = FEWEST_PIECES..=most_pieces.clamp(FEWEST_PIECES, MAX_PIECES);
        let present = wanted.take_while(|&pieces| TableFile::Distances { pieces }.path(folder).exists());
        let tables = present.map(|pieces| file::read(folder, pieces)).collect::<Result<Vec<_>>>()?;
        if tables.is_empty() {
            let folder = folder.display();
            let remedy = format!("make them with `parlour endgames build --pieces 4 --out {folder}`");
            return Err(Error::failure(format!("there are no endgame tables in {folder}; {remedy}")));
        }
        let mut opened = Self { tables, verdicts: None };
        if most_pieces > opened.pieces() {
            opened.verdicts = Verdicts::open(folder, opened.pieces() + 1)?;
        }
        Ok(opened)
    }

    /// The most pieces that they cover.
    #[inline(always)]
    pub fn pieces(&self) -> u32 {
        self.tables.len() as u32 + FEWEST_PIECES - 1 + u32::from(self.verdicts.is_some())
    }

    /// The value of `position` for the side to move, unless it has too many pieces. It knows no draw rules: for
    /// a game in progress, see [`under_rules`](Self::under_rules).
    #[inline(always)]
    pub fn probe(&self, position: &Position) -> Option<Value> {
        (position.piece_count() <= self.pieces()).then(|| self.value_of(position))
    }

    /// Each legal move under English rules with its value for the mover, the best first.
    pub fn moves(&self, position: &Position) -> Option<Vec<(Move, Value)>> {
        let mut moves = Vec::new();
        if self.probe(position)?.plies != Some(0) {
            position
                .each_move(|ply| moves.push((ply, self.value_of(&position.after(ply)).one_ply_earlier())));
        }
        moves.sort_by_key(|&(ply, value)| (std::cmp::Reverse(value), ply));
        Some(moves)
    }

    /// Any position with just `pieces` and Black to move, each equally likely, if they cover that many.
    pub fn sample(&self, pieces: u32, rng: &mut Rng) -> Option<Position> {
        if self.verdicts.is_some() && pieces == self.pieces() {
            return std::iter::repeat_with(|| scatter(pieces, rng)).flatten().next();
        }
        let indices = self.table(pieces)?.len();
        std::iter::repeat_with(|| position_at(pieces, below(rng, indices))).flatten().next()
    }

    /// One summary for each number of pieces. It reads every byte.
    pub fn summaries(&self) -> Vec<Summary> {
        let last = self.verdicts.as_ref().map(Verdicts::counts).map(|counts| Summary {
            pieces: self.pieces(),
            positions: counts.iter().sum(),
            counts,
            longest_win: 0,
            hardest: None,
        });
        (FEWEST_PIECES..)
            .zip(&self.tables)
            .map(|(pieces, table)| summarise(pieces, table))
            .chain(last)
            .collect()
    }

    fn table(&self, pieces: u32) -> Option<&Vec<u8>> {
        self.tables.get(pieces.checked_sub(FEWEST_PIECES)? as usize)
    }

    /// The value of a position that has few enough pieces.
    #[inline(always)]
    pub(crate) fn value_of(&self, position: &Position) -> Value {
        match position.from_mover() {
            [0, 0, _, _] => Value::LOST,
            [_, _, 0, 0] => {
                if position.can_move() {
                    Value::WON
                } else {
                    Value::LOST
                }
            }
            _ if position.piece_count() >= self.tables.len() as u32 + FEWEST_PIECES => {
                self.verdict_of(position)
            }
            sets => {
                let (pieces, index) = locate(sets);
                Value::from_byte(self.tables[pieces - FEWEST_PIECES as usize][index])
            }
        }
    }

    /// The verdicts leave out the positions with a capture, whose values follow from the tables of distances.
    #[inline(never)]
    fn verdict_of(&self, position: &Position) -> Value {
        match &self.verdicts {
            Some(verdicts) if position.can_move() && !position.can_capture() => {
                Value { verdict: verdicts.probe(position), plies: None }
            }
            _ => {
                let mut best = Value::LOST;
                position
                    .each_move(|ply| best = best.max(self.value_of(&position.after(ply)).one_ply_earlier()));
                best
            }
        }
    }
}

/// So many pieces of random kinds on random squares, if that is a position with both sides in it.
fn scatter(pieces: u32, rng: &mut Rng) -> Option<Position> {
    let mut sets = [0; 4];
    for _ in 0..pieces {
        let set = below(rng, 4);
        sets[set] |= 1 << below(rng, 32) & squares_of(set);
    }
    let has_both = sets[0] | sets[1] != 0 && sets[2] | sets[3] != 0;
    position(sets).filter(|position| has_both && position.piece_count() == pieces)
}

fn summarise(pieces: u32, table: &[u8]) -> Summary {
    let mut histogram = [0_u64; 256];
    table.iter().for_each(|&byte| histogram[usize::from(byte)] += 1);
    let (mut counts, mut longest) = ([0; 3], Value::WON);
    for byte in (0..NO_POSITION).filter(|&byte| histogram[usize::from(byte)] > 0) {
        let value = Value::from_byte(byte);
        counts[value.verdict as usize] += histogram[usize::from(byte)];
        longest = if value.verdict == Verdict::Win { value } else { longest };
    }
    let hardest =
        table.iter().position(|&byte| byte == longest.byte()).and_then(|at| position_at(pieces, at));
    Summary {
        pieces,
        positions: counts.iter().sum(),
        counts,
        longest_win: longest.plies.unwrap_or(0),
        hardest,
    }
}
