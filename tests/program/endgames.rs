//! `parlour endgames`.

use std::fs;

use parlour_core::Game;
use parlour_core::draughts::{Draughts, QUIET_LIMIT, State};
use parlour_core::random::{below, stream};
use serde_json::json;

use crate::common::{json, path, refusal, run};

#[test]
fn built_tables_can_be_probed() {
    let folder = tempfile::tempdir().unwrap();
    let tables = path(folder.path());
    assert_eq!(json(&["endgames", "build", "--pieces", "3", "--out", tables])["positions"], 3_488 + 196_032);
    let probe = |fen| json(&["endgames", "probe", fen, "--tables", tables]);
    let won = probe("W:W14:B9");
    assert_eq!(
        won,
        json!({"result": "win", "plies": 1, "moves": [{"move": "14x5", "result": "win", "plies": 1, "line": ["14x5"]}], "qualifications": []})
    );
    assert_eq!(probe("B:WK32:BK1")["plies"], json!(null));
    assert_eq!(probe("W:WK32:BK1,K5")["result"], "loss");
    assert!(refusal(&["endgames", "probe", "B:W31,32:B1,2", "--tables", tables], 1).contains("go up to 3"));
    assert!(refusal(&["endgames", "probe", "B:W21-32:B1-12", "--tables", tables], 2).contains("24 pieces"));
}

#[test]
fn tables_are_the_same_on_any_number_of_threads() {
    let built = ["1", "4"].map(|threads| {
        let folder = tempfile::tempdir().unwrap();
        json(&["endgames", "build", "--pieces", "3", "--out", path(folder.path()), "--threads", threads]);
        fs::read(folder.path().join("pieces-3.table")).unwrap()
    });
    assert!(built[0] == built[1]);
}

#[test]
fn a_damaged_table_is_refused_by_a_probe_and_mended_by_a_build() {
    let folder = tempfile::tempdir().unwrap();
    let (tables, file) = (path(folder.path()), folder.path().join("pieces-2.table"));
    let build = ["endgames", "build", "--pieces", "2", "--out", tables];
    json(&build);
    let whole = fs::read(&file).unwrap();
    let changed = |at: usize| [&whole[..at], &[whole[at] ^ 2], &whole[at + 1..]].concat();
    for (bytes, cause) in [
        (changed(100), "checksum"),
        (changed("parlour endgame table ".len()), "version 0"),
        (whole[..1000].to_vec(), "its length"),
        (Vec::new(), "no endgame table"),
    ] {
        fs::write(&file, bytes).unwrap();
        assert!(
            refusal(&["endgames", "probe", "B:W21:B1", "--tables", tables], 1).contains(cause),
            "{cause}"
        );
        assert!(String::from_utf8_lossy(&run(&build).stderr).contains("building it again"));
        assert_eq!(fs::read(&file).unwrap(), whole);
    }
}

#[test]
fn a_wrong_size_or_folder_is_refused_and_nothing_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("tables");
    for pieces in ["1", "7"] {
        assert!(
            refusal(&["endgames", "build", "--pieces", pieces, "--out", path(&out)], 2).contains("2 to 6")
        );
    }
    assert!(
        refusal(&["endgames", "probe", "B:W21:B1", "--tables", path(&out)], 1).contains("endgames build")
    );
    assert!(!out.exists());
}

#[test]
fn a_searcher_grades_above_random_play_alike_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let tables = path(folder.path());
    json(&["endgames", "build", "--pieces", "3", "--out", tables]);
    let grade = |agent, threads| {
        json(&[
            "endgames",
            "grade",
            "--tables",
            tables,
            "--positions",
            "600",
            "--agent",
            agent,
            "--threads",
            threads,
        ])
    };
    let (random, searcher) = (grade("random", "1"), grade("alphabeta:depth=6", "1"));
    assert_eq!(searcher, grade("alphabeta:depth=6", "3"));
    let (random, searcher) = (&random["rows"][1], &searcher["rows"][1]);
    assert!(
        searcher["critical_move_ci"][0].as_f64().unwrap() > random["critical_move_ci"][1].as_f64().unwrap()
    );
    assert!(searcher["finished_ci"][0].as_f64().unwrap() > random["finished_ci"][1].as_f64().unwrap());
    assert_eq!((&random["value"], &random["critical"]), (&json!(null), &searcher["critical"]));
    let call = ["endgames", "grade", "--tables", tables, "--agent", "random", "--pieces", "4"];
    assert!(refusal(&call, 1).contains("go up to 3"));
}

/// Two kings against one, after 78 plies in which nobody has made progress.
fn stale_ending() -> String {
    let (game, mut moves) = (Draughts::English, Vec::new());
    let mut state = State::new(STALE_START.parse().unwrap());
    let rng = &mut stream(1, 0, 0);
    while moves.len() < QUIET_LIMIT - 2 {
        let legal = game.moves(&state);
        let (chosen, mut next) = (legal[below(rng, legal.len())], state.clone());
        game.play(&mut next, chosen);
        if next.repeats() == 0 && !next.position().can_capture() && next.position().can_move() {
            moves.push(chosen.to_string());
            state = next;
        } else if below(rng, 50) == 0 {
            (state, moves) = (State::new(STALE_START.parse().unwrap()), Vec::new());
        }
    }
    moves.join(" ")
}

const STALE_START: &str = "B:WK32:BK1,K5";

#[test]
fn a_win_that_the_quiet_plies_leave_no_time_for_is_adjudicated_and_valued_as_a_draw() {
    let folder = tempfile::tempdir().unwrap();
    let (tables, book) = (folder.path().join("tables"), folder.path().join("book.pdn"));
    json(&["endgames", "build", "--pieces", "3", "--out", path(&tables)]);
    let adjudicated = |moves: &str| {
        fs::write(&book, format!("[FEN \"{STALE_START}\"] {moves} *")).unwrap();
        let call = ["match", "draughts", "random", "greedy", "--games", "2", "--openings", path(&book)];
        let result = json(&[&call[..], &["--adjudicate", path(&tables)]].concat());
        assert_eq!(result["adjudicated"], 2);
        result["draws"].as_u64().unwrap()
    };
    let stale = stale_ending();
    assert_eq!([adjudicated("5-9 32-28"), adjudicated(&stale)], [0, 2]);

    let agent = format!("alphabeta:depth=1,tables={}", path(&tables));
    let best = |moves: &str| {
        let found =
            json(&["analyse", "draughts", "--position", STALE_START, "--moves", moves, "--agent", &agent]);
        found["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["value"].as_f64().unwrap())
            .fold(-1.0, f64::max)
    };
    assert_eq!([best("5-9 32-28"), best(&stale)], [1.0, 0.0]);
}
