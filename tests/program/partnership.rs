//! The partnership game, the longest suit and series, through the commands.

use parlour_core::Game;
use parlour_core::dominoes::Dominoes;
use serde_json::{Value, json};

use crate::common::{self, path, refusal, text};

const GAME: &str = "dominoes:rules=partnership";
const FULL_NAME: &str = "dominoes:players=4,block=all,count=team,score=losers";

fn words(call: &str) -> Vec<&str> {
    call.split(' ').collect()
}

fn ask(call: &str) -> Value {
    common::json(&words(call))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// That a share `found` in so many `games` is within three standard errors of `count` in `known_games`.
#[track_caller]
fn assert_share(found: &Value, games: f64, count: u32, known_games: f64) {
    let known = f64::from(count) / known_games;
    let error = (known * (1.0 - known) * (1.0 / games + 1.0 / known_games)).sqrt();
    assert!((number(found) - known).abs() < 3.0 * error, "{found} for {known}");
}

#[test]
fn other_options_override_the_partnership_rules() {
    for (options, name) in [
        ("rules=partnership", FULL_NAME),
        ("score=win,rules=partnership", "dominoes:players=4,block=all,count=team"),
        ("rules=partnership,block=two,count=player,score=all", "dominoes:players=4,score=all"),
        ("rules=partnership,partners=no", "dominoes:players=4,block=all,partners=no,score=losers"),
        ("rules=partnership,players=2", "dominoes:score=losers"),
    ] {
        assert_eq!(ask(&format!("odds dominoes:{options} --agent greedy --games 1"))["game"], name);
    }
}

/// The known answers come from 400,000 games of `greedy` by an independent program.
#[test]
fn greedy_gets_the_known_results_and_points() {
    for (options, counts, points, known_margin) in [
        ("", [232_576, 2_167, 165_257], 2.588, 0.04),
        (",score=all", [232_315, 2_178, 165_507], 3.402, 0.058),
    ] {
        let found = ask(&format!("odds {GAME}{options} --agent greedy --games 100000"));
        for (key, count) in ["win", "draw", "loss"].into_iter().zip(counts) {
            assert_share(&found[key], 100_000.0, count, 400_000.0);
        }
        let margin = number(&found["points_ci"][1]) - number(&found["points"]);
        assert!((number(&found["points"]) - points).abs() < 1.5 * margin.hypot(known_margin), "{found}");
        assert!((margin / 2.0 - known_margin).abs() < 0.002, "{found}");
    }
}

/// These come from 50,000 series each.
#[test]
fn greedy_wins_the_known_share_of_series() {
    for (standing, wins) in [("0,0", 25_687), ("60,85", 10_334)] {
        let call = format!("odds {GAME} --agent greedy --games 10000 --to 100 --standing {standing}");
        let found = ask(&call);
        assert_share(&found["win"], 10_000.0, wins, 50_000.0);
        assert_eq!(
            [&found["deals"], &found["draw"], &found["points"]],
            [&json!(10_000), &json!(0.0), &json!(null)]
        );
    }
    let behind = |seat| {
        ask(&format!("odds {GAME} --agent greedy --games 1000 --to 100 --standing 60,85 --seat {seat}"))
    };
    assert!((number(&behind(0)["win"]) - number(&behind(3)["loss"])).abs() < 0.06);
}

#[test]
fn the_series_of_a_pair_share_their_deals() {
    for (game, sides) in [(GAME, 2), ("dominoes:players=3,lead=double,draw=yes", 3)] {
        let found = ask(&format!("match {game} greedy greedy:name=twin --games 60 --to 30"));
        // One agent against itself plays the same series on each side, and so wins just one of them.
        assert_eq!([&found["wins"], &found["losses"]], [60 / sides, 60 - 60 / sides], "{found}");
        assert_eq!(found["pairs"][2], 60 / sides, "{found}");
        assert_eq!(
            [&found["to"], &found["points"], &found["adjusted"]],
            [&json!(30), &json!(null), &json!(null)]
        );
    }
}

#[test]
fn a_match_of_series_agrees_with_the_odds_of_its_two_sides() {
    let series = "--games 3000 --to 100 --standing 20,50";
    let odds = |seat| ask(&format!("odds {GAME} --agent greedy --against random {series} --seat {seat}"));
    let expected = (number(&odds(0)["win"]) + number(&odds(1)["win"])) / 2.0;
    let call = format!("match {GAME} greedy random {series}");
    let found = ask(&call);
    assert!(expected > 0.55 && (number(&found["score"]) - expected).abs() < 0.03, "{expected}: {found}");
    assert_eq!(found, ask(&format!("{call} --threads 1")));
    assert!(text(&words(&call)).contains("in series to 100 from 20, 50"));
}

#[test]
fn a_folder_holds_one_kind_of_series_or_none() {
    let folder = tempfile::tempdir().unwrap();
    for (name, job) in [("match", "greedy random"), ("odds", "--agent greedy")] {
        let (games, series) = (folder.path().join(name), folder.path().join(format!("{name}-series")));
        let base = format!("{name} {GAME} {job} --games 20");
        let call = |more: &'static str, out| {
            let words = base.split(' ').chain(more.split_whitespace());
            words.chain(["--out", out]).collect::<Vec<_>>()
        };
        common::json(&call("", path(&games)));
        let first = common::json(&call("--to 50", path(&series)));
        assert_eq!(common::json(&call("--to 50 --standing 0,0", path(&series))), first);
        for (more, out) in
            [("--to 50", &games), ("", &series), ("--to 60", &series), ("--to 50 --standing 1,0", &series)]
        {
            assert!(!common::run(&call(more, path(out))).status.success(), "{name} {more}");
        }
    }
}

#[test]
fn a_series_that_cannot_be_played_is_refused() {
    let odds = format!("odds {GAME} --agent greedy --games 10");
    for (call, cause) in [
        (format!("{odds} --to 0"), "from 1 to 10000"),
        (format!("{odds} --standing 1,2"), "needs --to"),
        (format!("{odds} --to 100 --standing 1,2,3"), "needs 2 scores, not 3"),
        (format!("{odds} --to 100 --standing -1,2"), "not -1"),
        (format!("{odds} --to 100 --standing 1.5,2"), "not 1.5"),
        (format!("{odds} --to 100 --standing nan,2"), "not NaN"),
        (format!("{odds} --to 100 --standing us,them"), "as in 60,85"),
        (format!("{odds} --to 100 --standing 100,99"), "already over"),
        ("odds dominoes:hand=2 --agent greedy --exact --to 5".into(), "not --exact"),
        ("match draughts random random --games 2 --to 5".into(), "series of dominoes"),
        (format!("match {GAME} random greedy --games 2 --to 5 --record games.jsonl"), "--record"),
        (format!("match {GAME} random pimc --games 2"), "not for score=losers"),
    ] {
        let message = refusal(&words(&call), 2);
        assert!(message.contains(cause), "{call}: {message}");
    }
}

#[test]
fn rows_by_the_longest_suit_have_their_exact_shares() {
    // Of the 378 pairs of tiles, 21 share each of the seven numbers.
    let call = "odds dominoes:hand=2 --agent greedy --by longest";
    let (exact, sampled) = (ask(&format!("{call} --exact")), ask(&format!("{call} --games 20000")));
    for (place, hands) in [231.0, 147.0].into_iter().enumerate() {
        let (row, sample) = (&exact["rows"][place], &sampled["rows"][place]);
        assert_eq!([&row["key"], &sample["key"]], [place + 1; 2]);
        assert!((number(&row["share"]) - hands / 378.0).abs() < 1e-12, "{row}");
        assert_eq!(number(&row["deals"]), hands * 325.0);
        assert!((number(&row["win"]) - number(&sample["win"])).abs() < 0.02, "{row} {sample}");
    }
    let rows = &ask(&format!("odds {GAME} --agent greedy --by longest --games 5000"))["rows"];
    assert_eq!([&rows[0]["key"], &rows[5]["key"]], [1, 6]);
    assert!((number(&rows[6]["share"]) - 7.0 / 1_184_040.0).abs() < 1e-15, "{rows}");
}

#[test]
fn the_new_scores_are_trained_recorded_reviewed_and_analysed() {
    let folder = tempfile::tempdir().unwrap();
    let (record, run) = (folder.path().join("games.jsonl"), folder.path().join("run"));
    let with = |call: &str, last| common::json(&[words(call), vec![last]].concat());
    let played =
        with(&format!("match {GAME} net:sims=8 mcts:sims=8 --games 2 --plain --record"), path(&record));
    assert_eq!(played["qualifications"][0], json!(null), "the built-in net has learnt this table");
    assert!(played["points"].is_number(), "{played}");
    assert!(with("annotate --agent net:sims=8", path(&record))["games"] != json!(null));
    let hand = "--hand 6-6,6-2,5-4,4-1,3-3,3-0,2-0";
    let best = &ask(&format!("analyse {GAME},score=all --games 50 {hand}"))["moves"][0];
    assert!((60.0 * number(&best["value"]) - number(&best["points"])).abs() < 1e-3, "{best}");
    with("train dominoes:rules=partnership,hand=2 --games 16 --out", path(&run));
    assert!(run.join("latest.safetensors").exists());
}

/// The hand that `seat` was dealt in a recorded game, and the moves as it would tell them.
fn account(record: &Value, seat: usize) -> [String; 2] {
    let game = Dominoes::from_spec(&record["game"].as_str().unwrap().parse().unwrap()).unwrap();
    let mut state = game.read_start(record["start"].as_str().unwrap()).unwrap();
    let (dealt, mut told) = (state.hand(seat), Vec::new());
    for written in record["moves"].as_array().unwrap().iter().map(|written| written.as_str().unwrap()) {
        let before = state.hand(seat);
        game.play_written(&mut state, written).unwrap();
        let drawn = state.hand(seat) - before;
        told.push(if drawn.is_empty() { written.to_owned() } else { format!("draw:{drawn}") });
    }
    [dealt.to_string(), told.join(" ")]
}

#[test]
fn a_review_from_one_hand_has_that_seat_s_marks_in_the_whole_deal() {
    const JUDGE: [&str; 2] = ["--agent", "net:sims=60"];
    let folder = tempfile::tempdir().unwrap();
    for (game, seats) in
        [(GAME, 4), ("dominoes:draw=yes,lead=double", 2), ("dominoes:players=3,hand=5,draw=yes", 3)]
    {
        let file = folder.path().join(format!("{seats}.jsonl"));
        text(&["match", game, "random", "random:name=other", "--games", "6", "--record", path(&file)]);
        let whole = common::json(&[&["annotate", path(&file)], &JUDGE[..]].concat());
        let mut marks = 0;
        for (place, line) in std::fs::read_to_string(&file).unwrap().lines().enumerate() {
            let seat = place % seats;
            let [hand, moves] = account(&serde_json::from_str(line).unwrap(), seat);
            let call = ["annotate", game, "--hand", &hand, "--moves", &moves, "--seat", &seat.to_string()];
            let own = common::json(&[&call[..], &JUDGE].concat());
            let all = whole["games"][place]["mistakes"].as_array().unwrap();
            let expected: Vec<_> = all.iter().filter(|mistake| mistake["seat"] == seat).collect();
            assert_eq!(own["games"][0]["mistakes"], json!(expected), "{call:?}");
            marks += expected.len();
        }
        assert!(marks > 0, "{game}");
    }
}

#[test]
fn a_review_from_one_hand_refuses_what_does_not_fit() {
    for (call, cause) in [
        ("annotate dominoes:hand=2 --hand 6-6,1-0", "needs --moves"),
        ("annotate dominoes:hand=2 --hand 6-6,1-0 --moves 6-6,5-4 --seat 0", "both ends are 6"),
        ("annotate dominoes:hand=2 --hand 6-6,1-0 --moves 6-6 --game 1", "--game is for a file"),
        ("annotate draughts --hand 6-6,1-0 --moves 6-6", "is for dominoes"),
        ("annotate games.jsonl --hand 6-6,1-0 --moves 6-6", "in place of the file"),
        ("annotate games.jsonl --seat 1", "with --hand"),
    ] {
        let message = refusal(&words(call), 2);
        assert!(message.contains(cause), "{call}: {message}");
    }
}

#[test]
fn a_record_of_one_hand_is_replayed_annotated_and_rated() {
    let folder = tempfile::tempdir().unwrap();
    let [marked, named] = ["marked.jsonl", "named.jsonl"].map(|name| folder.path().join(name));
    let call = words("annotate dominoes:hand=2 --hand 6-6,6-5 --moves 6-5,pass,6-6 --agent net:sims=60 --to");
    let found = common::json(&[&call[..], &[path(&marked)]].concat());
    assert_eq!(common::json(&["annotate", path(&marked), "--agent", "net:sims=60"]), found);
    assert_eq!(common::counts(&common::json(&["replay", path(&marked), "--strict"])), [1, 1, 3]);
    let record = std::fs::read_to_string(&marked).unwrap();
    std::fs::write(&named, record.replace("\"moves\"", "\"agents\":[\"Ann\",\"Bob\"],\"moves\"")).unwrap();
    assert!(text(&["rate", path(&marked), path(&named)]).contains("Ann"));
    assert!(refusal(&["play", "--resume", path(&marked)], 2).contains("only the coach"));
}

#[test]
fn the_advice_in_a_series_agrees_with_series_that_are_played_out() {
    for (game, standing) in [(GAME, "60,85"), ("dominoes:players=3,hand=5,score=points", "70,10,80")] {
        let hand = &"6-6,6-2,5-4,4-1,3-3,3-0,2-0"[..if game == GAME { 27 } else { 19 }];
        let question = format!("{game} --agent greedy --hand {hand} --seat 1 --to 100 --standing {standing}");
        let advised = ask(&format!("analyse {question} --games 2000"));
        let played = ask(&format!("odds {question} --games 6000"));
        assert!((number(&advised["series"]) - number(&played["win"])).abs() < 0.035, "{advised} {played}");
    }
}
