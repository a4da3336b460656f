//! `rate`, as a user runs it.

use std::fs;
use std::path::Path;

use crate::common::{command, json, path, refusal};
use serde_json::{Value, json};

/// The JSON of a call in `folder`.
fn call(folder: &Path, line: &str) -> Value {
    let output =
        command(&line.split(' ').collect::<Vec<_>>()).arg("--json").current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn rate(pdn: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("club.pdn"), pdn).unwrap();
    call(folder.path(), "rate club.pdn")
}

fn column(result: &Value, key: &str) -> Vec<Value> {
    result["ratings"].as_array().unwrap().iter().map(|rating| rating[key].clone()).collect()
}

#[test]
fn a_tournaments_record_gives_its_ratings_and_scores() {
    // Three players tie three ways, and with one tile each their deals recur.
    for game in ["draughts", "dominoes:players=3,hand=3", "dominoes:hand=1"] {
        let (folder, anchors) = (tempfile::tempdir().unwrap(), "--anchor Dice=1000 --anchor greedy=1100");
        let field = "greedy random:name=Dice mcts:sims=2 --games 120 --record games.jsonl";
        let played = call(folder.path(), &format!("tournament {game} {field} {anchors}"));
        let rated = call(folder.path(), &format!("rate games.jsonl {anchors}"));
        assert_eq!((&rated["games"], column(&rated, "agent")), (&json!(360), column(&played, "agent")));
        for key in ["elo", "score", "games"] {
            for (played, rated) in column(&played, key).iter().zip(column(&rated, key)) {
                assert!((played.as_f64().unwrap() - rated.as_f64().unwrap()).abs() < 1e-6, "{game}: {key}");
            }
        }
        let intervals = column(&rated, "elo_ci");
        assert!([1000.0, 1100.0].iter().all(|elo| intervals.contains(&json!([elo, elo]))));
    }
}

#[test]
fn copies_of_a_record_and_replays_with_another_seed_count_once() {
    let folder = tempfile::tempdir().unwrap();
    let play = "match draughts net:sims=2 net:sims=0 --openings three-move --record games.pdn";
    for more in ["--games 20", "--games 312", "--games 40 --seed 1"] {
        call(folder.path(), &format!("{play} {more}"));
    }
    let once = call(folder.path(), "rate games.2.pdn");
    let all = call(folder.path(), "rate games.2.pdn games.1.pdn games.2.pdn");
    assert_eq!((&all["games"], &all["skipped"]), (&json!(312), &json!({ "repeated": 332 })));
    assert_eq!(column(&all, "elo_ci"), column(&once, "elo_ci"));
    // A net breaks its rare ties by lot, so a few games of another seed are new.
    let reseeded = call(folder.path(), "rate games.2.pdn games.pdn");
    assert!(reseeded["skipped"]["repeated"].as_u64() >= Some(36), "{reseeded}");
}

#[test]
fn games_that_people_played_alike_are_two_only_on_other_occasions() {
    let games = |tags: &[&str], moves: &str| {
        let game = |tags| format!("[Black \"Ann\"] [White \"Bob\"] {tags} [Result \"1-0\"] {moves} 1-0\n\n");
        rate(&tags.iter().map(game).collect::<String>())["games"].clone()
    };
    let [monday, tuesday] = [r#"[Date "2020.03.02"]"#, r#"[Date "2020.03.03"]"#];
    for (tags, expected) in [
        (&[monday, tuesday][..], 2),
        (&[r#"[Round "1"]"#, r#"[Round "2"]"#], 2),
        (&[r#"[Event "Spring"]"#, r#"[Event "Autumn"]"#], 2),
        (&["", monday, tuesday], 2),
        (&["", ""], 1),
        (&[monday, r#"[Date "2020-3-2"] [Annotator "Cy"]"#], 1),
        (&[r#"[Date "2020.03.02"] [Event "Open"]"#, r#"[Date "2020.03.02"] [Event "The Open"]"#], 1),
    ] {
        assert_eq!(games(tags, "1. 11-15 23-19"), expected, "{tags:?}");
    }
    assert_eq!(games(&["", ""], ""), 2);
}

#[test]
fn a_name_is_one_player_however_it_is_encoded() {
    let game = |(black, white)| format!("[Black \"{black}\"] [White \"{white}\"] 1. 11-15 1-0\n\n");
    let result = rate(&[("José Luis", "Ann"), ("Ann ", "Jose\u{301}\u{a0}Luis")].map(game).concat());
    assert_eq!(column(&result, "games"), [2, 2]);
}

#[test]
fn different_agents_of_one_name_stay_apart_and_keep_their_qualifications() {
    let folder = tempfile::tempdir().unwrap();
    for (agent, file) in [("open:name=Bot", "a.jsonl"), ("random:name=Bot", "b.jsonl")] {
        call(folder.path(), &format!("match dominoes:hand=4 {agent} greedy --games 200 --record {file}"));
    }
    let result = call(folder.path(), "rate a.jsonl b.jsonl");
    let names = column(&result, "agent");
    assert!(names.len() == 3 && names[0] == "Bot" && names.contains(&json!("Bot (2)")), "{result}");
    assert_eq!(result["ratings"][0]["qualifications"][0]["kind"], "all_hands_seen");
    assert_eq!(result["ratings"][2]["qualifications"], json!([]));
}

#[test]
fn a_game_that_is_lost_for_both_has_no_winner() {
    let result = rate(r#"[Black "Ann"] [White "Bob"] [Result "0-0"] 0-0"#);
    assert_eq!([column(&result, "score"), column(&result, "elo")], [[0.0, 0.0]; 2]);
}

#[test]
fn rate_says_what_it_leaves_out() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("club.pdn");
    let games = [
        ("Ann", "Bob", "1-0"),
        ("Bob", "Cy", "1/2-1/2"),
        ("Di", "Ed", "0-1"),
        ("Ann", "?", "1-0"),
        ("Ann", "Bob", "*"),
    ];
    let game = |(black, white, result)| {
        format!("[Black \"{black}\"]\n[White \"{white}\"]\n[Result \"{result}\"]\n1. 11-15 {result}\n\n")
    };
    fs::write(&file, games.map(game).concat()).unwrap();
    let result = json(&["rate", path(&file)]);
    assert_eq!((&result["games"], &result["ratings"][0]["agent"]), (&2.into(), &"Ann".into()));
    assert_eq!(result["skipped"], json!({ "unfinished": 1, "unnamed": 1 }));
    assert_eq!(result["unlinked"], json!(["Di", "Ed"]));
    assert_eq!(json(&["rate", path(&file), "--anchor", "Di"])["ratings"][0]["agent"], "Ed");
    assert!(refusal(&["rate", path(&file), "--anchor", "Zoe"], 2).contains("Ann, Bob"));
}
