//! Deals whose result no choice can change. Near the end of a game many are such, and they need no agent's opinion.

use multiversion::multiversion;
use parlour_core::dominoes::{Tile, TileSet};
use parlour_core::ones;

// A set of results has a bit for each.
const LOSS: u8 = 1;
const DRAW: u8 = 2;
const WIN: u8 = 4;

/// The score of the `mover`, if it is the same however both seats play.
#[inline(always)]
pub(super) fn settled_score(ends: [u8; 2], mover: TileSet, waiter: TileSet) -> Option<f32> {
    match results(ends, mover, waiter, [WIN, LOSS], 0) {
        LOSS => Some(0.0),
        DRAW => Some(0.5),
        WIN => Some(1.0),
        _ => None,
    }
}

/// Adds the results that can follow to those `found`, until there are two. `outs` are the results if the `mover`
/// or the `waiter` wins.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn results([a, b]: [u8; 2], mut mover: TileSet, mut waiter: TileSet, mut outs: [u8; 2], mut found: u8) -> u8 {
    let fitting = TileSet::suit(a) | TileSet::suit(b);
    if ((mover | waiter) & fitting).is_empty() {
        return found | [outs[0], DRAW, outs[1]][(mover.pips().cmp(&waiter.pips()) as i8 + 1) as usize];
    } else if (mover & fitting).is_empty() {
        (mover, waiter, outs) = (waiter, mover, [outs[1], outs[0]]);
    }
    if mover.len() == 1 {
        return found | outs[0];
    }
    let on_second = if a == b { 0 } else { (mover & TileSet::suit(b)).0 };
    for choice in ones(u64::from((mover & TileSet::suit(a)).0) | u64::from(on_second) << 32) {
        let tile = Tile::from_index(choice as usize % 32);
        let (touching, other) = if choice < 32 { (a, b) } else { (b, a) };
        let ends = [tile.pips() as u8 - touching, other];
        found = results(ends, waiter, mover - tile.into(), [outs[1], outs[0]], found);
        if !found.is_power_of_two() {
            break;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use parlour_core::dominoes::{Dominoes, State};
    use parlour_core::{Game, random};

    use super::*;

    /// The least and the most that `seat` can score.
    fn extremes(game: &Dominoes, state: State, seat: usize) -> [f32; 2] {
        if let Some(outcome) = game.outcome(&state) {
            return [(1.0 + outcome.verdict(seat).value()) / 2.0; 2];
        }
        game.moves(&state).into_iter().fold([1.0, 0.0], |[least, most], chosen| {
            let mut next = state;
            game.play(&mut next, chosen);
            let [low, high] = extremes(game, next, seat);
            [least.min(low), most.max(high)]
        })
    }

    #[test]
    fn a_deal_is_settled_just_when_every_line_of_play_ends_alike() {
        let (game, rng) = (&crate::tests::game("hand=4"), &mut random::stream(1, 0, 0));
        let mut found = Vec::new();
        for _ in 0..500 {
            let mut state = game.start(rng);
            while game.outcome(&state).is_none() {
                if let (Some(ends), seat) = (state.line().ends(), state.line().turn()) {
                    let [least, most] = extremes(game, state, seat);
                    found.push(settled_score(ends, state.hand(seat), state.hand(1 - seat)));
                    assert_eq!(found.last(), Some(&(least == most).then_some(least)), "{state:?}");
                }
                let moves = game.moves(&state);
                game.play(&mut state, moves[random::below(rng, moves.len())]);
            }
        }
        assert!([None, Some(0.0), Some(0.5), Some(1.0)].iter().all(|score| found.contains(score)));
    }
}
