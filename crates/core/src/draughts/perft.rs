//! Counting move sequences, to check the rules and to time them.

use multiversion::multiversion;

use super::square::{SHIFTS, shift};
use super::{Draughts, Move, Position, State};
use crate::ones;

impl Draughts {
    /// The number of move sequences of `depth` plies from `state`, with no draw rules and no hash table.
    pub fn perft(self, state: &State, depth: u32) -> u64 {
        match (self, depth) {
            (_, 0) => 1,
            _ if state.position().theirs == 0 => 0,
            (Self::English, 1) => move_count(state.position()),
            (Self::English, _) => english(state.position(), depth),
            (Self::Household, _) => {
                let mut nodes = 0;
                state.each_move(self, |found| {
                    nodes += if depth == 1 {
                        1
                    } else {
                        let mut next = state.clone();
                        next.play(self, found);
                        self.perft(&next, depth - 1)
                    };
                });
                nodes
            }
        }
    }
}

/// `depth` is at least 2: the last ply is counted without being played.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn english(position: &Position, depth: u32) -> u64 {
    let mut nodes = 0;
    if position.can_capture() {
        position.each_move(|capture| {
            let next = position.after(capture);
            nodes += if depth == 2 { move_count(&next) } else { english(&next, depth - 1) };
        });
    } else {
        for (pieces, by) in position.steppers().into_iter().zip(SHIFTS) {
            for from in ones(pieces) {
                let next = position.after(Move::step(from & 63, from.wrapping_add_signed(by) & 63));
                nodes += if depth == 2 { move_count(&next) } else { english(&next, depth - 1) };
            }
        }
    }
    nodes
}

#[inline(always)]
fn move_count(position: &Position) -> u64 {
    let leap = |pieces: u64, direction| {
        shift(shift(pieces, direction) & position.theirs, direction) & position.empty()
    };
    let landing = |direction| leap(position.facing(direction), direction);
    let landings = [landing(0), landing(1), landing(2), landing(3)];
    let (up, down) = (landings[0] | landings[1], landings[2] | landings[3]);
    if up | down == 0 {
        return position.step_count().into();
    }
    // With no king to turn back and no second leap, each landing is one capture.
    let onward = leap(up, 0) | leap(up, 1) | leap(down, 2) | leap(down, 3);
    if onward == 0 && position.mine & position.kings == 0 {
        return landings.iter().map(|bits| u64::from(bits.count_ones())).sum();
    }
    let mut captures = 0;
    position.each_capture(&mut |_, complete| captures += u64::from(complete));
    captures
}
