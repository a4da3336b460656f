//! `parlour replay`.

use std::fs;

use crate::common::{json, path, refusal, run, shared};
use serde_json::{Value, json};

/// The result of a call that finds a faulty game.
fn failing(args: &[&str]) -> Value {
    let output = run(&[args, &["--json"]].concat());
    assert_eq!(output.status.code(), Some(1), "{args:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn counts(result: &Value) -> [u64; 3] {
    ["games", "legal", "plies"].map(|key| result[key].as_u64().unwrap())
}

#[test]
fn public_collections_have_their_known_games_and_plies() {
    let Some(data) = shared("data") else { return };
    for (name, games, plies) in [
        ("games/OCA_2.0.pdn.gz", 22_621, 1_158_096),
        ("games/inferno.pdn", 68, 3_306),
        ("games/principles-of-strategy.pdn", 16, 594),
        ("games/tricks-traps-and-shots.pdn", 91, 3_017),
        ("problems/beginner.pdn", 58, 0),
        ("problems/gem.pdn", 162, 0),
        ("problems/goulds.pdn", 262, 0),
        ("pdn-standard/succeed/OCA_2.0.pdn", 43, 2_280),
    ] {
        assert_eq!(counts(&json(&["replay", path(&data.join(name))])), [games, games, plies], "{name}");
    }
}

#[test]
fn strict_syntax_accepts_and_rejects_what_the_standard_does() {
    let Some(standard) = shared("data/pdn-standard") else { return };
    let accepted: Vec<_> =
        fs::read_dir(standard.join("succeed")).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(accepted.len(), 36);
    for file in accepted {
        assert_eq!(json(&["replay", path(&file), "--syntax-only", "--strict"])["errors"], json!([]));
    }
    for (name, line) in [
        ("40Camp.DamaInternazionaleAssoluto.pdn", 228),
        ("Cat.A1.pdn", 405),
        ("Cat.C1.pdn", 579),
        ("abatsiev.pdn", 595),
        ("delfts.pdn", 28),
        ("mrdrcd07.pdn", 198),
        ("mrdrcd08.pdn", 499),
        ("nested_comment.pdn", 1),
    ] {
        let result =
            failing(&["replay", path(&standard.join("fail").join(name)), "--syntax-only", "--strict"]);
        assert_eq!(result["errors"][0]["line"], line, "{name}");
    }
}

#[test]
fn every_game_of_a_collection_of_problems_on_a_large_board_is_named_as_such() {
    let Some(file) = shared("data/pdn-standard/succeed/Cat.D1.pdn") else { return };
    let result = failing(&["replay", path(&file)]);
    let errors = result["errors"].as_array().unwrap();
    assert_eq!(
        errors.iter().filter(|error| error["message"].as_str().unwrap().contains("10×10")).count(),
        19
    );
}

#[test]
fn an_annotated_collection_is_the_same_after_every_format() {
    let Some(source) = shared("data/games/tricks-traps-and-shots.pdn") else { return };
    let folder = tempfile::tempdir().unwrap();
    let files =
        ["first.pdn", "b.jsonl.gz", "c.PDN.GZ", "d.jsonl", "last.pdn"].map(|name| folder.path().join(name));
    json(&["replay", path(&source), "--to", path(&files[0])]);
    for pair in files.windows(2) {
        assert_eq!(counts(&json(&["replay", path(&pair[0]), "--to", path(&pair[1])])), [91, 91, 3_017]);
    }
    let [source, first, last] = [&source, &files[0], &files[4]].map(|file| fs::read_to_string(file).unwrap());
    assert_eq!(first, last);
    assert_eq!(last.matches('{').count(), source.matches('{').count());
}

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

/// The ply and the move of each mistake that is found in a game of `file`.
fn mistakes(file: &str, game: &str, more: &[&str]) -> Vec<(u64, String)> {
    let found =
        json(&[&["annotate", file, "--game", game, "--agent", "net:depth=11,selective=yes"], more].concat());
    let named = |mistake: &serde_json::Value| {
        assert_eq!(mistake["best"], mistake["line"][0]);
        (mistake["ply"].as_u64().unwrap(), mistake["move"].as_str().unwrap().to_owned())
    };
    found["games"][0]["mistakes"].as_array().unwrap().iter().map(named).collect()
}

#[test]
fn the_losing_move_of_a_trap_is_marked_and_the_winning_sacrifice_is_not() {
    let Some(traps) = shared("data/games/tricks-traps-and-shots.pdn") else { return };
    assert!(mistakes(path(&traps), "22", &[]).contains(&(8, "25-22".into())));
    let found = mistakes(path(&traps), "24", &[]);
    assert!(found.contains(&(15, "12-16".into())) && found.iter().all(|(ply, _)| *ply != 16), "{found:?}");
    assert!(mistakes(path(&traps), "4", &[]).iter().all(|(ply, _)| *ply != 3));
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
