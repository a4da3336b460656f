//! `parlour play` through a pipe, and how `parlour serve` starts.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::common::{command, path, refusal};
use serde_json::{Value, json};

const DEAL: &str = "6-6,6-1,5-4,3-3,2-0/6-5,6-2,4-3,4-1,0-0";

/// What the table showed, and its summary.
#[track_caller]
fn play(args: &[&str], typed: impl AsRef<[u8]>) -> (String, Value) {
    let mut command = command(&[&["play", "--json"], args].concat());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    let shown = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{shown}");
    (shown, serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn with_no_options_it_plays_the_built_in_net_and_a_pipe_gets_no_colour() {
    let (shown, summary) = play(&[], "moves\nhint\n11-15\nwhy\n");
    assert_eq!(summary["moves"].as_array().unwrap().len(), 2);
    assert!(
        shown.contains("Legal moves: 9-13, 9-14,") && shown.contains("Hint: ") && !shown.contains("Refused")
    );
    assert!(!shown.contains('\x1b'));
}

#[test]
fn every_level_plays_both_games() {
    for level in ["beginner", "easy", "medium", "strong", "expert"] {
        for game in ["draughts", "dominoes"] {
            let (_, summary) = play(&[game, "--level", level, "--seat", "1"], "");
            assert_eq!(summary["moves"].as_array().unwrap().len(), 1, "{level} at {game}");
        }
    }
    let (_, summary) = play(&["--level", "full", "--position", "W:W18:B14"], "");
    assert_eq!(summary["moves"], json!(["18x9"]));
    assert!(refusal(&["play", "--level", "esay"], 2).contains("did you mean `easy`"));
}

#[test]
fn each_player_has_the_double_corner_at_the_right_hand() {
    for (seat, corner) in [("0", [" 5(b) |", " 1(b) ::::::|"]), ("1", ["28(w) |", "32(w) ::::::|"])] {
        let (shown, _) = play(&["--against", "random", "--seat", seat], "");
        let rows: Vec<_> = shown.lines().filter(|line| line.starts_with("  |")).collect();
        assert!(rows[6].ends_with(corner[0]) && rows[7].ends_with(corner[1]), "{shown}");
    }
}

#[test]
fn a_wrong_line_is_refused_and_the_game_goes_on() {
    let (shown, summary) = play(&["--against", "person"], "9-18\nudno\n\n11-15\nundo\n10-14\n");
    assert!(shown.contains("no diagonal") && shown.contains("did you mean `undo`"), "{shown}");
    assert_eq!(summary["moves"], json!(["10-14"]));
}

#[test]
fn typed_moves_are_read_however_the_file_was_saved() {
    let utf16: Vec<_> = "\u{feff}11-15\r\n22-18\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for typed in [&b"\xef\xbb\xbf11-15\r\n\r\n 22-18 \r\n"[..], &utf16, b"11-15\r22-18\r"] {
        assert_eq!(play(&["--against", "person"], typed).1["moves"], json!(["11-15", "22-18"]));
    }
}

#[test]
fn a_seed_repeats_a_series_whose_record_replays() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("series.jsonl");
    let args = [
        "dominoes:players=3",
        "--as",
        "random",
        "--against",
        "greedy",
        "--games",
        "5",
        "--laws",
        "--seed",
        "4",
    ];
    let (shown, summary) = play(&[&args[..], &["--record", path(&file)]].concat(), "");
    assert_eq!((&summary["games"], &shown), (&json!(5), &play(&args, "").0));
    assert_eq!(crate::common::json(&["replay", path(&file)])["legal"], 5);
    assert!(refusal(&["play", "--record", path(&file)], 2).contains("exists already"));
}

#[test]
fn a_saved_game_is_taken_up_where_it_stood() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my game.pdn");
    play(&["--against", "person:name=Bob"], format!("11-15\nsave {}\n", path(&file)));
    let (_, summary) = play(&["--resume", path(&file)], "22-18\n");
    assert_eq!(
        (&summary["moves"], &summary["players"][1]["name"]),
        (&json!(["11-15", "22-18"]), &json!("Bob"))
    );

    std::fs::write(&file, "1. 11-15 *").unwrap();
    let (_, summary) = play(&["--resume", path(&file), "--against", "greedy"], "22-18\n");
    assert_eq!(summary["moves"], json!(["11-15", "22-18", "15x22"]));
}

#[test]
fn resuming_shows_the_readers_warnings() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.pdn");
    std::fs::write(&file, "[Result \"1-0\"]\n1. 11-15 0-1").unwrap();
    let (shown, _) = play(&["--resume", path(&file), "--against", "greedy"], "");
    assert!(shown.contains("warning") && shown.contains("line 2"), "{shown}");
}

#[test]
fn a_long_series_is_recorded_whole() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("series.jsonl");
    play(
        &["dominoes", "--as", "random", "--against", "random", "--games", "500", "--record", path(&file)],
        "",
    );
    assert_eq!(crate::common::json(&["replay", path(&file)])["legal"], 500);
}

#[test]
fn a_series_stops_when_nobody_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("series.jsonl");
    let args = ["play", "--as", "random", "--against", "random", "--games", "10000", "--record", path(&file)];
    let mut child = command(&args).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(child.wait().unwrap().success());
    // The pipe holds the text of some dozens of games.
    assert!(crate::common::json(&["replay", path(&file)])["games"].as_u64().unwrap() < 1000);
}

#[test]
fn a_saved_file_starts_no_program() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.jsonl");
    let engine = format!("engine:ms=20,cmd='{}'", env!("CARGO_BIN_EXE_parlour"));
    play(&["--against", &engine, "--record", path(&file)], "");
    assert!(refusal(&["play", "--resume", path(&file)], 2).contains("--against"));
    assert_eq!(play(&["--resume", path(&file), "--against", "greedy"], "").1["players"][1]["name"], "greedy");
}

#[test]
fn under_the_laws_each_penalty_is_named_and_leaving_loses() {
    let args =
        ["dominoes:hand=5", "--laws", "--position", DEAL, "--name", "Ann", "--against", "person:name=Bob"];
    let (shown, summary) = play(&args, "Bob: 0-0\n6-6\n4-3 left\nchallenge\nundo\nhint\n");
    for law in ["Law 8", "Law 6", "Law 1", "Law 4", "Law 9"] {
        assert!(shown.contains(law), "{law}: {shown}");
    }
    assert_eq!(
        (&summary["players"][1]["result"], &summary["players"][0]["score"]),
        (&json!("loss"), &json!(1.0))
    );
    assert!(refusal(&["play", "draughts", "--laws", "--seat", "0"], 2).contains("Law II"));
}

#[test]
fn serve_prints_its_address_and_a_second_server_names_the_taken_port() {
    let mut server = command(&["serve", "--port", "0", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let port = serde_json::from_str::<Value>(&line).unwrap()["port"].to_string();
    let second = crate::common::run(&["serve", "--port", &port]);
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(line.contains(&format!("http://127.0.0.1:{port}/")));
    assert_eq!(second.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&second.stderr).contains(&format!("port {port}")));
}
