//! `parlour odds`, and the tables that it has published.

use std::path::Path;

use crate::common::{json, path, refusal, text};
use serde_json::json;

const HAND: &str = "6-6,6-5,6-4,5-5,3-2,1-0,0-0";

/// The rows of a table in results/open-hands: the first column, and the deals, wins, draws and losses.
fn published(name: &str) -> Vec<(String, [u64; 4])> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("results/open-hands").join(name);
    let row = |record: csv::Result<csv::StringRecord>| {
        let record = record.unwrap();
        (record[0].to_owned(), [4, 3, 2, 1].map(|back| record[record.len() - back].parse().unwrap()))
    };
    csv::Reader::from_path(file).unwrap().records().map(row).collect()
}

fn total(rows: impl IntoIterator<Item = [u64; 4]>) -> [u64; 4] {
    rows.into_iter().fold([0; 4], |sums, row| std::array::from_fn(|column| sums[column] + row[column]))
}

fn solved_alone(size: usize, hand: &str) -> [u64; 4] {
    let found =
        json(&["odds", &format!("dominoes:hand={size}"), "--agent", "open", "--exact", "--hand", hand]);
    [&found["deals"], &found["counts"][0], &found["counts"][1], &found["counts"][2]]
        .map(|count| count.as_u64().unwrap())
}

#[test]
fn published_hands_solve_again_to_the_same_counts() {
    for size in [5, 7] {
        for (table, place) in [("best", 99), ("worst", 0)] {
            let (hand, counts) = &published(&format!("{table}-{size}.csv"))[place];
            assert_eq!(solved_alone(size, hand), *counts, "{hand}");
        }
    }
    let seven_doubles = ("7".to_owned(), solved_alone(7, "6-6,5-5,4-4,3-3,2-2,1-1,0-0"));
    assert_eq!(published("by-doubles-7.csv")[7], seven_doubles);
    let lightest = ["0-0,1-0,1-1,2-0,2-1", "0-0,1-0,1-1,2-0,3-0"].map(|hand| solved_alone(5, hand));
    assert_eq!(published("by-pips-5.csv")[0], ("8".to_owned(), total(lightest)));
}

#[test]
fn published_tables_hold_every_deal_once() {
    let totals = |size| {
        ["pips", "doubles", "suits"]
            .map(|by| total(published(&format!("by-{by}-{size}.csv")).into_iter().map(|row| row.1)))
    };
    assert_eq!(totals(5), [[3_307_023_720, 2_666_070_445, 75_139_341, 565_813_934]; 3]);
    let [by_pips, by_doubles, by_suits] = totals(7);
    assert_eq!([by_pips[0], by_pips[1..].iter().sum()], [137_680_171_200; 2]);
    assert_eq!([by_doubles, by_suits], [by_pips; 2]);
    assert_eq!(published("by-pips-7.csv")[42 - 15].1[0], 65_746 * 116_280);
}

#[test]
fn every_deal_is_solved_into_the_tables_of_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let found = json(&[
        "odds",
        "dominoes:hand=3",
        "--agent",
        "open",
        "--exact",
        "--by",
        "pips",
        "--out",
        path(folder.path()),
    ]);
    assert_eq!([&found["exact"], &found["deals"]], [&json!(true), &json!(7_534_800)]);
    assert_eq!(found["counts"], json!([6_221_164, 174_091, 1_139_545]));
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let counts = &found["rows"][0]["counts"];
    let start = format!("pips,deals,wins,draws,losses\n3,4600,{},{},{}\n", counts[0], counts[1], counts[2]);
    assert!(read("by-pips-3.csv").starts_with(&start));
    assert_eq!([read("by-hand-3.csv"), read("best-3.csv")].map(|table| table.lines().count()), [3_277, 101]);
}

#[test]
fn open_hand_figures_say_that_they_are() {
    let says_so = |against| {
        text(&["odds", "dominoes", "--agent", "greedy", "--against", against, "--games", "20"])
            .contains("open-hand")
    };
    assert!(says_so("open") && !says_so("random"));
}

#[test]
fn exact_odds_that_are_out_of_reach_offer_sampling() {
    for call in [
        &["dominoes", "--agent", "greedy"][..],
        &["dominoes:hand=8", "--agent", "open"],
        &["dominoes:players=4", "--agent", "greedy", "--hand", HAND],
        &["dominoes:hand=14", "--agent", "random", "--hand", &format!("{HAND},1-1,2-2,3-3,4-4,2-0,3-0,4-1")],
        &["dominoes", "--agent", "pimc", "--hand", HAND],
        &["draughts", "--agent", "random"],
    ] {
        let message = refusal(&[&["odds", "--exact"], call].concat(), 2);
        assert!(message.contains("out of reach") && message.contains("--games"), "{message}");
    }
}

#[test]
fn a_question_that_cannot_be_gets_the_reason() {
    for (call, reason) in [
        (&["dominoes", "--hand", "6-6,6-5"][..], "dealt 7 tiles"),
        (&["dominoes:hand=2", "--hand", "6-5,5-6"], "6-5 is given twice"),
        (&["dominoes:hand=2", "--hand", "6-5,7-1"], "is not a tile"),
        (&["dominoes", "--hand", HAND, "--moves", "6-6 6-5"], "move 2: your opponent cannot play 6-5"),
        (
            &["dominoes", "--hand", HAND, "--moves", "6-6 pass 6-5 6-1"],
            "move 4: your opponent cannot play 6-1",
        ),
        (&["dominoes:lead=double", "--hand", HAND, "--seat", "1"], "you must lead"),
        (&["dominoes", "--moves", "6-6"], "--moves needs --hand"),
        (&["dominoes", "--seat", "2"], "are 0 to 1"),
        (&["dominoes", "--by", "pipz"], "pips"),
        (&["dominoes", "--study"], "from 10,000"),
        (&["dominoes", "--exact"], "either --exact"),
        (&["draughts", "--by", "pips"], "for dominoes"),
    ] {
        let message = refusal(&[&["odds", "--agent", "greedy", "--games", "10"], call].concat(), 2);
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn a_finished_game_has_its_result_as_its_odds() {
    let hand = "1-0,2-0,4-2,5-4,5-5,6-3,6-6";
    let found = json(&[
        "odds",
        "dominoes",
        "--agent",
        "open",
        "--exact",
        "--hand",
        hand,
        "--moves",
        "2-0 2-1 1-0 pass pass",
    ]);
    assert!(
        found["loss"].as_f64() > Some(0.0) && found["win"].as_f64() > Some(0.0),
        "the hidden pips decide: {found}"
    );
    let found = json(&[
        "odds",
        "dominoes:hand=1",
        "--agent",
        "random",
        "--games",
        "9",
        "--hand",
        "6-6",
        "--moves",
        "6-6",
    ]);
    assert_eq!(found["counts"], json!([9, 0, 0]));
}

#[test]
#[cfg(unix)]
fn an_engine_that_dies_loses_and_is_counted() {
    let found = json(&[
        "odds",
        "dominoes",
        "--agent",
        "engine:ms=20,cmd=true",
        "--against",
        "greedy",
        "--games",
        "3",
    ]);
    assert_eq!([&found["counts"], &found["faults"]], [&json!([0, 0, 3]), &json!(3)]);
}
