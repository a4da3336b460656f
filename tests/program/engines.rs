//! Outside engines, well behaved and not.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::common::{command, json, path, refusal};
use parlour_core::draughts::Draughts;
use serde_json::{Value, json};

/// Answers one request with its first legal move.
const ANSWER: &str = r#"move=${line#*'"legal":["'}; echo "{\"move\": \"${move%%\"*}\"}""#;

/// An engine that runs `script` in `folder`, after it has added its process id to the file `pids`.
fn engine(folder: &Path, options: &str, script: &str) -> String {
    let file = folder.join("my engine.sh");
    fs::write(&file, format!("cd '{}'\necho $$ >> pids\n{script}\n", path(folder))).unwrap();
    format!("engine:{options},cmd=sh '{}'", path(&file))
}

fn pids(folder: &Path) -> Vec<String> {
    fs::read_to_string(folder.join("pids")).unwrap_or_default().lines().map(Into::into).collect()
}

fn assert_none_left(folder: &Path) {
    let running = |pid: &String| {
        let state = match fs::read_to_string(format!("/proc/{pid}/stat")) {
            Ok(stat) => stat.rsplit(") ").next().unwrap().to_owned(),
            Err(_) if Path::new("/proc/self").exists() => String::new(),
            Err(_) => String::from_utf8(
                Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout,
            )
            .unwrap(),
        };
        !state.trim().is_empty() && !state.trim().starts_with('Z')
    };
    assert!(eventually(|| !pids(folder).iter().any(running)), "{:?}", pids(folder));
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    })
}

fn play(game: &str, engine: &str, games: &str) -> Value {
    json(&["match", game, engine, "random", "--games", games, "--threads", "1"])
}

fn loses_every_game(options: &str, script: &str, reason: &str) {
    let folder = tempfile::tempdir().unwrap();
    let result = play("draughts", &engine(folder.path(), options, script), "2");
    assert_eq!([&result["losses"], &result["faults"]], [2, 2], "{script}: {result}");
    assert!(result["fault_reasons"][1]["reason"].as_str().unwrap().contains(reason), "{script}: {result}");
    assert!(pids(folder.path()).len() >= 2);
    assert_none_left(folder.path());
}

#[test]
fn the_example_engine_plays_both_games() {
    let example = format!("engine:cmd=python3 '{}/engines/example.py'", env!("CARGO_MANIFEST_DIR"));
    for game in ["draughts:rules=household", "dominoes:players=4"] {
        assert_eq!(play(game, &example, "4")["faults"], 0);
    }
}

#[test]
fn one_process_serves_every_game_and_is_told_all_that_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        format!("while read line; do echo \"$line\" >> requests; echo; {ANSWER}; done; touch closed");
    assert_eq!(play("dominoes:hand=5", &engine(folder.path(), "ms=20", &script), "4")["faults"], 0);
    let requests = fs::read_to_string(folder.path().join("requests")).unwrap();
    let first: Value = serde_json::from_str(requests.lines().next().unwrap()).unwrap();
    let told = ["game", "seat", "counts", "history", "ms"].map(|key| first[key].clone());
    assert_eq!(json!(told), json!(["dominoes:hand=5", 0, [5, 5], [], 20]));
    assert!(pids(folder.path()).len() == 1 && folder.path().join("closed").exists());
}

#[test]
fn a_silent_engine_loses_each_game_on_time() {
    let script = "echo 'no book' >&2; while read line; do :; done";
    loses_every_game("ms=20,startup=0", script, "on time: no answer in 2060 ms: no book");
}

#[test]
fn a_stubborn_engine_is_ended_with_the_processes_that_it_started() {
    loses_every_game(
        "ms=20,timeout=500,startup=0",
        "trap '' TERM HUP; sleep 60 & echo $! >> pids; wait",
        "on time",
    );
}

#[test]
fn an_engine_that_dies_loses_with_its_last_words() {
    loses_every_game("ms=20", "read line; echo 'no such table' >&2; exit 3", "3): no such table");
    loses_every_game("ms=20", "sleep 60 & echo $! >> pids; exit 0", "died");
}

#[test]
fn an_engine_that_floods_its_output_loses() {
    loses_every_game("ms=20", "exec cat /dev/zero", "flooded");
    loses_every_game("ms=20", "exec yes", "answered `y`");
    loses_every_game("ms=20,timeout=200,startup=0", "exec yes ''", "on time");
    loses_every_game("ms=20,timeout=200,startup=0", "yes >&2", "on time");
}

#[test]
fn an_engine_may_write_more_to_standard_error_than_a_pipe_holds() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("head -c 300000 /dev/zero >&2; while read line; do {ANSWER}; done");
    assert_eq!(play("dominoes", &engine(folder.path(), "ms=20", &script), "2")["faults"], 0);
}

#[test]
fn an_engine_that_answers_nonsense_loses() {
    loses_every_game("ms=20", r#"read line; echo '{"move": "1-32"}'"#, "illegal move `1-32`");
    loses_every_game("ms=20", r#"read line; echo '{"move": 7}'"#, "answered");
    loses_every_game("ms=20", r"read line; printf '\377\033[2J\n'", "answered");
}

#[test]
fn the_match_goes_on_with_a_fresh_process_and_the_fault_is_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        format!("[ -e crashed ] || {{ touch crashed; exit 1; }}; while read line; do {ANSWER}; done");
    let (engine, record) = (engine(folder.path(), "ms=20", &script), folder.path().join("games.jsonl"));
    let result = json(&["match", "dominoes", "random", &engine, "--games", "2", "--record", path(&record)]);
    assert_eq!(result["faults_by_agent"], json!([0, 1]));
    assert_eq!(json(&["replay", path(&record)])["legal"], 2);
}

#[test]
fn an_interruption_leaves_no_process() {
    let folder = tempfile::tempdir().unwrap();
    let engine = engine(folder.path(), "ms=60000", "exec sleep 60");
    let mut call = command(&["match", "draughts", &engine, "random", "--games", "2"]);
    let mut child = call.stderr(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| !pids(folder.path()).is_empty()));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_none_left(folder.path());
}

#[test]
fn a_command_that_cannot_run_is_a_wrong_call() {
    for (engine, cause) in [
        ("engine:ms=20", "needs `cmd`"),
        ("engine:cmd=./no-such-engine", "no such file"),
        ("engine:cmd=no-such-engine", "PATH"),
        ("engine:cmd=./Cargo.toml", "not executable"),
        ("engine:cmd=sh 'unclosed", "quote"),
    ] {
        assert!(
            refusal(&["match", "draughts", engine, "random", "--games", "2"], 2).contains(cause),
            "{engine}"
        );
    }
}

/// The program, allowed only so many open files.
fn with_open_files(limit: u32, args: &[&str]) -> std::process::Output {
    let script = format!("ulimit -n {limit}; exec \"$@\"");
    Command::new("sh").args(["-c", &script, "sh", env!("CARGO_BIN_EXE_parlour")]).args(args).output().unwrap()
}

#[test]
fn more_engines_than_open_files_play_fair_games() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("while read line; do {ANSWER}; done");
    let engines: Vec<_> = (1..=16).map(|ms| engine(folder.path(), &format!("ms={ms}"), &script)).collect();
    let mut args = vec!["tournament", "dominoes:hand=2", "--games", "2", "--threads", "2", "--json"];
    args.extend(engines.iter().map(String::as_str));
    let result: Value = serde_json::from_slice(&with_open_files(48, &args).stdout).unwrap();
    assert_eq!([&result["games"], &result["faults"]], [240, 0]);
    assert_none_left(folder.path());
}

#[test]
fn an_engine_that_we_cannot_start_does_not_lose() {
    let output = with_open_files(8, &["match", "draughts", "engine:cmd=cat", "random", "--games", "2"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot start the engine"));
}

#[test]
fn an_engine_names_the_files_that_decide_its_play() {
    let files = |command: &str| {
        let name = format!("engine:cmd={command}");
        let player = parlour_agents::player(&Draughts::English, &name, &Default::default()).unwrap();
        let names = player.local_files().iter().map(|file| file.file_name().unwrap().to_str().unwrap());
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(files("python3 -u engines/example.py no-such-file engines"), "example.py python3");
    assert_eq!(files("./.ci/run --book=LICENSE"), "LICENSE run");
    assert_eq!(
        files(r#"sh -c "cat 'LICENSE';./.ci/run --book=justfile 2>>README.md""#),
        "cat LICENSE run justfile sh"
    );
}

/// Runs `match` on one thread, and returns its output with the requests that the engine got.
fn logged_match(options: &str, answer: &str, args: &[&str]) -> (std::process::Output, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("while read line; do echo \"$line\" >> requests; {answer}; done");
    let engine = engine(folder.path(), options, &script);
    let output =
        crate::common::run(&[&["match", "draughts", &engine, "--threads", "1", "--json"], args].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let requests = fs::read_to_string(folder.path().join("requests")).unwrap();
    (output, requests.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[test]
fn an_engine_that_knows_nothing_of_clocks_plays_under_one() {
    let (output, requests) = logged_match("tc=60+0.5", ANSWER, &["random", "--games", "2"]);
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["faults"], 0);
    assert_eq!(requests[0]["clock"], json!({ "left_ms": [60_000, null], "increment_ms": 500 }));
    assert!((1000..10_000).contains(&requests[0]["ms"].as_u64().unwrap()));
    assert!(requests[5]["clock"]["left_ms"][0].as_u64() > Some(60_000));
    assert!(requests.iter().any(|request| request["clock"]["left_ms"] == json!([null, 60_000])));
}

#[test]
fn an_engine_loses_when_its_clock_runs_out_but_not_for_starting() {
    let (output, _) = logged_match("tc=0.1", &format!("sleep 0.06; {ANSWER}"), &["random", "--games", "2"]);
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(result["faults_by_agent"], json!([2, 0]));
    assert!(result["fault_reasons"][0]["reason"].as_str().unwrap().contains("lost on time"));

    let folder = tempfile::tempdir().unwrap();
    let slow_starter =
        engine(folder.path(), "tc=1+1", &format!("sleep 1.2; while read line; do {ANSWER}; done"));
    assert_eq!(play("dominoes:hand=2", &slow_starter, "2")["faults"], 0);
}

#[test]
fn overrunning_a_fixed_time_gets_one_warning() {
    let warnings = |options| {
        let answer = format!("[ $((n += 1)) -gt 3 ] || sleep 0.1; {ANSWER}");
        let (output, _) = logged_match(options, &answer, &["random", "--games", "2"]);
        String::from_utf8_lossy(&output.stderr).matches("overran its time").count()
    };
    assert_eq!(["ms=5", "ms=5000"].map(warnings), [1, 0]);
}

#[test]
fn a_record_keeps_names_scores_and_times_even_when_it_is_made_from_the_journal() {
    let folder = tempfile::tempdir().unwrap();
    let [record, out, log] = ["games.pdn", "out", "log.txt"].map(|name| folder.path().join(name));
    let answer =
        ANSWER.replace(r#"\"}""#, r#"\", \"score\": 0.25, \"depth\": 7, \"line\": [\"9-13\", \"}\"]}""#);
    let script = format!("echo started >&2; while read line; do {answer}; done");
    let engine = engine(folder.path(), &format!("name=Bot 2,tc=60+1,log={}", path(&log)), &script);
    let args = ["match", "draughts", &engine, "random:name=Dice", "--games", "2", "--out", path(&out)];
    let records = [(); 2].map(|()| {
        let result = json(&[&args[..], &["--record", path(&record)]].concat());
        assert_eq!(result["agents"], json!(["Bot 2", "Dice"]));
        fs::read_to_string(&record).unwrap()
    });
    assert_eq!(records[0], records[1]);
    let words = records[0].split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [r#"[Black "Bot 2"]"#, "{+0.25/7 0.", "s, line 9-13}"] {
        assert!(words.contains(part), "{words}");
    }
    assert_eq!(json(&["replay", path(&record), "--strict"])["legal"], 2);
    // Once to play, and once to show that it is the same engine.
    assert_eq!(fs::read_to_string(log).unwrap(), "started\nstarted\n");
}

fn our_engine(options: &str, flags: &str) -> String {
    format!("engine:{options},cmd='{}' engine {flags}", env!("CARGO_BIN_EXE_parlour"))
}

#[test]
fn our_engine_plays_every_game_as_its_agent_does() {
    for (game, agent) in [
        ("draughts:rules=household", "net:sims=0"),
        ("dominoes:players=3,draw=yes", "greedy"),
        ("dominoes:rules=partnership,lead=double", "doubles"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let moves = |player: &str, file: &str| {
            let record = folder.path().join(file);
            json(&[
                "match",
                game,
                player,
                "random",
                "--games",
                "6",
                "--threads",
                "1",
                "--record",
                path(&record),
            ]);
            let records = fs::read_to_string(record).unwrap();
            records
                .lines()
                .map(|line| serde_json::from_str::<Value>(line).unwrap()["moves"].take())
                .collect::<Vec<_>>()
        };
        let engine = our_engine("ms=9000", &format!("--agent {agent}"));
        assert_eq!(moves(&engine, "outside.jsonl"), moves(agent, "inside.jsonl"), "{game}");
    }
}

#[test]
fn our_engine_answers_a_bad_request_with_an_error_and_goes_on() {
    let requests = [
        ("{", "not a JSON object"),
        (r#"{"game": "chess"}"#, "unknown game"),
        (r#"{"game": "draughts", "history": ["11-15", "11-15"]}"#, "move 2"),
        (r#"{"game": "draughts", "history": "11-15"}"#, "list of moves"),
        (r#"{"game": "draughts", "legal": ["21-17"]}"#, "`legal`"),
        (r#"{"game": "draughts", "seat": 1}"#, "`seat`"),
        (r#"{"game": "draughts", "history": ["11-15"], "position": "W:W18:B14"}"#, "`position`"),
        (r#"{"game": "draughts", "position": "B:W18:B"}"#, "over"),
        (r#"{"game": "draughts", "ms": -1}"#, "`ms`"),
        (r#"{"game": "dominoes"}"#, "`hand`"),
        (r#"{"game": "draughts", "position": "B:W18:B14,1", "ms": 1}"#, r#"{"move":"14x23""#),
        (r#"{"game": "draughts", "legal": ["9-13", "12-16"], "ms": 1}"#, r#""depth":"#),
        (r#"{"game": "dominoes:hand=2", "hand": ["6-1", "2-2"], "history": ["6-4"]}"#, r#"{"move":"6-1"}"#),
    ];
    let mut engine = command(&["engine"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let lines = requests.map(|(request, _)| request).join("\r\n\n");
    std::io::Write::write_all(&mut engine.stdin.take().unwrap(), lines.as_bytes()).unwrap();
    let output = engine.wait_with_output().unwrap();
    let replies = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && replies.lines().count() == requests.len(), "{replies}");
    for ((request, part), reply) in requests.into_iter().zip(replies.lines()) {
        assert!(reply.contains(part), "{request}: {reply}");
    }
    assert!(refusal(&["engine", "--agent", "gredy"], 2).contains("did you mean `greedy`"));
    assert!(refusal(&["engine", "--protocol", "hub", "--agent", "pimc"], 2).contains("does not play"));
}

#[test]
fn our_engine_and_our_client_understand_each_other_by_hub() {
    let engine = our_engine("protocol=hub,ms=9000,depth=3,board=plain", "--protocol hub --agent alphabeta");
    let result = play("draughts", &engine, "2");
    assert_eq!([&result["wins"], &result["faults"]], [2, 0], "{result}");
    assert!(refusal(&["match", "dominoes", &engine, "random", "--games", "2"], 2).contains("English rules"));
}

#[test]
fn a_hub_engine_that_fails_loses_with_what_it_said() {
    let hub = |to_go: &str| {
        format!(
            "while read word rest; do case $word in hub) echo wait;; init) echo ready;; go) {to_go};; esac; done"
        )
    };
    let refuses = hub("echo 'error message=\"bad position\"'; echo done move=32-28");
    loses_every_game("protocol=hub", &refuses, "reported an error: bad position");
    loses_every_game("protocol=hub", &hub("echo done move=1-32"), "illegal move `1-32`");
    loses_every_game("protocol=hub", "read line", "before it said `wait`");
    loses_every_game("protocol=hub,ms=1,timeout=1", &hub("yes info"), "on time");
}
