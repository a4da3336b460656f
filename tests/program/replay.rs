//! `parlour replay`.

use std::fs;

use crate::common::{counts, failing, json, path, refusal, run};
use serde_json::json;

#[test]
fn every_faulty_game_is_reported_and_the_legal_ones_are_converted() {
    let folder = tempfile::tempdir().unwrap();
    let (from, to) = (folder.path().join("in.pdn"), folder.path().join("out.jsonl"));
    fs::write(&from, "9-13 *\n9-18 *\n9-14 22-18 *\n9-13\n9-13 *").unwrap();
    let result = failing(&["replay", path(&from), "--to", path(&to)]);
    assert_eq!(counts(&result), [4, 2, 3]);
    let places: Vec<_> =
        result["errors"].as_array().unwrap().iter().map(|e| json!([e["game"], e["line"]])).collect();
    assert_eq!(places, [json!([2, 2]), json!([4, 5])]);
    assert_eq!(counts(&json(&["replay", path(&to)])), [2, 2, 3]);
}

#[test]
fn a_conversion_that_cannot_be_made_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [dominoes, faulty, kept] = ["a.jsonl", "faulty.pdn", "kept.pdn"].map(|name| folder.path().join(name));
    fs::write(&dominoes, r#"{"version":1,"game":"dominoes:hand=1","start":"6-6/6-1","moves":[]}"#).unwrap();
    fs::write(&faulty, "9-18 *").unwrap();
    fs::write(&kept, "9-13 *").unwrap();
    let (dominoes, faulty, kept) = (path(&dominoes), path(&faulty), path(&kept));
    assert!(refusal(&["replay", dominoes, "--to", kept], 2).contains("only draughts"));
    assert!(refusal(&["replay", kept, "--to", "games.txt"], 2).contains(".pdn, .jsonl"));
    assert!(refusal(&["replay", faulty, "--syntax-only", "--to", kept], 2).contains("--syntax-only"));
    failing(&["replay", faulty, "--to", kept]);
    assert_eq!(fs::read_to_string(kept).unwrap(), "9-13 *");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    let roundabout = folder.path().join("new/../kept.pdn");
    assert!(refusal(&["replay", kept, "--to", path(&roundabout)], 0).contains("kept.1.pdn"));
    assert_eq!(fs::read_to_string(folder.path().join("kept.1.pdn")).unwrap(), "9-13 *");
}

#[test]
fn a_file_that_is_missing_or_holds_no_games_is_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.pdn");
    assert!(refusal(&["replay", path(&file)], 1).contains("cannot read"));
    fs::write(&file, "A shopping list\n").unwrap();
    assert!(refusal(&["replay", path(&file)], 1).contains("no games"));
}

#[test]
fn indented_json_gets_one_error() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.jsonl");
    for indented in ["[\n {\n  \"version\": 1\n }\n]\n", "{\n \"version\": 1\n}\n"] {
        fs::write(&file, indented).unwrap();
        let output = run(&["replay", path(&file)]);
        let report = String::from_utf8(output.stdout).unwrap();
        assert!(report.contains("line 1: this is indented JSON") && report.contains("1 faulty"), "{report}");
    }
}

#[test]
fn every_command_that_reads_games_shows_what_was_doubtful() {
    let folder = tempfile::tempdir().unwrap();
    let (file, out) = (folder.path().join("games.pdn"), folder.path().join("run"));
    fs::write(&file, "[FEN “B:W21,22,23:B9,10,11”]\n1. 11-15 22-17 2-0\n").unwrap();
    let (file, out) = (path(&file), path(&out));
    for (call, cause) in [
        (&["replay", file][..], "`2-0` is in doubt"),
        (&["match", "draughts", "random", "greedy", "--games", "2", "--openings", file], "`2-0` is in doubt"),
        (
            &["tournament", "draughts", "random", "greedy", "--games", "2", "--openings", file],
            "`2-0` is in doubt",
        ),
        (&["train", "draughts", "--games", "1", "--out", out, "--from", file], "results in doubt: 1"),
    ] {
        let warnings = refusal(call, 0);
        assert_eq!(warnings.matches("line 1: the tag `FEN`").count(), 1, "{call:?}: {warnings}");
        assert!(warnings.contains(cause), "{call:?}: {warnings}");
    }
}

#[test]
fn analyse_asks_the_alpha_beta_search_unless_told_otherwise() {
    let call = ["analyse", "draughts", "--position", "W:W32,28,23,19:B20,11,9,5"];
    let analysis = json(&call);
    assert_eq!(analysis["best"], "28-24");
    assert_eq!(analysis, json(&[&call[..], &["--agent", "net:nodes=1000000"]].concat()));
}

#[test]
fn every_search_gives_a_legal_line_for_each_move() {
    for agent in ["net:depth=6", "net:sims=300", "mcts:sims=300"] {
        let analysis = json(&["analyse", "draughts", "--agent", agent, "--moves", "11-15"]);
        assert!(analysis["moves"][0]["line"].as_array().unwrap().len() > 1, "{agent}");
        for opinion in analysis["moves"].as_array().unwrap() {
            let line: Vec<_> =
                opinion["line"].as_array().unwrap().iter().map(|ply| ply.as_str().unwrap()).collect();
            assert_eq!(opinion["move"], line[0]);
            json(&["perft", "draughts", "--depth", "0", "--moves", &format!("11-15 {}", line.join(" "))]);
        }
    }
}
