//! A repeated game is no new evidence, and a game that recurs by chance is.

use parlour_core::draughts::Draughts;
use parlour_core::random::{below, mix};
use parlour_core::{Game, Player, Turn};
use parlour_eval::{Conditions, MatchResult, Opening, Openings, Sprt};
use parlour_report::Qualification;
use serde_json::json;

use crate::common::{dominoes, match_of, named, player, recorded_match, round_robin};

/// Plays as if at random, but always alike. Any two are equally strong, but for the luck of the openings.
fn fixed<G: Game>(number: u64) -> Player<G> {
    player(&format!("fixed{number}"), move |turn, _| Ok(fixed_move(turn, number)))
}

fn fixed_move<G: Game>(turn: &Turn<'_, G>, number: u64) -> G::Move {
    let lot = mix(mix(number) ^ turn.history.len() as u64);
    turn.legal[lot as usize % turn.legal.len()]
}

fn from(openings: Openings, games: u64, seed: u64) -> Conditions {
    let mut conditions = Conditions::new(games, seed);
    conditions.openings = Some(openings);
    conditions
}

fn listed(starts: &[&str]) -> Openings {
    let opening = |start: &&str| Opening { start: Some((*start).into()), moves: String::new() };
    Openings::Listed(starts.iter().map(opening).collect())
}

fn draughts(players: [&Player<Draughts>; 2], conditions: &Conditions) -> MatchResult {
    match_of(&Draughts::English, players, conditions).unwrap()
}

#[test]
fn equal_deterministic_agents_on_the_deck_pass_a_test_at_most_5_times_in_100() {
    let is_accepted = |&trial: &u64| {
        let mut conditions = from(Openings::ThreeMove, 20_000, trial);
        conditions.sprt = Some(Sprt::new(0.0, 10.0).unwrap());
        let result = draughts([&fixed(2 * trial), &fixed(2 * trial + 1)], &conditions);
        assert!(result.games() <= 312);
        result.json()["decision"] == "accept"
    };
    let accepted = (0..60).filter(is_accepted).count();
    println!("{accepted} of 60 accepted");
    assert!(accepted <= 3);
}

#[test]
fn a_match_stops_when_its_openings_run_out_and_its_agents_repeat_themselves() {
    let players = [&fixed(1), &fixed(2)];
    for (openings, games) in [(Openings::ThreeMove, 312), (Openings::Start, 2)] {
        let (mut recorded, conditions) = (0, from(openings.clone(), 1_000_000, 0));
        let long = recorded_match(&Draughts::English, players, &conditions, |_| {
            recorded += 1;
            Ok(())
        });
        let (long, once) = (long.unwrap(), draughts(players, &from(openings.clone(), games, 0)));
        assert_eq!((long.games(), recorded, long.pairs()), (games, games, once.pairs()));
        assert_eq!(long.score().qualifications, Qualification::RepeatedGames(14).into());
        assert!(long.section().to_string().contains("no new evidence") && once.qualifications().is_empty());
        assert_eq!(draughts(players, &from(openings, games + 2, 0)).pairs(), once.pairs());
    }
}

#[test]
fn agents_that_seldom_vary_gain_next_to_nothing_from_a_second_round() {
    let unsteady = player("unsteady", |turn, rng| match below(rng, 300) {
        0 => Ok(turn.legal[0]),
        _ => Ok(fixed_move(turn, 1)),
    });
    assert!(draughts([&unsteady, &fixed(2)], &from(Openings::ThreeMove, 20_000, 0)).games() < 320);
}

#[test]
fn a_deal_that_a_list_holds_twice_counts_once() {
    let [first, second] = ["6-6,6-1/6-2,0-0", "5-5,5-1/5-2,1-1"];
    let conditions = from(listed(&[&[first; 20][..], &[second]].concat()), 1000, 0);
    let result = match_of(&dominoes("hand=2"), [&named("first"), &named("last")], &conditions).unwrap();
    assert_eq!(result.games(), 4);
}

#[test]
fn games_that_recur_by_chance_all_count() {
    // Black wins at once with either of its two moves, so there are only two games.
    let conditions = from(listed(&["B:W18:B14,15"]), 2000, 0);
    let result = draughts([&named("random"), &named("first")], &conditions);
    assert_eq!((result.games(), result.qualifications().is_empty()), (2000, true));

    let result = draughts([&named("guesser"), &named("first")], &from(Openings::ThreeMove, 1000, 0));
    assert_eq!(result.games(), 1000);
    assert_eq!(result.qualifications().to_string(), "for these 156 openings only");

    let players = [&named("first"), &named("last")];
    let result = match_of(&dominoes("hand=1"), players, &Conditions::new(6000, 0)).unwrap().json();
    assert!(result["games"] == 6000 && result["distinct"].as_u64() < Some(1000), "{result}");
}

#[test]
fn in_a_tournament_only_the_pairings_that_repeat_themselves_stop() {
    let players = [fixed(1), fixed(2), named("random")];
    let result = round_robin(&Draughts::English, &players, &from(Openings::ThreeMove, 400, 0));
    let pairings = result.json()["pairings"].as_array().unwrap().clone();
    assert_eq!(pairings.iter().map(|pairing| &pairing["games"]).collect::<Vec<_>>(), [312, 400, 400]);
    let is_marked = result.ratings().into_iter().map(|rating| !rating.qualifications.is_empty());
    assert_eq!(is_marked.collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(result.json()["qualifications"][0]["kind"], json!("repeated_games"));
}

#[test]
fn copies_of_one_opponent_on_the_same_openings_are_no_more_evidence_than_one() {
    let width = |copies: u64| {
        let copy = |number| player(&format!("copy{number}"), |turn, _| Ok(fixed_move(turn, 2)));
        let players: Vec<_> = [fixed(1)].into_iter().chain((0..copies).map(copy)).collect();
        let result = round_robin(&Draughts::English, &players, &from(Openings::ThreeMove, 312, 0));
        let [low, high] = result.ratings()[0].estimate.ends();
        // The distance from the mean is this share of the distance from the copies.
        (high - low) / (copies as f64 / (copies + 1) as f64)
    };
    assert!((width(4) / width(1) - 1.0).abs() < 0.05, "{} and {}", width(4), width(1));
}
