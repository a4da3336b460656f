//! The requests of the Analyse view.

use std::fs;

use parlour_jobs::Context;
use parlour_study::{AnnotateSpec, Job, Registry};
use serde_json::{Value, json};

use crate::client::Client;

#[test]
fn a_file_is_studied_game_by_game_and_a_faulty_game_is_named() {
    let client = Client::start();
    let file = "[Black \"Ann\"]\n1. 11-15 {the best} 22-18 *\n\n[Black \"Bob\"]\n1. 11-18 *\n";
    let game = |text: &str, number: usize| client.ask(&format!("GET {}/{number}", client.file(text)), "");
    let first = game(file, 1);
    assert_eq!((&first["count"], &first["frames"][1]["comment"]), (&json!(2), &json!("the best")));
    assert!(game(file, 2)["problem"].as_str().unwrap().contains("line 5"));
    assert_eq!(client.send(&format!("GET {}/3", client.file(file)), "", "").0, 400);
    let doubtful = game("[Result \"1-0\"]\n1. 11-15 0-1", 1);
    assert!(doubtful["warnings"][0].as_str().unwrap().contains("line 2"), "{doubtful}");
    assert_eq!(game("\u{feff}b:W32:B28\r\n", 1)["final_value"], -1.0);
}

#[test]
fn a_file_is_searched_by_player_event_year_and_position() {
    let client = Client::start();
    let game = |black, white, date, moves| {
        format!("[Event \"Open\"][Date \"{date}\"][Black \"{black}\"][White \"{white}\"] {moves}\n")
    };
    let games = [
        game("Müller, A.", "King, R.", "1992.??.??", "1. 11-15 23-19 2. 9-13 1-0"),
        game("King, R.", "MULLER, A.", "1994.08.01", "1. 9-13 23-19 2. 11-15 1/2-1/2"),
        game("Hawking", "Ann", "1992.01.02", "1. 11-15 23-19 2. 9-18 0-1"),
    ];
    let search = format!("POST {}/search", client.file(&games.concat()));
    let found = |text: &str, key: &str| {
        let games = client.ask(&search, json!({ "text": text }))["games"].take();
        games.as_array().unwrap().iter().map(|game| game[key].clone()).collect::<Value>()
    };
    for (text, numbers) in [
        ("", json!([1, 2, 3])),
        ("king", json!([1, 2])),
        ("King–muller 1992", json!([1])),
        ("Müller vs king, open", json!([1, 2])),
        ("1993", json!([])),
        ("W:W19,21,22,24-32:B1-8,10,12,13,15", json!([1, 2])),
        ("B:W19,21,22,24-32:B1-10,12,15", json!([1, 3])),
    ] {
        assert_eq!(found(text, "number"), numbers, "{text}");
    }
    assert_eq!(found("W:W19,21,22,24-32:B1-8,10,12,13,15", "ply"), json!([3, 3]));
    assert_eq!(found("", "score"), json!(["1–0", "½–½", null]));
    assert_eq!(client.ask(&search, json!({ "text": "", "skip": 2 }))["games"][0]["faulty"], true);
    assert!(client.send(&search, "", r#"{"text": "B:W33:B1"}"#).1.contains("bad position"));
    assert_eq!(client.send("POST /api/files/0/search", "", r#"{"text": ""}"#).0, 404);
}

#[test]
fn a_faulty_game_is_given_up_to_its_fault() {
    let client = Client::start();
    let dominoes =
        r#"{"version":1,"game":"dominoes:hand=2","start":"6-6,6-1/6-2,0-0","moves":["6-6","6-2","5-5"]}"#;
    for (file, played) in [
        ("1. 11-15 22-18 2. 15-19 24x15 1-0", json!(["11-15", "22-18", null])),
        ("1. 11-15 22-18 2. 15-22 (2. 9-13 {open", json!(["11-15", "22-18", "15x22", null])),
        ("1. 11-15 22-18 ) 2. 15x22 *", json!(["11-15", "22-18", null])),
        (dominoes, json!(["6-6", "6-2", null])),
    ] {
        let game = client.ask(&format!("GET {}/1", client.file(file)), "");
        let frames = game["frames"].as_array().unwrap();
        assert_eq!(frames.iter().map(|frame| frame["played"].clone()).collect::<Value>(), played, "{file}");
        assert!(game["problem"].as_str().unwrap().contains("line 1") && game["score"].is_null(), "{game}");
    }
}

#[test]
fn a_game_that_went_on_past_a_repetition_is_shown_and_judged_to_its_end() {
    let client = Client::with(&["net:depth=7"], &Context::default());
    let text =
        format!("[FEN \"B:WK32:BK1,K19\"] {} 19-24 32-28 1-5 28x19 *", "1-5 32-28 5-1 28-32 ".repeat(2));
    let file = client.file(&text);
    let game = client.ask(&format!("GET {file}/1"), "");
    assert_eq!(
        (&game["frames"][11]["played"], &game["parts"][1]["plies"]["start"]),
        (&json!("28x19"), &json!(8))
    );
    let review =
        || client.ask(&format!("POST {file}/1/review"), json!({ "agent": "net:depth=7", "known": 0 }));
    let finished = std::iter::repeat_with(review).find(|progress| progress["file"].is_object()).unwrap();
    assert_eq!(finished["judgements"][2]["mistake"]["ply"], 11);
}

#[test]
fn a_review_gives_the_file_that_annotate_writes() {
    let (agent, text) =
        ("net:depth=7", "9-13 *\n11-15 24-20 15-19 {careless} 23x16 12x19 22-18 19-23 26x19 *");
    let client = Client::with(&[agent], &Context::default());
    let review = format!("POST {}/2/review", client.file(text));
    let finished = std::iter::repeat_with(|| client.ask(&review, json!({ "agent": agent, "known": 0 })))
        .find(|progress| progress["file"].is_object())
        .unwrap();
    assert!(finished["judgements"][2]["mark"].is_string() && finished["judgements"][2]["ply"] == 6);
    client.write("games.pdn", text);
    let (mut spec, marked) = (AnnotateSpec::default(), client.folder.path().join("marked.pdn"));
    (spec.file, spec.game) = (client.folder.path().join("games.pdn"), Some(2));
    (spec.agent, spec.to) = (Some(agent.into()), Some(marked.clone()));
    spec.run(&Registry::default(), &Context::default()).unwrap();
    assert_eq!(finished["file"]["text"], fs::read_to_string(marked).unwrap());
    assert!(client.send(&review, "", r#"{"agent": "net:depth=8", "known": 0}"#).1.contains("unknown"));
}
