//! Whether a win of the tables, which count neither quiet plies nor repetitions, is also one under the rules.

use std::collections::HashMap;

use parlour_core::Verdict;
use parlour_core::draughts::{Position, QUIET_LIMIT, State};

use crate::{Tables, Value};

/// With up to five pieces, the winner never needs more plies than this to reach a capture, the move of a man or the
/// end, whatever the defence. So a win holds whenever the count of quiet plies starts afresh.
const LONGEST_QUIET_RUN: usize = 70;
/// The positions that are examined before a doubtful win is left open.
const MAX_EXAMINED: usize = 50_000;

impl Value {
    /// Whether it is sure to hold after so many `quiet_plies` in which no position has stood twice. A draw always
    /// does, and a win with no distance never.
    #[inline(always)]
    pub fn holds_after(self, quiet_plies: usize) -> bool {
        match self.plies {
            Some(plies) => quiet_plies + usize::from(plies).min(LONGEST_QUIET_RUN) <= QUIET_LIMIT,
            None => self.verdict == Verdict::Draw,
        }
    }
}

impl Tables {
    /// The result of best play from `state` under the draw rules, for the side to move, if the tables can prove it.
    /// Where the rules bar the quickest win, the game takes more plies than the value says.
    pub fn under_rules(&self, state: &State) -> Option<Value> {
        let value = self.probe(state.position()).filter(|_| state.offence().is_none())?;
        if value.verdict == Verdict::Draw || value.plies == Some(0) {
            return Some(value);
        }
        let is_in_time = value.holds_after(state.quiet_plies()) || {
            value.plies?;
            let mut race = Race { tables: self, known: HashMap::new(), effort: MAX_EXAMINED };
            race.is_won(state.position(), QUIET_LIMIT.saturating_sub(state.quiet_plies()))?
        };
        match is_in_time {
            // A win need repeat nothing, but it may lead through a position that has stood twice already.
            true => Some(value).filter(|_| !state.has_repeated()),
            false => Some(Value::DRAWN),
        }
    }
}

/// The search for a win that makes progress before the quiet plies run out.
struct Race<'a> {
    tables: &'a Tables,
    known: HashMap<u64, Needed>,
    /// The positions that it may still examine.
    effort: usize,
}

/// What is known of the plies that a position's winner needs.
#[derive(Clone, Copy)]
struct Needed {
    more_than: usize,
    at_most: usize,
}

impl Race<'_> {
    /// Whether the side that the tables give `position` can win it with so many quiet plies `left`.
    fn is_won(&mut self, position: &Position, left: usize) -> Option<bool> {
        let value = self.tables.value_of(position);
        let mut needed =
            *self.known.get(&position.key()).unwrap_or(&Needed { more_than: 0, at_most: usize::MAX });
        if value.plies.is_some_and(|plies| usize::from(plies) <= left) || left >= needed.at_most {
            return Some(true);
        } else if left <= needed.more_than {
            return Some(false);
        }
        self.effort = self.effort.checked_sub(1)?;
        // The winner needs one move that is in time, and the loser one after which nothing is.
        let is_winner = value.verdict == Verdict::Win;
        let mut is_won = !is_winner;
        for (choice, after) in self.tables.moves(position)? {
            if after.verdict != value.verdict {
                break;
            }
            let is_in_time = !position.is_quiet(choice) || self.is_won(&position.after(choice), left - 1)?;
            if is_in_time == is_winner {
                is_won = is_winner;
                break;
            }
        }
        match is_won {
            true => needed.at_most = left,
            false => needed.more_than = left,
        }
        self.known.insert(position.key(), needed);
        Some(is_won)
    }
}

#[cfg(test)]
mod tests {
    use parlour_jobs::Context;

    use super::*;
    use crate::index::{locate, position_at};
    use crate::tables::FEWEST_PIECES;
    use crate::value::NO_POSITION;

    /// The most plies to a capture, the move of a man or the end, if the winner makes any of its quickest moves.
    fn quiet_run(tables: &Tables, position: &Position, known: &mut [u8]) -> u8 {
        let index = locate(position.from_mover()).1;
        if known[index] == 0 {
            let moves = tables.moves(position).unwrap();
            for &(choice, value) in &moves {
                if moves[0].1.verdict == Verdict::Loss || value == moves[0].1 {
                    let after = position.after(choice);
                    let rest = if position.is_quiet(choice) { quiet_run(tables, &after, known) } else { 0 };
                    known[index] = known[index].max(1 + rest);
                }
            }
        }
        known[index]
    }

    #[test]
    #[ignore = "slow without --release"]
    fn no_win_needs_a_longer_quiet_run() {
        let tables = Tables::solve(crate::MAX_PIECES, &Context::default()).unwrap();
        let mut race = Race { tables: &tables, known: HashMap::new(), effort: usize::MAX };
        let mut detours = 0;
        for (pieces, table) in (FEWEST_PIECES..).zip(&tables.tables) {
            let mut known = vec![0; table.len()];
            let is_long = |byte: u8| byte != NO_POSITION && usize::from(byte) > LONGEST_QUIET_RUN;
            for index in (0..table.len()).filter(|&index| is_long(table[index])) {
                let position = position_at(pieces, index).unwrap();
                if usize::from(quiet_run(&tables, &position, &mut known)) > LONGEST_QUIET_RUN {
                    assert_eq!(race.is_won(&position, LONGEST_QUIET_RUN), Some(true), "{position}");
                    detours += 1;
                }
            }
        }
        // All are of two kings and a man against two kings, where the quickest win may be too quiet.
        assert_eq!(detours, 11_963);
    }
}
