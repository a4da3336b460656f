//! Dominoes with hidden hands: exact best responses, the equilibrium, and odds that use what was seen.
//!
//! The known answers were computed by independent code.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::{json, path, refusal, text};

const EXAMPLE: &str = "6-6,6-5,6-4,5-5,3-2,1-0,0-0";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

fn words(call: &str) -> Vec<&str> {
    call.split(' ').collect()
}

#[test]
fn one_hands_response_has_the_known_scores() {
    for (agent, hand, seats) in [
        ("random", "6-6,5-3,4-1,2-0", [[0.7531688, 0.493146], [0.285602, 0.2417393]]),
        ("greedy", "6-6,6-2,5-4,3-3,1-0", [[0.6987875, 0.6527386], [0.3970697, 0.2936789]]),
        ("greedy", "6-6,6-2,5-4,4-1,3-3,3-0,2-0", [[0.710565, 0.6192337], [0.5265222, 0.3951625]]),
    ] {
        for (seat, known) in seats.into_iter().enumerate() {
            let size = hand.split(',').count();
            let found = json(&words(&format!(
                "exploit dominoes:hand={size} --agent {agent} --hand {hand} --seat {seat}"
            )));
            let errors = [number(&found["score"]) - known[0], number(&found["own_score"]) - known[1]];
            assert!(errors.iter().all(|error| error.abs() < 1e-7), "{found}");
        }
    }
}

#[test]
fn sampled_hands_estimate_the_response_of_all_hands() {
    for (game, agent) in [("hand=2", "random"), ("hand=2,lead=double", "greedy"), ("hand=2", "open")] {
        let exploit = |how| json(&words(&format!("exploit dominoes:{game} --agent {agent} {how}")));
        let (all, sampled) = (exploit("--exact"), exploit("--hands 1000"));
        let (score, ends) = (number(&all["score"]), [0, 1].map(|end| number(&sampled["score_ci"][end])));
        assert!((ends[0]..ends[1]).contains(&score) && ends[1] - ends[0] < 0.01, "{all} {sampled}");
        assert!((number(&all["gains"][0]) + number(&all["gains"][1]) - (2.0 * score - 1.0)).abs() < 1e-9);
        assert!(all["exact"] == true && sampled["exact"] == false && sampled["lower_bound"] == false);
    }
}

#[test]
fn a_response_resumes_from_its_folder_and_refuses_another_agents() {
    let folder = tempfile::tempdir().unwrap();
    let call = |more: &str| format!("exploit dominoes:hand=3 --agent greedy {more}");
    let kept = |more| json(&[&words(&call(more))[..], &["--out", path(folder.path())]].concat());
    let (fewer, more) = (kept("--hands 10 --threads 1"), kept("--hands 30"));
    assert_eq!([kept("--hands 10"), json(&words(&call("--hands 30 --threads 3")))], [fewer, more]);
    let other =
        ["exploit", "dominoes:hand=3", "--agent", "random", "--hands", "9", "--out", path(folder.path())];
    assert!(refusal(&other, 2).contains("agent greedy, not random"));
}

#[test]
fn a_wrong_call_names_its_cause() {
    for (call, cause) in [
        ("exploit dominoes --agent pimc --hands 5", "cannot tell the chance"),
        ("exploit dominoes --agent pimc", "give --games"),
        ("exploit dominoes --agent greedy --exact", "up to 5 tiles"),
        ("exploit dominoes --agent greedy --hands 1", "from 2"),
        ("exploit dominoes --agent greedy --hand 6-6", "7 tiles"),
        ("exploit dominoes --agent greedy --seat 1", "--seat needs --hand"),
        ("exploit dominoes:hand=1 --agent greedy --hand 6-6 --seat 2", "0 to 1"),
        ("exploit dominoes:hand=2 --agent greedy --exact --games 10", "do not go with"),
        ("analyse dominoes:hand=1 --position 6-6/5-5 --seat 1", "with --hand"),
        ("analyse dominoes:hand=1 --hand 6-6 --seat 2", "0 to 1"),
        ("equilibrium dominoes --out unused", "when to stop"),
        ("equilibrium dominoes --out unused --gap 0", "gap must be"),
        ("equilibrium dominoes:hand=8 --out unused --seconds 1", "up to 7 tiles"),
        ("equilibrium dominoes:players=3 --out unused --seconds 1", "two players"),
        ("match dominoes:players=3 equilibrium greedy --games 6", "for two"),
        ("odds dominoes --agent greedy --games 10 --by lead --seat 1", "needs seat 0"),
    ] {
        assert!(refusal(&words(call), 2).contains(cause), "{call}");
    }
}

#[test]
fn the_equilibrium_of_two_tiles_is_proven_resumed_and_played() {
    let folder = tempfile::tempdir().unwrap();
    let out = path(folder.path());
    let solve = |gap| json(&["equilibrium", "dominoes:hand=2", "--out", out, "--gap", gap]);
    let (rough, fine) = (solve("0.001"), solve("0.00001"));
    let [low, high] = [0, 1].map(|end| number(&fine["bounds"][end]));
    assert!(fine["exact"] == true && low <= 0.7711427 && high >= 0.7711424 && high - low <= 1e-5, "{fine}");
    assert!(fine["rows"].as_array().unwrap().starts_with(rough["rows"].as_array().unwrap()));
    assert!(fs::read_to_string(folder.path().join("report.html")).unwrap().contains("The gap by CPU time"));
    let agent = format!("equilibrium:path={out}");
    let response = json(&["exploit", "dominoes:hand=2", "--agent", &agent]);
    assert!((number(&response["score"]) - 0.5 - (high - low) / 2.0).abs() < 1e-7);
    assert!(
        refusal(&["exploit", "dominoes:hand=3", "--agent", &agent], 2).contains("is for `dominoes:hand=2`")
    );
    assert!(
        refusal(&["equilibrium", "dominoes:hand=3", "--out", out, "--gap", "1"], 2)
            .contains("another folder")
    );
}

/// The rows of a `by-hand.csv.gz`: the hand, its two scores and its lead.
fn by_hand(folder: &Path) -> Vec<(String, f64, f64, String)> {
    let file = flate2::read::GzDecoder::new(fs::File::open(folder.join("by-hand.csv.gz")).unwrap());
    let mut reader = csv::Reader::from_reader(file);
    assert_eq!(reader.headers().unwrap(), ["hand", "leading", "following", "lead"].as_slice());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn each_hands_scores_are_those_of_its_own_games() {
    let folder = tempfile::tempdir().unwrap();
    json(&with_out("equilibrium dominoes:hand=2 --iterations 32", folder.path()));
    let (rows, agent) = (by_hand(folder.path()), format!("equilibrium:path={}", path(folder.path())));
    assert_eq!(rows.len(), 378);
    for (hand, leading, following, lead) in rows.iter().step_by(75) {
        for (seat, score) in [("0", leading), ("1", following)] {
            let own =
                json(&["exploit", "dominoes:hand=2", "--agent", &agent, "--hand", hand, "--seat", seat]);
            assert!((number(&own["own_score"]) - score).abs() < 2e-6, "{hand}: {own}");
        }
        assert!(hand.contains(lead.as_str()), "{hand}: {lead}");
    }
}

#[test]
fn the_published_five_tile_hands_average_to_a_score_within_the_bounds() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("results/five-tiles");
    let result: Value = serde_json::from_slice(&fs::read(folder.join("result.json")).unwrap()).unwrap();
    let rows = by_hand(&folder);
    let leading = rows.iter().map(|row| row.1).sum::<f64>() / 98_280.0;
    let following = rows.iter().map(|row| row.2).sum::<f64>() / 98_280.0;
    assert!((number(&result["bounds"][0])..number(&result["bounds"][1])).contains(&leading), "{leading}");
    assert!(rows.len() == 98_280 && (leading + following - 1.0).abs() < 1e-6, "{leading} {following}");
}

/// A new copy of a folder that a release made.
fn sample(name: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)).unwrap()
    {
        let file = file.unwrap();
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

fn with_out<'a>(call: &'a str, out: &'a Path) -> Vec<&'a str> {
    [&words(call)[..], &["--out", path(out)]].concat()
}

#[test]
fn a_checkpoint_of_format_1_resumes() {
    let folder = sample("equilibrium-1");
    let solve = |call| json(&with_out(call, folder.path()));
    let found = solve("equilibrium dominoes:hand=2 --iterations 1");
    assert!(found["iterations"] == 6 && number(&found["gap"]) < 0.002, "{found}");
    assert_eq!(found["qualifications"][0]["release"], "0.1.0");
    // Eight iterations give 0.0004, and the two more alone would give over 0.002.
    let longer = solve("equilibrium dominoes:hand=2 --iterations 8");
    let [low, high] = [0, 1].map(|end| number(&longer["bounds"][end]));
    assert!((low..high).contains(&0.7711425) && high - low < 0.0006, "{longer}");
}

#[test]
fn a_table_and_a_taught_strategy_of_format_2_play_as_they_did_and_the_table_resumes() {
    for (file, score) in [("equilibrium-2", 0.500_422_4), ("taught-strategy-2.bin", 0.500_934_1)] {
        let call = format!("exploit dominoes:hand=2 --agent equilibrium:path=tests/samples/{file}");
        assert!((number(&json(&words(&call))["score"]) - score).abs() < 2e-7, "{file}");
    }
    let [stored, fresh] = [sample("equilibrium-2"), tempfile::tempdir().unwrap()]
        .map(|folder| json(&with_out("equilibrium dominoes:hand=2 --iterations 8", folder.path())));
    assert_eq!(stored["bounds"], fresh["bounds"]);
}

#[test]
fn a_net_that_is_resumed_ends_as_one_that_was_not() {
    let [resumed, whole] = [&[1, 2][..], &[2]].map(|budgets| {
        let folder = tempfile::tempdir().unwrap();
        for iterations in budgets {
            let call = format!(
                "equilibrium dominoes:hand=2 --from tests/samples/net-4.safetensors --iterations {iterations}"
            );
            assert_eq!(json(&with_out(&call, folder.path()))["method"], "net");
        }
        fs::read(folder.path().join("strategy.bin")).unwrap()
    });
    assert!(resumed == whole);
}

#[test]
fn a_solvers_folder_is_refused_unless_its_files_belong_together() {
    const CALL: &str = "equilibrium dominoes:hand=2 --iterations 4";
    let fresh = |call| {
        let folder = tempfile::tempdir().unwrap();
        json(&with_out(call, folder.path()));
        folder
    };
    let others =
        [fresh("equilibrium dominoes:hand=2,lead=double --iterations 4"), sample("equilibrium-1-double")];
    for (folder, other) in [fresh(CALL), sample("equilibrium-1")].iter().zip(others) {
        let refuses = |name: &str, contents: Option<Vec<u8>>, cause: &str| {
            let file = folder.path().join(name);
            let own = fs::read(&file).unwrap();
            contents.map_or_else(|| fs::remove_file(&file), |bytes| fs::write(&file, bytes)).unwrap();
            let strategy = || fs::read(folder.path().join("strategy.bin")).unwrap();
            let (before, message) = (strategy(), refusal(&with_out(CALL, folder.path()), 1));
            assert!(message.contains(cause) && strategy() == before, "{message}");
            fs::write(&file, own).unwrap();
        };
        let foreign = |name: &str| fs::read(other.path().join(name)).ok();
        refuses("checkpoint.bin", None, "but no checkpoint.bin");
        refuses("checkpoint.bin", foreign("checkpoint.bin"), "of another run");
        refuses("checkpoint.bin", Some(Vec::new()), "cannot resume from");
        refuses("strategy.bin", Some(Vec::new()), "strategy.bin is damaged");
        refuses("strategy.bin", foreign("strategy.bin"), "strategy.bin is damaged");

        let whole = json(&with_out(CALL, folder.path()));
        fs::remove_file(folder.path().join("strategy.bin")).unwrap();
        assert_eq!(json(&with_out(CALL, folder.path())), whole);
        let agent = format!("equilibrium:path={}", path(folder.path()));
        let response = json(&["exploit", "dominoes:hand=2", "--agent", &agent]);
        assert!((number(&response["score"]) - 0.5 - number(&whole["gap"]) / 2.0).abs() < 1e-7);
    }
}

#[test]
fn two_agents_of_one_name_never_share_a_response() {
    let folder = tempfile::tempdir().unwrap();
    let [greedy, random] =
        ["greedy", "random"].map(|agent| format!("exploit dominoes:hand=2 --agent {agent}:name=bot --exact"));
    assert!((number(&json(&with_out(&greedy, folder.path()))["score"]) - 0.517_106).abs() < 1e-6);
    assert!(refusal(&with_out(&random, folder.path()), 2).contains("not random:name=bot"));
    assert!((number(&json(&words(&random))["score"]) - 0.533_694).abs() < 1e-6);
}

#[test]
fn a_response_of_format_1_opens_and_grows_only_for_its_own_agent() {
    let folder = sample("exploit-1");
    let call = |agent, hands| format!("exploit dominoes:hand=2 --agent {agent}:name=bot --hands {hands}");
    assert!(refusal(&with_out(&call("random", 3), folder.path()), 2).contains("not random:name=bot"));
    let stored = json(&with_out(&call("greedy", 3), folder.path()));
    assert!(
        stored["score"] == 0.5107692307692308 && stored["qualifications"][0]["release"] == "0.1.0",
        "{stored}"
    );
    assert_eq!(json(&with_out(&call("greedy", 5), folder.path())), json(&words(&call("greedy", 5))));
}

#[test]
fn each_changed_input_of_a_stored_job_is_refused() {
    let changes: [(&str, &[&str]); 4] = [
        (
            "exploit dominoes:hand=2 --agent greedy --hands 3 --seed 1",
            &["hand=2>hand=3", "seed 1>seed 2", "hands 3>exact"],
        ),
        ("exploit dominoes:hand=2 --agent greedy --hand 6-6,1-0 --seat 0", &["1-0>2-0", "seat 0>seat 1"]),
        (
            "equilibrium dominoes:hand=1 --iterations 1 --hands 2 --seed 1",
            &["hand=1>hand=1,lead=double", "seed 1>seed 2"],
        ),
        (
            "odds dominoes:hand=2 --agent greedy --against random --games 9 --hand 6-6,1-0 --moves 6-6 --seed 1",
            &[
                "greedy>doubles",
                "random>greedy",
                "games 9>games 8",
                "1-0>2-0",
                "moves 6-6>moves 1-0",
                "seed 1>seed 2",
            ],
        ),
    ];
    for (call, edits) in changes {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(json(&with_out(call, folder.path())), json(&with_out(call, folder.path())));
        for (old, new) in edits.iter().filter_map(|edit| edit.split_once('>')) {
            let message = refusal(&with_out(&call.replace(old, new), folder.path()), 2);
            assert!(message.contains("was made with"), "{call}, {new}: {message}");
        }
    }
}

#[test]
fn an_exact_response_plays_the_games_that_are_asked_for() {
    let found = json(&words("exploit dominoes:hand=2 --agent random --games 4000"));
    let [low, high] = [0, 1].map(|end| number(&found["played_score_ci"][end]));
    assert!(found["games"] == 4000 && found["exact"] == true, "{found}");
    assert!(low > 0.52 && (low..high).contains(&number(&found["score"])), "{found}");
}

#[test]
fn a_searcher_with_equal_logits_is_exploited_as_random_is() {
    use parlour_core::{Answers, Batch, BatchNet};
    use parlour_study::{ExploitSpec, Job, Present, Registry};

    struct Indifferent;
    impl BatchNet for Indifferent {
        fn evaluate(&self, batch: Batch) -> parlour_core::Result<Answers> {
            let logits = batch.legal.mapv(|_| 0.0);
            Ok(Answers { values: logits.column(0).to_owned(), logits })
        }
    }
    let mut context = parlour_jobs::Context::default();
    context.nets.insert("flat".into(), std::sync::Arc::new(Indifferent));
    let [flat, random] = ["searcher:net=flat,sims=0", "random"].map(|agent| {
        let spec = json!({ "game": "dominoes:hand=3", "agent": agent, "hands": 3 });
        let spec: ExploitSpec = serde_json::from_value(spec).unwrap();
        number(&spec.run(&Registry::default(), &context).unwrap().output().json["score"])
    });
    assert!(random > 0.5 && (flat - random).abs() < 1e-6, "{flat} {random}");
}

#[test]
fn a_learnt_response_is_kept_in_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let call = "exploit dominoes:hand=2 --agent open --games 20 --learn 64 --watch 100 --sims 4";
    let found = json(&with_out(call, folder.path()));
    let kinds = [0, 1].map(|place| &found["qualifications"][place]["kind"]);
    assert_eq!(kinds, ["lower_bound", "all_hands_seen"], "{found}");
    let written = || fs::metadata(folder.path().join("checkpoint.bin")).unwrap().modified().unwrap();
    let before = written();
    assert_eq!(json(&with_out(call, folder.path())), found);
    assert_eq!(written(), before);
    assert!(refusal(&with_out(&call.replace("64", "65"), folder.path()), 2).contains("learn 64, not 65"));
}

#[test]
fn an_experiment_marks_only_the_learnt_variant_as_a_lower_bound() {
    let folder = tempfile::tempdir().unwrap();
    let (file, out) = (folder.path().join("steps.toml"), folder.path().join("out"));
    let steps = "title = 'Steps'
        [[exploit]]\nname = 'both'\ngame = 'dominoes:hand=2'\nagent = 'greedy'\ngames = 20
        variants.walked = {}\nvariants.taught = { learn = 64, watch = 100, sims = 4 }";
    fs::write(&file, steps).unwrap();
    let summary = text(&["run", path(&file), "--out", path(&out)]);
    let tables = fs::read_dir(&out).unwrap().map(|file| file.unwrap().path());
    let tables = tables.filter(|file| file.extension().is_some_and(|end| end == "csv"));
    let shown: Vec<_> = tables.map(|file| fs::read_to_string(file).unwrap()).chain([summary]).collect();
    assert!(shown.len() > 1);
    for shown in shown {
        let is_marked =
            |name| shown.lines().any(|line| line.contains(name) && line.contains("a lower bound"));
        assert!(is_marked("taught") && !is_marked("walked"), "{shown}");
    }
}

#[test]
fn an_experiment_starts_one_net_from_another_and_exploits_it() {
    let folder = tempfile::tempdir().unwrap();
    let (file, out) = (folder.path().join("steps.toml"), folder.path().join("out"));
    let built_in = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/agents/strategies/5.bin");
    let steps = format!("title = 'Steps'
        [[equilibrium]]\nname = 'first'\ngame = 'dominoes:hand=2'\nfrom = '{built_in}'\niterations = 1\nhands = 100
        [[equilibrium]]\nname = 'next'\ngame = 'dominoes:hand=2'\nfrom = '@first'\niterations = 1
        [[exploit]]\nname = 'response'\ngame = 'dominoes:hand=2'\nagent = 'equilibrium:path=@next'");
    fs::write(&file, steps).unwrap();
    text(&["run", path(&file), "--out", path(&out)]);
    let results: Value = serde_json::from_slice(&fs::read(out.join("results.json")).unwrap()).unwrap();
    let [first, next, response] = [0, 1, 2].map(|run| &results["runs"][run]["result"]);
    assert!(first["exact"] == false && next["exact"] == true && next["method"] == "net", "{first} {next}");
    assert!(
        number(&first["bounds_ci"][0][0]) < 0.77114 && number(&first["bounds_ci"][1][1]) > 0.77114,
        "{first}"
    );
    assert!((number(&response["score"]) - 0.5 - number(&next["gap"]) / 2.0).abs() < 1e-9);
}

#[test]
fn the_built_in_strategies_beat_the_book_and_the_small_ones_cannot_be_beaten() {
    for size in 1..=3 {
        let response = json(&words(&format!("exploit dominoes:hand={size} --agent equilibrium --exact")));
        assert!((0.49999..0.50005).contains(&number(&response["score"])), "{response}");
    }
    for (size, least) in [(4, 0.54), (5, 0.565), (6, 0.585), (7, 0.62)] {
        let result = json(&words(&format!("match dominoes:hand={size} equilibrium greedy --games 4000")));
        assert!(number(&result["score"]) > least, "{result}");
    }
}

#[test]
fn the_built_in_nets_are_hard_to_exploit() {
    // On these hands the response scores 50.60% and 50.73% against the nets without their corrections.
    for (size, hands, most) in [(4, 10, 0.504), (5, 2, 0.5055)] {
        let call = format!("exploit dominoes:hand={size} --agent equilibrium --hands {hands}");
        let response = json(&words(&call));
        assert!(number(&response["score"]) < most, "{response}");
    }
}

fn odds(agent: &str, moves: &str, how: &str) -> Value {
    json(
        &[&["odds", "dominoes", "--agent", agent, "--hand", EXAMPLE, "--moves", moves], &words(how)[..]]
            .concat(),
    )
}

#[test]
fn a_book_player_who_lays_a_light_six_holds_no_heavier_one() {
    let (exact, sampled) = (odds("greedy", "6-6 6-0", "--exact"), odds("greedy", "6-6 6-0", "--games 20000"));
    assert_eq!(exact["inferred"]["counts"], json!([8086, 502, 3788]));
    let holds = |odds: &Value, tile: &str| {
        let unseen = odds["unseen"].as_array().unwrap().iter().find(|unseen| unseen["tile"] == tile);
        number(&unseen.unwrap()["seats"][1])
    };
    assert_eq!([holds(&exact, "6-3"), holds(&exact["inferred"], "6-3")], [0.3, 0.0]);
    assert!((holds(&exact["inferred"], "4-4") - 6.0 / 17.0).abs() < 1e-12);
    let ends = [0, 1].map(|end| number(&sampled["inferred"]["win_ci"][end]));
    assert!((ends[0]..ends[1]).contains(&number(&exact["inferred"]["win"])) && ends[0] > 0.62, "{sampled}");
}

#[test]
fn moves_that_an_agent_never_makes_leave_nothing_inferred() {
    assert_eq!(odds("greedy", "6-6 6-0 6-5 0-2 5-5 2-6", "--exact")["inferred"], Value::Null);
    // An agent that cannot tell its chances is asked to play the moves again.
    let searched = odds("pimc:samples=2", "6-6 6-0", "--games 200");
    assert!((1.0..200.0).contains(&number(&searched["inferred"]["deals"])), "{searched}");
}

#[test]
fn each_lead_has_the_odds_that_follow_it_and_analyse_names_the_best() {
    let by_lead = odds("equilibrium", "", "--games 500 --by lead");
    let rows = by_lead["rows"].as_array().unwrap();
    let scores: Vec<_> = rows.iter().map(|row| number(&row["win"]) + number(&row["draw"]) / 2.0).collect();
    assert!(rows.len() == 7 && scores.is_sorted_by(|a, b| a >= b), "{by_lead}");
    let best = rows[0]["key"].as_str().unwrap();
    assert_eq!(rows[0]["counts"], odds("equilibrium", best, "--games 500")["counts"]);
    let analysis = json(&["analyse", "dominoes", "--hand", EXAMPLE, "--games", "500"]);
    assert_eq!([&analysis["best"], &analysis["moves"][0]["win_ci"]], [&rows[0]["key"], &rows[0]["win_ci"]]);
}

fn analyse(game: &str, hand: &str, moves: &str) -> Value {
    json(&["analyse", game, "--hand", hand, "--moves", moves, "--games", "1000"])
}

#[test]
fn a_position_worth_41_percent_is_not_called_certain() {
    let found = analyse("dominoes", "6-4,6-1,6-0,5-5,4-2,4-1,3-3", "4-1 1-1 1-6 4-5 5-5 pass");
    assert!((0.35..0.65).contains(&number(&found["win"])), "{found}");
    assert_eq!([&found["win"], &found["win_ci"]], [&found["moves"][0]["win"], &found["moves"][0]["win_ci"]]);
}

#[test]
fn on_another_seats_turn_there_are_chances_and_no_moves() {
    const HAND: &str = "6-4,5-2,5-0,4-3,4-0,3-2,0-0";
    let (before, after) = (analyse("dominoes", HAND, "0-0 0-2"), analyse("dominoes", HAND, "0-0 0-2 2-5"));
    assert_eq!([&after["seat"], &after["to_move"], &after["moves"]], [&json!(0), &json!(1), &json!([])]);
    let played = before["moves"].as_array().unwrap().iter().find(|row| row["move"] == "2-5").unwrap();
    assert_eq!([&after["win"], &after["win_ci"]], [&played["win"], &played["win_ci"]]);
    let message = refusal(&["analyse", "dominoes", "--hand", HAND, "--moves", "0-0 0-2 2-5 5-0"], 2);
    assert!(message.contains("a pass is missing before move 4"), "{message}");
    let third = json(&["analyse", "dominoes:players=3", "--hand", HAND, "--seat", "2", "--games", "50"]);
    assert!(third["seat"] == 2 && third["to_move"] == 0 && third["win"].is_number(), "{third}");
}

#[test]
fn a_game_of_four_that_two_passes_end_names_block_all() {
    let call = |moves| {
        [
            "analyse",
            "dominoes:players=4",
            "--hand",
            "6-6,6-5,6-4,6-3,5-5,4-4,3-3",
            "--games",
            "50",
            "--moves",
            moves,
        ]
    };
    assert!(text(&call("6-6 pass pass")).contains("block=all"));
    assert!(refusal(&call("6-6 pass pass 6-1"), 2).contains("block=all"));
}

#[test]
fn hands_that_other_programs_print_have_the_known_odds() {
    for hand in ["<6:5> <4:1> <2:2>", "[(5.0, 6.0), (1.0, 4.0), (2.0, 2.0)]"] {
        let found = json(&["odds", "dominoes:hand=3", "--agent", "greedy", "--exact", "--hand", hand]);
        assert_eq!([&found["counts"][0], &found["deals"]], [1053, 2300]);
    }
}

#[test]
fn odds_and_analyses_name_a_stand_in_net() {
    for call in ["odds GAME --games 9", "analyse GAME --hand 6-6,1-0 --games 9"] {
        let call = call.replace("GAME", "dominoes:players=3,hand=2,draw=yes")
            + " --agent net:sims=0,path=tests/samples/net-4.safetensors";
        assert_eq!(json(&words(&call))["qualifications"][0]["kind"], "stand_in_net");
        assert!(text(&words(&call)).contains("stand-in net"), "{call}");
    }
}
