//! The tests that read other people's files from ../shared/data. Without that folder they are reported as ignored.

#[allow(dead_code, reason = "the other test program uses the rest")]
#[path = "../program/common.rs"]
mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use common::{counts, failing, json, path};
use libtest_mimic::{Arguments, Trial};
use serde_json::json;

fn main() -> ExitCode {
    let trials = vec![
        trial(public_collections_have_their_known_games_and_plies),
        trial(strict_syntax_accepts_and_rejects_what_the_standard_does),
        trial(every_game_of_a_collection_of_problems_on_a_large_board_is_named_as_such),
        trial(an_annotated_collection_is_the_same_after_every_format),
        trial(the_losing_move_of_a_trap_is_marked_and_the_winning_sacrifice_is_not),
        trial(the_built_in_deck_is_the_tournament_ballot),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// A test under the name of its function.
fn trial<F: Fn() + Send + 'static>(test: F) -> Trial {
    let name = std::any::type_name::<F>().rsplit("::").next().unwrap_or_default();
    let run = move || {
        test();
        Ok(())
    };
    Trial::test(name, run).with_ignored_flag(!data("").is_dir())
}

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name)
}

fn public_collections_have_their_known_games_and_plies() {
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
        assert_eq!(counts(&json(&["replay", path(&data(name))])), [games, games, plies], "{name}");
    }
}

fn strict_syntax_accepts_and_rejects_what_the_standard_does() {
    let standard = data("pdn-standard");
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

fn every_game_of_a_collection_of_problems_on_a_large_board_is_named_as_such() {
    let file = data("pdn-standard/succeed/Cat.D1.pdn");
    let result = failing(&["replay", path(&file)]);
    let errors = result["errors"].as_array().unwrap();
    assert_eq!(
        errors.iter().filter(|error| error["message"].as_str().unwrap().contains("10×10")).count(),
        19
    );
}

fn an_annotated_collection_is_the_same_after_every_format() {
    let source = data("games/tricks-traps-and-shots.pdn");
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

/// The ply and the move of each mistake that is found in a game of `file`.
fn mistakes(file: &str, game: &str) -> Vec<(u64, String)> {
    let found = json(&["annotate", file, "--game", game, "--agent", "net:depth=11,selective=yes"]);
    let named = |mistake: &serde_json::Value| {
        assert_eq!(mistake["best"], mistake["line"][0]);
        (mistake["ply"].as_u64().unwrap(), mistake["move"].as_str().unwrap().to_owned())
    };
    found["games"][0]["mistakes"].as_array().unwrap().iter().map(named).collect()
}

fn the_losing_move_of_a_trap_is_marked_and_the_winning_sacrifice_is_not() {
    let traps = data("games/tricks-traps-and-shots.pdn");
    assert!(mistakes(path(&traps), "22").contains(&(8, "25-22".into())));
    let found = mistakes(path(&traps), "24");
    assert!(found.contains(&(15, "12-16".into())) && found.iter().all(|(ply, _)| *ply != 16), "{found:?}");
    assert!(mistakes(path(&traps), "4").iter().all(|(ply, _)| *ply != 3));
}

fn the_built_in_deck_is_the_tournament_ballot() {
    let ballots = data("ballots.txt");
    let ballots = fs::read_to_string(ballots).unwrap();
    let deck: Vec<_> = ballots.lines().filter_map(|line| line.strip_suffix(" deck")).collect();
    assert_eq!(
        deck,
        include_str!("../../crates/core/src/draughts/three_move.txt").lines().collect::<Vec<_>>()
    );
}
