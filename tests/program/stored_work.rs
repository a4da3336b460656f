//! Whatever input of a job is changed, its folder gives a refusal or the fresh result, and never the stored one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use parlour_core::random::{Rng, below, stream};
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{command, text};

/// The contents of the files in a folder and below it.
type Files = BTreeMap<PathBuf, Vec<u8>>;

/// An engine whose script takes its way of playing from a file that no command names.
const BOT: &str = r#". ./brain.sh
while read line; do legal=${line#*'"legal":["'}; legal=${legal%%'"]'*}; pick; echo "{\"move\": \"$move\"}"; done
"#;
const PICKS_FIRST: &str = r#"pick() { move=${legal%%\"*}; }"#;
const PICKS_LAST: &str = r#"pick() { move=${legal##*\"}; }"#;
const SETTINGS: &str = "afterstates = false\nhidden = 32\nhead = 4\nsims = 4\nround_games = 16\nbuffer = 200\nbatch = 32\n\
    measure_games = 4\nmeasure_sims = 0\nopponents = ['random']\n";
const EXPERIMENT: &str = "title = 'Two steps'\n\
    [[match]]\ngame = 'dominoes:hand=3'\na = 'engine:cmd=sh bot.sh'\nb = 'net:path=net,sims=0'\ngames = 20\n\
    [[odds]]\ngame = 'dominoes:hand=3'\nagent = 'engine:cmd=sh bot.sh'\ngames = 30\n";

/// Every input that a job here reads, and a second version of some under `other/`.
static INPUTS: LazyLock<Files> = LazyLock::new(|| {
    let texts = [
        ("bot.sh", BOT.to_owned()),
        ("other/bot.sh", format!("{BOT}\n").replace("pick;", "move=${legal##*\\\"};")),
        ("brain.sh", PICKS_FIRST.to_owned()),
        ("other/brain.sh", PICKS_LAST.to_owned()),
        ("openings.txt", "11-15 23-19\n9-14 22-18\n".to_owned()),
        ("other/openings.txt", "12-16 21-17\n9-13 22-18\n".to_owned()),
        ("small.toml", SETTINGS.to_owned()),
        ("other/small.toml", SETTINGS.replace("sims = 4", "sims = 6")),
        ("study.toml", EXPERIMENT.to_owned()),
        ("other/study.toml", EXPERIMENT.replace("games = 20", "games = 20\nplain = true")),
    ];
    let files: Files = texts.into_iter().map(|(name, text)| (name.into(), text.into_bytes())).collect();
    let folder = lay_out(&files);
    let make = |call: &str| assert!(call_in(folder.path(), call).is_ok(), "{call}");
    make("endgames build --pieces 2 --out tables");
    for (seed, place) in [(1, "."), (2, "other")] {
        let keep = |call: String, product: &str, name: &str| {
            make(&format!("{call} --out run"));
            let run = folder.path().join("run");
            fs::rename(run.join(product), folder.path().join(place).join(name)).unwrap();
            fs::remove_dir_all(run).unwrap();
        };
        keep(
            format!("train dominoes:hand=3 --games 16 --config small.toml --seed {seed}"),
            "latest.safetensors",
            "net",
        );
        keep(format!("equilibrium dominoes:hand=2 --iterations {seed}"), "strategy.bin", "solution");
        make(&format!(
            "match dominoes:hand=3 random random --games 4 --seed {seed} --record {place}/games.jsonl"
        ));
    }
    read_all(folder.path())
});

/// One call of a job that stores work in `out`, and what may be changed about it.
struct Stored {
    /// In a word, `~` stands for a space.
    call: &'static str,
    /// Pieces of the call, and what to put in their place. Between them and the call, they have every flag.
    keys: &'static [(&'static str, &'static str)],
    /// The flags that make a result depend on time, or that are for another kind of work.
    untried: &'static [&'static str],
    /// The files to replace by their other version.
    files: &'static [&'static str],
    /// The file that is its result, for a job whose JSON tells how the work was cut up.
    product: Option<&'static str>,
}

impl Stored {
    fn check(&self, seed: u64) {
        self.check_flags();
        let first = lay_out(&INPUTS);
        let answer = self.answer(first.path(), self.call).unwrap();
        let stored = read_all(first.path());
        assert_eq!(self.answer(first.path(), self.call).as_ref(), Ok(&answer), "nothing was changed");

        let mut foreign = None;
        for &(old, new) in self.keys {
            assert!(self.call.contains(old), "{old}");
            let (call, folder) = (self.call.replacen(old, new, 1), lay_out(&INPUTS));
            let fresh = self.answer(folder.path(), &call).unwrap_or_else(|why| panic!("{call}: {why}"));
            foreign.get_or_insert_with(|| read_all(folder.path()));
            self.expect(&fresh, &stored, &call, new);
        }
        for &name in self.files {
            let edit =
                |files: &Files| with(files, Path::new(name), INPUTS.get(&Path::new("other").join(name)));
            let fresh = self.answer(lay_out(&edit(&INPUTS)).path(), self.call).unwrap();
            assert_ne!(fresh, answer, "{name} makes no difference");
            self.expect(&fresh, &edit(&stored), self.call, name);
        }
        let (foreign, rng) = (foreign.unwrap(), &mut stream(seed, 0, 0));
        for (path, whole) in work_files(&stored, rng) {
            let backdated = String::from_utf8_lossy(whole).replace(env!("CARGO_PKG_VERSION"), "0.0.9");
            let mut flipped = whole.clone();
            flipped[below(rng, whole.len())] ^= 1 << below(rng, 8);
            let harms = [
                ("a changed bit", Some(flipped)),
                ("cut short", Some(whole[..below(rng, whole.len())].to_vec())),
                ("emptied", Some(Vec::new())),
                ("deleted", None),
                ("another run's", foreign.get(path).cloned()),
                ("another release's", Some(backdated.into_bytes())),
            ];
            for (harm, contents) in harms {
                let harmed = with(&stored, path, contents.as_ref());
                self.expect(&answer, &harmed, self.call, &format!("{}: {harm}", path.display()));
            }
        }
    }

    /// So that a new key of the spec cannot be forgotten here.
    fn check_flags(&self) {
        let help = text(&[self.call.split(' ').next().unwrap(), "--help"]);
        let listed = help
            .lines()
            .filter_map(|line| line.split_whitespace().next().filter(|word| word.starts_with("--")));
        let calls =
            self.keys.iter().map(|&(_, new)| new).chain([self.call, "--json --threads --cluster --quiet"]);
        let tried: Vec<_> =
            calls.flat_map(str::split_whitespace).chain(self.untried.iter().copied()).collect();
        let forgotten: Vec<_> = listed.filter(|flag| !tried.contains(flag)).collect();
        assert!(forgotten.is_empty(), "{}: {forgotten:?}", self.call);
    }

    /// Makes `call` among `files`. It must give the `fresh` answer, or be refused with the work left whole.
    #[track_caller]
    fn expect(&self, fresh: &Answer, files: &Files, call: &str, change: &str) {
        let folder = lay_out(files);
        match self.answer(folder.path(), call) {
            Ok(answer) => {
                assert!(answer == *fresh, "{call}, after {change}:\n{}\nfor\n{}", answer.json, fresh.json)
            }
            Err(_) => {
                let after = read_all(folder.path());
                let is_lost =
                    |&(path, bytes): &(&PathBuf, &Vec<u8>)| is_work(path) && after.get(path) != Some(bytes);
                let lost = files.iter().find(is_lost).map(|(path, _)| path);
                assert_eq!(lost, None, "{call} was refused after {change}, and yet changed a file");
            }
        }
    }

    fn answer(&self, folder: &Path, call: &str) -> Result<Answer, String> {
        let mut json = call_in(folder, call)?;
        forget_times_and_releases(&mut json);
        Ok(match self.product {
            Some(name) => Answer { json: Value::Null, product: fs::read(folder.join(name)).unwrap() },
            None => Answer { json, product: Vec::new() },
        })
    }
}

#[derive(Debug, PartialEq)]
struct Answer {
    json: Value,
    product: Vec<u8>,
}

/// The JSON of a call, or the message of its refusal.
fn call_in(folder: &Path, call: &str) -> Result<Value, String> {
    let words = call.split(' ').map(|word| word.replace('~', " "));
    let output =
        command(&[]).args(words).args(["--json", "--threads", "1"]).current_dir(folder).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    match output.status.code() {
        Some(0) => Ok(serde_json::from_slice(&output.stdout).unwrap()),
        Some(1 | 2) if !message.contains("panicked") => Err(message),
        status => panic!("{call} ended with {status:?}: {message}"),
    }
}

fn forget_times_and_releases(json: &mut Value) {
    match json {
        Value::Object(keys) => {
            keys.retain(|key, _| !key.ends_with("seconds") && key != "qualifications");
            keys.values_mut().for_each(forget_times_and_releases);
        }
        Value::Array(items) => items.iter_mut().for_each(forget_times_and_releases),
        _ => {}
    }
}

/// Whether a job reads this file when it resumes, as it does not a report.
fn is_work(path: &Path) -> bool {
    let endings = [".journal", ".bin", ".finished", ".shard", "manifest.json", "latest.safetensors"];
    path.starts_with("out") && endings.iter().any(|ending| path.to_string_lossy().ends_with(ending))
}

/// All of them, or five by lot.
fn work_files<'a>(files: &'a Files, rng: &mut Rng) -> Vec<(&'a PathBuf, &'a Vec<u8>)> {
    let mut found: Vec<_> = files.iter().filter(|(path, _)| is_work(path)).collect();
    assert!(!found.is_empty());
    while found.len() > 5 {
        found.remove(below(rng, found.len()));
    }
    found
}

fn with(files: &Files, path: &Path, contents: Option<&Vec<u8>>) -> Files {
    let mut files = files.clone();
    files.remove(path);
    files.extend(contents.map(|contents| (path.to_owned(), contents.clone())));
    files
}

fn lay_out(files: &Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

fn read_all(root: &Path) -> Files {
    let (mut files, mut folders) = (Files::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                files.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap());
            }
        }
    }
    files
}

#[test]
fn a_match_is_never_stale() {
    let stored = Stored {
        call: "match dominoes:hand=3 engine:cmd=sh~bot.sh net:path=net,sims=0 --games 40 --seed 1 --out out",
        keys: &[
            ("--seed 1", "--seed 2"),
            ("hand=3", "hand=3,lead=double"),
            ("engine:cmd=sh~bot.sh", "greedy:name=engine"),
            ("sims=0", "sims=4"),
            ("--games 40", "--games 20"),
            ("--games 40", "--games 60 --resume"),
            ("--out", "--plain --out"),
            ("--games 40", "--games 4 --plain --to 2 --standing 1,0"),
            ("--out", "--openings varied --out"),
            ("--out", "--sprt 0,200 --sprt-model normalised --record new.jsonl --out"),
        ],
        untried: &["--adjudicate"],
        files: &["bot.sh", "brain.sh", "net"],
        product: None,
    };
    stored.check(1);
}

#[test]
fn a_tournament_is_never_stale() {
    let stored = Stored {
        call: "tournament draughts greedy engine:cmd=sh~bot.sh random --games 4 --openings openings.txt --out out",
        keys: &[
            ("--out", "--seed 2 --out"),
            ("draughts", "draughts:rules=household"),
            ("greedy", "alphabeta:depth=1,name=greedy"),
            (" random", ""),
            ("--games 4", "--games 2 --resume"),
            ("openings.txt", "three-move"),
            ("--out", "--gauntlet --out"),
            ("--out", "--adjudicate tables --out"),
            ("--out", "--anchor random=100 --record new.pdn --out"),
        ],
        untried: &[],
        files: &["bot.sh", "brain.sh", "openings.txt"],
        product: None,
    };
    stored.check(2);
}

#[test]
fn a_training_run_is_never_stale() {
    let stored = Stored {
        call: "train dominoes:hand=3 --games 32 --seed 1 --config small.toml --from net --out out",
        keys: &[
            ("--seed 1", "--seed 2"),
            ("hand=3", "hand=3,lead=double"),
            ("--games 32", "--games 48 --tensorboard --resume"),
            ("--from net", "--from games.jsonl"),
        ],
        untried: &["--seconds"],
        files: &["small.toml", "net"],
        product: Some("out/latest.safetensors"),
    };
    stored.check(3);
}

#[test]
fn sampled_odds_are_never_stale() {
    let stored = Stored {
        call: "odds dominoes:hand=3 --agent engine:cmd=sh~bot.sh --against net:path=net,sims=0 --games 200 --out out",
        keys: &[
            ("--out", "--seed 2 --out"),
            ("hand=3", "hand=3,lead=double"),
            ("engine:cmd=sh~bot.sh", "greedy"),
            ("net:path=net,sims=0", "random"),
            ("--games 200", "--games 100 --resume"),
            ("--out", "--seat 1 --out"),
            ("--out", "--hand 6-6,6-2,5-4 --moves 6-6 --out"),
            ("--out", "--by doubles --out"),
            ("--out", "--to 2 --standing 1,1 --out"),
            (
                "engine:cmd=sh~bot.sh --against net:path=net,sims=0 --games 200",
                "greedy --games 10000 --study",
            ),
        ],
        untried: &["--exact"],
        files: &["bot.sh", "brain.sh", "net"],
        product: None,
    };
    stored.check(4);
}

#[test]
fn exact_odds_are_never_stale() {
    let stored = Stored {
        call: "odds dominoes:hand=2 --agent open --exact --out out",
        keys: &[
            ("--out", "--seat 1 --out"),
            ("hand=2", "hand=2,lead=double"),
            ("open", "random"),
            ("--out", "--by pips --seed 2 --out"),
            ("--out", "--hand 6-6,6-2 --out"),
        ],
        untried: &["--against", "--games", "--moves", "--study", "--resume", "--to", "--standing"],
        files: &[],
        product: None,
    };
    stored.check(5);
}

#[test]
fn a_best_response_is_never_stale() {
    let stored = Stored {
        call: "exploit dominoes:hand=3 --agent net:path=net,sims=0,name=bot --hands 4 --seed 1 --out out",
        keys: &[
            ("--seed 1", "--seed 2"),
            ("hand=3", "hand=2"),
            ("net:path=net,sims=0,name=bot", "random:name=bot"),
            ("--hands 4", "--hands 2"),
            ("--hands 4", "--hands 6 --resume"),
            ("--hands 4", "--hand 6-6,6-2,5-4 --seat 1"),
            (
                "hand=3 --agent net:path=net,sims=0,name=bot --hands 4",
                "hand=2 --agent greedy:name=bot --exact",
            ),
        ],
        untried: &["--games", "--learn", "--watch", "--sims"],
        files: &["net"],
        product: None,
    };
    stored.check(6);
}

#[test]
fn an_equilibrium_is_never_stale() {
    let stored = Stored {
        call: "equilibrium dominoes:hand=2 --iterations 2 --out out",
        keys: &[
            ("hand=2", "hand=2,lead=double"),
            ("--iterations 2", "--iterations 3 --exact"),
            ("--out", "--seed 2 --hands 4 --out"),
            ("--iterations 2", "--iterations 4 --gap 0.0000001"),
        ],
        untried: &["--seconds", "--from"],
        files: &[],
        product: Some("out/strategy.bin"),
    };
    stored.check(7);
}

#[test]
fn a_taught_strategy_is_never_stale() {
    let stored = Stored {
        call: "teach dominoes:hand=2 --solution solution --net net --megabytes 1 --out out",
        keys: &[("--net net", "--net other/net"), ("--megabytes 1", "--megabytes 2")],
        untried: &[],
        files: &["solution", "net"],
        product: Some("out/strategy.bin"),
    };
    stored.check(9);
}

#[test]
fn annotations_are_never_stale() {
    let stored = Stored {
        call: "annotate games.jsonl --agent net:path=net,sims=200 --out out",
        keys: &[
            ("games.jsonl", "other/games.jsonl"),
            ("sims=200", "sims=2"),
            ("--out", "--game 2 --out"),
            ("--out", "--to marked.jsonl --resume --out"),
        ],
        untried: &["--hand", "--moves", "--seat"],
        files: &["games.jsonl"],
        product: None,
    };
    stored.check(8);
}

#[test]
fn an_experiment_is_never_stale() {
    let stored = Stored {
        call: "run study.toml --out out",
        keys: &[("--out", "--seed 2 --out"), ("--out", "--redo --resume --out")],
        untried: &["--check"],
        files: &["study.toml", "bot.sh", "brain.sh", "net"],
        product: None,
    };
    stored.check(9);
}

/// A Python engine that runs `first`, and then plays the legal move at the place that `place` works out.
fn python_engine(first: &str, place: &str) -> String {
    format!(
        "import json, sys\n{first}\nfor line in sys.stdin:\n    \
         print(json.dumps({{'move': json.loads(line)['legal'][{place}]}}), flush=True)\n"
    )
}

fn write(folder: &TempDir, name: &str, text: &str) {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn duel(folder: &TempDir, engine: &str, flags: &str) -> Result<Value, String> {
    let engine = engine.replace(' ', "~");
    call_in(folder.path(), &format!("match dominoes engine:name=Bot,cmd={engine} greedy {flags} --out out"))
}

#[test]
fn an_engine_is_refused_after_a_change_to_its_module_its_package_or_its_model() {
    let model = "place = int(open(sys.argv[2] + '/place').read()[-2:])";
    for (engine, script, first, hidden) in [
        ("python3 -BS bot.py", "bot.py", "from brain import place", "brain.py"),
        ("python3 -BS -m pkg", "pkg/__main__.py", "from pkg.brain import place", "pkg/brain.py"),
        ("python3 -BS bot.py --model model", "bot.py", model, "model/place"),
    ] {
        let folder = TempDir::new().unwrap();
        write(&folder, script, &python_engine(first, "place"));
        write(&folder, hidden, "place = 0");
        assert_eq!(
            duel(&folder, engine, "--games 40").unwrap(),
            duel(&folder, engine, "--games 40").unwrap()
        );
        write(&folder, hidden, "place = -1");
        let message = duel(&folder, engine, "--games 40 --resume").unwrap_err();
        assert!(message.contains("the agent Bot changed"), "{message}");
    }
}

#[test]
fn a_script_that_is_appended_to_during_a_match_stays_an_input() {
    let folder = TempDir::new().unwrap();
    let append_once = "[ -e appended ] || { touch appended; echo '# a comment' >> bot.sh; }";
    write(&folder, "bot.sh", BOT);
    write(&folder, "brain.sh", &format!("{PICKS_FIRST}\n{append_once}"));
    duel(&folder, "sh bot.sh", "--games 10").unwrap();
    let message = duel(&folder, "sh bot.sh", "--games 20 --resume").unwrap_err();
    assert!(message.contains("before bot.sh changed"), "{message}");
}

#[test]
fn a_log_in_an_engines_command_never_blocks_a_resume() {
    for was_there in [false, true] {
        let folder = TempDir::new().unwrap();
        write(&folder, "bot.sh", BOT);
        write(&folder, "brain.sh", &format!("{PICKS_FIRST}\necho started >> $1"));
        if was_there {
            write(&folder, "notes.txt", "an earlier match\n");
        }
        let games = |count: u32| duel(&folder, "sh bot.sh notes.txt", &format!("--games {count}")).unwrap();
        assert_eq!([&games(2)["games"], &games(4)["games"]], [2, 4]);
        fs::remove_file(folder.path().join("notes.txt")).unwrap();
        assert_eq!(games(6)["games"], 6);
    }
}

#[test]
fn an_engine_with_its_own_random_numbers_needs_resume_even_if_it_seeds_them() {
    let folder = TempDir::new().unwrap();
    write(&folder, "bot.py", &python_engine("import random; random.seed(1)", "-random.randrange(2)"));
    let play = |flags| duel(&folder, "python3 -BS bot.py", flags);
    play("--games 100").unwrap();
    assert!(play("--games 120").unwrap_err().contains("give --resume"));
    assert_eq!(play("--games 120 --resume").unwrap()["games"], 120);
}

#[test]
fn an_experiment_does_again_the_runs_of_a_changed_engine_only_when_told_to() {
    let folder = lay_out(&INPUTS);
    let stored = call_in(folder.path(), "run study.toml --out out").unwrap();
    write(&folder, "brain.sh", PICKS_LAST);
    let message = call_in(folder.path(), "run study.toml --out out --resume").unwrap_err();
    assert!(message.contains("engine:cmd=sh bot.sh changed") && message.contains("--redo"), "{message}");
    let again = call_in(folder.path(), "run study.toml --out out --redo").unwrap();
    let fresh = call_in(folder.path(), "run study.toml --out fresh").unwrap();
    assert_eq!(again["runs"][0], fresh["runs"][0]);
    assert_ne!(again["runs"][0], stored["runs"][0]);
}
