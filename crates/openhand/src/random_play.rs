//! The exact chances in a deal when every seat plays at random.

use multiversion::multiversion;
use parlour_core::dominoes::{Dominoes, State};
use parlour_core::{Game, Seat, ones};

use crate::ordering::Choices;
use crate::position::{Position, Stop};

const TILES_WORTH_KEEPING: usize = 5;
/// A table that fits the processor's second cache is quicker than a larger one.
const TABLE_BITS: u32 = 12;

/// Of a win, a draw, a loss and a blocked game.
type Chances = [f64; 4];

/// Works out one seat's chances under random play. It remembers positions from deal to deal, since deals
/// that differ in one tile share all that follows its play.
pub struct RandomPlay {
    game: Dominoes,
    seat: Seat,
    table: Vec<(Option<Position>, Chances)>,
}

impl RandomPlay {
    /// For `seat` in `game`.
    pub fn new(game: &Dominoes, seat: Seat) -> Self {
        Self { game: *game, seat, table: Vec::new() }
    }

    /// The chances that the seat wins, draws and loses from `state`, and then the chance of a blocked game.
    pub fn chances(&mut self, state: &State) -> [f64; 4] {
        let game = self.game;
        if let Some(outcome) = game.outcome(state) {
            return certain(outcome.verdict(self.seat) as usize, state.line().is_blocked(&game));
        }
        self.table.resize(1 << TABLE_BITS, (None, [0.0; 4]));
        let options = || Position::options(&game, Position::hands(state), state.line());
        let each = 1.0 / options().count() as f64;
        options().fold([0.0; 4], |sums, (_, child)| {
            let found = follow(self, child);
            std::array::from_fn(|place| sums[place] + each * found[place])
        })
    }
}

#[inline(always)]
fn follow(play: &mut RandomPlay, mut position: Position) -> Chances {
    let (game, side) = (&play.game, play.game.side(play.seat));
    match position.run_on(game) {
        Stop::Out(out) => certain(if game.side(out) == side { 0 } else { 2 }, false),
        Stop::Blocked if side == 0 => certain((1 - position.blocked_value(game)) as usize, true),
        Stop::Blocked => certain(position.blocked_outcome(game).verdict(play.seat) as usize, true),
        Stop::Choice(choices) => branch(play, &position, choices),
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn branch(play: &mut RandomPlay, position: &Position, choices: Choices) -> Chances {
    let slot = (position.held().len() >= TILES_WORTH_KEEPING).then(|| position.slot(TABLE_BITS));
    if let Some(slot) = slot.filter(|&slot| play.table[slot].0 == Some(*position)) {
        return play.table[slot].1;
    }
    let (mut chances, each) = ([0.0; 4], 1.0 / f64::from(choices.0.count_ones()));
    for code in ones(choices.0) {
        let found = follow(play, position.child(&play.game, code));
        chances = std::array::from_fn(|place| chances[place] + each * found[place]);
    }
    if let Some(slot) = slot {
        play.table[slot] = (Some(*position), chances);
    }
    chances
}

#[inline(always)]
fn certain(verdict: usize, blocked: bool) -> Chances {
    [verdict == 0, verdict == 1, verdict == 2, blocked].map(f64::from)
}
