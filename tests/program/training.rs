//! Training, as a user runs it: what it learns, and what it survives.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::common::{json, path, refusal};
use parlour_core::draughts::Draughts;
use parlour_core::random;
use parlour_jobs::Context;
use parlour_net::{Net, Shape};
use parlour_selfplay::{SelfPlay, Settings};
use tempfile::TempDir;

const SMALL: &str = "hidden = 32\nhead = 8\nsims = 4\nround_games = 16\nbatch = 64\nbuffer = 3000\nmeasure_games = 4\nmeasure_sims = 0\n";

/// A run's folder, and its settings beside it.
struct Run {
    _home: TempDir,
    out: PathBuf,
    config: PathBuf,
}

impl Run {
    fn new(settings: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let (out, config) = (home.path().join("run"), home.path().join("settings.toml"));
        fs::write(&config, settings).unwrap();
        Self { _home: home, out, config }
    }

    fn call<'a>(&'a self, game: &'a str, more: &[&'a str]) -> Vec<&'a str> {
        [&["train", game, "--out", path(&self.out), "--config", path(&self.config)], more].concat()
    }

    fn weights(&self) -> PathBuf {
        self.out.join("latest.safetensors")
    }

    fn games_saved(&self) -> Option<u64> {
        fs::read(self.weights()).ok().map(|bytes| Net::from_bytes(&bytes).unwrap().origin.games)
    }

    /// Starts the call, and waits until it has saved more than it found.
    fn start(&self, call: &[&str]) -> Child {
        let found = self.games_saved().unwrap_or(0);
        let mut child =
            crate::common::command(call).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while self.games_saved() <= Some(found) && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        child
    }
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn both_games_are_learnt_with_the_default_settings() {
    for (game, games, opponent, least) in
        [("draughts", "1000", "greedy", 0.9), ("dominoes", "30000", "greedy", 0.55)]
    {
        let run = Run::new("");
        let result = json(&run.call(game, &["--games", games]));
        let score =
            result["scores"].as_array().unwrap().iter().find(|score| score["opponent"] == opponent).unwrap();
        assert!(score["score"].as_f64().unwrap() > least, "{result}");
        assert_eq!(result["games"].as_u64(), games.parse().ok());
        assert!(result["sims"].as_u64() > result["games"].as_u64());
        assert!(fs::read_to_string(run.out.join("report.html")).unwrap().contains("<svg"));
    }
}

#[test]
fn every_teacher_trains_every_kind_of_game_the_same_on_any_threads() {
    for (game, teacher) in [
        ("draughts", "search"),
        ("draughts:rules=household", "search"),
        ("draughts:rules=household", "alphabeta"),
        ("draughts", "rollouts"),
        ("dominoes:players=3,hand=5,lead=double,block=all", "rollouts"),
        ("dominoes:players=4,count=team", "search"),
        ("dominoes:hand=1", "rollouts"),
    ] {
        let [one, three] = ["1", "3"].map(|threads| {
            let run = Run::new(&format!("{SMALL}teacher = '{teacher}'"));
            json(&run.call(game, &["--games", "50", "--threads", threads]));
            fs::read(run.weights()).unwrap()
        });
        assert!(one == three, "{game} {teacher}");
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_is_interrupted_and_killed_ends_with_the_same_weights_and_log() {
    let [whole, broken] = [(); 2].map(|()| Run::new(&format!("{SMALL}checkpoint_seconds = 0")));
    json(&whole.call("draughts", &["--games", "1200"]));
    let call = broken.call("draughts", &["--games", "1200"]);
    for (signal, status) in [("-INT", Some(130)), ("-KILL", None), ("-TERM", Some(130)), ("-KILL", None)] {
        let mut child = broken.start(&call);
        std::process::Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", child.id())])
            .status()
            .unwrap();
        assert_eq!(child.wait().unwrap().code(), status);
    }
    fs::write(broken.out.join(".unfinished-save"), "half a checkpoint").unwrap();
    json(&call);
    assert!(fs::read(whole.weights()).unwrap() == fs::read(broken.weights()).unwrap());
    let [expected, logged] = [&whole, &broken].map(|run| {
        let untimed = |row: &str| {
            row.split(',')
                .enumerate()
                .filter(|(at, _)| !(3..5).contains(at))
                .map(|(_, cell)| cell.to_owned())
                .collect()
        };
        fs::read_to_string(run.out.join("metrics.csv")).unwrap().lines().map(untimed).collect::<Vec<Vec<_>>>()
    });
    assert!(logged == expected && logged.len() > 10, "{logged:?}");
    assert!(!broken.out.join(".unfinished-save").exists());
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_leaves_the_last_checkpoint() {
    let run = Run::new(SMALL);
    json(&run.call("draughts", &["--games", "16"]));
    let (before, call) = (contents(&run.out), run.call("draughts", &["--games", "64"]));
    // A limit on the size of files fails a write halfway, as a full disk does.
    let limited = ["-c", "trap '' XFSZ; ulimit -f 100; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_parlour")];
    let output = std::process::Command::new("sh").args(limited).args(&call).output().unwrap();
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cannot write")
    );
    assert!(contents(&run.out) == before);
    assert_eq!(json(&call)["games"], 64);
}

#[test]
fn a_second_process_on_the_folder_is_refused() {
    let run = Run::new(&format!("{SMALL}checkpoint_seconds = 0"));
    let call = run.call("draughts", &["--seconds", "60"]);
    let mut first = run.start(&call);
    let second = crate::common::run(&call);
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(
        second.status.code() == Some(1)
            && String::from_utf8_lossy(&second.stderr).contains("in use by another")
    );
}

#[test]
fn conflicts_and_damage_are_refused_and_change_nothing() {
    let run = Run::new(SMALL);
    json(&run.call("draughts", &["--games", "16", "--seed", "3"]));
    let refused = |game, more: &[&str], cause: &str| {
        let before = contents(&run.out);
        let message = refusal(&run.call(game, &[&["--games", "32"], more].concat()), 1);
        assert!(message.contains(cause) && contents(&run.out) == before, "{message}");
    };
    refused("draughts", &["--seed", "4"], "seed 3, not 4");
    refused("dominoes", &[], "game draughts, not dominoes");
    fs::write(&run.config, "sims = 6").unwrap();
    refused("draughts", &[], "sims 4, not 6");
    fs::write(&run.config, "").unwrap();
    for (name, cause) in [("latest.safetensors", "is damaged"), ("checkpoint.bin", "is damaged")] {
        let (file, mut bytes) = (run.out.join(name), fs::read(run.out.join(name)).unwrap());
        let middle = bytes.len() / 8 * 4;
        bytes[middle] ^= 1;
        fs::write(file, bytes).unwrap();
        refused("draughts", &[], cause);
    }
    fs::remove_file(run.out.join("checkpoint.bin")).unwrap();
    refused("draughts", &[], "choose another folder");
}

#[test]
fn a_run_that_diverges_stops_and_keeps_its_last_good_weights() {
    let run = Run::new(&format!("{SMALL}learning_rate = 1e30"));
    assert!(refusal(&run.call("draughts", &["--games", "100"]), 1).contains("diverged"));
    assert_eq!(run.games_saved(), Some(0));
}

#[test]
fn weights_with_a_nan_or_of_another_game_are_refused() {
    let run = Run::new(SMALL);
    json(&run.call("dominoes", &["--games", "16"]));
    let agent = format!("net:path={}", path(&run.weights()));
    assert!(refusal(&["analyse", "draughts", "--agent", &agent], 1).contains("the net is for `dominoes`"));
    let mut bytes = fs::read(run.weights()).unwrap();
    *bytes.last_chunk_mut().unwrap() = f32::NAN.to_le_bytes();
    fs::write(run.weights(), bytes).unwrap();
    assert!(refusal(&["match", "dominoes", &agent, "random", "--games", "2"], 1).contains("NaN"));
}

#[test]
fn a_mistake_in_the_settings_is_reported_with_its_line_before_any_work() {
    for (settings, hint) in [
        (
            "\u{feff}SIMS = 8\r\n\r\nlearnig_rate = 0.1",
            "line 3: unknown setting `learnig_rate`; did you mean `learning_rate`?",
        ),
        ("hidden = 50", "line 1: the setting `hidden` must be a multiple of 32"),
        ("\nlambda = nan", "line 2: `nan` is too large or not a number"),
        ("My settings\nhidden = '32'", "line 2: the setting `hidden` must be a whole number"),
        ("\nSims: 64", "line 2: `Sims: 64` is not valid TOML"),
        ("sims = 8\nSims = 9", "line 2: `Sims` was already given on line 1"),
        ("opponents = ['greedy', 'random:name=greedy']", "two opponents are called `greedy`"),
        ("opponents = ['greedie']", "did you mean `greedy`?"),
    ] {
        let run = Run::new(settings);
        let message = refusal(&run.call("draughts", &["--games", "1"]), 2);
        assert!(message.contains(hint) && !run.out.exists(), "{message}");
    }
}

#[test]
fn games_on_several_threads_all_differ() {
    let game = Draughts::English;
    let net = Net::random(&game, Shape::of(&Draughts::English, 32, 8), &mut random::stream(0, 0, 0));
    let selfplay = SelfPlay::new(&game, Settings::generic(&game), 0);
    let positions = |games| {
        let samples = selfplay.play(&net, games, &Context::default()).unwrap().samples;
        (0..samples.len()).map(|index| samples.get(index).inputs.0.to_vec()).collect::<Vec<_>>()
    };
    let one_by_one: Vec<_> = (0..32).map(|number| positions(number..number + 1)).collect();
    assert_eq!(one_by_one.iter().collect::<HashSet<_>>().len(), 32);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    assert!(pool.install(|| positions(0..32)) == one_by_one.concat());
}

#[test]
fn a_run_starts_from_records_and_another_from_its_weights() {
    let [first, second] = [(); 2].map(|()| Run::new(SMALL));
    let record = first.config.with_file_name("games.jsonl.gz");
    json(&["match", "dominoes", "greedy", "greedy", "--games", "2000", "--record", path(&record)]);
    json(&first.call("dominoes", &["--games", "1", "--from", path(&record)]));
    json(&second.call("dominoes", &["--games", "1", "--from", path(&first.weights())]));
    let agent = format!("net:sims=0,path={}", path(&second.weights()));
    assert!(
        json(&["match", "dominoes", &agent, "random", "--games", "4000"])["score"].as_f64().unwrap() > 0.56
    );
}

#[test]
fn endgame_tables_serve_search_and_training() {
    let [plain, helped] = [(); 2].map(|()| Run::new(SMALL));
    let tables = helped.config.with_file_name("tables");
    json(&["endgames", "build", "--pieces", "3", "--out", path(&tables)]);
    let agent = format!("alphabeta:depth=1,tables={}", path(&tables));
    assert_eq!(
        json(&["analyse", "draughts", "--agent", &agent, "--position", "B:WK32:BK1,K2"])["moves"][0]["value"],
        1.0
    );
    fs::write(&helped.config, format!("{SMALL}tables = '{}'", path(&tables))).unwrap();
    let [plain, helped] = [&plain, &helped].map(|run| {
        json(&run.call("draughts", &["--games", "64"]));
        fs::read(run.weights()).unwrap()
    });
    assert!(plain.last_chunk::<4>() != helped.last_chunk());
}

#[test]
fn a_net_with_phases_learns_from_a_deep_teacher_alike_on_any_threads() {
    let first = Run::new(SMALL);
    assert!(json(&first.call("draughts", &["--games", "16"]))["elo"].is_f64());
    let from = ["--games", "40", "--from", path(&first.weights())].map(str::to_owned);
    let [one, three] = ["1", "3"].map(|threads| {
        let run = Run::new(&format!(
            "{SMALL}teacher = 'alphabeta'\nnodes = 40\nresign = 0.3\nphases = ['128-135', '32-63, 96-127']"
        ));
        json(
            &run.call(
                "draughts",
                &[&from.each_ref().map(String::as_str)[..], &["--threads", threads]].concat(),
            ),
        );
        run
    });
    assert!(fs::read(one.weights()).unwrap() == fs::read(three.weights()).unwrap());
    let deep = one.weights();
    let other = Run::new(&format!("{SMALL}phases = ['3']"));
    let refused =
        crate::common::refusal(&other.call("draughts", &["--games", "4", "--from", path(&deep)]), 2);
    assert!(refused.contains(r#"needs phases = ["128-135","32-63,96-127"]"#), "{refused}");
    let refused =
        crate::common::refusal(&Run::new("phases = ['170']").call("draughts", &["--games", "4"]), 2);
    assert!(refused.contains("inputs from 0 to 169"), "{refused}");
}

#[test]
fn a_run_stored_in_each_format_opens_and_resumes() {
    for sample in ["tests/samples/run-1", "tests/samples/run-2", "tests/samples/run-3", "tests/samples/run-4"]
    {
        let (run, sample) = (Run::new(""), Path::new(env!("CARGO_MANIFEST_DIR")).join(sample));
        fs::create_dir(&run.out).unwrap();
        for (file, bytes) in contents(&sample) {
            fs::write(run.out.join(file.file_name().unwrap()), bytes).unwrap();
        }
        assert_eq!(json(&run.call("draughts", &["--games", "4"]))["games"], 4);
        assert!(fs::read(run.weights()).unwrap() == fs::read(sample.join("latest.safetensors")).unwrap());
        assert_eq!(json(&run.call("draughts", &["--games", "8"]))["games"], 8);
    }
}

#[test]
fn a_run_adopts_or_deepens_the_layers_of_the_net_that_it_starts_from() {
    let first = Run::new(&format!("{SMALL}layers = 2"));
    json(&first.call("dominoes", &["--games", "16"]));
    let weights = first.weights();
    let from = ["--games", "16", "--from", path(&weights)];
    for (setting, layers) in [("", 2), ("layers = 3", 3)] {
        let run = Run::new(&format!("{SMALL}{setting}"));
        json(&run.call("dominoes", &from));
        assert_eq!(Net::from_bytes(&fs::read(run.weights()).unwrap()).unwrap().layers(), layers);
    }
    assert!(refusal(&Run::new("layers = 1").call("dominoes", &from), 2).contains("layers = 2 or more"));
    fs::write(&first.config, "layers = 3").unwrap();
    assert!(refusal(&first.call("dominoes", &["--games", "32"]), 1).contains("layers 2, not 3"));
}

const GROWING: &str = "hidden = [[0, 32], [32, 64]]\nnodes = [[0, 0], [16, 20]]\nphases = [[0, []], [48, ['128-135']]]\n\
    head = 8\nround_games = [[0, 8], [32, 16]]\nbatch = [[0, 32], [40, 64]]\nbuffer = [[0, 500], [32, 3000]]\nmeasure_games = 0\n";

#[test]
fn a_run_grows_at_its_stages_alike_on_any_threads() {
    let nets = ["1", "3"].map(|threads| {
        let run = Run::new(GROWING);
        ["24", "32", "80"].map(|games| {
            json(&run.call("draughts", &["--games", games, "--threads", threads]));
            Net::from_bytes(&fs::read(run.weights()).unwrap()).unwrap()
        })
    });
    assert!(nets[0] == nets[1]);
    let sizes = nets[0].each_ref().map(|net| [net.shape().hidden, net.phases().count()]);
    assert_eq!(sizes, [[32, 1], [64, 1], [64, 2]]);
}

#[test]
fn a_named_setting_stops_growing_and_chooses_the_defaults_that_suit_it() {
    let settings = |game: &str, config: &str| {
        let run = Run::new(&format!("measure_games = 0\n{config}"));
        json(&run.call(game, &["--games", "1"]));
        Net::from_bytes(&fs::read(run.weights()).unwrap()).unwrap().origin.settings
    };
    let usual = settings("draughts", "buffer = 1000");
    assert!(
        usual["teacher"] == "alphabeta" && usual["nodes"].is_array() && usual["buffer"] == 1000,
        "{usual:?}"
    );
    assert_eq!(settings("draughts", "depth = 2")["nodes"], 0);
    let searching = settings("draughts", "Sims = 4");
    assert!(searching["teacher"] == "search" && searching["nodes"] == 0, "{searching:?}");
    assert_eq!(settings("dominoes", "")["afterstates"], true);
    assert_eq!(settings("dominoes", "phases = ['385']")["afterstates"], false);
}

#[test]
fn stages_that_cannot_be_followed_are_refused_before_any_work() {
    for (game, settings, cause) in [
        ("draughts", "sims = [[5, 8]]", "rising from 0"),
        ("draughts", "sims = [[0, 8], [9, 16], [9, 32]]", "rising from 0"),
        ("draughts", "sims = [[0, 8], [9, 1]]", "must be from 2"),
        ("draughts", "hidden = [[0, 64], [9, 32]]", "can only grow"),
        ("draughts", "teacher = [[0, 'search'], [9, 'alphabeta']]", "one value for the whole run"),
        ("draughts", "afterstates = true", "does not describe its afterstates"),
        ("dominoes", "afterstates = false\nall_rules = true", "needs afterstates"),
    ] {
        let run = Run::new(settings);
        let message = refusal(&run.call(game, &["--games", "1"]), 2);
        assert!(message.contains(cause) && !run.out.exists(), "{message}");
    }
}

#[test]
fn a_net_that_learnt_all_rules_is_no_stand_in_at_any_table() {
    let qualifications = |all_rules: bool| {
        let run = Run::new(&format!("{SMALL}all_rules = {all_rules}"));
        json(&run.call("dominoes", &["--games", "32"]));
        let agent = format!("net:sims=0,path={}", path(&run.weights()));
        json(&["match", "dominoes:players=3,draw=yes", &agent, "random", "--games", "6"])["qualifications"]
            .to_string()
    };
    assert!(qualifications(false).contains("stand_in_net") && !qualifications(true).contains("stand_in_net"));
}

#[test]
fn tensorboard_gets_a_file_for_every_measurement_and_resuming_rewrites_none() {
    let run = Run::new(SMALL);
    let events = |call: &[&str]| {
        json(&run.call("dominoes", call));
        let is_events = |file: &PathBuf| path(file).contains("events.out.tfevents.");
        contents(&run.out).into_iter().filter(|(file, _)| is_events(file)).collect::<Vec<_>>()
    };
    assert!(events(&["--games", "16"]).is_empty());
    let [before, after] = ["32", "48"].map(|games| events(&["--games", games, "--tensorboard"]));
    assert!(before.len() == 3 && after.len() == 4 && after.starts_with(&before));
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlives_a_hangup() {
    let run = Run::new(&format!("{SMALL}checkpoint_seconds = 0"));
    let mut nohup = std::process::Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_parlour")).args(run.call("draughts", &["--games", "400"]));
    let mut child = nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while run.games_saved().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -HUP {}", child.id())]).status().unwrap();
    assert!(child.wait().unwrap().success() && run.games_saved() == Some(400));
}

#[test]
fn taking_a_folder_spares_a_record_that_is_being_written_in_it() {
    let run = Run::new(SMALL);
    let record = parlour_storage::files::PendingFile::create(&run.out.join("eval.pdn")).unwrap();
    json(&run.call("draughts", &["--games", "16"]));
    record.commit().unwrap();
}

#[test]
fn a_curve_does_not_go_on_against_an_opponent_that_has_changed() {
    let [run, rival] = [(); 2].map(|()| Run::new(SMALL));
    json(&rival.call("dominoes", &["--games", "16"]));
    let against = |name: &str| {
        let opponent = format!("net:sims=0,name={name},path={}", path(&rival.weights()));
        fs::write(&run.config, format!("{SMALL}opponents = ['{opponent}']")).unwrap();
    };
    against("rival");
    json(&run.call("dominoes", &["--games", "16"]));
    json(&run.call("dominoes", &["--games", "32"]));
    json(&rival.call("dominoes", &["--games", "32"]));
    let message = refusal(&run.call("dominoes", &["--games", "32"]), 1);
    assert!(message.contains("the curve against `rival`") && message.contains("changed"), "{message}");
    against("later");
    assert_eq!(json(&run.call("dominoes", &["--games", "48"]))["scores"][0]["opponent"], "later");
}

#[test]
fn a_measurement_keeps_what_qualifies_it() {
    let opponents = "opponents = ['net:sims=0,path=tests/samples/net-4.safetensors']";
    let (run, game) = (Run::new(&format!("{SMALL}{opponents}")), "dominoes:hand=3");
    let result = json(&run.call(game, &["--games", "16"]));
    assert!(result["scores"][0]["qualifications"].to_string().contains("stand_in_net"), "{result}");
    fs::write(&run.config, "measure_sims = 2").unwrap();
    json(&run.call(game, &["--games", "32"]));
    for row in fs::read_to_string(run.out.join("metrics.csv")).unwrap().lines().skip(1) {
        assert_eq!(row.contains("at 0 simulations"), !row.starts_with("32,"), "{row}");
        assert_eq!(row.contains("stand-in"), row.contains("net:sims=0"), "{row}");
    }
}

#[test]
fn settings_that_name_tree_reuse_still_open() {
    let run = Run::new(&format!("{SMALL}tree_reuse = false"));
    let output = crate::common::run(&run.call("dominoes", &["--games", "1"]));
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("`tree_reuse` is gone")
    );
}
