//! Random games to the end. Which move comes next cannot be predicted, so this code has few branches.

use std::hint::select_unpredictable as select;

use multiversion::multiversion;

use super::square::shift;
use super::{Draughts, Position, State};
use crate::bits::without_lowest;
use crate::random::{Rng, below};
use crate::{Game, Outcome};

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(super) fn playout(rules: Draughts, mut state: State, rng: &mut Rng) -> Outcome {
    let mut moves = Vec::new();
    loop {
        if state.offence().is_none() {
            state.advance_while(|position| after_simple_move(rules, position, rng));
        }
        if let Some(outcome) = state.outcome() {
            return outcome;
        }
        rules.legal_moves(&state, &mut moves);
        state.play(rules, moves[below(rng, moves.len())]);
    }
}

/// The position after a uniformly random move, and whether that was quiet, if the moves are all steps or all
/// single leaps. They are not listed.
#[inline(always)]
fn after_simple_move(rules: Draughts, position: &Position, rng: &mut Rng) -> Option<(Position, bool)> {
    const DIRECTIONS: [usize; 4] = [0, 1, 2, 3];
    let any = |sets: [u64; 4]| sets[0] | sets[1] | sets[2] | sets[3];
    let open = DIRECTIONS.map(|way| shift(shift(position.empty(), way ^ 2) & position.theirs, way ^ 2));
    let leapers = DIRECTIONS.map(|way| position.facing(way) & open[way]);
    let landings = any(DIRECTIONS.map(|way| shift(shift(leapers[way], way), way)));
    // This takes a man for a king, which only sends a few more positions the slow way.
    let might_go_on = landings & any(open);
    let unusual = if rules == Draughts::English { might_go_on } else { landings };
    if unusual != 0 || position.theirs == 0 {
        return None;
    }
    let (leaps, steppers) = (any(leapers) != 0, position.steppers());
    let (way, from) = random_member(DIRECTIONS.map(|way| select(leaps, leapers[way], steppers[way])), rng)?;
    let next = shift(from, way);
    let (to, taken) = (select(leaps, shift(next, way), next), select(leaps, next, 0));
    Some((position.moved(from, to, taken), select(leaps, 0, position.kings) & from != 0))
}

/// One of all the bits of four sets: the index of its set, and the bit alone.
#[inline(always)]
fn random_member(sets: [u64; 4], rng: &mut Rng) -> Option<(usize, u64)> {
    let [a, b, c, d] = sets.map(|set| set.count_ones() as usize);
    let count = Some(a + b + c + d).filter(|&count| count > 0)?;
    let rank = below(rng, count);
    let late = rank >= a + b;
    let (rank, in_first) = (rank - select(late, a + b, 0), select(late, c, a));
    let odd = rank >= in_first;
    let set = select(odd, select(late, sets[3], sets[1]), select(late, sets[2], sets[0]));
    let rest = without_lowest(set, rank - select(odd, in_first, 0));
    Some((2 * usize::from(late) + usize::from(odd), rest & rest.wrapping_neg()))
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::random::stream;

    #[test]
    fn a_simple_move_is_any_legal_move_with_the_same_chance() {
        const DRAWS_A_MOVE: usize = 100;
        let (rng, mut legal, mut leaps) = (&mut stream(1, 0, 0), Vec::new(), 0);
        for rules in [Draughts::English, Draughts::Household].repeat(15) {
            let mut state = State::default();
            while state.outcome().is_none() {
                rules.legal_moves(&state, &mut legal);
                let position = state.position();
                if state.offence().is_none() && after_simple_move(rules, position, rng).is_some() {
                    let results = legal.iter().map(|&ply| ((position.after(ply), position.is_quiet(ply)), 0));
                    let mut counts: HashMap<_, usize> = results.collect();
                    for _ in 0..DRAWS_A_MOVE * legal.len() {
                        let drawn = after_simple_move(rules, position, rng).unwrap();
                        *counts.get_mut(&drawn).expect("a legal move") += 1;
                    }
                    assert!(counts.values().all(|count| count.abs_diff(DRAWS_A_MOVE) < 55), "{position}");
                    leaps += usize::from(position.can_capture());
                }
                state.play(rules, legal[below(rng, legal.len())]);
            }
        }
        assert!(leaps > 100, "{leaps}");
    }
}
