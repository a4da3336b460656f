//! A contest resumes from its folder.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::common::{dominoes, match_of, named, player, recorded_match};
use parlour_core::{Error, ErrorKind, Result};
use parlour_eval::Conditions;
use serde_json::Value;

fn conditions(games: u64, seed: u64, folder: Option<&Path>) -> Conditions {
    let mut conditions = Conditions::new(games, seed);
    (conditions.folder, conditions.adjust) = (folder.map(Path::to_owned), true);
    conditions
}

/// The result and the record of a match in which A is interrupted after so many moves, and the moves it made.
fn attempt(conditions: &Conditions, most_moves: u64) -> (Result<(Value, String)>, u64) {
    let asked = Arc::new(AtomicU64::new(0));
    let count = Arc::clone(&asked);
    let a = player("first", move |turn, _| match count.fetch_add(1, Ordering::Relaxed) < most_moves {
        true => Ok(turn.legal[0]),
        false => Err(Error::interrupted("interrupted")),
    });
    let mut record = String::new();
    let result = recorded_match(&dominoes(""), [&a, &named("random")], conditions, |played| {
        record += &format!("{} {:?}\n", played.number, played.playing.history());
        Ok(())
    });
    (result.map(|result| (result.json(), record)), asked.load(Ordering::Relaxed))
}

#[test]
fn an_interrupted_match_ends_with_the_result_and_the_record_of_a_whole_one() {
    let folder = tempfile::tempdir().unwrap();
    let kept = conditions(600, 1, Some(folder.path()));
    let (whole, moves) = attempt(&conditions(600, 1, None), u64::MAX);
    assert_eq!(attempt(&kept, moves / 2).0.unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(attempt(&kept, u64::MAX).0, whole);
    assert_eq!(attempt(&kept, moves / 50).0, whole);
}

#[test]
fn a_journal_that_is_cut_or_damaged_loses_only_what_follows() {
    let folder = tempfile::tempdir().unwrap();
    let (kept, path) = (conditions(200, 1, Some(folder.path())), folder.path().join("games.journal"));
    let (whole, moves) = attempt(&kept, u64::MAX);
    let bytes = fs::read(&path).unwrap();
    let (mut flipped, middle) = (bytes.clone(), bytes.len() * 3 / 4);
    flipped[middle] ^= 0xff;
    for damaged in [&bytes[..middle], &flipped, &[&bytes[..middle], &[0; 64]].concat()] {
        fs::write(&path, damaged).unwrap();
        let (result, replayed) = attempt(&kept, u64::MAX);
        assert!(result == whole && 0 < replayed && replayed < moves);
    }
}

#[test]
fn other_settings_are_refused_and_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    attempt(&conditions(20, 1, Some(folder.path())), u64::MAX).0.unwrap();
    let before = fs::read(folder.path().join("games.journal")).unwrap();
    let error = attempt(&conditions(20, 2, Some(folder.path())), u64::MAX).0.unwrap_err();
    assert!(error.to_string().contains("with seed 1, not 2"), "{error}");
    assert_eq!(fs::read(folder.path().join("games.journal")).unwrap(), before);
}

#[test]
fn a_changed_weights_file_is_another_player() {
    let folder = tempfile::tempdir().unwrap();
    let (weights, kept) = (folder.path().join("weights"), conditions(4, 0, Some(folder.path())));
    let net = named("first").with_files(vec![weights.clone()]);
    let with = |contents| {
        fs::write(&weights, contents).unwrap();
        match_of(&dominoes(""), [&net, &named("last")], &kept)
    };
    with("early").unwrap();
    assert!(with("later").unwrap_err().to_string().contains("weights changed"));
}

#[test]
fn a_journal_of_version_1_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy("tests/games.journal", folder.path().join("games.journal")).unwrap();
    let (result, record) = attempt(&conditions(10, 1, Some(folder.path())), u64::MAX).0.unwrap();
    let (_, afresh) = attempt(&conditions(10, 1, None), u64::MAX).0.unwrap();
    assert_eq!(record, afresh);
    assert_eq!(result["qualifications"][0]["release"], "0.1.0");
}
