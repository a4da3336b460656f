//! The luck that swapping sides leaves in a pair, as control variates in the manner of AIVAT (Burch et al., 2018).
//!
//! Each term is a position's value after a chance event, less its mean over that event's known distribution. So
//! its mean is zero for any agents and any measure of value: a poor measure only removes less noise. Random
//! playouts serve for every game, and removed as much as solving open hands did.
//!
//! The deal's own value is no use, since it is the same in every game of a pair and cancels.

use parlour_core::random::{Rng, below, stream};
use parlour_core::{Agent, Game, Player, Playing, Seat};

/// A's luck in a pair: that of what was hidden, and that of moves picked by lot.
pub(crate) type Luck = [f32; 2];

const HIDDEN_PLAYOUTS: usize = 32;
/// Sampled states are refused if another seat would have had a choice in them.
const MAX_SAMPLES: usize = 8 * HIDDEN_PLAYOUTS;
const LOT_PLAYOUTS: usize = 16;

/// One game of a pair, from the game's own start. In game `n`, A plays side `n`.
pub(crate) struct Trace<G: Game> {
    pub playing: Playing<G>,
    /// The plies at which an agent had a choice and drew random numbers.
    pub drawn: Vec<usize>,
}

/// Agents that can tell their chances follow rules of thumb, and play several games in the time that it takes to
/// measure the luck of one. Between two of them, a long match does better to play on.
pub(crate) fn pairs_worth_measuring<G: Game>(game: &G, players: &[Player<G>]) -> u64 {
    let playing = Playing::new(game, game.start(&mut stream(0, 0, 0)));
    let quick = |player: &Player<G>| opening_chances(&playing, player).is_some();
    if players.iter().all(quick) { 10_000 } else { u64::MAX }
}

/// The chances of `player`'s first move, if it can tell them.
pub(crate) fn opening_chances<G: Game>(playing: &Playing<G>, player: &Player<G>) -> Option<Vec<f64>> {
    let mut agent = playing.outcome().is_none().then(|| player.agent())?;
    playing.with_turn(agent.sees_all(), |turn| agent.chances(turn))
}

pub(crate) fn measure<G: Game>(
    game: &G,
    traces: &[Trace<G>],
    mut agents: [&mut dyn Agent<G>; 2],
    rng: &mut Rng,
) -> Luck {
    let blind = agents.iter().all(|agent| !agent.sees_all());
    let hidden = blind.then(|| of_hidden_state(game, traces, rng)).flatten().unwrap_or(0.0);
    let seed = below(rng, 1 << 31) as u64;
    let lots =
        traces.iter().enumerate().map(|(side, trace)| of_lots(game, trace, side, &mut agents, seed)).sum();
    [hidden, lots].map(|luck: f64| (luck / traces.len() as f64) as f32)
}

/// Where the games first part, two agents chose differently on the same view. This is how much more A's choice
/// gained on the real hidden state than on one drawn afresh.
///
/// The hidden state's distribution is known only while no other seat has had a choice: a choice tells of a hand in
/// a way that depends on the agent.
fn of_hidden_state<G: Game>(game: &G, traces: &[Trace<G>], rng: &mut Rng) -> Option<f64> {
    let histories = || traces.iter().map(|trace| trace.playing.history());
    let first = traces[0].playing.history();
    let shortest = histories().map(<[_]>::len).min()?;
    let parting = (0..shortest).find(|&ply| histories().any(|history| history[ply] != first[ply]))?;
    let (start, common) = (traces[0].playing.start(), &first[..parting]);
    let mut real = start.clone();
    common.iter().for_each(|&chosen| game.play(&mut real, chosen));
    let seat = game.to_move(&real);

    let mut legal = Vec::new();
    let mut others_forced = |mut state: G::State| {
        common.iter().all(|&chosen| {
            game.legal_moves(&state, &mut legal);
            let telling = game.to_move(&state) != seat && legal != [chosen];
            game.play(&mut state, chosen);
            !telling
        })
    };
    if !others_forced(start.clone()) {
        return None;
    }
    let points = |state: &G::State, rng: &mut Rng| -> f64 {
        histories()
            .enumerate()
            .map(|(side, history)| value(game, state, history[parting], side, 1, rng))
            .sum()
    };
    let view = game.view(&real, seat);
    let sample = game.sampler(&view);
    let (mut gain, mut count) = (0.0, 0);
    for _ in 0..MAX_SAMPLES {
        let imagined = sample(rng);
        if common.is_empty() || others_forced(game.rewind(&imagined, common)?) {
            gain += points(&real, rng) - points(&imagined, rng);
            count += 1;
        }
        if count == HIDDEN_PLAYOUTS {
            break;
        }
    }
    Some(gain / count.max(1) as f64)
}

/// How much better for A the moves picked by lot were than the lots' average, where an agent can estimate that.
fn of_lots<G: Game>(
    game: &G,
    trace: &Trace<G>,
    side_of_a: usize,
    agents: &mut [&mut dyn Agent<G>; 2],
    seed: u64,
) -> f64 {
    let history = trace.playing.history();
    let mut playing = Playing::new(game, trace.playing.start().clone());
    let mut luck = 0.0;
    for &ply in &trace.drawn {
        history[playing.history().len()..ply].iter().for_each(|&chosen| playing.play(chosen));
        let agent = &mut agents[usize::from(game.side(playing.to_move()) != side_of_a)];
        // The games of a pair share these numbers, so that the estimates' errors cancel while they are alike.
        let [mut for_chances, for_values] = [0, 1].map(|purpose| stream(seed, ply as u64, purpose));
        let chances =
            playing.with_turn(agent.sees_all(), |turn| agent.estimate_chances(turn, &mut for_chances));
        for (&choice, chance) in playing.legal().iter().zip(chances.unwrap_or_default()) {
            let surprise = f64::from(choice == history[ply]) - chance;
            if surprise != 0.0 {
                let rng = &mut for_values.clone();
                luck += surprise * value(game, playing.state(), choice, side_of_a, LOT_PLAYOUTS, rng);
            }
        }
    }
    luck
}

/// What `seat` scores in random playouts after `chosen`.
fn value<G: Game>(
    game: &G,
    state: &G::State,
    chosen: G::Move,
    seat: Seat,
    playouts: usize,
    rng: &mut Rng,
) -> f64 {
    let mut after = state.clone();
    game.play(&mut after, chosen);
    (0..playouts).map(|_| game.playout(&after, rng).verdict(seat).score()).sum::<f64>() / playouts as f64
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use parlour_core::dominoes::{Dominoes, Move};

    use super::*;

    /// Both agents lead their highest tile, which shows that they hold no higher number. A then leaves
    /// high numbers open and B low ones. The mean must be zero whatever the lead and the moves at the parting.
    #[test]
    fn hidden_luck_has_mean_zero_when_choices_give_hands_away() {
        let game = Dominoes::from_spec(&"dominoes:hand=4".parse().unwrap()).unwrap();
        let luck = |index| {
            let mut rng = stream(7, index, 0);
            let start = game.start(&mut rng);
            let traces = [0, 1].map(|side_of_a| {
                let mut playing = Playing::new(&game, start);
                playing.play(playing.legal()[game.hand_size() - 1]);
                while playing.outcome().is_none() {
                    let sign = if playing.to_move() == side_of_a { 1 } else { -1 };
                    let merit = |choice: &&Move| match choice {
                        Move::Lay { open, .. } => sign * i32::from(*open),
                        Move::Pass | Move::Draw => 0,
                    };
                    playing.play(*playing.legal().iter().max_by_key(merit).unwrap());
                }
                Trace { playing, drawn: Vec::new() }
            });
            let [first, second] = traces.each_ref().map(|trace| trace.playing.history());
            let parting = first.iter().zip(second).find(|(a, b)| a != b).map(|(&a, &b)| [a, b])?;
            Some(((first[0], parting), of_hidden_state(&game, &traces, &mut rng)?))
        };
        let mut groups: HashMap<_, [f64; 2]> = HashMap::new();
        for (seen, term) in (0..40_000).filter_map(luck) {
            let [sum, squares] = groups.entry(seen).or_default();
            (*sum, *squares) = (*sum + term, *squares + term * term);
        }
        // Each of these has mean 1 and a variance under 2.
        let scores: Vec<_> =
            groups.values().filter(|g| g[1] > 0.0).map(|[sum, squares]| sum * sum / squares).collect();
        let (total, count) = (scores.iter().sum::<f64>(), scores.len() as f64);
        assert!(count > 100.0 && total < count + 3.0 * (2.0 * count).sqrt(), "{total} over {count} groups");
    }
}
