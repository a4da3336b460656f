//! The exact chances in one deal when every seat plays at random.

use multiversion::multiversion;
use parlour_core::dominoes::{Dominoes, State};
use parlour_core::{Game, Seat, ones};

use crate::position::{Position, Stop};

/// The chances that `seat` wins, draws and loses from `state`, and then the chance of a blocked game.
pub fn random_play(game: &Dominoes, state: &State, seat: Seat) -> [f64; 4] {
    let mut chances = [0.0; 4];
    if let Some(outcome) = game.outcome(state) {
        chances[outcome.verdict(seat) as usize] = 1.0;
        chances[3] = f64::from(state.line().is_blocked(game));
        return chances;
    }
    let options = || Position::options(game, Position::hands(state), state.line());
    let chance = 1.0 / options().count() as f64;
    options().for_each(|(_, child)| spread(game, child, seat, chance, &mut chances));
    chances
}

/// Shares out the `chance` of reaching `position` among its endings.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn spread(game: &Dominoes, mut position: Position, seat: Seat, chance: f64, chances: &mut [f64; 4]) {
    match position.run_on(game) {
        Stop::Out(out) => chances[if game.side(out) == game.side(seat) { 0 } else { 2 }] += chance,
        Stop::Blocked => {
            let verdict = match game.sides() {
                2 if game.side(seat) == 0 => (1 - position.blocked_value(game)) as usize,
                _ => position.blocked_outcome(game).verdict(seat) as usize,
            };
            chances[verdict] += chance;
            chances[3] += chance;
        }
        Stop::Choice(choices) => {
            let each = chance / f64::from(choices.0.count_ones());
            for code in ones(choices.0) {
                spread(game, position.child(game, code), seat, each, chances);
            }
        }
    }
}
