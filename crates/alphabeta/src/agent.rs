//! Iterative deepening at the root, under either rule set.
//!
//! Since `compel` is always open, neglecting a capture never gains, so below an answer the household game has the
//! value of the English one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use parlour_core::draughts::{Draughts, Move, State};
use parlour_core::random::{Rng, below};
use parlour_core::{Agent, Analysis, Budget, Clock, Error, Game, MoveInfo, Opinion, Result, Turn, Verdict};
use parlour_endgames::Tables;

use crate::Evaluator;
use crate::evaluator::SCORE_SCALE;
use crate::search::{CERTAIN, Frame, PLY, Search, WIN, search};
use crate::transpositions::Transpositions;

const DEEPEST: u32 = 100;
const COARSE_MARGIN: i32 = 48;
/// About how many positions a millisecond of search stores.
const POSITIONS_PER_MS: usize = 6000;

/// A draughts agent that searches to a depth in plies, or for a time.
pub struct AlphaBeta<E> {
    search: Search<E>,
    budget: Budget,
    /// An analysis only bounds the score of a move that is this much worse than the best.
    margin: i32,
    first_depth: u32,
    /// The best score of the last search, and the depth that it finished.
    last_search: Option<(i32, u64)>,
}

struct RootMove {
    choice: Move,
    score: i32,
    nodes: u64,
}

impl<E: Evaluator> AlphaBeta<E> {
    /// An agent that scores the ends of its lines by `evaluator`.
    pub fn new(evaluator: E, budget: Budget) -> Self {
        let positions = match budget {
            Budget::Count(depth) => 1 << (6 + depth.min(20)),
            Budget::Time(time) => time.as_millis() as usize * POSITIONS_PER_MS,
        };
        Self {
            search: Search::new(evaluator, Transpositions::new(positions)),
            budget,
            margin: 2 * WIN,
            first_depth: 1,
            last_search: None,
        }
    }

    /// An agent whose analysis spends little on moves that are clearly bad, as a teacher in self-play should.
    pub fn coarse(evaluator: E, depth: u32) -> Self {
        // Its search is too shallow for the earlier depths to repay their cost.
        Self { margin: COARSE_MARGIN, first_depth: depth, ..Self::new(evaluator, Budget::Count(depth)) }
    }

    /// The same agent, which looks up the positions that `tables` hold.
    #[must_use]
    pub fn with_tables(mut self, tables: Option<Arc<Tables>>) -> Self {
        self.search.tables = tables;
        self
    }

    /// The same agent, which gives up a search with an interruption once `stop` is set.
    #[must_use]
    pub fn stopped_by(mut self, stop: Arc<AtomicBool>) -> Self {
        self.search.stop = stop;
        self
    }

    /// The same agent, which searches unpromising moves less deeply, or follows every line to the full depth.
    #[must_use]
    pub fn selective(mut self, is_selective: bool) -> Self {
        self.search.selective = is_selective;
        self
    }

    /// The same agent with no memory of positions, to measure what that is worth.
    #[must_use]
    pub fn without_transpositions(mut self) -> Self {
        self.search.table = Transpositions::forgetful();
        self
    }

    /// Searches `choices` ever deeper, and returns them with the best first. Unless `all_exact`, the others' scores
    /// are only bounds.
    fn deepen(
        &mut self,
        turn: &Turn<'_, Draughts>,
        choices: &[Move],
        all_exact: bool,
        rng: &mut Rng,
    ) -> Result<Vec<RootMove>> {
        let began = Instant::now();
        self.prepare(turn);
        let mut moves: Vec<_> =
            choices.iter().map(|&choice| RootMove { choice, score: 0, nodes: 0 }).collect();
        // Shuffled, so that equal moves are chosen at random.
        (1..moves.len()).for_each(|last| moves.swap(last, below(rng, last + 1)));
        let likeliest = self.search.likeliest(turn.view, choices);
        moves.sort_by_key(|known| Some(known.choice) != likeliest);
        let deepest = if let Budget::Count(depth) = self.budget { depth } else { DEEPEST };
        for depth in self.first_depth as i32..=deepest as i32 {
            self.iterate(turn, &mut moves, depth * PLY, all_exact);
            self.last_search = Some((moves[0].score, depth as u64 - u64::from(self.search.out_of_time)));
            let is_settled = |known: &RootMove| WIN - known.score.abs() <= depth;
            if self.search.out_of_time
                || moves[..if all_exact { moves.len() } else { 1 }].iter().all(is_settled)
            {
                break;
            }
            // Only now, so that every move has a score however short the time.
            if let Budget::Time(time) = self.budget {
                self.search.deadline = Some(began + time);
            }
        }
        if self.search.stop.load(Ordering::Relaxed) {
            Err(Error::interrupted("interrupted"))
        } else {
            Ok(moves)
        }
    }

    fn prepare(&mut self, turn: &Turn<'_, Draughts>) {
        let search = &mut self.search;
        (search.nodes, search.deadline, search.out_of_time) = (0, None, false);
        search.table.start_search();
        search.keys.clear();
        let mut state = turn.start.clone();
        search.keys.push(state.position().key());
        for &played in turn.history {
            turn.game.play(&mut state, played);
            note(&mut search.keys, &state);
        }
    }

    fn iterate(&mut self, turn: &Turn<'_, Draughts>, moves: &mut [RootMove], depth: i32, all_exact: bool) {
        let mut best = -WIN;
        for at in 0..moves.len() {
            let (choice, nodes) = (moves[at].choice, self.search.nodes);
            let floor = best - if all_exact { self.margin } else { 0 };
            let mut score_within =
                |alpha, beta| self.score_move(*turn.game, turn.view, choice, depth, (alpha, beta));
            let score = match at {
                _ if floor <= -WIN => score_within(-WIN, WIN),
                _ if floor < best => score_within(floor, WIN),
                _ => match score_within(best, best + 1) {
                    bound if bound <= best => bound,
                    _ => score_within(best, WIN),
                },
            };
            if self.search.out_of_time {
                return;
            }
            moves[at].score = score;
            moves[at].nodes += self.search.nodes - nodes;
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
        sign * search(
            &mut self.search,
            next.position(),
            Frame { depth: depth - PLY, ply: 1, quiet, alpha, beta },
        )
    }
}

/// Keeps the keys of the positions that count toward a repetition.
fn note(keys: &mut Vec<u64>, state: &State) {
    if state.offence().is_none() && !state.is_compelled() {
        keys.push(state.position().key());
    }
}

impl<E: Evaluator> Agent<Draughts> for AlphaBeta<E> {
    fn set_clock(&mut self, clock: &Clock) {
        self.budget = Budget::Time(clock.share);
    }

    fn move_info(&mut self) -> Option<MoveInfo> {
        let (score, depth) = self.last_search.take().unzip();
        let score = score.map(|score| f64::from((value(score) * 100.0).round()) / 100.0);
        matches!(self.budget, Budget::Time(_)).then(|| MoveInfo { score, depth, ..MoveInfo::default() })
    }

    fn reset(&mut self) {
        self.search.forget();
    }

    fn choose(&mut self, turn: &Turn<'_, Draughts>, rng: &mut Rng) -> Result<Move> {
        let sound: Vec<_> =
            turn.legal.iter().copied().filter(|&choice| !turn.view.is_offence(choice)).collect();
        Ok(match if sound.is_empty() { turn.legal } else { &sound } {
            [only] => *only,
            choices => self.deepen(turn, choices, false, rng)?[0].choice,
        })
    }

    fn analyse(&mut self, turn: &Turn<'_, Draughts>, rng: &mut Rng) -> Result<Analysis<Move>> {
        let mut moves = self.deepen(turn, turn.legal, true, rng)?;
        let equals = moves.iter().filter(|known| known.score >= moves[0].score);
        let best = equals.min_by_key(|known| turn.view.is_offence(known.choice)).unwrap_or(&moves[0]).choice;
        moves.sort_by_key(|known| turn.legal.iter().position(|&legal| legal == known.choice));
        let opinion = |known: &RootMove| Opinion {
            choice: known.choice,
            value: Some(value(known.score)),
            visits: known.nodes,
        };
        Ok(Analysis { best, moves: moves.iter().map(opinion).collect() })
    }

    fn line(&mut self, turn: &Turn<'_, Draughts>, first: Move) -> Vec<Move> {
        const MAX_PLIES: usize = 24;
        let (mut state, mut line, mut next) = (turn.view.clone(), Vec::new(), Some(first));
        while let Some(chosen) = next.filter(|_| line.len() < MAX_PLIES) {
            turn.game.play(&mut state, chosen);
            line.push(chosen);
            let (legal, position) = (turn.game.moves(&state), state.position());
            let known =
                self.search.tables.as_ref().and_then(|tables| Some(tables.moves(position)?.first()?.0));
            let best = known.unwrap_or_else(|| self.search.table.get(position.key()).best);
            next = legal
                .iter()
                .copied()
                .find(|&choice| legal.len() == 1 || choice == best && state.offence().is_none());
        }
        line
    }
}

fn value(score: i32) -> f32 {
    match score {
        CERTAIN.. => Verdict::Win.value(),
        _ if score <= -CERTAIN => Verdict::Loss.value(),
        _ => (score as f32 / SCORE_SCALE).tanh().clamp(-0.999, 0.999),
    }
}
