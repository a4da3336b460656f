//! Experiment files, from typing one to reading its report.

mod figures;
mod stored;

use std::fs;
use std::path::Path;
use std::process::Output;

use serde_json::Value;
use tempfile::TempDir;

const MATCH: &str = "[[match]]\ngame = \"dominoes\"\na = \"greedy\"\nb = \"random\"\ngames = 200\n";

/// A user's working folder.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn call(&self, args: &[&str]) -> Output {
        crate::common::command(args).current_dir(self.path()).output().unwrap()
    }

    fn run(&self, experiment: impl AsRef<[u8]>, flags: &[&str]) -> Output {
        fs::write(self.path().join("study.toml"), experiment).unwrap();
        self.call(&[&["run", "study.toml", "--json"], flags].concat())
    }

    #[track_caller]
    fn json(&self, experiment: impl AsRef<[u8]>, flags: &[&str]) -> Value {
        let output = self.run(experiment, flags);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    #[track_caller]
    fn refusal(&self, experiment: &str, flags: &[&str], status: i32) -> String {
        let output = self.run(experiment, flags);
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "{message}");
        message
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// The arguments of each run that an experiment would do.
    #[track_caller]
    fn plan(&self, experiment: &str) -> Vec<Value> {
        let runs = self.json(experiment, &["--check"])["runs"].take();
        runs.as_array().unwrap().iter().map(|run| run["arguments"].clone()).collect()
    }
}

#[test]
fn a_step_gives_what_its_command_gives_and_the_report_says_what_made_it() {
    let desk = Desk::new();
    let ran = desk.json(format!("title = \"Advice\"\nseed = 7\n{MATCH}"), &[]);
    let direct =
        crate::common::json(&["match", "dominoes", "greedy", "random", "--games", "200", "--seed", "7"]);
    assert_eq!(ran["runs"][0]["result"]["pairs"], direct["pairs"]);
    assert_eq!(Path::new(ran["out"].as_str().unwrap()), Path::new("results/scratch/study"));
    let page = desk.read("results/scratch/study/report.html");
    assert!(page.contains("<h1>Advice</h1>") && page.contains("seed 7") && page.contains("games = 200"));
}

#[test]
fn every_mistake_is_reported_with_its_line_before_any_work() {
    let cases = [
        ("games = 200", "gmaes = 200", "line 10: unknown match key `gmaes`; did you mean `games`?"),
        (
            "games = 200",
            "games = -3",
            "line 10: the match key `games` must be a whole number from 0, not `-3`",
        ),
        ("games = 200", "games = \"many\"", "line 10: the match key `games` must be a whole number"),
        ("games = 200", "games = 0", "line 10: "),
        ("games = 200", "games = nan", "line 10: "),
        ("games = 200", "games = 1,000", "line 10: `games = 1,000` is not valid TOML"),
        ("games = 200", "games = 2\nGames = 4", "line 11: `Games` was already given on line 10"),
        ("games = 200", "", "line 6: missing match key `games`"),
        ("games = 200", "sweep.games = 200", "line 10: a sweep is a key and a list"),
        ("games = 200", "sweep.games = [2, 2]", "line 10: the sweep of `games` has a value twice"),
        (
            "games = 200",
            "games = 2\nsweeps.a = [1]",
            "line 11: unknown match key `sweeps`; did you mean `sweep`?",
        ),
        ("games = 200", "games = 2\nopenings = \"gone.txt\"", "line 11: cannot read gone.txt"),
        ("games = 200", "games = 2\nrecord = \"../up.jsonl\"", "line 11: `record` is a file name"),
        ("games = 200", "games = 2\nname = \"../up\"", "line 11: `../up` cannot name a step"),
        ("games = 200", "games = 2\nseeds = 200\nsweep.n = [1, 2]\nsweep.plain = [true, false]", "line 12: "),
        ("games = 200", "games = 2\nseeds = 10000", "line 6: this step takes the experiment past the limit"),
        ("random", "radnom", "line 9: unknown agent `radnom`; did you mean `random`?"),
        ("random", "mcts:sims=lots", "line 9: `sims` of mcts must be a number"),
        (
            "random",
            "net:path=@later",
            "line 9: unknown earlier [[train]] or [[equilibrium]] or [[teach]] step `later`",
        ),
        ("\"random\"", "“random”", "line 9: `b = “random”` is not valid TOML"),
        ("dominoes", "dominos", "line 7: unknown game `dominos`; did you mean `dominoes`?"),
        ("[[match]]", "[[matches]]", "line 6: unknown key or step `matches`; did you mean `match`?"),
    ];
    let desk = Desk::new();
    for (right, wrong, expected) in cases {
        let message = desk.refusal(&format!("{MATCH}{}", MATCH.replace(right, wrong)), &[], 2);
        assert!(message.contains(&format!("study.toml, {expected}")), "{wrong}: {message}");
    }
    let both = desk.refusal(&(MATCH.replace("greedy", "gredy") + &MATCH.replace("games", "gams")), &[], 2);
    assert!(both.contains("line 3: ") && both.contains("line 10: "), "{both}");
    assert!(desk.refusal("format = 2\n[[race]]", &[], 2).contains("line 1: this parlour reads format 1"));
    for top in ["seed: 5", "seed 5", "Seed : 5 # mine", "games: 200", "format 1"] {
        assert!(desk.refusal(&format!("\n{top}\n{MATCH}"), &[], 2).contains("line 2: "), "{top}");
    }
    assert!(desk.refusal(&format!("```toml\n{MATCH}```"), &[], 2).contains("line 1: "));
    assert!(!desk.path().join("results").exists());
}

#[test]
fn a_file_as_people_save_and_type_it_is_the_same_experiment() {
    let desk = Desk::new();
    let text = format!("# Café\n{MATCH}");
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    let forms: [Vec<u8>; 10] = [
        format!("Seed studies, part 2\n{text}").into(),
        format!("Experiment 5\n{text}").into(),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n\r\n").into(),
        text.chars().map(|c| c as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.replace("match", "Match").replace("games", "GAMES").into(),
        format!("\nIs the book right?\n\n{text}").into(),
        text.replace("[[match]]", "[match]").replace("200", "2e2").into(),
    ];
    let clean = desk.json(&text, &["--check"]);
    for form in forms {
        assert_eq!(
            desk.json(&form, &["--check"])["runs"],
            clean["runs"],
            "{}",
            String::from_utf8_lossy(&form)
        );
    }
}

#[test]
fn steps_run_in_the_order_of_the_file_whatever_their_kinds() {
    let tournament = "[[tournament]]\ngame = \"dominoes\"\nagents = [\"greedy\", \"random\"]\ngames = 4\n";
    let plan = Desk::new().plan(&format!("{MATCH}{tournament}{}", MATCH.replace("200", "6")));
    assert_eq!(plan.iter().map(|run| &run["games"]).collect::<Vec<_>>(), [200, 4, 6]);
}

#[test]
fn the_same_command_resumes_and_new_steps_may_be_added() {
    let desk = Desk::new();
    let first = desk.json(MATCH, &["--out", "study"]);
    let longer = desk.run(format!("title = \"Renamed\"\n{MATCH}{MATCH}"), &["--out", "study"]);
    let notes = String::from_utf8_lossy(&longer.stderr);
    assert!(notes.contains("match-1: done before") && notes.contains("match-2\n"), "{notes}");
    assert_eq!(serde_json::from_slice::<Value>(&longer.stdout).unwrap()["runs"][0], first["runs"][0]);
}

#[test]
fn a_folder_of_another_experiment_or_of_other_files_is_never_overwritten() {
    let (desk, other) = (Desk::new(), MATCH.replace("200", "100"));
    desk.json(MATCH, &[]);
    let before = desk.read("results/scratch/study/results.json");
    let message = desk.refusal(&other, &["--out", "results/scratch/study"], 1);
    assert!(message.contains("different experiment, whose run `match-1` had another `games`"), "{message}");
    assert!(desk.refusal(&other, &["--out", "results"], 1).contains("files that no experiment made"));
    assert!(desk.json(&other, &[])["out"].as_str().unwrap().ends_with("study-2"));
    assert!(desk.json(MATCH, &[])["out"].as_str().unwrap().ends_with("study"));
    assert_eq!(desk.read("results/scratch/study/results.json"), before);
}

#[test]
fn a_folder_of_format_1_is_still_known_as_its_experiments() {
    let desk = Desk::new();
    fs::create_dir(desk.path().join("old")).unwrap();
    fs::write(desk.path().join("old/results.json"), include_str!("../../samples/results-1.json")).unwrap();
    assert!(desk.refusal(MATCH, &["--out", "old"], 1).contains("different experiment"));
    let ran = desk.json(include_str!("../../samples/experiment-1.toml"), &["--out", "old"]);
    assert_eq!(ran["runs"].as_array().unwrap().len(), 4);
}

#[test]
fn a_swept_number_is_plotted_with_a_band_across_seeds() {
    let desk = Desk::new();
    let step = MATCH.replace("greedy", "mcts:sims={sims}").replace("200", "20");
    let ran = desk.json(step + "title = \"Search\"\nsweep.sims = [1, 4, 16]\nseeds = 2", &["--out", "o"]);
    let runs = ran["runs"].as_array().unwrap();
    assert_eq!(
        (&runs[3]["arguments"]["a"], &runs[3]["arguments"]["seed"]),
        (&"mcts:sims=4".into(), &1.into())
    );
    let plotted = desk.read("o/search.csv");
    let row: Vec<f64> =
        plotted.lines().nth(2).unwrap().split(',').skip(1).map(|x| x.parse().unwrap()).collect();
    let score = |run: usize| runs[run]["result"]["score"].as_f64().unwrap();
    assert_eq!(row[..2], [4.0, (score(2) + score(3)) / 2.0]);
    assert!(row[2] < row[1] && row[1] < row[3]);
}

#[test]
fn init_writes_every_example_and_keeps_a_users_own() {
    let desk = Desk::new();
    fs::create_dir(desk.path().join("experiments")).unwrap();
    fs::write(desk.path().join("experiments/quickstart.toml"), "mine").unwrap();
    assert!(desk.call(&["init"]).status.success() && desk.call(&["init", "fresh"]).status.success());
    assert_eq!(desk.read("experiments/quickstart.toml"), "mine");
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("experiments")).unwrap().flatten() {
        let name = format!("fresh/experiments/{}", file.file_name().display());
        assert_eq!(desk.read(&name), fs::read_to_string(file.path()).unwrap());
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "Zsh", "fish", "powershell"] {
        let script = crate::common::text(&["completions", shell]);
        assert!(script.contains("tournament") && script.contains("openings"), "{shell}");
    }
}

const TRAIN: &str = "[[train]]\nname = \"small\"\ngame = \"dominoes\"\ngames = 64\n\
                     settings = { hidden = 32, round_games = 16, measure_games = 20 }\n";

#[test]
fn runs_that_name_a_net_are_paired_with_it_by_seed_and_variant() {
    let variants =
        "seeds = [4, 5]\nvariants.base = {}\nvariants.\"No decay\" = { settings.weight_decay = 0 }\n";
    let duel = MATCH.replace("greedy", "net:path=@small,sims=0").replace("random", "net:path=@small/base");
    let field = "[[tournament]]\ngame = \"dominoes\"\nagents = [\"net:path=@small\", \"random\"]\ngames = 2\nseeds = [5]";
    let plan = Desk::new().plan(&format!("{TRAIN}{variants}{duel}{field}"));
    assert_eq!(plan.len(), 4 + 4 + 1);
    assert_eq!(
        (&plan[3]["settings"]["weight_decay"], &plan[3]["settings"]["hidden"]),
        (&0.into(), &32.into())
    );
    assert_eq!(plan[7]["a"], "net:path=@small/no-decay/seed-5,sims=0");
    assert_eq!((&plan[7]["b"], &plan[7]["seed"]), (&"net:path=@small/base/seed-5".into(), &5.into()));
    assert_eq!(plan[8]["agents"].as_array().unwrap().len(), 2 + 1);
}

#[test]
fn a_bad_setting_or_a_net_of_the_wrong_game_is_found_before_training() {
    let desk = Desk::new();
    let misspelt = desk.refusal(&format!("{TRAIN}sweep.settings.lamda = [0, 1]"), &[], 2);
    assert!(misspelt.contains("line 6: unknown setting `lamda`; did you mean `lambda`?"), "{misspelt}");
    let step = MATCH.replace("dominoes", "draughts").replace("greedy", "net:path=@small");
    let wrong = desk.refusal(&format!("{TRAIN}{step}"), &[], 2);
    assert!(wrong.contains("line 8: @small: the net is for `dominoes`"), "{wrong}");
}

#[test]
fn a_trained_sweep_is_overlaid_and_its_results_name_no_folder() {
    let desk = Desk::new();
    let out = desk.path().join("with, comma");
    let sweep = "title = \"Rate\"\nseeds = 2\nsweep.settings.learning_rate = [0.001, 0.01]\n";
    let step = MATCH.replace("greedy", "net:path=@small,sims=0");
    let group = "[[tournament]]\ngame = \"dominoes\"\nagents = [\"checkpoints:path=@small,most=2,sims=0\"]\ngames = 2\nseeds = [1]";
    desk.json(format!("{TRAIN}{sweep}{step}{group}"), &["--out", crate::common::path(&out)]);
    for unit in ["games", "cpu-seconds"] {
        let curves = desk.read(&format!("with, comma/rate-score-by-{unit}-against-greedy.csv"));
        assert!(
            curves.contains("\nlearning_rate=0.001,") && curves.contains("\nlearning_rate=0.01,"),
            "{curves}"
        );
    }
    for file in fs::read_dir(&out).unwrap().flatten().filter(|file| file.path().is_file()) {
        assert!(!fs::read_to_string(file.path()).unwrap().contains("with, comma"), "{file:?}");
    }
}

#[test]
fn every_example_is_free_of_mistakes() {
    let desk = Desk::new();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("experiments")).unwrap().flatten() {
        let checked = desk.call(&["run", "--check", crate::common::path(&file.path())]);
        assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stderr));
    }
}

#[test]
fn a_chain_of_training_steps_passes_the_check() {
    let step = |name, from| format!("[[train]]\nname = '{name}'\ngame = 'draughts'\ngames = 1\n{from}\n");
    let chain = [step("a", ""), step("b", "from = '@a'"), step("c", "from = '@b'")].concat();
    assert_eq!(Desk::new().json(&chain, &["--check"])["runs"].as_array().unwrap().len(), 3);
}

impl Desk {
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), contents).unwrap();
    }

    /// What a call prints on standard error, which must end with `status`.
    #[track_caller]
    fn notes(&self, call: &str, status: i32) -> String {
        let output = self.call(&call.split('|').flat_map(words).collect::<Vec<_>>());
        let notes = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "{call}: {notes}");
        notes
    }

    /// The runs that an experiment does, instead of recalling.
    #[track_caller]
    fn done(&self, flags: &str) -> Vec<String> {
        let notes = self.notes(&format!("run study.toml --out o {flags}"), 0);
        let done = notes.lines().filter(|line| line.starts_with('[') && !line.ends_with("done before"));
        done.map(|line| line.rsplit(' ').next().unwrap().to_owned()).collect()
    }
}

/// An engine's name is one word.
fn words(part: &str) -> Vec<&str> {
    if part.starts_with("engine:") { vec![part] } else { part.split_whitespace().collect() }
}

const ENGINE: &str = "import json, sys\nfor line in sys.stdin: print(json.dumps({'move': json.loads(line)['legal'][0]}), flush=True)\n";

#[test]
fn a_step_whose_file_has_changed_is_done_again_with_those_that_depend_on_it() {
    let desk = Desk::new();
    let train = TRAIN.replace("hidden = 32, ", "") + "config = 'net.toml'\nfrom = 'games.jsonl'\n";
    let duels =
        ["@small", "my.safetensors"].map(|net| MATCH.replace("greedy", &format!("net:sims=0,path={net}")));
    desk.write("study.toml", train + &duels.concat() + MATCH + "openings = 'book.txt'");
    let record = |seed| {
        desk.notes(&format!("match dominoes greedy random --games 40 --record games.jsonl --seed {seed}"), 0)
    };
    record(1);
    desk.write("net.toml", "hidden = 32");
    desk.write("my.safetensors", include_bytes!("../../samples/net-4.safetensors"));
    desk.write("book.txt", "0-0,1-0,1-1,2-0,2-1,2-2,3-0/4-4,5-4,5-5,6-4,6-5,6-6,4-3");
    assert_eq!(desk.done("").len(), 4);
    assert_eq!(desk.done("").len(), 0);
    let first = fs::read(desk.path().join("o/work/small/latest.safetensors")).unwrap();
    desk.write("net.toml", "");
    assert_eq!(desk.done(""), ["small", "match-1"]);
    assert!(
        fs::read(desk.path().join("o/work/small/latest.safetensors")).unwrap().len() > 3 * first.len() / 2
    );
    assert!(fs::read(desk.path().join("o/work/small.1/latest.safetensors")).unwrap() == first);
    record(2);
    assert_eq!(desk.done(""), ["small", "match-1"]);
    desk.write("my.safetensors", first);
    desk.write("book.txt", "4-4,5-4,5-5,6-4,6-5,6-6,4-3/0-0,1-0,1-1,2-0,2-1,2-2,3-0");
    assert_eq!(desk.done(""), ["match-2", "match-3"]);
}

#[test]
fn a_changed_engine_or_more_tables_are_refused_by_name_in_every_job() {
    let desk = Desk::new();
    desk.write("v2.py", ENGINE);
    desk.notes("endgames build --pieces 2 --out tb", 0);
    let agents = [("engine:cmd=python3 v2.py", "v2.py"), ("alphabeta:depth=1,tables=tb", "tb")];
    let step = |(agent, _)| format!("[[match]]\ngame = 'draughts'\na = '{agent}'\nb = 'random'\ngames = 2\n");
    desk.write("study.toml", agents.map(step).concat());
    let calls = |(agent, file): (&str, &str)| {
        ["match draughts random", "tournament draughts random", "odds draughts --agent"]
            .map(|call| format!("{call}|{agent}|--games 2 --out {file}-{}", &call[..4]))
    };
    agents.map(calls).concat().iter().for_each(|call| drop(desk.notes(call, 0)));
    assert_eq!(desk.done("").len(), 2);
    desk.write("v2.py", ENGINE.replace("[0]", "[-1]"));
    desk.notes("endgames build --pieces 3 --out tb", 0);
    for agent in agents {
        calls(agent)
            .iter()
            .for_each(|call| assert!(desk.notes(call, 2).contains(&format!("{} changed", agent.1))));
    }
    assert!(desk.notes("run study.toml --out o", 1).contains("v2.py changed"));
    assert_eq!(desk.done("--redo").len(), 2);
}

#[test]
fn a_run_refuses_records_that_it_did_not_start_from_and_another_runs_checkpoint() {
    let desk = Desk::new();
    let record = |seed| {
        desk.notes(&format!("match dominoes greedy random --games 40 --record g.jsonl --seed {seed}"), 0)
    };
    record(1);
    desk.write("small.toml", "hidden = 32\nmeasure_games = 0");
    let train = |flags, status| desk.notes(&format!("train dominoes --config small.toml {flags}"), status);
    train("--out a --games 64", 0);
    assert!(train("--out a --games 128 --from g.jsonl", 1).contains("--from g.jsonl"));
    for flags in
        ["--out b --games 64 --from g.jsonl", "--out b --games 96", "--out b --games 128 --from ./g.jsonl"]
    {
        train(flags, 0);
    }
    record(2);
    assert!(train("--out b --games 256 --from g.jsonl", 1).contains("a start from records"));
    train("--out c --games 128", 0);
    let before = fs::read(desk.path().join("a/latest.safetensors")).unwrap();
    fs::copy(desk.path().join("c/checkpoint.bin"), desk.path().join("a/checkpoint.bin")).unwrap();
    assert!(train("--out a --games 256", 1).contains("different runs"));
    assert!(fs::read(desk.path().join("a/latest.safetensors")).unwrap() == before);
}

#[test]
fn no_test_is_decided_by_an_engine_that_never_moved() {
    let refusal =
        Desk::new().notes("match draughts random|engine:cmd=python3 nosuch.py|--games 4 --sprt 0,10", 1);
    assert!(refusal.contains("cannot decide") && refusal.contains("nosuch.py"), "{refusal}");
}

#[test]
fn an_option_that_can_do_nothing_gets_a_warning() {
    let desk = Desk::new();
    for (call, is_idle) in [
        ("dominoes mcts:sims=2,beliefs=no", true),
        ("dominoes net:sims=2,proofs=no", true),
        ("dominoes net:sims=2,tree_reuse=no", true),
        ("draughts net:sims=0,exploration=2", true),
        ("draughts random:neglect=no", true),
        ("dominoes net:sims=2,beliefs=no", false),
        ("draughts net:sims=2,proofs=no", true),
        ("draughts mcts:sims=2,minimax=no", true),
        ("draughts mcts:sims=2,proofs=no,reuse=no", false),
        ("draughts net:sims=2,minimax=no,transpositions=no", false),
        ("draughts net:depth=2,transpositions=no", false),
    ] {
        assert_eq!(
            desk.notes(&format!("match {call} random --games 2"), 0).contains("has no effect"),
            is_idle,
            "{call}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_log_that_an_engine_appends_to_is_no_input() {
    let desk = Desk::new();
    let agent = "engine:cmd=sh -c 'tee -a my.log < study.toml > /dev/null ; exec python3 -m v2'";
    desk.write("v2.py", ENGINE);
    desk.write("my.log", "earlier\n");
    desk.write("study.toml", MATCH.replace("greedy", agent).replace("200", "2"));
    let call =
        |games, status| desk.notes(&format!("match dominoes random|{agent}|--out a --games {games}"), status);
    assert_eq!((desk.done("").len(), call(2, 0), desk.done("").len()), (1, String::new(), 0));
    assert!(call(4, 0).contains("resuming"));
    desk.write("v2.py", format!("{ENGINE}# changed"));
    assert!(call(6, 2).contains("v2.py changed"));
}

#[test]
fn a_step_takes_flags_that_are_off_by_default() {
    let ran = Desk::new().json(format!("{MATCH}sprt = [0, 5]\nsprt_model = 'normalised'"), &[]);
    assert_eq!(ran["runs"][0]["result"]["sprt_model"], "normalised");
    assert_eq!(Desk::new().plan(&format!("{TRAIN}tensorboard = true"))[0]["tensorboard"], true);
}
