//! `match`, `stats` and `tournament`, as a user runs them.

use std::fs;
use std::path::Path;

use crate::common::{json, path, refusal, text};
use serde_json::{Value, json};

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn stats_gives_null_for_an_infinite_elo() {
    let result = json(&words("stats --pairs 0,0,0,0,5550 --sprt 0,5"));
    assert_eq!(
        [&result["elo"], &result["elo_ci"][1], &result["decision"]],
        [&json!(null), &json!(null), &json!("accept")]
    );
    assert!((number(&result["llr"]) - 79.30).abs() < 0.01);
}

#[test]
fn stats_reads_pasted_counts_and_negative_bounds() {
    let pasted = json(&["stats", "--pairs", "[34, 54, 63, 64, 75]", "--sprt", "-5, 0"]);
    assert_eq!(pasted, json(&words("stats --pairs 34,54,63,64,75 --sprt=-5,0")));
}

#[test]
fn a_test_takes_its_bounds_in_normalised_elo_under_either_spelling() {
    let call = "stats --pairs 365,16618,36229,16974,390 --sprt 0,2";
    assert_eq!(json(&words(call))["sprt_model"], "logistic");
    for model in ["normalised", "normalized"] {
        let result = json(&words(&format!("{call} --sprt-model {model}")));
        assert_eq!(result["sprt_model"], "normalised");
        // The ratio in fastchess's own tests.
        assert!((number(&result["llr"]) - 2.25).abs() < 0.01);
    }
    let played =
        json(&words("match dominoes greedy random --games 9000 --sprt 0,20 --sprt-model normalised"));
    assert_eq!([&played["sprt_model"], &played["decision"]], ["normalised", "accept"]);
}

#[test]
fn wrong_calls_name_their_cause() {
    for (call, cause) in [
        ("stats --pairs 1,2,3", "five counts"),
        ("stats --pairs -1,2,3,4,5", "five counts"),
        ("stats --pairs 0,0,0,0,0", "no pairs"),
        ("stats --pairs 18446744073709551615,0,0,0,1", "limit"),
        ("stats --pairs 1,2,3,4,5 --sprt 5,5", "below"),
        ("stats --pairs 1,2,3,4,5 --sprt nan,5", "from -1000"),
        ("stats --pairs 1,2,3,4,5 --sprt 0,5 --sprt-model bayesian", "logistic or normalised"),
        ("stats --pairs 1,2,3,4,5 --sprt-model logistic", "--sprt 0,10"),
        ("match draughts random random --games 0", "from 1"),
        ("match draughts random random --games 2 --openings threemove", "`three-move`?"),
        ("match dominoes random random --games 2 --openings three-move", "for draughts"),
        ("match dominoes random random --games 2 --record games.pdn", "jsonl"),
        ("tournament draughts random --games 2", "from 2"),
        (
            "tournament draughts alphabeta:depth=5,name=Bot alphabeta:depth=1,name=Bot --games 2",
            "both called",
        ),
        ("match draughts greedy:name=Bot random:name=Bot --games 2 --record games.pdn", "both called"),
        ("tournament draughts checkpoints random --games 2", "path="),
    ] {
        let message = refusal(&words(call), 2);
        assert!(message.contains(cause), "{call}: {message}");
    }
}

#[test]
fn a_match_has_the_figures_of_stats_on_its_pairs_and_repeats_on_any_threads() {
    let call = "match dominoes greedy random --games 400 --seed 3 --sprt 0,1 --threads";
    let result = json(&words(&format!("{call} 1")));
    assert_eq!(result, json(&words(&format!("{call} 3"))));
    assert_eq!(number(&result["score"]), (number(&result["wins"]) + number(&result["draws"]) / 2.0) / 400.0);
    let stats = json(&["stats", "--pairs", &result["pairs"].to_string(), "--sprt", "0,1"]);
    assert!(stats.as_object().unwrap().iter().all(|(key, value)| result[key] == *value));
}

#[test]
fn a_seeded_search_repeats_its_games_and_they_differ_from_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let records = ["1", "4"].map(|threads| {
        let file = folder.path().join(format!("{threads}.jsonl"));
        let call = words("match dominoes mcts:sims=30 mcts:sims=30 --games 32 --record");
        let result = json(&[&call[..], &[path(&file), "--threads", threads]].concat());
        assert!(number(&result["distinct"]) >= 28.0);
        fs::read(file).unwrap()
    });
    assert_eq!(records[0], records[1]);
}

#[test]
fn openings_come_from_a_file_in_order_and_the_record_replays() {
    let folder = tempfile::tempdir().unwrap();
    let (book, record) = (folder.path().join("book.txt"), folder.path().join("games.pdn"));
    fs::write(&book, "W:W21,22,K30:B1,2,K9\n11-15 23-19\n").unwrap();
    let call = [&words("match draughts greedy random --games 4 --openings")[..], &[path(&book), "--record"]]
        .concat();
    json(&[&call[..], &[path(&record)]].concat());
    let written = fs::read_to_string(&record).unwrap();
    assert_eq!([written.matches("W21,22,K30").count(), written.matches("1. 11-15 23-19").count()], [2, 2]);
    assert_eq!(json(&["replay", path(&record), "--strict"])["legal"], 4);
    let again = [&words("match draughts greedy random --games 2 --record")[..], &[path(&record)]];
    let note = String::from_utf8(crate::common::run(&again.concat()).stderr).unwrap();
    assert!(note.contains("is kept as") && note.contains("games.1.pdn"), "{note}");
    assert_eq!(fs::read_to_string(record.with_file_name("games.1.pdn")).unwrap(), written);
    assert_eq!(json(&["replay", path(&record)])["legal"], 2);
}

#[test]
fn a_folder_gets_the_plots_and_more_games_resume_from_it() {
    let folder = tempfile::tempdir().unwrap();
    let call = |games| [&words("match draughts greedy random --sprt 0,1 --games")[..], &[games]].concat();
    let out = ["--out", path(folder.path())];
    text(&[&call("10")[..], &out].concat());
    assert_eq!(json(&[&call("30")[..], &out].concat()), json(&call("30")));
    assert!(fs::read_to_string(folder.path().join("sequential-test.svg")).unwrap().contains("accept"));
    for name in ["games.journal", "manifest.json"] {
        fs::remove_file(folder.path().join(name)).unwrap();
    }
    assert!(refusal(&[&call("30")[..], &out].concat(), 2).contains("files that no match or tournament made"));
}

#[test]
fn a_tournament_ranks_its_agents_as_typed_with_finite_ratings() {
    let result = json(&words("tournament draughts Random alphabeta:depth=4 greedy --games 20"));
    let ratings = result["ratings"].as_array().unwrap();
    assert_eq!((&ratings[0]["agent"], &result["games"]), (&json!("alphabeta:depth=4"), &json!(60)));
    assert!(ratings.iter().any(|rating| rating["agent"] == "Random"));
    for rating in ratings {
        assert!(
            number(&rating["elo_ci"][0]) < number(&rating["elo"])
                && number(&rating["elo"]) < number(&rating["elo_ci"][1])
        );
    }
}

#[test]
fn a_runs_checkpoints_enter_as_a_group_from_the_first_to_the_last() {
    let folder = tempfile::tempdir().unwrap();
    json(&["train", "dominoes:hand=3", "--games", "64", "--out", path(folder.path())]);
    for games in [1000, 2000, 3000, 4000] {
        let name = format!("checkpoints/games-{games:09}.safetensors");
        fs::copy(folder.path().join("latest.safetensors"), folder.path().join(name)).unwrap();
    }
    let group = format!("checkpoints:path={},most=3,sims=0", path(folder.path()));
    let call = ["tournament", "dominoes:hand=3", &group, "greedy", "--games", "10", "--gauntlet"];
    let result = json(&call);
    let pairings = result["pairings"].as_array().unwrap();
    assert!(pairings.len() == 3 && pairings.iter().all(|pairing| pairing["agents"][1] == "greedy"));
    assert!(pairings[2]["agents"][0].as_str().unwrap().ends_with("games-000004000.safetensors,sims=0"));
    assert!(text(&call).contains("/games-4000,sims=0"));
}

#[test]
fn an_agent_that_sees_every_hand_is_pointed_out() {
    assert!(text(&words("match dominoes open greedy --games 2")).contains("open sees every hand"));
    assert!(text(&words("tournament dominoes greedy open --games 2")).contains("open sees every hand"));
}

#[test]
fn two_sampling_agents_need_under_half_the_games_of_unpaired_play() {
    for call in ["pimc:samples=10 pimc:samples=10", "pimc:samples=10 pimc:samples=2"] {
        let result = json(&words(&format!("match dominoes {call} --games 4000 --seed 2")));
        assert!(number(&result["adjusted"]["unpaired_games"]) > 8000.0, "{call}: {result}");
        let gap = number(&result["adjusted"]["score"]) - number(&result["score"]);
        assert!(gap.abs() < 0.012, "{call}: {result}");
    }
}

#[test]
fn searches_play_under_a_clock() {
    let folder = tempfile::tempdir().unwrap();
    let (record, ending) = (folder.path().join("games.pdn"), folder.path().join("ending.txt"));
    fs::write(&ending, "B:W18:B14,K1,K2\n").unwrap();
    let files = ["--openings", path(&ending), "--record", path(&record)];
    let result = json(
        &[&["match", "draughts", "net:tc=0:05+0.1", "mcts:tc=5+0.1", "--games", "2"][..], &files].concat(),
    );
    assert_eq!(result["faults"], 0);
    let record = fs::read_to_string(record).unwrap();
    assert!(record.contains("[TimeControl \"?\"]\n[Clock \"5+0.1\"]") && record.contains("s}"), "{record}");
    for (agent, cause) in [
        ("net:tc=1,ms=5", "either `ms` or `tc`"),
        ("alphabeta:tc=1,depth=5", "either `depth` or `tc`"),
        ("mcts:tc=40/", "BASE+INC"),
        ("random:tc=1", "`tc`"),
        ("random:name=", "`name`"),
    ] {
        assert!(
            refusal(&["match", "draughts", agent, "random", "--games", "2"], 2).contains(cause),
            "{agent}"
        );
    }
}

#[test]
fn tables_end_a_game_with_its_true_result() {
    let folder = tempfile::tempdir().unwrap();
    let [tables, ending, record, out] =
        ["tb", "ending.txt", "games.jsonl", "out"].map(|name| folder.path().join(name));
    json(&["endgames", "build", "--pieces", "3", "--out", path(&tables)]);
    // Two kings beat one, whoever is to move.
    fs::write(&ending, "B:WK32:BK1,K5\nW:WK32:BK1,K5\n").unwrap();
    let call = [
        "match",
        "draughts",
        "random",
        "random",
        "--games",
        "4",
        "--openings",
        path(&ending),
        "--out",
        path(&out),
    ];
    let adjudicated = [&call[..], &["--adjudicate", path(&tables), "--record", path(&record)]].concat();
    for _ in 0..2 {
        assert_eq!(json(&adjudicated)["adjudicated"], 4);
        let record = fs::read_to_string(&record).unwrap();
        assert_eq!(record.matches(r#""result":["win","loss"]"#).count(), 4, "{record}");
    }
    assert_eq!(json(&["replay", path(&record), "--strict"])["legal"], 4);
    assert!(refusal(&call, 2).contains("adjudicate"));
}

#[test]
fn a_stored_journal_with_comments_and_adjudication_gives_its_record() {
    let (folder, sample) = (tempfile::tempdir().unwrap(), Path::new("tests/samples/journal-2"));
    let in_folder = |call: &str| {
        let output = crate::common::command(&words(call)).current_dir(folder.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    in_folder("endgames build --pieces 2 --out tb");
    fs::write(folder.path().join("ending.txt"), "B:W18,19:B15\n").unwrap();
    fs::create_dir(folder.path().join("out")).unwrap();
    fs::write(folder.path().join("out/games.journal"), fs::read(sample.join("games.journal")).unwrap())
        .unwrap();
    let flags = "--games 2 --openings ending.txt --adjudicate tb --out out --record games.jsonl";
    in_folder(&format!("match draughts alphabeta:ms=30 alphabeta:ms=20 {flags}"));
    // Games that were played again would have other times and depths.
    let [record, stored] =
        [folder.path(), sample].map(|at| fs::read_to_string(at.join("games.jsonl")).unwrap());
    assert_eq!(record.lines().collect::<Vec<_>>(), stored.lines().collect::<Vec<_>>());
}

#[test]
fn an_agent_added_to_a_tournament_plays_only_the_new_pairings() {
    for game in ["dominoes:hand=3", "dominoes:players=3,hand=3"] {
        let folder = tempfile::tempdir().unwrap();
        let play = |agents: &[&str], games| {
            json(&[&["tournament", game, "--games", games, "--out", path(folder.path())], agents].concat())
        };
        let pairings = |result: &Value| result["pairings"].as_array().unwrap().clone();
        let journal = || fs::read(folder.path().join("games.journal")).unwrap();
        let (small, kept) = (play(&["random", "greedy", "doubles"], "60"), journal());
        let grown = play(&["greedy", "pimc:samples=1", "random", "doubles"], "60");
        assert!(pairings(&small).iter().all(|pairing| pairings(&grown).contains(pairing)));
        assert_eq!((&grown["games"], journal()), (&360.into(), kept));
        assert_eq!(play(&["greedy", "pimc:samples=1", "random", "doubles"], "60"), grown);
        assert!(!folder.path().join("added-2").exists());
        assert_eq!(play(&["random", "greedy", "doubles"], "60"), small);
        assert_eq!(play(&["random", "greedy", "doubles", "pimc:samples=1", "open"], "120")["games"], 1200);
        let fewer = ["tournament", game, "random", "greedy", "--games", "60", "--out", path(folder.path())];
        assert!(refusal(&fewer, 2).contains("agents"));
    }
}

#[test]
fn a_match_of_deterministic_agents_ends_with_the_deck() {
    let call = "match draughts net:sims=2 net:sims=0 --openings three-move --games";
    let [long, once] = ["20000", "312"].map(|games| json(&words(&format!("{call} {games}"))));
    for key in ["games", "pairs", "score_ci", "los"] {
        assert_eq!(long[key], once[key]);
    }
    assert_eq!(long["qualifications"][0]["kind"], "repeated_games");
}

#[test]
fn a_pool_that_grew_says_where_each_of_its_games_began() {
    let folder = tempfile::tempdir().unwrap();
    let call = [&words("tournament draughts --games 4 --out")[..], &[path(folder.path())]].concat();
    let call = [call, words("random greedy alphabeta:depth=2")].concat();
    assert_eq!(json(&call)["openings"], "start");
    let grown = [call, words("alphabeta:depth=3")].concat();
    assert!(text(&grown).contains("12 from the start and 12 from varied openings"));
    assert_eq!(json(&grown)["openings"], "mixed");
}

#[cfg(unix)]
#[test]
fn a_loss_on_time_and_unequal_clocks_are_in_the_record() {
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join("games.pdn");
    let call =
        ["match", "draughts", "engine:tc=0.02,startup=1,cmd=sleep 60", "random", "--games", "2", "--record"];
    let result = json(&[&call[..], &[path(&record)]].concat());
    assert_eq!(result["qualifications"][0]["games"], 2);
    let record = fs::read_to_string(record).unwrap();
    for tag in [r#"Termination "time forfeit""#, r#"ClockBlack "0.02""#, r#"TimeControlWhite "-""#] {
        assert!(record.contains(tag), "{record}");
    }
}

#[test]
fn a_stored_tournament_of_namesakes_opens_with_a_row_for_each() {
    let (folder, sample) = (tempfile::tempdir().unwrap(), Path::new("tests/samples/namesakes-1"));
    for name in ["games.journal", "manifest.json"] {
        std::fs::copy(sample.join(name), folder.path().join(name)).unwrap();
    }
    let call =
        "tournament draughts alphabeta:depth=2,name=Bot alphabeta:depth=1,name=Bot greedy --games 4 --out";
    // The second call reads what the first one converted.
    for _ in 0..2 {
        let result = json(&[&words(call)[..], &[path(folder.path())]].concat());
        let best = &result["ratings"][0];
        assert_eq!(best["agent"], "alphabeta:depth=2,name=Bot");
        assert_eq!(best["score"], 0.9375);
    }
}
