//! Solving 32 positions at a time.
//!
//! A capture or a crowning leads to positions that are solved already, and those are looked up one by one. Men never
//! go back, so the rest is solved for one placing of the men after another, the most advanced first. Within such a
//! cell, verdicts spread along the kings' moves until none changes. What is still open then is drawn.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use multiversion::multiversion;
use parlour_core::draughts::{Colour, Position};
use parlour_core::{Result, Verdict, ones};
use parlour_jobs::Context;
use rayon::prelude::*;

use super::layout::{Material, Place};
use super::runs::{self, BLOCK};
use super::{Compressed, Smaller};
use crate::index::{LAST_ROW_BUT_ONE, Slice, backward, forward, squares_of, subset};

/// The words in one task of a thread.
const CHUNK: usize = 1 << 12;

/// What is known of 32 positions, for their mover.
#[derive(Clone, Copy, Default)]
struct Word {
    won: u32,
    lost: u32,
    captures: u32,
    /// Those with a move out of their cell that does not lose.
    escapes: u32,
}

impl Word {
    /// Takes in the moves, legal in the `lanes`, that lead to `next`.
    #[inline(always)]
    fn reach(&mut self, lanes: u32, next: &Self) {
        self.won |= lanes & next.lost;
        self.escapes |= lanes & !next.won;
    }
}

/// For Black to move, and for White.
type Words = Vec<[Word; 2]>;

/// Solves the materials with so many pieces on each side.
pub(super) fn solve(sides: [u32; 2], smaller: &impl Smaller, context: &Context) -> Result<Vec<Compressed>> {
    let materials = Material::all(sides);
    let job = format!("{} pieces against {}", sides[0], sides[1]);
    let total = materials.iter().map(|material| 2 * material.words() as u64).sum();
    let done = AtomicU64::new(0);
    let advance = |words: usize| {
        context.progress(&job, done.fetch_add(words as u64, Relaxed) + words as u64, total);
        context.check_stop()
    };
    let (mut crowned, mut compressed) = (Vec::new(), Vec::new());
    for level in materials.chunk_by(|a, b| a.men() == b.men()) {
        let solve = |&material: &Material| {
            let mut words = vec![[Word::default(); 2]; material.words()];
            words.par_chunks_mut(CHUNK).enumerate().try_for_each(|(chunk, words)| {
                look_up_exits(material, chunk * CHUNK, words, smaller, &crowned);
                advance(words.len())
            })?;
            Cells::new(material).solve(&mut words, advance).map(|()| (material, words))
        };
        crowned = level.par_iter().map(solve).collect::<Result<_>>()?;
        let movers = crowned
            .par_iter()
            .flat_map(|solved| (0..solved.0.movers()).into_par_iter().map(move |mover| (solved, mover)));
        compressed.par_extend(movers.map(|((material, words), mover)| compress(*material, words, mover)));
    }
    Ok(compressed)
}

/// Fills in the captures and crownings of the words from `first` on.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn look_up_exits<S: Smaller>(
    material: Material,
    first: usize,
    words: &mut [[Word; 2]],
    smaller: &S,
    crowned: &[(Material, Words)],
) {
    for (at, pair) in (first..).zip(words) {
        let (fixed, lanes) = material.unpack(at);
        for lane in ones(lanes.into()) {
            let (mut sets, bit) = (fixed, 1 << lane);
            sets[material.lane_set()] |= bit;
            let black =
                Position::from_sets(Colour::Black, sets[0] | sets[1], sets[2] | sets[3], sets[1] | sets[3]);
            for (mover, position) in [black, black.passed()].iter().enumerate() {
                let (word, captures) = (&mut pair[mover], position.can_capture());
                if !captures && sets[2 * mover] & LAST_ROW_BUT_ONE[mover] == 0 {
                    continue;
                }
                position.each_move(
                    #[inline(always)]
                    |chosen| {
                        let next = position.after(chosen);
                        let verdict = if captures {
                            smaller.verdict(&next)
                        } else if next.kings().count_ones() > position.kings().count_ones() {
                            crowned_verdict(&next, crowned)
                        } else {
                            return;
                        };
                        word.won |= bit * u32::from(verdict == Verdict::Loss);
                        word.escapes |= bit * u32::from(verdict != Verdict::Win);
                    },
                );
                word.captures |= bit * u32::from(captures);
            }
        }
        pair.iter_mut().for_each(|word| word.lost = word.captures & !word.escapes);
    }
}

#[inline(always)]
fn crowned_verdict(position: &Position, crowned: &[(Material, Words)]) -> Verdict {
    let Place { material, mover, word, lane } = Place::of(position);
    let (_, words) = crowned.iter().find(|(solved, _)| *solved == material).expect("it has one man fewer");
    match words[word][mover] {
        Word { won, .. } if won >> lane & 1 == 1 => Verdict::Win,
        Word { lost, .. } if lost >> lane & 1 == 1 => Verdict::Loss,
        _ => Verdict::Draw,
    }
}

/// A step of a piece that is not the lane piece: the square that it needs, and what it adds to the word's number.
type Step = (u32, isize);

struct Cells {
    material: Material,
    /// For each set and each of its ranks, the steps that crown no man.
    steps: [Vec<Vec<Step>>; 4],
}

/// A word of a cell that has open positions.
struct Open<'a> {
    word: usize,
    mover: usize,
    lanes: u32,
    taken: u32,
    king_steps: &'a [Step],
}

impl Cells {
    fn new(material: Material) -> Self {
        let steps = |set: usize, rank: usize| {
            let pieces = subset(set, material.fixed(set), rank);
            let from_square = |from: u32| {
                let ahead = [forward(1 << from), backward(1 << from)];
                let reached = if set % 2 == 1 { ahead[0] | ahead[1] } else { ahead[set / 2] };
                ones((reached & squares_of(set) & !pieces).into()).map(move |to| {
                    let ranks = Slice::rank(set, pieces ^ 1 << from ^ 1 << to) as isize - rank as isize;
                    (1 << to, ranks * material.stride(set) as isize)
                })
            };
            ones(pieces.into()).flat_map(from_square).collect()
        };
        Self {
            material,
            steps: [0, 1, 2, 3].map(|set| (0..material.size(set)).map(|rank| steps(set, rank)).collect()),
        }
    }

    fn solve(&self, words: &mut Words, advance: impl Fn(usize) -> Result<()>) -> Result<()> {
        let mut open = Vec::new();
        // A step raises the rank of Black's men, and lowers that of White's.
        for black in (0..self.material.size(0)).rev() {
            for white in 0..self.material.size(2) {
                self.open_cell([black, white], words, &mut open);
                while self.spread(words, &mut open) {
                    advance(0)?;
                }
            }
            advance(self.material.stride(0))?;
        }
        Ok(())
    }

    /// Takes in the steps of the men, whose sets have the ranks `men`, and lists the cell's words.
    fn open_cell<'a>(&'a self, men: [usize; 2], words: &mut Words, open: &mut Vec<Open<'a>>) {
        let (material, cell) = (self.material, self.material.stride(2));
        let first = men[0] * material.stride(0) + men[1] * cell;
        let white_kings = material.size(3);
        open.clear();
        for word in first..first + cell {
            let (sets, lanes) = material.unpack(word);
            let taken = sets[0] | sets[1] | sets[2] | sets[3];
            let kings = [(word - first) / white_kings, (word - first) % white_kings];
            for mover in (0..2).filter(|_| lanes != 0) {
                let mut known = words[word][mover];
                for &(to, by) in self.steps[2 * mover][men[mover]].iter().filter(|(to, _)| to & taken == 0) {
                    known.reach(
                        lanes & !known.captures & !to,
                        &words[word.wrapping_add_signed(by)][1 - mover],
                    );
                }
                words[word][mover] = known;
                open.push(Open {
                    word,
                    mover,
                    lanes,
                    taken,
                    king_steps: &self.steps[2 * mover + 1][kings[mover]],
                });
            }
        }
    }

    /// Makes one pass over a cell, and returns whether it settled anything.
    fn spread(&self, words: &mut Words, open: &mut Vec<Open<'_>>) -> bool {
        let (lane_set, mut settled) = (self.material.lane_set(), 0);
        let before =
            |squares| if lane_set == 2 { forward(squares) } else { forward(squares) | backward(squares) };
        open.retain(|&Open { word, mover, lanes, taken, king_steps }| {
            let (known, mut found) = (words[word][mover], Word::default());
            for &(to, by) in king_steps {
                found.reach(
                    if to & taken == 0 { !to } else { 0 },
                    &words[word.wrapping_add_signed(by)][1 - mover],
                );
            }
            if lane_set / 2 == mover {
                let next = words[word][1 - mover];
                found.won |= before(next.lost);
                found.escapes |= before(lanes & !next.won);
            }
            let unknown = lanes & !(known.captures | known.won | known.lost);
            let won = unknown & found.won;
            let lost = unknown & !(found.escapes | known.escapes);
            words[word][mover] = Word { won: known.won | won, lost: known.lost | lost, ..known };
            settled |= won | lost;
            unknown != won | lost
        });
        settled != 0
    }
}

fn compress(material: Material, words: &Words, mover: usize) -> Compressed {
    let mut compressed = Compressed { ends: Vec::new(), runs: Vec::new(), counts: [0; 3] };
    for (block, words) in words.chunks(BLOCK).enumerate() {
        let wanted = (block * BLOCK..).zip(words).map(|(at, pair)| {
            let Word { won, lost, captures, .. } = pair[mover];
            let (sets, lanes) = material.unpack(at);
            let highest = lanes & u32::MAX << sets[material.lane_set()].checked_ilog2().unwrap_or(0);
            let verdicts = [won, !(won | lost), lost].map(|bits| bits & highest);
            compressed
                .counts
                .iter_mut()
                .zip(verdicts)
                .for_each(|(count, bits)| *count += u64::from(bits.count_ones()));
            verdicts.map(|bits| bits & !captures)
        });
        runs::encode(wanted, &mut compressed.runs);
        compressed.ends.push(compressed.runs.len() as u32);
    }
    compressed
}
