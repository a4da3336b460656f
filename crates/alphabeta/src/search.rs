//! Principal variation search under English rules.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use arrayvec::ArrayVec;
use multiversion::multiversion;
use parlour_core::draughts::{Move, Position, QUIET_LIMIT};
use parlour_endgames::Tables;

use crate::Evaluator;
use crate::history::History;
use crate::score::{CERTAIN, DOUBTFUL_WIN, KNOWN_WIN, MAX_JUDGED, WIN, shift_win};
use crate::selectivity::{self, FORCED_MOVE_DEPTH, HOPELESS, Outlook, PLY};
use crate::transpositions::{Bound, Entry, MoveTag, Transpositions, UNJUDGED};

const DEEPEST: usize = 160;
const NODES_PER_CLOCK_LOOK: u64 = 256;
/// No game reaches a position with more moves. A composed one that has more is searched without the rest.
const MAX_MOVES: usize = 64;

type Moves = ArrayVec<Move, MAX_MOVES>;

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

impl Frame {
    #[inline(always)]
    fn is_main_line(&self) -> bool {
        self.beta > self.alpha + 1
    }
}

/// One thread's search.
pub(crate) struct Search<E> {
    pub evaluator: E,
    pub table: Arc<Transpositions>,
    pub tables: Option<Arc<Tables>>,
    /// Whether unpromising moves are searched less deeply. If not, every line is followed to the full depth.
    pub selective: bool,
    /// The keys of the game's positions and then the search's, up to the present node.
    pub keys: Vec<u64>,
    /// The pieces on the board at the root.
    pub root_pieces: u32,
    /// Whether a position has stood twice among the quiet plies before the root.
    pub has_repeated: bool,
    pub nodes: u64,
    pub max_nodes: u64,
    pub deadline: Option<Instant>,
    pub stop: Arc<AtomicBool>,
    pub out_of_time: bool,
    pub history: History,
    logits: Vec<f32>,
}

impl<E: Evaluator> Search<E> {
    pub fn new(evaluator: E, table: Arc<Transpositions>) -> Self {
        Self {
            evaluator,
            table,
            tables: None,
            selective: false,
            keys: Vec::new(),
            root_pieces: 0,
            has_repeated: false,
            nodes: 0,
            max_nodes: u64::MAX,
            deadline: None,
            stop: Arc::default(),
            out_of_time: false,
            history: History::new(),
            logits: Vec::new(),
        }
    }

    #[inline(always)]
    fn visit(&mut self, position: &Position, mut frame: Frame) -> i32 {
        let key = position.key();
        self.table.prefetch(key);
        self.count_node();
        let must_capture = position.can_capture();
        if !must_capture && !position.can_move() {
            return frame.ply as i32 - WIN;
        } else if frame.quiet >= QUIET_LIMIT || self.is_repetition(key, frame.quiet) || frame.ply >= DEEPEST {
            return 0;
        }
        // 1 or -1 if the tables know who wins, but not how soon. Once the game is there, the search must find the way.
        let mut verdict = 0;
        if let Some(known) = self.tables.as_ref().and_then(|tables| tables.probe(position)) {
            verdict = 1 - known.verdict as i32;
            if verdict == 0 || known.plies.is_some() {
                let may_repeat = self.has_repeated && frame.quiet >= frame.ply;
                let win = if known.holds_after(frame.quiet) && !may_repeat { WIN } else { DOUBTFUL_WIN };
                return verdict * (win - frame.ply as i32 - i32::from(known.plies.unwrap_or(0)));
            } else if position.piece_count() < self.root_pieces {
                frame.depth = frame.depth.min(-2 * PLY);
            }
        }
        let mut moves = Moves::new();
        if must_capture {
            position.each_move(|found| _ = moves.try_push(found));
            if self.selective && moves.len() == 1 {
                return self.score(
                    position,
                    moves[0],
                    Frame { depth: frame.depth - FORCED_MOVE_DEPTH, ..frame },
                );
            }
        }
        let mut entry = self.table.get(key);
        if let Some(score) = settled_score(&entry, &frame) {
            return score;
        }
        if !must_capture && (frame.depth <= 0 || self.selective) {
            if entry.judged == UNJUDGED {
                entry.judged = self.evaluator.score(position).clamp(-MAX_JUDGED, MAX_JUDGED) as i16;
                self.table.put(key, entry);
            }
            // A lead shrinks while the game makes no progress, so that the side ahead presses on.
            let quiet = frame.quiet as i32;
            let judged = i32::from(entry.judged) * (256 - quiet) / 256 + verdict * (KNOWN_WIN - quiet);
            if !self.selective {
                return judged;
            }
            let bound = (!frame.is_main_line()).then_some(frame.beta);
            match selectivity::outlook(
                refined(judged, &entry),
                position.passed().can_capture(),
                frame.depth,
                bound,
            ) {
                Outlook::Settled(score) => return score,
                Outlook::Depth(depth) => frame.depth = depth,
            }
        }
        if !must_capture {
            position.each_move(|found| _ = moves.try_push(found));
        }
        self.keys.push(key);
        let (score, best) = self.try_moves(position, frame, &moves, entry.best);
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
    fn count_node(&mut self) {
        self.nodes += 1;
        self.out_of_time |= self.nodes >= self.max_nodes;
        if self.nodes.is_multiple_of(NODES_PER_CLOCK_LOOK) {
            self.out_of_time |= self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            self.out_of_time |= self.stop.load(Ordering::Relaxed);
        }
    }

    #[inline(always)]
    fn is_repetition(&self, key: u64, quiet: usize) -> bool {
        let (keys, mut back) = (&self.keys, 4);
        while back <= quiet.min(keys.len()) && keys[keys.len() - back] != key {
            back += 2;
        }
        back <= quiet.min(keys.len())
    }

    /// The score of `choice`, after which the frame's depth is left.
    #[inline(always)]
    fn score(&mut self, position: &Position, choice: Move, frame: Frame) -> i32 {
        let quiet = if position.is_quiet(choice) { frame.quiet + 1 } else { 0 };
        let below = Frame { ply: frame.ply + 1, quiet, alpha: -frame.beta, beta: -frame.alpha, ..frame };
        -search(self, &position.after(choice), below)
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        position: &Position,
        mut frame: Frame,
        moves: &[Move],
        remembered: MoveTag,
    ) -> (i32, MoveTag) {
        let bonus = (frame.depth.max(0) * 16).min(2048);
        frame.depth -= if self.selective && moves.len() == 1 { FORCED_MOVE_DEPTH } else { PLY };
        let (mut best, mut candidates) = ((-WIN, MoveTag::NONE), ArrayVec::new());
        // The remembered move usually settles the matter, and then the others need no ranking.
        let tried = moves.iter().position(|&choice| MoveTag::of(choice) == remembered);
        if let Some(at) = tried {
            best = (self.score(position, moves[at], frame), remembered);
            if self.out_of_time || best.0 >= frame.beta {
                self.history.reward(position, moves[at], bonus);
                return best;
            }
        }
        self.rank(position, frame.depth, moves, &mut candidates);
        candidates.swap(0, tried.unwrap_or(0));
        for at in usize::from(tried.is_some())..candidates.len() {
            bring_best_forward(&mut candidates[at..]);
            frame.alpha = frame.alpha.max(best.0);
            let Candidate { choice, reduction, .. } = candidates[at];
            let score = match at {
                0 => self.score(position, choice, frame),
                _ if reduction - frame.depth >= HOPELESS && best.0 > -CERTAIN && !frame.is_main_line() => {
                    continue;
                }
                _ => self.score_later_move(position, candidates[at], frame),
            };
            if score > best.0 {
                best = (score, MoveTag::of(choice));
            }
            if self.out_of_time || score >= frame.beta {
                for failed in &candidates[..at] {
                    self.history.reward(position, failed.choice, -bonus);
                }
                self.history.reward(position, choice, bonus);
                break;
            }
        }
        best
    }

    /// A move after the first is expected to fail, and is searched in full only when cheaper searches say otherwise.
    #[inline(always)]
    fn score_later_move(
        &mut self,
        position: &Position,
        Candidate { choice, reduction, .. }: Candidate,
        frame: Frame,
    ) -> i32 {
        let (test, mut score) = (Frame { beta: frame.alpha + 1, ..frame }, frame.alpha + 1);
        if reduction > 0 && frame.depth > 0 {
            let depth = frame.depth - reduction.min(selectivity::greatest_reduction(frame.depth));
            score = self.score(position, choice, Frame { depth, ..test });
        }
        if score > frame.alpha {
            score = self.score(position, choice, test);
        }
        if score > frame.alpha && score < frame.beta { self.score(position, choice, frame) } else { score }
    }

    /// Gives each of `moves`, after which `depth` is left, its rank and its reduction.
    #[inline(always)]
    fn rank(
        &mut self,
        position: &Position,
        depth: i32,
        moves: &[Move],
        candidates: &mut ArrayVec<Candidate, MAX_MOVES>,
    ) {
        for &choice in moves {
            self.table.prefetch(position.after(choice).key());
        }
        self.logits.clear();
        if self.selective && moves.len() > 1 && depth > -PLY {
            self.evaluator.logits(position, moves, &mut self.logits);
        }
        let likeliest =
            self.logits.iter().fold(f32::MIN, |most, &logit| if logit > most { logit } else { most });
        let is_capture = position.can_capture();
        for (index, &choice) in moves.iter().enumerate() {
            let merit = self.history.merit(position, choice);
            let (rank, reduction) = match self.logits.get(index) {
                Some(&logit) => selectivity::by_policy(likeliest - logit, merit),
                None if is_capture => (merit + (choice.captured().count() << 16) as i32, 0),
                None => (merit, if self.selective { selectivity::by_history(merit, depth) } else { 0 }),
            };
            candidates.push(Candidate { choice, rank, reduction });
        }
    }
}

/// The score of `position` for its side to move, exact if it lies strictly within the frame's bounds.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(crate) fn search<E: Evaluator>(searcher: &mut Search<E>, position: &Position, frame: Frame) -> i32 {
    searcher.visit(position, frame)
}

#[inline(always)]
fn bring_best_forward(candidates: &mut [Candidate]) {
    let (mut top, mut top_rank) = (0, i32::MIN);
    for (at, candidate) in candidates.iter().enumerate() {
        top = std::hint::select_unpredictable(candidate.rank > top_rank, at, top);
        top_rank = top_rank.max(candidate.rank);
    }
    candidates.swap(0, top);
}

/// The evaluator's score, unless an earlier search, however shallow, has shown it to be wrong.
#[inline(always)]
fn refined(judged: i32, entry: &Entry) -> i32 {
    let searched = i32::from(entry.score);
    let telling = if searched > judged { Bound::AtLeast } else { Bound::AtMost };
    if searched.abs() < CERTAIN && [Bound::Exact, telling].contains(&entry.bound) { searched } else { judged }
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
    (is_enough && i32::from(entry.depth) >= frame.depth && !frame.is_main_line()).then_some(score)
}
