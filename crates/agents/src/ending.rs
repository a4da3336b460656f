//! Exact play near the end of a game of dominoes.

use parlour_core::dominoes::{Deals, Dominoes, Move, State};
use parlour_core::random::Rng;
use parlour_core::{Agent, Analysis, Budget, Clock, Game, Opinion, Result, Turn};
use parlour_mcts::{Evaluator, Searcher, Tree, World, likelihood, response_values};

/// About how many simulations a millisecond buys.
const SIMS_PER_MS: u64 = 600;
/// Beyond this many deals the list would take more memory than it is worth.
const MAX_DEALS: u64 = 200_000;

/// A tree search that gives way to a sum over every deal and every line, once that costs no more than its budget.
/// The other seats are taken to follow the net.
pub(crate) struct ExactEnding<E> {
    searcher: Searcher<Dominoes, E>,
    sims: u64,
}

impl<E: Evaluator<Dominoes>> ExactEnding<E> {
    pub fn new(searcher: Searcher<Dominoes, E>, budget: Budget) -> Self {
        Self { searcher, sims: sims_of(budget) }
    }

    fn solve(&mut self, turn: &Turn<'_, Dominoes>) -> Option<Analysis<Move>> {
        let (game, Tree { policy, tuning, .. }) = (turn.game, &mut self.searcher.tree);
        policy.doubt_opponents(game, turn.seat, tuning.trust);
        // One deal costs about as much as a simulation or two, and twice that for every two tiles beyond five.
        let held: usize = (0..game.players()).map(|seat| turn.view.line().count(seat)).sum();
        let affordable = (self.sims >> (held.saturating_sub(3) / 2)).min(MAX_DEALS);
        let deals = (affordable > 0).then(|| Deals::new(game, turn.view))?;
        // Once two players have emptied the boneyard, the deals differ only in the order of past draws.
        let is_open = game.draws() && game.players() == 2 && turn.view.line().boneyard(game) == 0;
        let count = Some(if is_open { 1 } else { deals.count() }).filter(|&count| count <= affordable)?;
        let limit = if game.for_points() { f32::INFINITY } else { 1.0 };
        let world = |state: State| World { weight: likelihood(policy, turn, &state).into(), state };
        let worlds: Vec<_> = (0..count).map(|index| deals.nth(index)).map(world).collect();
        let total: f64 = worlds.iter().map(|world| world.weight).sum();
        let values = response_values(
            game,
            turn.seat,
            &worlds,
            turn.history,
            Some(turn.legal),
            |state, _, moves, chances| {
                let seat = game.to_move(state);
                chances.extend(policy.chances(game, seat, &game.view(state, seat), moves));
            },
        );
        let best = (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b]))?;
        let opinion = |(&choice, value): (_, &f64)| Opinion {
            choice,
            value: Some(((value / total) as f32).clamp(-limit, limit)),
            visits: count,
        };
        // If the evaluator has failed, the search reports it.
        policy.evaluator.check().is_ok().then(|| Analysis {
            best: turn.legal[best],
            moves: turn.legal.iter().zip(&values).map(opinion).collect(),
        })
    }
}

fn sims_of(budget: Budget) -> u64 {
    match budget {
        Budget::Count(sims) => sims.into(),
        Budget::Time(time) => time.as_millis() as u64 * SIMS_PER_MS,
    }
}

impl<E: Evaluator<Dominoes>> Agent<Dominoes> for ExactEnding<E> {
    fn set_clock(&mut self, clock: &Clock) {
        // The sum cannot stop halfway, so it gets only as much as a slow machine can afford.
        self.sims = sims_of(Budget::Time(clock.share / 4));
        self.searcher.set_clock(clock);
    }

    fn choose(&mut self, turn: &Turn<'_, Dominoes>, rng: &mut Rng) -> Result<Move> {
        let solved = if turn.legal.len() > 1 { self.solve(turn) } else { None };
        solved.map_or_else(|| self.searcher.choose(turn, rng), |analysis| Ok(analysis.best))
    }

    fn analyse(&mut self, turn: &Turn<'_, Dominoes>, rng: &mut Rng) -> Result<Analysis<Move>> {
        self.solve(turn).map_or_else(|| self.searcher.analyse(turn, rng), Ok)
    }

    fn chances(&mut self, turn: &Turn<'_, Dominoes>) -> Option<Vec<f64>> {
        self.searcher.chances(turn)
    }
}
