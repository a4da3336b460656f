//! A classical evaluation: material, the back row, the centre, mobility, and the hunt in a won ending.

use parlour_core::draughts::Position;
use parlour_core::ones;

use crate::Evaluator;

const MAN: i32 = 200;
const KING: i32 = 270;
const MOBILITY: i32 = 3;
/// With this many pieces or fewer, advancing matters more than guarding the back row.
const ENDING: i32 = 12;

// Sets of squares for a side that plays up the board as Black does.
const BACK_ROW: u32 = squares(&[1, 2, 3, 4]);
const BRIDGE: u32 = squares(&[1, 3]);
const CENTRE: u32 = squares(&[10, 11, 14, 15, 18, 19, 22, 23]);
const EDGES: u32 = squares(&[4, 5, 12, 13, 20, 21, 28, 29]);
/// For each binary digit of a row's number, the squares in which it is 1.
const ROW_DIGITS: [u32; 3] = [0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000];

const fn squares(numbers: &[u32]) -> u32 {
    match numbers {
        [] => 0,
        [first, rest @ ..] => 1 << (*first - 1) | squares(rest),
    }
}

/// The evaluation of the `alphabeta` agent.
#[derive(Clone, Copy, Debug)]
pub struct Classical;

#[inline(always)]
fn count(set: u32) -> i32 {
    set.count_ones() as i32
}

impl Evaluator for Classical {
    #[inline(always)]
    fn score(&mut self, position: &Position) -> i32 {
        let [men, kings, other_men, other_kings] = position.from_mover();
        let pieces = position.piece_count() as i32;
        let lead = MAN * (count(men) - count(other_men)) + KING * (count(kings) - count(other_kings));
        let placement = placement(men, kings, other_men != 0, pieces)
            - placement(other_men.reverse_bits(), other_kings.reverse_bits(), men != 0, pieces);
        let mobility = position.step_count() as i32 - position.passed().step_count() as i32;
        let hunt = match lead {
            _ if pieces > ENDING => 0,
            MAN.. => -distance(kings, other_men | other_kings),
            _ if lead <= -MAN => distance(other_kings, men | kings),
            _ => 0,
        };
        // A lead counts for more as the board empties, so the side ahead exchanges.
        lead + 2 * lead / pieces + placement + MOBILITY * mobility + hunt
    }
}

#[inline(always)]
fn placement(men: u32, kings: u32, has_men_to_stop: bool, pieces: i32) -> i32 {
    let guard =
        if has_men_to_stop { 8 * count(men & BACK_ROW) + 14 * i32::from(men & BRIDGE == BRIDGE) } else { 0 };
    let advance: i32 = (0..3).map(|digit| count(men & ROW_DIGITS[digit]) << digit).sum();
    let squares = 6 * count(men & CENTRE) - 3 * count(men & EDGES) + 10 * count(kings & CENTRE)
        - 10 * count(kings & EDGES);
    squares + if pieces > ENDING { guard } else { guard / 2 + 3 * advance }
}

/// How far the hunters stand from their nearest prey, as a penalty.
#[inline(always)]
fn distance(hunters: u32, prey: u32) -> i32 {
    let place = |square: u32| (square / 4, square % 4 * 2 + 1 - square / 4 % 2);
    let apart = |(a, b): (u32, u32), (c, d): (u32, u32)| a.abs_diff(c).max(b.abs_diff(d)) as i32;
    let nearest = |hunter| ones(prey.into()).map(|prey| apart(place(hunter), place(prey))).min().unwrap_or(0);
    ones(hunters.into()).map(|hunter| 4 * nearest(hunter)).sum()
}
