//! Best play in one deal, for any number of players.

use multiversion::multiversion;
use parlour_core::dominoes::{Dominoes, Line, Move, State, TileSet};
use parlour_core::{Game, MAX_SEATS, Outcome, Verdict};

use crate::position::{Position, Stop, gone_out};

/// With fewer tiles in the hands, searching a position again is quicker than looking it up.
const TILES_WORTH_KEEPING: usize = 9;
const TABLE_BITS: u32 = 16;

/// Finds how deals end under best play with all hands shown.
///
/// Two sides play minimax. Three or four have no one best play, so each seat takes the move that is best for
/// itself given that the later ones do the same (max^n), and among equals the first in a fixed order.
#[derive(Default)]
pub struct Solver {
    table: Vec<Entry>,
    deal: u64,
    nodes: u64,
}

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    /// With two sides: the least and the most that seat 0 gets.
    bounds: [i8; 2],
    /// With more sides.
    outcome: Outcome,
}

const VACANT: Entry = Entry { key: 0, bounds: [-1, 1], outcome: Outcome::DRAW };

impl Solver {
    /// How the game ends from `state`.
    pub fn solve(&mut self, game: &Dominoes, state: &State) -> Outcome {
        game.outcome(state).unwrap_or_else(|| {
            let best = self.best(game, Position::hands(state), state.line(), |_| true);
            best.expect("a game in progress has a move").1
        })
    }

    /// How many positions it has searched so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The first of the best moves that are `allowed`, and how the game then ends.
    pub(crate) fn best(
        &mut self,
        game: &Dominoes,
        hands: [TileSet; MAX_SEATS],
        line: &Line,
        allowed: impl Fn(Move) -> bool,
    ) -> Option<(Move, Outcome)> {
        self.next_deal();
        let mut best: Option<(Move, Outcome)> = None;
        let rank = |outcome: Outcome| outcome.verdict(line.turn()) as u8;
        for (chosen, child) in Position::options(game, hands, line).filter(|&(chosen, _)| allowed(chosen)) {
            // Once a draw is in hand, all that matters of another move is whether it wins.
            let drawn = best.is_some_and(|(_, outcome)| outcome.verdict(line.turn()) == Verdict::Draw);
            let window = match (drawn, game.side(line.turn())) {
                (false, _) => [-1, 1],
                (true, 0) => [0, 1],
                (true, _) => [-1, 0],
            };
            let outcome = self.outcome(game, child, window);
            if best.is_none_or(|(_, best)| rank(outcome) < rank(best)) {
                best = Some((chosen, outcome));
            }
            if outcome.verdict(line.turn()) == Verdict::Win {
                break;
            }
        }
        best
    }

    /// Adds to `sums` what each of `moves` gives the mover: +1, 0 or -1.
    pub(crate) fn add_values(&mut self, game: &Dominoes, state: &State, moves: &[Move], sums: &mut [i64]) {
        self.next_deal();
        for (chosen, child) in Position::options(game, Position::hands(state), state.line()) {
            if let Some(place) = moves.iter().position(|&known| known == chosen) {
                sums[place] += 1 - self.outcome(game, child, [-1, 1]).verdict(state.line().turn()) as i64;
            }
        }
    }

    fn outcome(&mut self, game: &Dominoes, position: Position, [alpha, beta]: [i8; 2]) -> Outcome {
        if game.sides() > 2 {
            return each_for_itself(self, game, position);
        }
        match minimax(self, game, position, alpha, beta) {
            0 => Outcome::DRAW,
            value => gone_out(game, usize::from(value < 0)),
        }
    }

    /// Keys begin with the deal's number, so that the table need not be cleared between deals.
    fn next_deal(&mut self) {
        self.deal = self.deal.wrapping_add(1 << 36);
        if self.table.is_empty() || self.deal == 0 {
            (self.table, self.deal) = (vec![VACANT; 1 << TABLE_BITS], 1 << 36);
        }
    }

    /// The slot and the key of a position that is worth keeping.
    #[inline(always)]
    fn place(&self, position: &Position) -> Option<(usize, u64)> {
        let slot = position.slot(TABLE_BITS);
        (position.held().len() >= TILES_WORTH_KEEPING).then_some((slot, self.deal | position.key()))
    }

    #[inline(always)]
    fn recall(&self, place: Option<(usize, u64)>) -> Option<Entry> {
        place.and_then(|(slot, key)| Some(self.table[slot]).filter(|entry| entry.key == key))
    }
}

/// The value for seat 0's side if it is within the window, and otherwise a bound on it.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn minimax(solver: &mut Solver, game: &Dominoes, mut position: Position, alpha: i8, beta: i8) -> i8 {
    solver.nodes += 1;
    let sign = |seat: usize| 1 - 2 * (seat % 2) as i8;
    let choices = match position.run_on(game) {
        Stop::Out(seat) => return sign(seat),
        Stop::Blocked => return position.blocked_value(game),
        Stop::Choice(choices) => choices,
    };
    let place = solver.place(&position);
    let [least, most] = solver.recall(place).unwrap_or(VACANT).bounds;
    if least >= beta || least == most {
        return least;
    }
    if most <= alpha {
        return most;
    }
    let raising = sign(position.turn()) > 0;
    let (mut value, mut low, mut high) = (-sign(position.turn()), alpha, beta);
    for code in position.ranked(game, choices) {
        let found = minimax(solver, game, position.child(game, code), low, high);
        (value, low, high) = if raising {
            (value.max(found), low.max(found), high)
        } else {
            (value.min(found), low, high.min(found))
        };
        if low >= high {
            break;
        }
    }
    if let Some((slot, key)) = place {
        let bounds = [if value > alpha { value } else { least }, if value < beta { value } else { most }];
        solver.table[slot] = Entry { key, bounds, ..VACANT };
    }
    value
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn each_for_itself(solver: &mut Solver, game: &Dominoes, mut position: Position) -> Outcome {
    solver.nodes += 1;
    let choices = match position.run_on(game) {
        Stop::Out(seat) => return gone_out(game, seat),
        Stop::Blocked => return position.blocked_outcome(game),
        Stop::Choice(choices) => choices,
    };
    let place = solver.place(&position);
    if let Some(entry) = solver.recall(place) {
        return entry.outcome;
    }
    let (mut outcome, mut best_rank) = (Outcome::DRAW, u8::MAX);
    for code in position.ranked(game, choices) {
        let found = each_for_itself(solver, game, position.child(game, code));
        let verdict = found.verdict(position.turn());
        if (verdict as u8) < best_rank {
            (outcome, best_rank) = (found, verdict as u8);
        }
        if verdict == Verdict::Win {
            break;
        }
    }
    if let Some((slot, key)) = place {
        solver.table[slot] = Entry { key, outcome, ..VACANT };
    }
    outcome
}
