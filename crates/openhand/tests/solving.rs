//! The solvers against a plain search of the rules, and against known answers.

use parlour_core::dominoes::{Account, Deals, Dominoes, State, TileSet};
use parlour_core::random::{below, stream};
use parlour_core::{Agent, Budget, Game, Playing, Verdict};
use parlour_jobs::Context;
use parlour_openhand::all_deals::{Shard, families, solve_family};
use parlour_openhand::{Open, Pimc, RandomPlay, Solver, hands_from};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn game(options: &str) -> Dominoes {
    Dominoes::from_spec(&format!("dominoes:{options}").parse().unwrap()).unwrap()
}

fn children(game: &Dominoes, state: &State) -> Vec<State> {
    let child = |chosen| {
        let mut child = *state;
        game.play(&mut child, chosen);
        child
    };
    game.moves(state).into_iter().map(child).collect()
}

/// Minimax over the whole tree, for seat 0's side: 0 for a win, 1 for a draw, 2 for a loss.
fn plain(game: &Dominoes, state: &State) -> usize {
    game.outcome(state).map(|outcome| outcome.verdict(0) as usize).unwrap_or_else(|| {
        let found = children(game, state).into_iter().map(|child| plain(game, &child));
        if game.side(game.to_move(state)) == 0 { found.min() } else { found.max() }.unwrap()
    })
}

fn plain_chance(game: &Dominoes, state: &State, seat: usize, verdict: Verdict) -> f64 {
    game.outcome(state).map(|outcome| f64::from(outcome.verdict(seat) == verdict)).unwrap_or_else(|| {
        let children = children(game, state);
        children.iter().map(|child| plain_chance(game, child, seat, verdict)).sum::<f64>()
            / children.len() as f64
    })
}

/// A deal after up to `plies` random moves.
fn position(game: &Dominoes, seed: u64, plies: usize) -> State {
    let mut rng = stream(seed, 0, 0);
    (0..plies).fold(game.start(&mut rng), |state, _| match children(game, &state) {
        children if children.is_empty() => state,
        children => children[below(&mut rng, children.len())],
    })
}

fn one_by_one(game: &Dominoes, seat: usize, hand: TileSet) -> [u32; 3] {
    let (mut counts, mut solver) = ([0; 3], Solver::default());
    for other in hands_from(TileSet::ALL - hand, hand.len()) {
        if let Ok(deal) = game.deal(&if seat == 0 { [hand, other] } else { [other, hand] }) {
            counts[solver.solve(game, &deal).verdict(seat) as usize] += 1;
        }
    }
    counts
}

const TWO_SIDES: [&str; 6] = [
    "hand=1",
    "hand=7",
    "hand=6,lead=double",
    "players=4,hand=4",
    "players=4,hand=4,block=all,count=team",
    "players=4,hand=5,lead=double",
];
const MORE_SIDES: [&str; 3] =
    ["players=3,hand=5", "players=3,hand=5,block=all", "players=4,hand=4,partners=no"];

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn two_sides_get_the_value_of_the_whole_tree(rules in 0..TWO_SIDES.len(), seed: u64, plies in 0..5usize) {
        let game = game(TWO_SIDES[rules]);
        let state = position(&game, seed, plies);
        prop_assert_eq!(Solver::default().solve(&game, &state).verdict(0) as usize, plain(&game, &state));
    }

    #[test]
    fn no_seat_gains_by_leaving_the_solved_line(rules in 0..MORE_SIDES.len(), seed: u64, plies in 0..5usize) {
        let (game, mut solver) = (game(MORE_SIDES[rules]), Solver::default());
        let state = position(&game, seed, plies);
        let mut rank = |from: &State| solver.solve(&game, from).verdict(game.to_move(&state)) as u8;
        let best = children(&game, &state).iter().map(&mut rank).min();
        prop_assert!(best.is_none_or(|best| best == rank(&state)));
    }

    #[test]
    fn open_against_itself_ends_as_solved(rules in 0..9usize, seed: u64) {
        let game = game([&TWO_SIDES[..], &MORE_SIDES].concat()[rules]);
        let (mut playing, mut open) = (Playing::new(&game, position(&game, seed, 0)), Open::default());
        while playing.outcome().is_none() {
            playing.play(playing.ask(&mut open, &mut stream(0, 0, 0)).unwrap());
        }
        let solved = Solver::default().solve(&game, playing.start());
        for seat in 0..game.players() {
            prop_assert_eq!(playing.outcome().unwrap().verdict(seat), solved.verdict(seat));
        }
    }

    #[test]
    fn random_play_has_the_chances_of_the_whole_tree(rules in 0..9usize, seed: u64, seat in 0..2usize) {
        let game = game([&TWO_SIDES[..], &MORE_SIDES].concat()[rules]);
        let state = position(&game, seed, 3);
        let found = RandomPlay::new(&game, seat).chances(&state);
        for verdict in [Verdict::Win, Verdict::Draw, Verdict::Loss] {
            prop_assert!((found[verdict as usize] - plain_chance(&game, &state, seat, verdict)).abs() < 1e-12);
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_family_gets_what_its_deals_get_one_by_one(size in 1..=4usize, law_7: bool, seat in 0..2usize, seed: u64) {
        let game = game(&format!("hand={size},lead={}", if law_7 { "double" } else { "draw" }));
        let shard = solve_family(&game, seat, position(&game, seed, 0).hand(seat), &Context::default()).unwrap();
        let hands: Vec<_> = shard.hands().collect();
        for &(hand, counts) in hands.iter().step_by(hands.len().div_ceil(3)) {
            prop_assert_eq!(counts, one_by_one(&game, seat, hand), "{}", hand);
        }
    }
}

#[test]
fn all_deals_of_small_hands_have_the_known_counts() {
    let known = [
        (2, [106_349, 1_941, 14_560]),
        (3, [6_221_164, 174_091, 1_139_545]),
        (4, [176_960_383, 4_969_222, 35_637_745]),
    ];
    for (size, expected) in known {
        let (game, mut total) = (game(&format!("hand={size}")), [0; 3]);
        for (family, members) in families(size) {
            let shard = solve_family(&game, 0, family, &Context::default()).unwrap();
            assert_eq!(shard.hands().count(), members);
            shard
                .hands()
                .for_each(|(_, counts)| total = [0, 1, 2].map(|verdict| total[verdict] + counts[verdict]));
        }
        assert_eq!(total, expected);
    }
}

#[test]
fn a_shard_of_format_1_still_opens_and_any_damage_is_refused() {
    let (bytes, game) = (include_bytes!("samples/version-1.shard"), game("hand=2"));
    let family = "0-0,1-1".parse().unwrap();
    let shard = Shard::from_bytes(bytes, &game, 0, family).unwrap();
    assert!(shard.hands().eq(solve_family(&game, 0, family, &Context::default()).unwrap().hands()));
    let present = shard.to_bytes().unwrap();
    assert!(Shard::from_bytes(&present, &game, 0, family).unwrap().hands().eq(shard.hands()));
    for bytes in [bytes, &present[..]] {
        for place in 0..bytes.len() {
            let mut changed = bytes.to_vec();
            changed[place] ^= 4;
            assert!(Shard::from_bytes(&changed, &game, 0, family).is_err());
            assert!(Shard::from_bytes(&bytes[..place], &game, 0, family).is_err());
        }
    }
    assert!(Shard::from_bytes(bytes, &game, 1, family).unwrap_err().to_string().contains("not seat 1"));
}

#[test]
fn pimc_with_samples_to_spare_averages_over_each_deal_once() {
    let game = game("hand=3");
    let account = Account::new(&game, 1, "6-2,5-4,4-1".parse().unwrap(), "6-4").unwrap();
    let (legal, deals) = (account.view.moves(&game), Deals::new(&game, &account.view));
    let turn = account.turn(&game, &legal);
    let analysis = Pimc::new(Budget::Count(1000)).analyse(&turn, &mut stream(0, 0, 0)).unwrap();
    for opinion in &analysis.moves {
        let value = |index| {
            let mut state = deals.nth(index);
            game.play(&mut state, opinion.choice);
            plain(&game, &state) as f32 - 1.0
        };
        assert_eq!(opinion.visits, 276);
        assert!((opinion.value.unwrap() - (0..276).map(value).sum::<f32>() / 276.0).abs() < 1e-6);
    }
    let best = analysis.moves.iter().max_by(|a, b| a.value.partial_cmp(&b.value).unwrap()).unwrap();
    assert_eq!(analysis.best, best.choice);
    assert_eq!(Open::default().analyse(&turn, &mut stream(1, 0, 0)).unwrap(), analysis);
}

#[test]
fn pimc_estimates_its_chances_without_bias_late_in_a_game() {
    let game = Dominoes::default();
    let hand = "6-6,6-2,5-4,4-1,3-3,3-0,2-0".parse().unwrap();
    let account = Account::new(&game, 0, hand, "6-6 6-5 5-4 4-2 6-2 2-1").unwrap();
    let legal = account.view.moves(&game);
    let (turn, mut pimc) = (account.turn(&game, &legal), Pimc::new(Budget::Count(3)));
    let (mut chosen, mut estimated) = (0.0, 0.0);
    for index in 0..2000 {
        chosen += f64::from(pimc.choose(&turn, &mut stream(1, index, 0)).unwrap() == legal[0]) / 2000.0;
        estimated += pimc.estimate_chances(&turn, &mut stream(2, index, 0)).unwrap()[0] / 2000.0;
    }
    assert!((0.1..0.9).contains(&chosen) && (chosen - estimated).abs() < 0.04, "{chosen} and {estimated}");

    let early = Account::new(&game, 0, hand, "6-6 6-5").unwrap();
    let legal = early.view.moves(&game);
    assert_eq!(pimc.estimate_chances(&early.turn(&game, &legal), &mut stream(0, 0, 0)), None);
}

#[test]
fn pimc_thinks_the_same_whatever_the_hidden_tiles() {
    let game = Dominoes::default();
    let [first, second] = ["0-0,1-0,1-1,2-1,2-2,3-1", "6-4,6-3,5-5,5-3,4-4,4-3"].map(|hidden| {
        let mut state = game.read_start(&format!("6-6,6-2,5-4,4-1,3-3,3-0,2-0/6-5,{hidden}")).unwrap();
        game.play_written(&mut state, "6-6 6-5").unwrap();
        let mut pimc = Pimc::new(Budget::Count(50));
        Playing::new(&game, state).with_turn(pimc.sees_all(), |turn| pimc.analyse(turn, &mut stream(3, 0, 0)))
    });
    assert_eq!(first.unwrap(), second.unwrap());
}
