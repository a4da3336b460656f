//! The calls of a release give the same answers, and its files open and resume.
//! `samples/releases/make.py` recorded the answers and made the files, from `calls.txt` beside it.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/releases/0dcf262");
/// Times, and what follows from intervals (as do keys that end in `_ci`), whose method may be corrected.
const FREE_KEYS: [&str; 6] = ["seconds", "cpu_seconds", "version", "los", "unpaired_games", "games_saved"];

#[derive(Deserialize)]
struct Call {
    group: String,
    args: Vec<String>,
    stdin: String,
    /// Further keys whose values may change; `*` stands for all.
    free: Vec<String>,
    status: i32,
    json: Value,
}

impl Call {
    /// The present program's exit status, JSON and standard error.
    fn make(&self, folder: &Path) -> (Option<i32>, Value, String) {
        if self.args[0] == "read" {
            return (Some(0), read_json(&folder.join(&self.args[1])), String::new());
        }
        let mut command = crate::common::command(&[]);
        command.args(&self.args).arg("--json").current_dir(folder);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(self.stdin.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let json = serde_json::from_slice(&output.stdout).unwrap_or_default();
        (output.status.code(), json, String::from_utf8_lossy(&output.stderr).into_owned())
    }

    fn frees(&self, key: &str) -> bool {
        key.ends_with("_ci") || FREE_KEYS.contains(&key) || self.free.iter().any(|free| free == key)
    }

    /// Where `new` lacks a key of `old`, has another type or, unless the value is `free`, another value.
    fn differences(&self, place: &str, old: &Value, new: &Value, free: bool) -> Vec<String> {
        let agrees = match (old, new) {
            (Value::Object(old), Value::Object(new)) => {
                let compare = |(key, old): (&String, &Value)| match new.get(key) {
                    Some(new) => {
                        self.differences(&format!("{place}.{key}"), old, new, free || self.frees(key))
                    }
                    None => vec![format!("{place}.{key} is missing")],
                };
                return old.iter().flat_map(compare).collect();
            }
            (Value::Array(old), Value::Array(new))
                if old.len() == new.len() || free && old.len() < new.len() =>
            {
                let compare =
                    |(index, (old, new))| self.differences(&format!("{place}[{index}]"), old, new, free);
                return old.iter().zip(new).enumerate().flat_map(compare).collect();
            }
            (Value::Number(old), Value::Number(new)) => {
                let gap = (old.as_f64().unwrap() - new.as_f64().unwrap()).abs();
                old.is_f64() == new.is_f64() && (free || gap < 1e-9)
            }
            // An infinite figure, such as the Elo of a perfect score, is written as null.
            (Value::Null, Value::Number(_)) | (Value::Number(_), Value::Null) => free,
            (Value::String(_), Value::String(_)) | (Value::Bool(_), Value::Bool(_)) => free || old == new,
            _ => old == new,
        };
        if agrees { Vec::new() } else { vec![format!("{place} was {old}, and is {new}")] }
    }
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// A new copy of the files that the release stored.
fn stored_files() -> TempDir {
    let folder = TempDir::new().unwrap();
    let archive = flate2::read::GzDecoder::new(File::open(format!("{RELEASE}.tar.gz")).unwrap());
    tar::Archive::new(archive).unpack(&folder).unwrap();
    folder
}

/// Makes the calls of `group` in `folder`, and fails with every difference from the release's answers.
fn replay(group: &str, folder: &TempDir) -> Vec<Value> {
    let recorded = fs::read_to_string(format!("{RELEASE}.jsonl")).unwrap();
    let calls = recorded.lines().map(|line| serde_json::from_str::<Call>(line).unwrap());
    let (mut answers, mut faults) = (Vec::new(), Vec::new());
    for call in calls.filter(|call| call.group == group) {
        let (status, json, stderr) = call.make(folder.path());
        let differences = match status == Some(call.status) {
            true => call.differences("", &call.json, &json, call.frees("*")),
            false => vec![format!("the status was {}, and is {status:?}: {stderr}", call.status)],
        };
        faults.extend(differences.iter().take(5).map(|fault| format!("{}: {fault}", call.args.join(" "))));
        answers.push(json);
    }
    assert!(!answers.is_empty(), "no calls in the group {group}");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    answers
}

#[test]
fn matches_tournaments_and_statistics_give_the_same_answers() {
    replay("match", &stored_files());
}

#[test]
fn odds_and_best_responses_give_the_same_answers() {
    replay("odds", &stored_files());
}

#[test]
fn analysis_endgames_and_play_give_the_same_answers() {
    replay("positions", &stored_files());
}

#[test]
fn training_and_experiments_give_the_same_keys() {
    replay("training", &stored_files());
}

#[test]
fn wrong_calls_and_failures_keep_their_exit_statuses() {
    replay("wrong", &stored_files());
}

#[test]
fn records_saved_games_weights_and_tables_open() {
    replay("files", &stored_files());
}

#[test]
fn finished_work_gives_the_same_figures_and_is_not_done_again() {
    let folder = stored_files();
    let path = |name: &str| folder.path().join(name);
    let weights = || {
        ["run", "experiment/work/small"].map(|run| fs::read(path(run).join("latest.safetensors")).unwrap())
    };
    // Work that is done again takes another time.
    let times = || {
        let training =
            read_json(&path("experiment/results.json"))["runs"][0]["result"]["cpu_seconds"].as_f64();
        [training.unwrap(), read_json(&path("odds/odds.json"))["cpu_seconds"].as_f64().unwrap()]
    };
    let (old_weights, old_times) = (weights(), times());
    // The second time reads whatever the first time migrated.
    for _ in 0..2 {
        let engine_match = &replay("finished", &folder)[2];
        assert_eq!(engine_match["qualifications"][0]["release"], "0.1.0", "its games were played again");
        assert!(weights() == old_weights);
        assert_eq!(times(), old_times);
    }
}

#[test]
fn a_training_run_resumes() {
    let folder = stored_files();
    let weights = |name: &str| fs::read(folder.path().join("run").join(name)).unwrap();
    let old = weights("latest.safetensors");
    replay("extended", &folder);
    assert!(weights("latest.safetensors") != old);
    assert!(weights("checkpoints/games-000000064.safetensors") == old);
}

#[test]
fn longer_matches_and_tournaments_resume_and_equal_fresh_ones() {
    let (resumed, fresh) = (stored_files(), stored_files());
    for out in ["match", "match-tables", "match-net", "match-engine", "tournament"] {
        fs::remove_dir_all(fresh.path().join(out)).unwrap();
    }
    assert_eq!(replay("longer", &resumed), replay("longer", &fresh));
    let read = |folder: &TempDir, name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read(&resumed, "longer.pdn"), read(&fresh, "longer.pdn"));
}

#[test]
fn exact_odds_resume_from_the_shards_that_are_there() {
    let folder = stored_files();
    let shards = fs::read_dir(folder.path().join("odds/shards")).unwrap();
    let shards: Vec<_> = shards.map(|shard| shard.unwrap().path()).collect();
    let kept = fs::read(&shards[1]).unwrap();
    fs::remove_file(&shards[0]).unwrap();
    fs::remove_file(folder.path().join("odds/odds.json")).unwrap();
    replay("finished", &folder);
    assert!(shards[0].exists());
    assert_eq!(fs::read(&shards[1]).unwrap(), kept);
}
