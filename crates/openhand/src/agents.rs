//! The agents that solve deals: the real one, or many that might be.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use parlour_core::dominoes::{Deals, Dominoes, Move, Tile};
use parlour_core::random::{Rng, below};
use parlour_core::{Agent, Analysis, Budget, Clock, Error, Game, Opinion, Result, Turn};

use crate::Solver;

/// Perfect-information Monte Carlo: solves deals that fit its view, and takes the best move on average. Of
/// equal moves it lays the heaviest tile.
pub struct Pimc {
    budget: Budget,
    stop: Arc<AtomicBool>,
    solver: Solver,
}

impl Pimc {
    /// An agent that solves so many deals a move, or for so long. It never solves one deal twice.
    pub fn new(budget: Budget) -> Self {
        Self { budget, stop: Arc::default(), solver: Solver::default() }
    }

    /// The same agent, which gives up a search with an interruption once `stop` is set.
    #[must_use]
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }
}

impl Agent<Dominoes> for Pimc {
    fn set_clock(&mut self, clock: &Clock) {
        self.budget = Budget::Time(clock.share);
    }

    fn choose(&mut self, turn: &Turn<'_, Dominoes>, rng: &mut Rng) -> Result<Move> {
        match turn.legal {
            &[forced] => Ok(forced),
            _ => self.analyse(turn, rng).map(|analysis| analysis.best),
        }
    }

    fn analyse(&mut self, turn: &Turn<'_, Dominoes>, rng: &mut Rng) -> Result<Analysis<Move>> {
        let (budget, began) = (self.budget, Instant::now());
        let deals = Deals::new(turn.game, turn.view);
        let is_stopped = || self.stop.load(Ordering::Relaxed);
        let analysis = average(&mut self.solver, turn, &deals, rng, |solved, _| match budget {
            _ if solved > 0 && is_stopped() => true,
            Budget::Count(most) => solved >= most.into(),
            Budget::Time(most) => began.elapsed() >= most,
        });
        if is_stopped() { Err(Error::interrupted("interrupted")) } else { Ok(analysis) }
    }

    /// Late in a game, choosing again costs little beside the first moves. With a time budget it would not.
    fn estimate_chances(&mut self, turn: &Turn<'_, Dominoes>, rng: &mut Rng) -> Option<Vec<f64>> {
        // A choice from many deals varies little, so fewer repeats serve.
        const DEALS_TO_SPEND: u32 = 200;
        const MAX_REPEATS: u32 = 4;
        let Budget::Count(samples) = self.budget else { return None };
        let is_early = 3 * turn.view.line().laid().len() < turn.game.seats() * turn.game.hand_size();
        if is_early || Deals::new(turn.game, turn.view).count() <= samples.into() {
            return None;
        }
        let repeats = (DEALS_TO_SPEND / samples.max(1)).clamp(1, MAX_REPEATS);
        let mut chances = vec![0.0; turn.legal.len()];
        for _ in 0..repeats {
            let chosen = self.choose(turn, rng).ok()?;
            chances[turn.legal.iter().position(|&legal| legal == chosen)?] += 1.0 / f64::from(repeats);
        }
        Some(chances)
    }
}

/// Best play with all hands shown: see [`Solver`]. It always makes the same choice among equal moves.
///
/// Given only one hand to analyse, it averages over the deals that fit.
#[derive(Default)]
pub struct Open {
    solver: Solver,
}

impl Open {
    /// Its move, if the turn shows every hand.
    fn best(&mut self, turn: &Turn<'_, Dominoes>) -> Option<Move> {
        let (hands, line) = (std::array::from_fn(|seat| turn.view.known(seat)), turn.view.line());
        if hands.iter().enumerate().any(|(seat, hand)| hand.len() != line.count(seat)) {
            return None;
        }
        match turn.legal {
            &[forced] => Some(forced),
            legal => {
                self.solver.best(turn.game, hands, line, |chosen| legal.contains(&chosen)).map(|best| best.0)
            }
        }
    }
}

impl Agent<Dominoes> for Open {
    fn choose(&mut self, turn: &Turn<'_, Dominoes>, rng: &mut Rng) -> Result<Move> {
        self.best(turn).map_or_else(|| self.analyse(turn, rng).map(|analysis| analysis.best), Ok)
    }

    fn analyse(&mut self, turn: &Turn<'_, Dominoes>, rng: &mut Rng) -> Result<Analysis<Move>> {
        // Enough for every hand of one opponent at seven tiles, and a few seconds at most for anything else.
        const MAX_DEALS: u64 = 120_000;
        const MAX_NODES: u64 = 200_000_000;
        const SAMPLED_DEALS: u64 = 5_000;
        let (deals, before) = (Deals::new(turn.game, turn.view), self.solver.nodes());
        let most = if deals.count() <= MAX_DEALS { MAX_DEALS } else { SAMPLED_DEALS };
        let enough = |solved, nodes| solved >= most || nodes - before >= MAX_NODES;
        let analysis = average(&mut self.solver, turn, &deals, rng, enough);
        Ok(Analysis { best: self.best(turn).unwrap_or(analysis.best), ..analysis })
    }

    fn chances(&mut self, turn: &Turn<'_, Dominoes>) -> Option<Vec<f64>> {
        let best = self.best(turn)?;
        Some(turn.legal.iter().map(|&choice| f64::from(choice == best)).collect())
    }

    fn sees_all(&self) -> bool {
        true
    }
}

/// Each move's mean value over one or more of `deals`, until `enough(deals solved, solver's nodes)`.
fn average(
    solver: &mut Solver,
    turn: &Turn<'_, Dominoes>,
    deals: &Deals,
    rng: &mut Rng,
    enough: impl Fn(u64, u64) -> bool,
) -> Analysis<Move> {
    let (count, mut sums, mut solved) = (deals.count(), vec![0; turn.legal.len()], 0);
    let (mut index, stride) = (below(rng, count as usize) as u64, golden_stride(count));
    while solved < count && (solved == 0 || !enough(solved, solver.nodes())) {
        solver.add_values(turn.game, &deals.nth(index), turn.legal, &mut sums);
        (index, solved) = ((index + stride) % count, solved + 1);
    }
    let opinion = |(&choice, &sum): (&Move, &i64)| Opinion {
        choice,
        value: (solved > 0).then(|| (sum as f64 / solved as f64) as f32),
        visits: solved,
    };
    let best =
        turn.legal.iter().zip(&sums).max_by_key(|&(choice, sum)| (sum, choice.tile().map(Tile::weight)));
    Analysis {
        best: best.map_or(Move::Pass, |(&choice, _)| choice),
        moves: turn.legal.iter().zip(&sums).map(opinion).collect(),
    }
}

/// A step that visits each of `count` places once, and spreads any number of visits evenly among them.
fn golden_stride(count: u64) -> u64 {
    let coprime = |&stride: &u64| {
        let (mut a, mut b) = (count, stride);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    ((count as f64 * 0.618_033_988_749_895) as u64..count).find(coprime).unwrap_or(1)
}
