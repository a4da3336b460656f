//! The draw game and play for points, through the commands.

use serde_json::Value;

use crate::common::{json, path, refusal, text};

const BOTH: &str = "dominoes:draw=yes,score=points";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn margin(found: &Value) -> f64 {
    (number(&found["points_ci"][1]) - number(&found["points_ci"][0])) / 2.0
}

/// The known answers come from a million games of `greedy` by an independent program.
#[test]
fn greedy_gets_the_known_results_and_points() {
    const GAMES: f64 = 100_000.0;
    for (game, counts, points, known_margin) in [
        ("dominoes:score=points", [581_829, 31_364, 386_807], 1.852, 0.014),
        (BOTH, [536_970, 3_313, 459_717], 0.870, 0.034),
    ] {
        let found = json(&["odds", game, "--agent", "greedy", "--games", &GAMES.to_string()]);
        for (key, count) in ["win", "draw", "loss"].into_iter().zip(counts) {
            let known = f64::from(count) / 1e6;
            let error = (known * (1.0 - known) * (1.0 / GAMES + 1e-6)).sqrt();
            assert!((number(&found[key]) - known).abs() < 3.0 * error, "{key}: {found}");
        }
        assert!(
            (number(&found["points"]) - points).abs() < 1.5 * margin(&found).hypot(known_margin),
            "{found}"
        );
        assert!((margin(&found) * (GAMES / 1e6).sqrt() - known_margin).abs() < 0.001, "{found}");
    }
}

#[test]
fn exact_points_agree_with_a_sample_and_between_the_seats() {
    let odds = |more: &[&str]| {
        json(&[&["odds", "dominoes:hand=2,score=points", "--agent", "random"], more].concat())
    };
    let (exact, follower) = (odds(&["--exact"]), odds(&["--exact", "--seat", "1"]));
    assert!(
        (number(&exact["points"]) + number(&follower["points"])).abs() < 1e-6 && exact["points_ci"].is_null()
    );
    let sampled = odds(&["--games", "20000", "--by", "pips"]);
    assert!(
        (number(&sampled["points"]) - number(&exact["points"])).abs() < 1.5 * margin(&sampled),
        "{sampled}"
    );
    let rows = sampled["rows"].as_array().unwrap();
    assert!(number(&rows[0]["points"]) > number(&rows[rows.len() - 1]["points"]) + 5.0);
}

#[test]
fn the_odds_of_a_hand_follow_its_own_draws_and_the_others() {
    let game = "dominoes:hand=3,draw=yes,score=points";
    let asked = ["--hand", "6-6,3-2,5-4", "--moves", "6-6 draw draw 6-1 draw:0-0 draw 1-5"];
    let found = json(&[&["odds", game, "--agent", "greedy", "--games", "500"], &asked[..]].concat());
    let chance = |tile: &str| {
        let unseen = found["unseen"].as_array().unwrap().iter().find(|unseen| unseen["tile"] == tile);
        unseen.map(|unseen| number(&unseen["seats"][1]))
    };
    assert_eq!([chance("0-0"), chance("5-1"), chance("6-2")], [None, None, Some(0.0)]);
    assert!(chance("2-2") > Some(0.2) && found["inferred"]["points"].is_number(), "{found}");
}

#[test]
fn a_match_counts_the_points_of_its_recorded_games_and_resumes_with_them() {
    use parlour_core::Game;
    use parlour_core::dominoes::Dominoes;
    let folder = tempfile::tempdir().unwrap();
    let (out, file) = (folder.path().join("match"), folder.path().join("games.jsonl"));
    let name = "dominoes:players=3,hand=4,draw=yes,score=points";
    let play = |more: &[&str]| json(&[&["match", name, "mcts:sims=10", "random", "--games"], more].concat());
    let whole = play(&["60", "--record", path(&file)]);
    play(&["30", "--out", path(&out)]);
    assert_eq!(play(&["60", "--out", path(&out)])["points_ci"], whole["points_ci"]);

    let game = Dominoes::from_spec(&name.parse().unwrap()).unwrap();
    let points = parlour_records::Reader::from_file(&file, parlour_study::Registry::default())
        .unwrap()
        .records()
        .map(|record| {
            let record = record.unwrap();
            let seat = record.agents.iter().position(|agent| agent != "random").unwrap();
            game.payoff(record.play(&game).unwrap().state(), seat)
        });
    assert!((points.sum::<f64>() / 60.0 - number(&whole["points"])).abs() < 1e-9, "{whole}");
    assert!(
        json(&["match", "dominoes:draw=yes", "greedy", "random", "--games", "4"]).get("points").is_none()
    );
}

#[test]
fn training_for_points_measures_and_plots_them() {
    let folder = tempfile::tempdir().unwrap();
    let run = json(&["train", BOTH, "--games", "600", "--out", path(folder.path())]);
    assert!(run["scores"][0]["points_ci"][1].is_number(), "{run}");
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("metrics.csv").contains(",points,points_low,points_high"));
    assert!(read("report.html").contains("Points by games of self-play"));
    assert!(text(&["curves", path(folder.path())]).contains("greedy"));
}

#[test]
fn what_cannot_serve_these_options_names_what_can() {
    for game in ["dominoes:draw=yes", "dominoes:score=points"] {
        for agent in ["open", "pimc", "equilibrium"] {
            let message = refusal(&["match", game, agent, "greedy", "--games", "2"], 2);
            assert!(message.contains(&game[9..]) && message.contains("net, mcts, greedy"), "{message}");
        }
        let folder = tempfile::tempdir().unwrap();
        let solve = ["equilibrium", game, "--seconds", "1", "--out", path(folder.path())];
        for call in [&solve[..], &["exploit", game, "--agent", "greedy", "--hands", "2"]] {
            let message = refusal(call, 2);
            assert!(message.contains(&game[9..]) && message.contains("odds --games"), "{message}");
        }
    }
    let message = refusal(&["odds", "dominoes:draw=yes", "--agent", "greedy", "--exact"], 2);
    assert!(message.contains("draw=yes") && message.contains("--games"), "{message}");
}

#[test]
fn the_built_in_nets_beat_greedy_at_what_they_learnt() {
    let play = |game| json(&["match", game, "net:sims=0", "greedy", "--games", "2000", "--plain"]);
    assert!(number(&play("dominoes:draw=yes")["score_ci"][0]) > 0.58);
    for (game, points) in [(BOTH, 5.0), ("dominoes:score=points", 1.0)] {
        assert!(number(&play(game)["points_ci"][0]) > points, "{game}");
    }
}

#[test]
fn an_analysis_ranks_moves_by_their_points_and_serves_a_seat_that_must_draw() {
    let analyse = |moves| {
        let hand = "6-6,6-2,5-4,4-2,3-3,3-0,2-0";
        json(&["analyse", BOTH, "--hand", hand, "--moves", moves, "--games", "200"])
    };
    let leads = analyse("");
    let points: Vec<_> =
        leads["moves"].as_array().unwrap().iter().map(|lead| number(&lead["points"])).collect();
    assert!(points.len() == 7 && points.is_sorted_by(|a, b| a >= b), "{leads}");
    assert!((40.0 * number(&leads["moves"][0]["value"]) - points[0]).abs() < 1e-3);
    assert_eq!(analyse("6-6 6-5 6-2 2-1 5-4 4-1")["best"], "draw");
}

#[test]
fn an_engine_is_told_its_own_draws_and_plays_the_draw_game() {
    let engine = concat!("engine:ms=5000,cmd=python3 '", env!("CARGO_MANIFEST_DIR"), "/engines/example.py'");
    assert_eq!(json(&["match", BOTH, engine, "greedy", "--games", "10"])["faults"], 0);
}
