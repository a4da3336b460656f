//! The example of a third game.

#[path = "../../examples/connect_four/game.rs"]
mod game;
mod wager;

use std::borrow::Cow;
use std::fs;

use game::{Board, ConnectFour};
use parlour_core::draughts::Draughts;
use parlour_core::random::Rng;
use parlour_core::{
    Answers, Batch, Encode, Encoding, Error, Game, Inputs, Outcome, Result, Seat, Symmetry, check_rules,
};
use parlour_jobs::Context;
use parlour_study::{AnnotateSpec, ExperimentSpec, Job, MatchSpec, Present, RateSpec, Registry, ReplaySpec};

impl parlour::Roster for ConnectFour {}

fn outcome_after(moves: &str) -> Option<Outcome> {
    let mut board = Board::default();
    ConnectFour.play_written(&mut board, moves).unwrap();
    ConnectFour.outcome(&board)
}

#[test]
fn four_in_any_line_win_but_no_line_turns_a_corner() {
    for moves in ["1 2 1 2 1 2 1", "1 1 2 2 3 3 4", "1 2 2 3 3 4 3 4 4 7 4", "7 6 6 5 5 4 5 4 4 1 4"] {
        assert_eq!(outcome_after(moves), Some(Outcome::won_by(0)), "{moves}");
    }
    // The first seat has the top three of column 1 and the bottom of column 2.
    assert_eq!(outcome_after("2 1 7 1 7 1 1 5 1 5 1"), None);
}

#[test]
fn a_full_column_takes_no_disc() {
    assert!(ConnectFour.play_written(&mut Board::default(), "1 1 1 1 1 1 1").is_err());
}

#[test]
fn a_third_game_gets_every_generic_job_from_an_experiment_file() {
    let folder = tempfile::tempdir().unwrap();
    let steps = [
        "train]]\nname = 'n'\ngames = 1000\nseeds = 2",
        "match]]\na = 'net:path=@n,sims=32'\nb = 'mcts:sims=32'\ngames = 100\nrecord = 'games.jsonl'",
        "tournament]]\nagents = ['random', 'mcts:sims=8']\ngames = 10",
        "odds]]\nagent = 'random'\nmoves = '4'\ngames = 2000",
    ];
    let mut spec = ExperimentSpec::default();
    (spec.experiment, spec.out) = (folder.path().join("study.toml"), Some(folder.path().join("out")));
    fs::write(&spec.experiment, steps.map(|step| format!("[[{step}\ngame = 'Connect-Four'\n")).concat())
        .unwrap();
    let result = spec.run(&Registry::default().with(ConnectFour), &Context::default()).unwrap();
    let runs = result.output().json["runs"].take();
    assert!(
        runs[2]["result"]["score"].as_f64() > Some(0.6) && runs[5]["result"]["win"].as_f64() > Some(0.55),
        "{runs}"
    );
    assert!(fs::read_to_string(result.report.unwrap()).unwrap().contains("Means over 2 seeds"));
}

#[test]
fn the_records_of_a_third_game_are_replayed_rated_and_annotated() {
    let folder = tempfile::tempdir().unwrap();
    let [file, marked] = ["games.jsonl", "marked.jsonl"].map(|name| folder.path().join(name));
    let (games, context) = (Registry::default().with(ConnectFour), Context::default());
    let mut contest = MatchSpec::default();
    contest.game = "connect-four".into();
    contest.a = "mcts:sims=100".into();
    contest.b = "random".into();
    contest.games = 6;
    contest.record = Some(file.clone());
    contest.run(&games, &context).unwrap();

    let mut rate = RateSpec::default();
    rate.files = vec![file.clone()];
    assert_eq!(rate.run(&games, &context).unwrap().output().json["ratings"][0]["agent"], "mcts:sims=100");

    let mut annotate = AnnotateSpec::default();
    annotate.file = file.clone();
    annotate.agent = Some("mcts:sims=200".into());
    annotate.to = Some(marked.clone());
    annotate.run(&games, &context).unwrap();
    assert!(fs::read_to_string(&marked).unwrap().contains("Better is"));

    let mut replay = ReplaySpec::default();
    replay.file = marked.clone();
    assert_eq!(replay.run(&games, &context).unwrap().legal, 6);
    assert_eq!(replay.run(&Registry::default(), &context).unwrap().legal, 0);
    fs::write(&marked, fs::read_to_string(&file).unwrap().replacen("\"moves\":[", "\"moves\":[\"8\",", 1))
        .unwrap();
    assert!(replay.run(&games, &context).unwrap().errors[0].message.contains("`8` is not legal"));
}

/// Connect Four with one promise broken.
#[derive(Clone)]
struct Faulty(&'static str);

impl std::fmt::Display for Faulty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("faulty")
    }
}

impl Game for Faulty {
    type State = Board;
    type View = Board;
    type Move = u8;
    fn has_hidden_information(&self) -> bool {
        false
    }

    fn failure(&self) -> Option<Error> {
        (self.0 == "raised").then(|| Error::failure("a rule raised an exception"))
    }
    fn start(&self, _: &mut Rng) -> Board {
        Board::default()
    }
    fn to_move(&self, board: &Board) -> Seat {
        ConnectFour.to_move(board) + if self.0 == "no seat" { 2 } else { 0 }
    }
    fn outcome(&self, board: &Board) -> Option<Outcome> {
        ConnectFour.outcome(board).filter(|_| self.0 != "no legal move")
    }
    fn legal_moves(&self, board: &Board, moves: &mut Vec<u8>) {
        ConnectFour.legal_moves(board, moves);
        moves.extend((self.0 == "twice").then_some(1));
    }
    fn play(&self, board: &mut Board, column: u8) {
        ConnectFour.play(board, column);
    }
    fn view<'a>(&self, board: &'a Board, _: Seat) -> Cow<'a, Board> {
        Cow::Borrowed(board)
    }
    fn sampler(&self, board: &Board) -> impl Fn(&mut Rng) -> Board {
        |_| if self.0 == "`sampler`" { Board::default() } else { board.clone() }
    }
    fn write_start(&self, _: &Board) -> String {
        String::new()
    }
    fn read_start(&self, _: &str) -> Result<Board> {
        Ok(Board::default())
    }
}

impl Encode for Faulty {
    fn encoding(&self) -> Encoding {
        let inputs = if self.0 == "from 1 to 16384" { 20_000 } else { 600 };
        Encoding { inputs, ..ConnectFour.encoding() }
    }

    fn encode(&self, board: &Board, moves: &[u8], inputs: &mut Inputs<'_>, features: &mut Vec<u16>) {
        ConnectFour.encode(board, moves, inputs, features);
        inputs.set(if self.0 == "past `inputs`" { 640 } else { 599 });
        features[0] += if self.0 == "move_features" { 100 } else { 0 };
    }

    /// The board is mirrored, but not the moves.
    fn symmetries(&self) -> Vec<Symmetry> {
        let Symmetry { mut inputs, features } = ConnectFour.symmetries().remove(0);
        inputs.extend(inputs.len()..600);
        Vec::from_iter(
            (self.0 == "symmetry").then(|| Symmetry { inputs, features: (0..features.len()).collect() }),
        )
    }
}

#[test]
fn the_check_of_rules_passes_sound_games_and_names_a_broken_promise() {
    check_rules(&ConnectFour, 100).unwrap();
    check_rules(&Faulty("none, with 600 inputs"), 5).unwrap();
    assert!(check_rules(&Faulty("from 1 to 16384"), 5).unwrap_err().to_string().contains("from 1 to 16384"));
    for rules in [Draughts::English, Draughts::Household] {
        check_rules(&rules, 20).unwrap();
    }
    for fault in [
        "no seat",
        "no legal move",
        "twice",
        "`sampler`",
        "move_features",
        "past `inputs`",
        "symmetry",
        "raised",
    ] {
        let message = check_rules(&Faulty(fault), 5).unwrap_err().to_string();
        assert!(message.contains(fault) && message.contains("after the moves"), "{message}");
    }
}

/// Knows nothing, and counts its calls and their turns.
#[derive(Default)]
struct Blank(std::sync::Mutex<Vec<usize>>);

impl parlour_core::BatchNet for Blank {
    fn evaluate(&self, batch: Batch) -> Result<Answers> {
        self.0.lock().unwrap().push(batch.inputs.nrows());
        Ok(Answers { values: vec![0.0; batch.inputs.nrows()].into(), logits: batch.legal.map(|_| 0.0) })
    }
}

#[test]
fn a_net_in_rust_is_asked_in_batches_and_plays_the_same_games_in_any() {
    let play = |batch| {
        let (net, mut context, mut spec) =
            (std::sync::Arc::new(Blank::default()), Context::default(), parlour_study::MatchSpec::default());
        context.nets.insert("blank".into(), net.clone());
        (spec.game, spec.b, spec.games) = ("connect-four".into(), "random".into(), 60);
        spec.a = format!("searcher:net=blank,sims=50,batch={batch}");
        let result = spec.run(&Registry::empty().with(ConnectFour), &context).unwrap();
        (result.verdicts(), net.0.lock().unwrap().iter().copied().max())
    };
    let (together, alone) = (play(64), play(1));
    assert_eq!((together, alone.1), ((alone.0, Some(30)), Some(1)));
    assert!(together.0[0] > 45, "{together:?}");
}
