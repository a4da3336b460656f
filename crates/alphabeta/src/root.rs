//! Iterative deepening at the root, under either rule set.
//!
//! Since `compel` is always open, neglecting a capture never gains, so below an answer the household game has the
//! value of the English one.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use parlour_core::draughts::{Draughts, Move, State};
use parlour_core::{Game, Turn};

use crate::Evaluator;
use crate::score::{CERTAIN, MAX_JUDGED, WIN};
use crate::search::{Frame, Search, search};
use crate::selectivity::{ASPIRATION, PLY};
use crate::transpositions::MoveTag;

/// When a search ends, and how much it finds out.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub first_depth: u32,
    pub last_depth: u32,
    pub time: Option<Duration>,
    pub nodes: u64,
    /// A move that is this much worse than the best gets only a bound for its score.
    pub margin: i32,
}

#[derive(Clone, Copy)]
pub(crate) struct RootMove {
    pub choice: Move,
    pub score: i32,
    pub nodes: u64,
}

impl<E: Evaluator> Search<E> {
    /// Searches `moves` ever deeper, and leaves the best first. Returns the depth that it finished.
    pub fn deepen(
        &mut self,
        turn: &Turn<'_, Draughts>,
        moves: &mut [RootMove],
        limits: Limits,
        began: Instant,
    ) -> u32 {
        self.prepare(turn);
        for depth in limits.first_depth..=limits.last_depth {
            self.iterate(turn, moves, depth as i32 * PLY, limits.margin);
            let is_settled = |known: &RootMove| WIN - known.score.abs() <= depth as i32;
            let wanted = if limits.margin > 0 { moves.len() } else { 1 };
            if self.out_of_time || self.nodes >= limits.nodes || moves[..wanted].iter().all(is_settled) {
                return depth - u32::from(self.out_of_time);
            }
            // Only now, so that every move has a score however short the time.
            (self.deadline, self.max_nodes) = (limits.time.map(|time| began + time), limits.nodes);
        }
        limits.last_depth
    }

    /// Asks the tables whether the wins and losses that the draw rules put in doubt hold, until the `deadline`, and
    /// leaves the best of `moves` first.
    pub fn settle_doubts(
        &self,
        turn: &Turn<'_, Draughts>,
        moves: &mut [RootMove],
        deadline: Option<Instant>,
    ) {
        let Some(tables) = &self.tables else { return };
        let is_doubtful = |known: &&mut RootMove| (MAX_JUDGED + 1..=CERTAIN).contains(&known.score.abs());
        let mut has_changed = false;
        for known in moves.iter_mut().filter(is_doubtful) {
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
            let mut next = turn.view.clone();
            turn.game.play(&mut next, known.choice);
            if let Some(value) = tables.under_rules(&next) {
                let is_same_seat = turn.game.to_move(&next) == turn.game.to_move(turn.view);
                let value = if is_same_seat { value } else { value.one_ply_earlier() };
                known.score = (1 - value.verdict as i32) * (WIN - i32::from(value.plies.unwrap_or(0)));
                has_changed = true;
            }
        }
        if has_changed {
            moves.sort_by_key(|known| Reverse(known.score));
        }
    }

    /// The move to try first, if there is a reason to prefer one.
    pub fn likeliest(&mut self, state: &State, moves: &[Move]) -> Option<Move> {
        if state.offence().is_some() {
            return Some(Move::STAND);
        }
        let (remembered, mut logits) = (self.table.get(state.position().key()).best, Vec::new());
        moves.iter().copied().find(|&choice| MoveTag::of(choice) == remembered).or_else(|| {
            self.evaluator.logits(state.position(), moves, &mut logits);
            moves.iter().zip(&logits).max_by(|a, b| a.1.total_cmp(b.1)).map(|(&choice, _)| choice)
        })
    }

    fn prepare(&mut self, turn: &Turn<'_, Draughts>) {
        (self.nodes, self.max_nodes, self.deadline, self.out_of_time) = (0, u64::MAX, None, false);
        self.root_pieces = turn.view.position().piece_count();
        self.has_repeated = turn.view.has_repeated();
        self.keys.clear();
        if turn.view.quiet_plies() == 0 && turn.view.offence().is_none() {
            return self.keys.push(turn.view.position().key());
        }
        let mut state = turn.start.clone();
        self.keys.push(state.position().key());
        for &played in turn.history {
            turn.game.play(&mut state, played);
            // No other position counts toward a repetition.
            if state.offence().is_none() && !state.is_compelled() {
                self.keys.push(state.position().key());
            }
        }
    }

    fn iterate(&mut self, turn: &Turn<'_, Draughts>, moves: &mut [RootMove], depth: i32, margin: i32) {
        let (mut best, is_deep) = (-WIN, self.selective && depth >= 4 * PLY);
        for at in 0..moves.len() {
            let (RootMove { choice, score: last, .. }, nodes) = (moves[at], self.nodes);
            let mut within =
                |alpha, beta| self.score_move(*turn.game, turn.view, choice, depth, (alpha, beta));
            let floor = best - margin;
            let score = match at {
                0 if is_deep && last.abs() < MAX_JUDGED => {
                    let (alpha, beta) = (last - ASPIRATION, last + ASPIRATION);
                    match within(alpha, beta) {
                        bound if bound <= alpha => within(-WIN, beta),
                        bound if bound >= beta => within(alpha, WIN),
                        exact => exact,
                    }
                }
                _ if floor <= -WIN => within(-WIN, WIN),
                _ if floor < best => within(floor, WIN),
                _ => match within(best, best + 1) {
                    bound if bound <= best => bound,
                    _ => within(best, WIN),
                },
            };
            if self.out_of_time {
                return;
            }
            moves[at].score = score;
            moves[at].nodes += self.nodes - nodes;
            if score > best {
                best = score;
                moves[..=at].rotate_right(1);
            }
        }
    }

    /// The score of `choice` for the seat that makes it.
    fn score_move(
        &mut self,
        game: Draughts,
        state: &State,
        choice: Move,
        depth: i32,
        (alpha, beta): (i32, i32),
    ) -> i32 {
        let mut next = state.clone();
        game.play(&mut next, choice);
        let (seat, is_same_seat) = (game.to_move(state), game.to_move(state) == game.to_move(&next));
        if let Some(outcome) = game.outcome(&next) {
            return (WIN - 1) * (1 - outcome.verdict(seat) as i32);
        }
        let (sign, (alpha, beta)) = if is_same_seat { (1, (alpha, beta)) } else { (-1, (-beta, -alpha)) };
        if next.offence().is_some() {
            let answers = game.moves(&next).into_iter();
            return sign
                * answers
                    .map(|answer| self.score_move(game, &next, answer, depth, (alpha, beta)))
                    .fold(-WIN, i32::max);
        }
        // A compelled side is back in a position that is already among the keys, and is no repetition.
        let quiet = if next.is_compelled() { 0 } else { next.quiet_plies() };
        sign * search(self, next.position(), Frame { depth: depth - PLY, ply: 1, quiet, alpha, beta })
    }
}
