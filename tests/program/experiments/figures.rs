//! What a report says of each figure, and what it keeps apart.

use std::fs;

use serde_json::Value;

use super::{Desk, MATCH};

#[test]
fn a_learnt_response_is_a_lower_bound_wherever_it_appears() {
    let desk = Desk::new();
    let step = "[[exploit]]\ntitle = 'Both'\ngame = 'dominoes:hand=2'\nagent = 'greedy'\n\
                variants.learnt = { watch = 100, learn = 32, games = 20, sims = 2 }\nvariants.exact = { exact = true }";
    desk.write("study.toml", step);
    let printed = String::from_utf8(desk.call(&["run", "study.toml", "--out", "o"]).stdout).unwrap();
    let tables =
        ["headline-figures", "both", "both-each-run"].map(|name| desk.read(&format!("o/{name}.csv")));
    for text in tables.iter().chain([&printed]) {
        let is_marked =
            |name| text.lines().find(|line| line.contains(name)).unwrap().contains("a lower bound");
        assert_eq!(["learnt", "exact"].map(is_marked), [true, false], "{text}");
    }
    assert!(desk.read("o/both.svg").contains("learnt (a lower bound)"));
}

#[test]
fn two_steps_never_have_one_title() {
    let desk = Desk::new();
    desk.json(MATCH.replace("200", "4") + &MATCH.replace("200", "6"), &["--out", "o"]);
    let summary = desk.read("o/headline-figures.csv");
    assert!(
        summary.contains("at dominoes (match-1),") && summary.contains("at dominoes (match-2),"),
        "{summary}"
    );
}

#[test]
fn each_run_of_a_sweep_annotates_to_a_file_named_for_it() {
    let desk = Desk::new();
    desk.write("g.pdn", "1. 11-15 23-19 *");
    let variants =
        "variants.quick.agent = 'alphabeta:depth=1'\nvariants.'Less quick'.agent = 'alphabeta:depth=2'";
    desk.write("study.toml", format!("[[annotate]]\nfile = 'g.pdn'\nto = 'm.pdn'\n{variants}"));
    assert_eq!((desk.done("").len(), desk.done("").len()), (2, 0));
    let exists = |name: &str| desk.path().join(name).exists();
    assert_eq!(["m-quick.pdn", "m-less-quick.pdn", "m.pdn"].map(exists), [true, true, false]);
    fs::remove_file(desk.path().join("m-quick.pdn")).unwrap();
    assert_eq!(desk.done(""), ["annotate-1/quick"]);
    assert!(exists("m-quick.pdn"));
}

impl Desk {
    /// The name and the seeds of each curve against `greedy`.
    fn curves(&self, runs: &[&str]) -> Vec<String> {
        let output = self.call(&[&["curves", "--json"], runs].concat());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let json: Value = serde_json::from_slice(&output.stdout).unwrap();
        let rows = json["rows"].as_array().unwrap().iter().filter(|row| row["opponent"] == "greedy");
        rows.map(|row| format!("{} × {}", row["run"].as_str().unwrap(), row["seeds"])).collect()
    }
}

#[test]
fn only_runs_that_differ_in_nothing_but_their_seed_are_one_curve() {
    let desk = Desk::new();
    for hidden in [32, 64] {
        let settings =
            format!("hidden = {hidden}\nround_games = 16\nmeasure_games = 20\nopponents = ['greedy']");
        desk.write(&format!("{hidden}.toml"), settings);
    }
    for run in [
        "dominoes:hand=4 --out big/net --config 32.toml",
        "dominoes:hand=3 --out small/net --config 32.toml",
        "dominoes:hand=3 --out small/net-seed-2 --config 32.toml --seed 2",
        "dominoes:hand=3 --out small/net-seed-3 --config 64.toml --seed 3",
        "dominoes:hand=2 --out small/net-seed-4 --config 32.toml --seed 4",
    ] {
        desk.notes(&format!("train {run} --games 16"), 0);
    }
    assert_eq!(desk.curves(&["big/net", "small/net"]), ["big/net × 1", "small/net × 1"]);
    assert_eq!(desk.curves(&["small/net", "small/net-seed-2", "./small/net"]), ["net × 2"]);
    assert_eq!(
        desk.curves(&["small/net", "small/net-seed-3"]),
        ["net (hidden=32) × 1", "net (hidden=64) × 1"]
    );
    let games = ["net (game=dominoes:hand=3) × 1", "net (game=dominoes:hand=2) × 1"];
    assert_eq!(desk.curves(&["small/net", "small/net-seed-4"]), games);
}

#[test]
fn curves_give_each_variants_difference_from_the_first_across_seeds() {
    let desk = Desk::new();
    let runs = ["a-seed-1", "a-seed-2", "b-seed-1", "b-seed-2", "b-seed-3", "c"];
    for (run, score) in runs.into_iter().zip([0.4, 0.42, 0.6, 0.62, 0.64, 0.5]) {
        std::fs::create_dir(desk.path().join(run)).unwrap();
        desk.write(
            &format!("{run}/metrics.csv"),
            format!("games,opponent,score\n9,random,1\n9,greedy,{score}\n"),
        );
    }
    let json: Value =
        serde_json::from_slice(&desk.call(&[&["curves", "--json"], &runs[..]].concat()).stdout).unwrap();
    let [b, c] = &json["differences"].as_array().unwrap()[..] else { panic!("{json}") };
    assert_eq!([&b["name"], &b["baseline"], &b["measure"]], ["b", "a", "Score against greedy"]);
    assert!(
        (b["difference"].as_f64().unwrap() - 0.21).abs() < 1e-9 && b["difference_ci"][0].as_f64() > Some(0.1)
    );
    assert!(c["name"] == "c" && c["difference_ci"].is_null());
}

#[test]
fn a_step_compares_each_variant_with_the_first_at_each_swept_value() {
    let desk = Desk::new();
    let step = "[[match]]\nname = 'duel'\ngame = 'dominoes:hand={n}'\nb = 'random'\ngames = 20\nseeds = 2\n\
                sweep.n = [2, 3]\nvariants.dice = { a = 'random' }\nvariants.heavy = { a = 'greedy' }";
    let ran = desk.json(step, &["--out", "o"]);
    let [_, last] = &ran["differences"].as_array().unwrap()[..] else { panic!("{ran}") };
    assert_eq!([&last["step"], &last["name"], &last["baseline"]], ["duel", "heavy, n=3", "dice, n=3"]);
    let mean = |variant: &str| {
        let runs = ran["runs"].as_array().unwrap().iter();
        let seeds = runs.filter(|run| run["labels"]["duel"] == variant && run["labels"]["n"] == 3);
        seeds.map(|run| run["result"]["score"].as_f64().unwrap()).sum::<f64>() / 2.0
    };
    assert!((last["difference"].as_f64().unwrap() - (mean("heavy") - mean("dice"))).abs() < 1e-9);
    assert_eq!(
        serde_json::from_str::<Value>(&desk.read("o/results.json")).unwrap()["differences"],
        ran["differences"]
    );
    assert!(desk.read("o/report.html").contains("differences across seeds"));
}

#[test]
fn curves_end_at_the_latest_point_and_refuse_a_file_with_none() {
    let desk = Desk::new();
    desk.write("metrics.csv", "Games;Opponent;Score\n200;greedy;0,6\n100;greedy;0,4\n");
    let json: Value = serde_json::from_slice(&desk.call(&["curves", ".", "--json"]).stdout).unwrap();
    assert_eq!((&json["rows"][0]["games"], &json["rows"][0]["score"]), (&200.into(), &0.6.into()));
    for (text, cause) in
        [("", "it is empty"), ("games,score\n", "no `score`"), ("games,score\n1,55.4", "line 2")]
    {
        desk.write("metrics.csv", text);
        assert!(desk.notes("curves .", 1).contains(cause), "{cause}");
    }
}
