//! Principal variation search under English rules.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use multiversion::multiversion;
use parlour_core::draughts::{Move, Position, QUIET_LIMIT, State};
use parlour_endgames::Tables;

use crate::Evaluator;
use crate::transpositions::{Bound, Entry, NO_MOVE, Transpositions, UNJUDGED};

/// The score of having just won. Each ply to the win takes one from it.
pub(crate) const WIN: i32 = 30_000;
/// Scores beyond this are certain.
pub(crate) const CERTAIN: i32 = WIN - 1000;
/// Depths are counted in fractions of a ply, for fine reductions.
pub(crate) const PLY: i32 = 8;
const DEEPEST: usize = 160;
const NODES_PER_CLOCK_LOOK: u64 = 256;

// What a selective search leaves out. Depths are in fractions of a ply.
/// A position is clearly outside the bounds if its own score is, by this and `MARGIN_PER_PLY` for each ply to go.
const MARGIN: i32 = 12;
const MARGIN_PER_PLY: i32 = 5;
const THREAT_MARGIN: i32 = 40;
/// Up to this depth, a position that is clearly too good is not searched at all.
const PRUNING_DEPTH: i32 = 6 * PLY;
/// Any other that is clearly outside loses this much depth.
const OUTSIDE_REDUCTION: i32 = 12;
/// A move loses this much depth for each halving of its chance beside the likeliest move's.
const REDUCTION_PER_HALVING: i32 = 9;
/// Nearer the leaves, the policy costs more than it saves.
const POLICY_DEPTH: i32 = 2 * PLY;
const FORCED_MOVE_DEPTH: i32 = 6;

#[derive(Clone, Copy)]
struct Candidate {
    choice: Move,
    rank: i32,
    reduction: i32,
}

/// A node's place in the search.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub depth: i32,
    pub ply: usize,
    /// The plies in a row with no capture and no man moved.
    pub quiet: usize,
    pub alpha: i32,
    pub beta: i32,
}

pub(crate) struct Search<E> {
    pub evaluator: E,
    pub table: Transpositions,
    pub tables: Option<Arc<Tables>>,
    /// Whether unpromising moves are searched less deeply. If not, every line is followed to the full depth.
    pub selective: bool,
    /// The keys of the game's positions and then the search's, up to the present node.
    pub keys: Vec<u64>,
    pub nodes: u64,
    pub deadline: Option<Instant>,
    pub stop: Arc<AtomicBool>,
    pub out_of_time: bool,
    history: Vec<i32>,
    candidates: Vec<Candidate>,
    moves: Vec<Move>,
    chances: Vec<f32>,
}

impl<E: Evaluator> Search<E> {
    pub fn new(evaluator: E, table: Transpositions) -> Self {
        Self {
            evaluator,
            table,
            tables: None,
            selective: false,
            keys: Vec::new(),
            nodes: 0,
            deadline: None,
            stop: Arc::default(),
            out_of_time: false,
            history: vec![0; 2 << 12],
            candidates: Vec::new(),
            moves: Vec::new(),
            chances: Vec::new(),
        }
    }

    /// The one of `moves` to try first at the root, if there is a reason to prefer one.
    pub fn likeliest(&mut self, state: &State, moves: &[Move]) -> Option<Move> {
        let remembered = self.table.get(state.position().key()).best;
        if state.offence().is_some() || moves.contains(&remembered) {
            return Some(remembered);
        }
        self.evaluator.chances(state.position(), moves, &mut self.chances);
        moves.iter().zip(&self.chances).max_by(|a, b| a.1.total_cmp(b.1)).map(|(&choice, _)| choice)
    }

    pub fn forget(&mut self) {
        self.table.clear();
        self.history.fill(0);
    }

    #[inline(always)]
    fn visit(&mut self, position: &Position, frame: Frame) -> i32 {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_CLOCK_LOOK) {
            self.out_of_time |= self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            self.out_of_time |= self.stop.load(Ordering::Relaxed);
        }
        let must_capture = position.can_capture();
        if !must_capture && !position.can_move() {
            return frame.ply as i32 - WIN;
        }
        let key = position.key();
        if frame.quiet >= QUIET_LIMIT || self.is_repetition(key, frame.quiet) || frame.ply >= DEEPEST {
            return 0;
        }
        if let Some(known) = self.tables.as_ref().and_then(|tables| tables.probe(position)) {
            return (1 - known.verdict as i32)
                * (WIN - frame.ply as i32 - i32::from(known.plies.unwrap_or(0)));
        }
        let mut entry = self.table.get(key);
        if let Some(score) = settled_score(&entry, &frame) {
            return score;
        }
        let mut frame = frame;
        if !must_capture && (frame.depth <= 0 || self.selective) {
            if entry.judged == UNJUDGED {
                entry.judged = self.evaluator.score(position).clamp(-CERTAIN / 2, CERTAIN / 2) as i16;
                self.table.put(key, entry);
            }
            // A lead shrinks while the game makes no progress, so that the side ahead presses on.
            let judged = i32::from(entry.judged) * (256 - frame.quiet as i32) / 256;
            // A selective search looks one ply further when a piece is about to be taken.
            let is_threatened = self.selective && position.passed().can_capture();
            if frame.depth <= if is_threatened { -PLY } else { 0 } {
                return judged;
            }
            let margin =
                MARGIN + MARGIN_PER_PLY * frame.depth / PLY + if is_threatened { THREAT_MARGIN } else { 0 };
            if frame.depth > 0 && frame.beta == frame.alpha + 1 && frame.beta.abs() < CERTAIN {
                let is_too_good = judged - margin >= frame.beta;
                if is_too_good && frame.depth <= PRUNING_DEPTH {
                    return judged - margin;
                } else if is_too_good || judged + margin <= frame.alpha {
                    frame.depth -= OUTSIDE_REDUCTION;
                }
            }
        }
        self.keys.push(key);
        let (score, best) = self.try_moves(position, frame, entry.best);
        self.keys.pop();
        if !self.out_of_time {
            (entry.score, entry.depth) =
                (shift_win(score, frame.ply as i32) as i16, frame.depth.max(0) as i16);
            entry.bound = match score {
                _ if score >= frame.beta => Bound::AtLeast,
                _ if score <= frame.alpha => Bound::AtMost,
                _ => Bound::Exact,
            };
            entry.best = if score > frame.alpha { best } else { entry.best };
            self.table.put(key, entry);
        }
        score
    }

    #[inline(always)]
    fn is_repetition(&self, key: u64, quiet: usize) -> bool {
        quiet >= 4 && self.keys.iter().rev().take(quiet).skip(3).step_by(2).any(|&earlier| earlier == key)
    }

    #[inline(always)]
    fn try_moves(&mut self, position: &Position, frame: Frame, remembered: Move) -> (i32, Move) {
        let first = self.list(position, frame.depth, remembered);
        let end = self.candidates.len();
        let depth = frame.depth - if self.selective && end == first + 1 { FORCED_MOVE_DEPTH } else { PLY };
        let (mut alpha, mut best) = (frame.alpha, (-WIN, NO_MOVE));
        for at in first..end {
            let top = (at..end).fold(at, |top, next| {
                if self.candidates[next].rank > self.candidates[top].rank { next } else { top }
            });
            self.candidates.swap(at, top);
            let Candidate { choice, reduction, .. } = self.candidates[at];
            let (next, quiet) =
                (position.after(choice), if position.is_quiet(choice) { frame.quiet + 1 } else { 0 });
            let below = |depth, alpha: i32, beta: i32| Frame {
                depth,
                ply: frame.ply + 1,
                quiet,
                alpha: -beta,
                beta: -alpha,
            };
            let mut score = alpha + 1;
            if at > first && reduction > 0 && depth > 0 {
                score = -search(self, &next, below(depth - reduction, alpha, alpha + 1));
            }
            if at > first && score > alpha && frame.beta > alpha + 1 {
                score = -search(self, &next, below(depth, alpha, alpha + 1));
            }
            if score > alpha {
                score = -search(self, &next, below(depth, alpha, frame.beta));
            }
            if score > best.0 {
                (best, alpha) = ((score, choice), alpha.max(score));
            }
            if self.out_of_time || score >= frame.beta {
                self.reward(position, first..=at, frame.depth);
                break;
            }
        }
        self.candidates.truncate(first);
        best
    }

    /// Appends the moves to the candidates, and returns the place of the first.
    #[inline(always)]
    fn list(&mut self, position: &Position, depth: i32, remembered: Move) -> usize {
        self.moves.clear();
        position.each_move(|found| self.moves.push(found));
        self.chances.clear();
        if self.selective && self.moves.len() > 1 && depth > POLICY_DEPTH {
            self.evaluator.chances(position, &self.moves, &mut self.chances);
        }
        let first = self.candidates.len();
        let likeliest = self.chances.iter().fold(0.0, |greatest: f32, &chance| greatest.max(chance));
        let is_reducible = self.selective && !position.can_capture();
        for (index, &choice) in self.moves.iter().enumerate() {
            let merit = self.history[history_index(position, choice)];
            let (rank, reduction) = match self.chances.get(index) {
                Some(&chance) => {
                    // A float's bits rise with its logarithm, 2^23 to each doubling.
                    let halvings = (likeliest.to_bits() as i32 - chance.to_bits() as i32) >> 15;
                    (
                        merit / 64 - halvings,
                        (REDUCTION_PER_HALVING * halvings / 256 - merit / 4096).min(depth / 2 + PLY),
                    )
                }
                None if is_reducible && depth >= 2 * PLY && merit <= 0 => (merit, PLY + depth / 8),
                None => (merit + (choice.captured().count() << 16) as i32, 0),
            };
            let rank = if choice == remembered { i32::MAX } else { rank };
            self.candidates.push(Candidate { choice, rank, reduction });
        }
        first
    }

    /// Raises the history of the last of the `tried` candidates, which refuted a line, and lowers the others'.
    #[inline(always)]
    fn reward(&mut self, position: &Position, tried: std::ops::RangeInclusive<usize>, depth: i32) {
        const MAX_MERIT: i32 = 16_384;
        let (last, bonus) = (*tried.end(), (depth.max(0) * 16).min(2048));
        for at in tried {
            let merit = &mut self.history[history_index(position, self.candidates[at].choice)];
            *merit += if at == last { bonus } else { -bonus } - *merit * bonus / MAX_MERIT;
        }
    }
}

/// The score of `position` for its side to move, exact if it lies strictly within the frame's bounds.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(crate) fn search<E: Evaluator>(searcher: &mut Search<E>, position: &Position, frame: Frame) -> i32 {
    searcher.visit(position, frame)
}

#[inline(always)]
fn history_index(position: &Position, choice: Move) -> usize {
    (position.turn() as usize) << 12 | choice.ends_index()
}

/// The table counts a win's plies from its own position, and the search from the root.
#[inline(always)]
fn shift_win(score: i32, plies: i32) -> i32 {
    if score.abs() > CERTAIN { score + score.signum() * plies } else { score }
}

#[inline(always)]
fn settled_score(entry: &Entry, frame: &Frame) -> Option<i32> {
    let score = shift_win(entry.score.into(), -(frame.ply as i32));
    let is_enough = match entry.bound {
        Bound::Unknown => false,
        Bound::AtLeast => score >= frame.beta,
        Bound::AtMost => score <= frame.alpha,
        Bound::Exact => true,
    };
    // The table knows nothing of how a position was reached, so the main line, where repetitions decide, ignores it.
    (is_enough && i32::from(entry.depth) >= frame.depth && frame.beta == frame.alpha + 1).then_some(score)
}
