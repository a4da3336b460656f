//! Matches and tournaments, through the library.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::common::{dominoes, match_of, named, on_threads, player, recorded_match};
use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{Error, Game, Result};
use parlour_eval::{Conditions, Extras, Format, Openings, PlayedGame, Sprt, play_match, play_tournament};
use parlour_jobs::{Cluster, Context, Task};
use serde_json::{Value, json};

fn json_of<G: Game>(game: &G, [a, b]: [&str; 2], conditions: &Conditions) -> Value {
    match_of(game, [&named(a), &named(b)], conditions).unwrap().json()
}

/// The names of the seats' players, run together.
fn names<G: Game>(played: &PlayedGame<'_, G>) -> String {
    played.players.iter().map(|player| player.name()).collect()
}

#[test]
fn a_takes_each_side_once_on_every_deal() {
    for (options, rotation) in [
        ("players=2", vec!["ab", "ba"]),
        ("players=3", vec!["abb", "bab", "bba"]),
        ("players=4,partners=yes", vec!["abab", "baba"]),
        ("players=4,partners=no", vec!["abbb", "babb", "bbab", "bbba"]),
    ] {
        let (game, mut games) = (dominoes(options), Vec::new());
        recorded_match(&game, [&named("a"), &named("b")], &Conditions::new(12, 0), |played| {
            games.push((game.write_start(played.playing.start()), names(&played)));
            Ok(())
        })
        .unwrap();
        assert_eq!(games.iter().map(|game| &game.0).collect::<HashSet<_>>().len(), 12 / rotation.len());
        for pair in games.chunks(rotation.len()) {
            assert!(pair.iter().zip(&rotation).all(|(game, seats)| game.0 == pair[0].0 && game.1 == *seats));
        }
    }
}

#[test]
fn equal_agents_are_level_in_elo_with_any_number_of_sides() {
    for options in ["players=2", "players=3", "players=3,hand=2", "players=4,partners=no,hand=2"] {
        let result = json_of(&dominoes(options), ["first", "first"], &Conditions::new(6000, 0));
        assert!(result["elo"].as_f64().unwrap().abs() < 1e-6, "{result}");
    }
}

#[test]
fn games_are_rounded_up_to_a_whole_rotation() {
    assert_eq!(json_of(&dominoes("players=3"), ["a", "b"], &Conditions::new(10, 0))["games"], 12);
}

#[test]
fn deterministic_agents_get_varied_openings_and_random_ones_the_start() {
    let result = json_of(&Draughts::English, ["first", "last"], &Conditions::new(1000, 0));
    assert_eq!(result["openings"], "varied");
    assert!(result["distinct"].as_u64().unwrap() >= 980, "{result}");
    assert_eq!(json_of(&Draughts::English, ["first", "random"], &Conditions::new(2, 0))["openings"], "start");
}

#[test]
fn the_deck_gives_each_opening_once_to_each_colour_under_both_rules() {
    for game in [Draughts::English, Draughts::Household] {
        let (mut conditions, mut seen) = (Conditions::new(312, 5), HashSet::new());
        conditions.openings = Some(Openings::ThreeMove);
        recorded_match(&game, [&named("a"), &named("b")], &conditions, |played| {
            seen.insert((played.playing.history()[..3].to_vec(), names(&played)));
            Ok(())
        })
        .unwrap();
        assert_eq!(seen.len(), 312);
    }
}

#[test]
fn varied_household_openings_neglect_no_capture() {
    let resign = player("resign", |_, _| Err(Error::failure("resigns")));
    recorded_match(&Draughts::Household, [&resign, &resign], &Conditions::new(2000, 0), |played| {
        let moves: Vec<_> = played.playing.history().iter().map(ToString::to_string).collect();
        Draughts::English.play_written(&mut Default::default(), &moves.join(" ")).map(drop)
    })
    .unwrap();
}

#[test]
fn a_test_stops_at_the_same_game_on_any_number_of_threads() {
    let mut conditions = Conditions::new(1_000_000, 4);
    conditions.sprt = Some(Sprt::new(0.0, 15.0).unwrap());
    conditions.adjust = true;
    let run = |threads| on_threads(threads, || json_of(&dominoes(""), ["last", "random"], &conditions));
    let result = run(1);
    assert_eq!(result["decision"], "accept");
    assert!([2, 5].into_iter().all(|threads| run(threads) == result));
    conditions.games = result["games"].as_u64().unwrap() - 2;
    assert_eq!(json_of(&dominoes(""), ["last", "random"], &conditions)["decision"], "continue");
}

#[test]
fn an_agent_that_fails_loses_that_game_from_any_seat() {
    let broken = player("broken", |_, _| Err(Error::failure("out of order")));
    let (game, conditions) = (dominoes("players=3"), Conditions::new(6, 0));
    let result = match_of(&game, [&named("a"), &broken], &conditions).unwrap().json();
    assert_eq!((&result["wins"], &result["faults_by_agent"]), (&json!(6), &json!([0, 6])));
    assert_eq!(
        result["fault_reasons"][5],
        json!({"game": 6, "agent": "broken", "against": "a", "reason": "out of order"})
    );
}

#[derive(Default)]
struct InProcess(AtomicUsize);

impl Cluster for InProcess {
    fn slots(&self) -> usize {
        3
    }

    fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        self.0.fetch_add(tasks.len(), Ordering::Relaxed);
        let serve = |task| {
            parlour_eval::serve(
                &Dominoes::default(),
                task,
                |name| Ok(named(name)),
                |_| unreachable!("no tables are named"),
                &Context::default(),
            )
        };
        tasks.iter().map(serve).collect()
    }
}

#[test]
fn a_cluster_gives_the_same_results_as_threads() {
    let (game, players) = (Dominoes::default(), ["first", "last", "random"].map(named));
    let mut conditions = Conditions::new(502, 9);
    (conditions.adjust, conditions.distribute) = (true, true);
    let both = |context: &Context| {
        let tournament =
            play_tournament(&game, &players, Format::RoundRobin, &conditions, Extras::default(), context)
                .unwrap();
        [
            play_match(&game, [&players[0], &players[2]], &conditions, Extras::default(), context)
                .unwrap()
                .json(),
            tournament.json(),
        ]
    };
    let (mut context, cluster) = (Context::default(), Arc::new(InProcess::default()));
    context.cluster = Some(cluster.clone());
    assert_eq!(both(&context), both(&Context::default()));
    assert!(cluster.0.load(Ordering::Relaxed) > 24);
}

#[test]
fn a_gauntlet_plays_only_its_runner() {
    let players = ["last", "first", "random"].map(named);
    let result = play_tournament(
        &dominoes(""),
        &players,
        Format::Gauntlet(1),
        &Conditions::new(20, 0),
        Extras::default(),
        &Context::default(),
    );
    let pairings = result.unwrap().json()["pairings"].clone();
    let met: Value = pairings.as_array().unwrap().iter().map(|pairing| pairing["agents"].clone()).collect();
    assert_eq!(met, json!([["last", "first"], ["last", "random"]]));
}
