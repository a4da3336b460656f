//! The search as an agent, on one thread or several.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use parlour_core::draughts::{Draughts, Move};
use parlour_core::random::{Rng, below};
use parlour_core::{Agent, Analysis, Budget, Clock, Error, Game, MoveInfo, Opinion, Result, Turn, Verdict};
use parlour_endgames::Tables;

use crate::Evaluator;
use crate::root::{Limits, RootMove};
use crate::score::{WIN, value};
use crate::search::Search;
use crate::transpositions::{MoveTag, Transpositions};

const DEEPEST: u32 = 100;
const COARSE_MARGIN: i32 = 48;
/// About how many positions a millisecond of search stores.
const POSITIONS_PER_MS: usize = 6000;

/// A draughts agent that searches to a depth in plies, for a number of nodes, or for a time.
pub struct AlphaBeta<E> {
    search: Search<E>,
    /// Those of an analysis. A choice needs no margin.
    limits: Limits,
    threads: usize,
    /// The best move of the last search, and the depth that it finished.
    last_search: Option<(RootMove, u64)>,
}

impl<E: Evaluator> AlphaBeta<E> {
    /// An agent that scores the ends of its lines by `evaluator`. A count is a depth.
    pub fn new(evaluator: E, budget: Budget) -> Self {
        let (positions, last_depth, time) = match budget {
            Budget::Count(depth) => (1 << (6 + depth.min(20)), depth, None),
            Budget::Time(time) => (time.as_millis() as usize * POSITIONS_PER_MS, DEEPEST, Some(time)),
        };
        Self {
            search: Search::new(evaluator, Transpositions::new(positions).into()),
            limits: Limits { first_depth: 1, last_depth, time, nodes: u64::MAX, margin: 2 * WIN },
            threads: 1,
            last_search: None,
        }
    }

    /// A selective agent that stops after about so many `nodes`.
    pub fn for_nodes(evaluator: E, nodes: u64) -> Self {
        let mut agent = Self::new(evaluator, Budget::Count(1)).selective(true);
        (agent.limits.last_depth, agent.limits.nodes) = (DEEPEST, nodes);
        agent.search.table = Transpositions::new(nodes.min(1 << 24) as usize * 4).into();
        agent
    }

    /// An agent whose analysis spends little on moves that are clearly bad, as a teacher in self-play should.
    pub fn coarse(evaluator: E, depth: u32) -> Self {
        let mut agent = Self::new(evaluator, Budget::Count(depth));
        // Its search is too shallow for the earlier depths to repay their cost.
        (agent.limits.margin, agent.limits.first_depth) = (COARSE_MARGIN, depth);
        agent
    }

    /// The same agent, whose analysis gives a value to the best move alone, at the cost of a choice.
    #[must_use]
    pub fn valuing_only_the_best(mut self) -> Self {
        self.limits.margin = 0;
        self
    }

    /// The same agent, which looks up the positions that `tables` hold.
    #[must_use]
    pub fn with_tables(mut self, tables: Option<Arc<Tables>>) -> Self {
        self.search.tables = tables;
        self
    }

    /// The same agent, which searches on so many threads.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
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
        self.search.table = Transpositions::forgetful().into();
        self
    }

    /// Searches `choices`, and returns them with the best first.
    fn think(
        &mut self,
        turn: &Turn<'_, Draughts>,
        choices: &[Move],
        limits: Limits,
        rng: &mut Rng,
    ) -> Result<Vec<RootMove>> {
        let (began, main) = (Instant::now(), &mut self.search);
        main.table.start_search();
        let mut moves: Vec<_> =
            choices.iter().map(|&choice| RootMove { choice, score: 0, nodes: 0 }).collect();
        // Shuffled, so that equal moves are chosen at random.
        (1..moves.len()).for_each(|last| moves.swap(last, below(rng, last + 1)));
        let likeliest = main.likeliest(turn.view, choices);
        moves.sort_by_key(|known| Some(known.choice) != likeliest);
        let finished = Arc::new(AtomicBool::new(false));
        // The other threads only fill the transposition table. Each starts at another move, to keep them apart.
        let depth = std::thread::scope(|scope| {
            for thread in 1..self.threads {
                let (mut helper, mut moves) =
                    (Search::new(main.evaluator.clone(), main.table.clone()), moves.clone());
                (helper.tables, helper.selective, helper.stop) =
                    (main.tables.clone(), main.selective, finished.clone());
                moves.rotate_left(thread % choices.len());
                let limits = Limits { last_depth: DEEPEST, nodes: u64::MAX, ..limits };
                // If the system has no more threads to give, the search goes on with fewer.
                let _ = std::thread::Builder::new()
                    .spawn_scoped(scope, move || helper.deepen(turn, &mut moves, limits, began));
            }
            let depth = main.deepen(turn, &mut moves, limits, began);
            finished.store(true, Ordering::Relaxed);
            depth
        });
        main.settle_doubts(turn, &mut moves, limits.time.map(|time| began + time));
        self.last_search = Some((moves[0], depth.into()));
        if main.stop.load(Ordering::Relaxed) { Err(Error::interrupted("interrupted")) } else { Ok(moves) }
    }
}

impl<E: Evaluator> Agent<Draughts> for AlphaBeta<E> {
    fn set_clock(&mut self, clock: &Clock) {
        self.limits.time = Some(clock.share);
    }

    fn move_info(&mut self) -> Option<MoveInfo> {
        let (best, depth) = self.last_search.take().unzip();
        let score = best.map(|best| f64::from((value(best.score) * 100.0).round()) / 100.0);
        self.limits.time.map(|_| MoveInfo { score, depth, ..MoveInfo::default() })
    }

    fn reset(&mut self) {
        self.search.table.clear();
        self.search.history.clear();
    }

    fn choose(&mut self, turn: &Turn<'_, Draughts>, rng: &mut Rng) -> Result<Move> {
        let sound: Vec<_> =
            turn.legal.iter().copied().filter(|&choice| !turn.view.is_offence(choice)).collect();
        Ok(match if sound.is_empty() { turn.legal } else { &sound } {
            [only] => *only,
            choices => self.think(turn, choices, Limits { margin: 0, ..self.limits }, rng)?[0].choice,
        })
    }

    fn best_so_far(&mut self, _turn: &Turn<'_, Draughts>) -> Option<Move> {
        self.last_search.map(|(best, _)| best.choice)
    }

    fn analyse(&mut self, turn: &Turn<'_, Draughts>, rng: &mut Rng) -> Result<Analysis<Move>> {
        let mut moves = self.think(turn, turn.legal, self.limits, rng)?;
        let (values_all, first) = (self.limits.margin > 0, moves[0]);
        let equals = moves.iter().filter(|known| known.score >= first.score);
        let best = equals.min_by_key(|known| turn.view.is_offence(known.choice)).unwrap_or(&first).choice;
        moves.sort_by_key(|known| turn.legal.iter().position(|&legal| legal == known.choice));
        let opinion = |known: &RootMove| Opinion {
            choice: known.choice,
            value: (values_all || known.choice == best).then(|| value(known.score)),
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
                self.search.tables.as_ref().and_then(|tables| tables.moves(position)?.first().copied());
            let known = known
                .filter(|(_, value)| value.plies.is_some() || value.verdict == Verdict::Draw)
                .map(|(best, _)| best);
            let remembered = self.search.table.get(position.key()).best;
            let mut sound = legal.iter().copied().filter(|&choice| !state.is_offence(choice));
            next = match sound.clone().count() {
                1 => sound.next(),
                _ if state.offence().is_some() => None,
                _ => sound
                    .find(|&choice| known.map_or(MoveTag::of(choice) == remembered, |known| known == choice)),
            };
        }
        line
    }
}
