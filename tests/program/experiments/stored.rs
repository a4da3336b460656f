//! An experiment's finished runs are used only if they are whole, and their inputs' own.

use std::fs;

use serde_json::Value;

use super::{Desk, MATCH, TRAIN};

const PLAYER: &str = "import json, sys, choice\n\
                      for line in sys.stdin: print(json.dumps({'move': choice.pick(json.loads(line)['legal'])}), flush=True)\n";

impl Desk {
    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path().join(name)).unwrap()
    }

    fn scores(&self) -> Vec<Value> {
        let results: Value = serde_json::from_str(&self.read("o/results.json")).unwrap();
        results["runs"].as_array().unwrap().iter().map(|run| run["result"]["score"].clone()).collect()
    }
}

#[test]
fn any_damaged_deleted_or_foreign_file_of_a_finished_run_is_noticed_and_done_again() {
    let desk = Desk::new();
    let recorded = MATCH.replace("200", "20") + "record = 'g.jsonl'\n";
    desk.write("study.toml", [TRAIN, &recorded, &MATCH.replace("200", "10")].concat());
    assert_eq!(desk.done("").len(), 3);
    let (scores, record) = (desk.scores(), desk.bytes("o/records/match-1/g.jsonl"));
    for (file, run) in [
        ("work/match-1.finished", "match-1"),
        ("work/match-1.manifest.json", "match-1"),
        ("records/match-1/g.jsonl", "match-1"),
        ("work/small/latest.safetensors", "small"),
        ("work/small/metrics.csv", "small"),
    ] {
        let file = format!("o/{file}");
        let mut changed = desk.bytes(&file);
        let middle = changed.len() / 2;
        changed[middle] ^= 1;
        desk.write(&file, changed);
        assert_eq!(desk.done(""), [run], "a bit of {file}");
        fs::remove_file(desk.path().join(&file)).unwrap();
        assert_eq!(desk.done(""), [run], "no {file}");
    }
    desk.write("o/work/match-1.finished", desk.bytes("o/work/match-2.finished"));
    assert_eq!(desk.done(""), ["match-1"]);
    assert_eq!(desk.done("").len(), 0);
    assert_eq!(desk.scores(), scores);
    assert_eq!(desk.bytes("o/records/match-1/g.jsonl").len(), record.len());
}

#[test]
fn an_engine_whose_module_has_changed_is_refused_until_redo() {
    let desk = Desk::new();
    desk.write("bot.py", PLAYER);
    desk.write("choice.py", "def pick(legal): return legal[0]\n");
    desk.write("study.toml", MATCH.replace("greedy", "engine:cmd=python3 -B bot.py").replace("200", "40"));
    assert_eq!((desk.done("").len(), desk.done("").len()), (1, 0));
    let first = desk.scores();
    desk.write("choice.py", "def pick(legal): return legal[-1]\n");
    for flags in ["", "--resume"] {
        let refusal = desk.notes(&format!("run study.toml --out o {flags}"), 1);
        assert!(refusal.contains("bot.py changed how it plays") && refusal.contains("--redo"), "{refusal}");
    }
    assert_eq!(desk.done("--redo"), ["match-1"]);
    assert_ne!(desk.scores(), first);
}

#[test]
fn an_engine_that_does_not_repeat_itself_needs_resume() {
    let desk = Desk::new();
    desk.write("bot.py", PLAYER);
    desk.write("choice.py", "from random import choice as pick\n");
    desk.write("study.toml", MATCH.replace("greedy", "engine:cmd=python3 -B bot.py").replace("200", "4"));
    assert_eq!(desk.done("").len(), 1);
    assert!(desk.notes("run study.toml --out o", 1).contains("--resume"));
    assert_eq!(desk.done("--resume").len(), 0);
}

/// The folder that commit c0fc677 left, with its experiment as `study.toml`.
fn earlier_release() -> Desk {
    let desk = Desk::new();
    let archive = include_bytes!("../../samples/finished-2.tar.gz");
    tar::Archive::new(flate2::read::GzDecoder::new(&archive[..])).unpack(desk.path()).unwrap();
    desk
}

#[test]
fn an_earlier_releases_runs_open_marked_and_are_not_averaged_with_this_ones() {
    let desk = earlier_release();
    let old = desk.scores();
    desk.write("study.toml", desk.read("study.toml").replace("[1, 2]", "[1, 2, 3]"));
    assert_eq!(desk.done(""), ["duel/seed-3"]);
    let new = desk.scores();
    assert_eq!([&new[..2], &new[3..]].concat(), old);

    let summary = desk.read("o/headline-figures.csv");
    let rows: Vec<_> = summary.lines().collect();
    let mean = (old[0].as_f64().unwrap() + old[1].as_f64().unwrap()) / 2.0;
    assert!(rows[1].starts_with(&format!("duel,Score,{mean},")), "{summary}");
    assert!(rows[2].starts_with(&format!("duel,Score,{},", new[2])), "{summary}");
    let marked: Vec<_> = rows[1..].iter().map(|row| row.contains("made by parlour 0.1.0")).collect();
    assert_eq!(marked, [true, false, true, true], "{summary}");
    assert!(desk.read("o/results.json").contains("earlier_release"));

    assert_eq!(desk.done("--redo").len(), 4);
    assert!(!desk.read("o/report.html").contains("0.1.0"));
}

#[test]
fn an_earlier_releases_run_that_was_changed_is_done_again() {
    let desk = earlier_release();
    let mut bytes = desk.bytes("o/work/duel/seed-1.finished");
    let wins = bytes.windows(7).position(|text| text == b"\"wins\":").unwrap();
    bytes[wins + 7] ^= 2;
    desk.write("o/work/duel/seed-1.finished", bytes);
    assert_eq!(desk.done(""), ["duel/seed-1"]);
}
