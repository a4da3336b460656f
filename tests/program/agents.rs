//! The agents, through `analyse`, `match` and `exploit`.

use std::sync::{Arc, Mutex};

use crate::common::{json, refusal};
use parlour_agents::player;
use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{Answers, Batch, BatchNet, Encoded, Game, Playing, random};
use parlour_jobs::Context;
use serde_json::Value;

const DRAUGHTS_SEARCHERS: [&str; 7] = [
    "mcts:sims=500",
    "net:sims=200",
    "alphabeta:depth=4",
    "net:depth=3",
    "net:ms=5",
    "net:nodes=2000",
    "net:depth=4,threads=3",
];

fn analyse(game: &str, agent: &str, position: &str, moves: &str) -> Value {
    json(&["analyse", game, "--agent", agent, "--position", position, "--moves", moves])
}

fn score(game: &str, a: &str, b: &str, games: &str) -> f64 {
    json(&["match", game, a, b, "--games", games])["score"].as_f64().unwrap()
}

#[test]
fn a_huff_is_worth_a_win_to_the_seat_that_acts_twice() {
    for agent in DRAUGHTS_SEARCHERS {
        let analysis = analyse("draughts:rules=household", agent, "B:W14,27:B9,23", "9-13");
        let huff = analysis["moves"]
            .as_array()
            .unwrap()
            .iter()
            .find(|opinion| opinion["move"] == "huff-13")
            .unwrap();
        // The tree search discounts a win by the choices before it.
        let least = if agent.starts_with("net:sims") { 0.99 } else { 1.0 };
        assert!(huff["value"].as_f64() >= Some(least), "{agent}: {huff}");
        assert!(analysis["moves"][0]["value"].as_f64() >= Some(least), "{agent}");
    }
}

#[test]
fn a_net_that_never_met_the_huff_is_warned_of() {
    let warns = |rules: &str, budget: &str| {
        let agent = format!("net:path=crates/agents/nets/draughts-{rules}.safetensors,{budget}");
        let output = crate::common::run(&["analyse", "draughts:rules=household", "--agent", &agent]);
        assert!(output.status.success());
        String::from_utf8_lossy(&output.stderr).contains("learnt English rules")
    };
    assert!(warns("english", "sims=8") && !warns("english", "depth=2") && !warns("household", "sims=8"));
}

#[test]
fn a_proven_win_leaves_simulations_for_the_other_moves() {
    let analysis = analyse("draughts:rules=household", "mcts:sims=2000", "B:W14,27:B9,23", "9-13");
    assert_eq!(analysis["best"], "huff-13");
    for opinion in analysis["moves"].as_array().unwrap() {
        assert!(opinion["visits"].as_u64() > Some(400), "{opinion}");
    }
}

#[test]
fn every_searcher_finds_a_two_for_one() {
    for agent in DRAUGHTS_SEARCHERS {
        assert_eq!(analyse("draughts", agent, "W:W17,22,25:B9,11", "")["best"], "17-14", "{agent}");
    }
}

#[test]
fn the_table_and_selectivity_each_save_nodes() {
    let nodes = |options: &str| -> u64 {
        let analysis = analyse("draughts", &format!("net:depth=8{options}"), "B:W21-32:B1-12", "");
        analysis["moves"].as_array().unwrap().iter().map(|opinion| opinion["visits"].as_u64().unwrap()).sum()
    };
    let plain = nodes("");
    assert!(nodes(",selective=yes") < plain && plain < nodes(",transpositions=no"));
}

#[test]
fn the_tree_search_finishes_won_endings() {
    let folder = tempfile::tempdir().unwrap();
    let tables = crate::common::path(folder.path());
    json(&["endgames", "build", "--pieces", "3", "--out", tables]);
    let call =
        ["endgames", "grade", "--tables", tables, "--agent", "net", "--positions", "1", "--endings", "30"];
    assert_eq!(json(&call)["rows"][1]["finished"], 1.0);
}

#[test]
fn each_option_of_the_graph_changes_its_search() {
    let [usual, others @ ..] = ["", ",minimax=no", ",extensions=no", ",transpositions=no"]
        .map(|option| analyse("draughts", &format!("net:sims=2000{option}"), "B:W21-32:B1-12", ""));
    assert!(others.iter().all(|other| other["search"] == "tree" && other["moves"] != usual["moves"]));
}

#[test]
fn runs_of_simulations_add_up_to_the_budget() {
    for sims in [9, 33, 1000, 5001] {
        // In the second position, lines soon end in a win or a repetition.
        for fen in ["B:W21-32:B1-12", "W:WK14,K18:BK1"] {
            let analysis = analyse("draughts", &format!("net:sims={sims}"), fen, "");
            let visits =
                analysis["moves"].as_array().unwrap().iter().map(|opinion| opinion["visits"].as_u64());
            assert_eq!(visits.sum::<Option<u64>>(), Some(sims), "{fen}");
        }
    }
}

#[test]
fn the_output_says_which_search_a_net_used() {
    let call = ["match", "draughts", "net:nodes=20", "net:sims=0", "--games", "2"];
    assert_eq!(json(&call)["searches"], serde_json::json!(["alphabeta", "none"]));
    assert!(
        String::from_utf8_lossy(&crate::common::run(&call).stdout).contains("net:nodes=20 used alpha-beta")
    );
}

#[test]
fn a_game_that_is_over_has_a_result_and_no_moves() {
    let pinned = analyse("draughts", "mcts:sims=10", "B:W32:B28", "");
    assert_eq!((&pinned["result"], &pinned["moves"]), (&"loss".into(), &Value::Array(vec![])));
    let cycle = "1-5 32-28 5-1 28-32 1-5 32-28 5-1";
    assert_eq!(analyse("draughts", "random", "B:WK32:BK1", cycle).get("result"), None);
    assert_eq!(analyse("draughts", "random", "B:WK32:BK1", &format!("{cycle} 28-32"))["result"], "draw");
}

#[test]
fn a_long_search_among_cycles_ends_with_a_legal_move() {
    for agent in ["mcts:sims=100000", "net:sims=100000"] {
        let best = analyse("draughts", agent, "B:WK32:BK1", "")["best"].clone();
        assert!(best == "1-5" || best == "1-6");
    }
}

#[test]
fn two_kings_finish_off_one_within_the_draw_rules() {
    let folder = tempfile::tempdir().unwrap();
    let openings = folder.path().join("endings.txt");
    std::fs::write(&openings, "B:WK32:BK1,K2\nB:WK5:BK29,K31\n").unwrap();
    let result = json(&[
        "match",
        "draughts",
        "net:depth=10",
        "alphabeta:depth=10",
        "--games",
        "4",
        "--openings",
        crate::common::path(&openings),
    ]);
    assert_eq!(result["wins"], 2);
}

#[test]
fn nothing_that_a_seat_thinks_depends_on_hidden_tiles() {
    let game = Dominoes::default();
    let playings = ["0-0,1-0,1-1,2-1,2-2,3-1", "6-4,6-3,5-5,5-3,4-4,4-3"].map(|hidden| {
        let start = game.read_start(&format!("6-6,6-2,5-4,4-1,3-3,3-0,2-0/6-5,{hidden}")).unwrap();
        let mut playing = Playing::new(&game, start);
        for played in ["6-6", "6-5"] {
            playing.play(played.parse().unwrap());
        }
        playing
    });
    for name in ["mcts:sims=300", "net:sims=300", "net:sims=0", "pimc:samples=10"] {
        let [first, second] = playings.each_ref().map(|playing| {
            let mut agent = player(&game, name, &Context::default()).unwrap().agent();
            playing.with_turn(agent.sees_all(), |turn| {
                (
                    agent.analyse(turn, &mut random::stream(1, 0, 0)).unwrap(),
                    Encoded::new(turn.game, turn.view, turn.legal),
                )
            })
        });
        assert_eq!(first, second, "{name}");
    }
}

#[test]
fn a_seeded_search_plays_the_same_games_on_any_threads() {
    let folder = tempfile::tempdir().unwrap();
    for (game, agent) in [
        ("draughts", "mcts:sims=20"),
        ("dominoes", "mcts:sims=50"),
        ("draughts", "net:sims=20"),
        ("draughts", "alphabeta:depth=3"),
        ("draughts:rules=household", "net:nodes=200"),
    ] {
        let [first, second] = ["1", "3"].map(|threads| {
            let record = folder.path().join(format!("{game}-{}-{threads}.jsonl", &agent[..3]));
            json(&[
                "match",
                game,
                agent,
                agent,
                "--games",
                "20",
                "--threads",
                threads,
                "--record",
                crate::common::path(&record),
            ]);
            std::fs::read_to_string(record).unwrap()
        });
        assert_eq!(first, second, "{game} {agent}");
    }
}

#[test]
fn each_step_of_the_ladder_is_stronger() {
    assert!(score("draughts", "greedy", "random", "400") > 0.5);
    assert!(score("draughts", "mcts:sims=100", "greedy", "20") > 0.8);
    assert!(score("draughts", "alphabeta:depth=5", "alphabeta:depth=2", "40") > 0.7);
    assert!(score("draughts", "net:depth=3", "alphabeta:depth=3", "60") > 0.65);
    assert!(score("draughts:rules=household", "net:sims=50", "mcts:sims=50", "20") > 0.8);
    assert!(score("draughts:rules=household", "random:neglect=no", "random", "400") > 0.6);
    assert!(score("dominoes", "mcts:sims=200", "random", "1000") > 0.6);
}

#[test]
fn every_built_in_dominoes_net_beats_greedy() {
    for (players, even) in [(2, 0.5), (3, 1.0 / 3.0), (4, 0.5)] {
        for hand in [5, 7] {
            let game = format!("dominoes:players={players},hand={hand}");
            assert!(score(&game, "net:sims=0", "greedy", "6000") > even + 0.02, "{game}");
        }
    }
}

#[test]
fn an_exact_best_response_is_at_least_as_good_as_any_agent() {
    let exploit = |game, agent| json(&["exploit", game, "--agent", agent, "--games", "1"]);
    // With one tile nobody has a choice.
    assert!((exploit("dominoes:hand=1", "random")["score"].as_f64().unwrap() - 0.5).abs() < 1e-12);
    let best = exploit("dominoes:hand=2", "random");
    let (best_score, net) =
        (best["score"].as_f64().unwrap(), score("dominoes:hand=2", "net:sims=2000", "random", "4000"));
    assert!(
        best["exact"] == true && best_score > 0.51 && (net - 0.01..net + 0.02).contains(&best_score),
        "{best} {net}"
    );
}

#[test]
fn a_learnt_response_is_labelled_a_lower_bound() {
    let found = json(&[
        "exploit", "dominoes", "--agent", "greedy", "--games", "1000", "--learn", "2000", "--sims", "50",
    ]);
    assert!(found["lower_bound"] == true && found["score_ci"][0].as_f64().unwrap() > 0.58, "{found}");
    assert!(
        refusal(&["exploit", "draughts", "--agent", "random", "--games", "2"], 2).contains("two players")
    );
}

#[test]
fn a_wrong_agent_is_a_wrong_call_that_names_the_choices() {
    for (agent, hint) in [
        ("alfabeta", "did you mean `alphabeta`?"),
        ("mcts:sim=5", "did you mean `sims`?"),
        ("mcts:sims=0", "from 1 to"),
        ("mcts:sims=5,ms=5", "not both"),
        ("pimc", "does not play draughts"),
        ("net:sims=5,depth=2", "no option of net with search=alphabeta"),
    ] {
        let message = refusal(&["analyse", "draughts", "--agent", agent], 2);
        assert!(message.contains(hint), "{message}");
    }
}

#[test]
fn perft_and_bench_give_their_keys() {
    assert_eq!(json(&["perft", "draughts", "--depth", "9"])["nodes"], 3_963_680);
    assert_eq!(json(&["perft", "draughts", "--depth", "5", "--position", "B:W26,27:B22"])["nodes"], 32);
    let rates = json(&["bench", "--seconds", "0", "--depth", "4"]);
    for key in [
        "draughts_perft",
        "draughts_playouts",
        "draughts_mcts_sims",
        "draughts_selfplay_sims",
        "dominoes_playouts",
    ] {
        assert!(rates[key].as_u64().unwrap() > 0, "{key}");
    }
}

#[test]
fn a_search_of_any_length_ends_when_its_context_is_stopped() {
    fn stops<G: parlour_agents::Roster>(game: G, name: &str) {
        let (context, rng) = (parlour_jobs::Context::default(), &mut parlour_core::random::stream(0, 0, 0));
        let mut agent = player(&game, name, &context).unwrap().agent();
        context.stop.store(true, std::sync::atomic::Ordering::Relaxed);
        let asked = parlour_core::Playing::new(&game, game.start(rng)).ask(&mut *agent, rng);
        assert_eq!(asked.unwrap_err().kind(), parlour_core::ErrorKind::Interrupted, "{name}");
    }
    for name in [
        "net:ms=3600000",
        "net:ms=3600000,threads=2",
        "net:sims=1000000000",
        "mcts:ms=3600000",
        "alphabeta:depth=60",
    ] {
        stops(Draughts::English, name);
    }
    for name in ["net:ms=3600000", "pimc:ms=3600000"] {
        stops(parlour_core::dominoes::Dominoes::default(), name);
    }
}

#[test]
fn a_net_is_refused_where_its_inputs_mean_something_else_but_can_be_taught() {
    for (learnt, game) in [
        ("draw=yes", "players=4"),
        ("draw=yes,score=points", "players=3,draw=yes"),
        ("players=4", "draw=yes"),
    ] {
        let (home, game) = (tempfile::tempdir().unwrap(), format!("dominoes:{game}"));
        let [config, run, file] = ["turns.toml", "run", "run/latest.safetensors"]
            .map(|name| crate::common::path(&home.path().join(name)).to_owned());
        std::fs::write(&config, "afterstates = false\nhidden = 32\nmeasure_games = 0").unwrap();
        json(&["train", &format!("dominoes:{learnt}"), "--games", "1", "--config", &config, "--out", &run]);
        let message = refusal(&["match", &game, &format!("net:path={file}"), "greedy", "--games", "2"], 1);
        assert!(message.contains("cannot play") && message.contains("other meanings"), "{message}");
        let out = tempfile::tempdir().unwrap();
        json(&["train", &game, "--from", &file, "--games", "1", "--out", crate::common::path(out.path())]);
    }
}

#[test]
fn a_net_that_learnt_other_rules_is_named_in_the_result() {
    let stand_in = |game: &str, agent: &str| {
        let result = json(&["match", game, agent, "random", "--games", "6"]);
        let qualifications = result["qualifications"].as_array().cloned().unwrap_or_default();
        qualifications.iter().find_map(|qualification| qualification["net"].as_str().map(str::to_owned))
    };
    assert_eq!(
        stand_in("dominoes:players=3", "net:sims=0,path=tests/samples/net-4.safetensors").unwrap(),
        "dominoes"
    );
    let english = "net:depth=1,path=crates/agents/nets/draughts-english.safetensors";
    assert_eq!(stand_in("draughts:rules=household", english).unwrap(), "draughts");
    assert_eq!(stand_in("dominoes:players=3,draw=yes", "net:sims=0"), None);
}

/// A net that values every turn at 0, and whose function gives a logit from a move's place and the number of moves.
struct ByPlace(fn(usize, usize) -> f32);

impl BatchNet for ByPlace {
    fn evaluate(&self, batch: Batch) -> parlour_core::Result<Answers> {
        let mut logits = batch.legal.map(|_| f32::NAN);
        for (mut row, legal) in logits.outer_iter_mut().zip(batch.legal.outer_iter()) {
            let moves = legal.iter().filter(|&&is_legal| is_legal).count();
            (0..moves).for_each(|place| row[place] = self.0(place, moves));
        }
        Ok(Answers { values: vec![0.0; logits.nrows()].into(), logits })
    }
}

#[derive(Default)]
struct Warnings(Mutex<String>);

impl parlour_jobs::Watcher for Warnings {
    fn progress(&self, _job: &str, _done: u64, _total: u64) {}
    fn note(&self, _line: &str) {}
    fn warn(&self, line: &str) {
        self.0.lock().unwrap().push_str(line);
    }
}

/// The place of the searcher's first move at draughts for each of 20 seeds, its stated chances, and its warnings.
fn first_moves(net: ByPlace, sims: u32) -> parlour_core::Result<(Vec<usize>, Option<Vec<f64>>, String)> {
    let (game, warnings, mut context) =
        (Draughts::English, Arc::new(Warnings::default()), Context::default());
    context.nets.insert("mine".into(), Arc::new(net));
    context.watcher = Some(warnings.clone());
    let searcher = player(&game, &format!("searcher:net=mine,sims={sims}"), &context)?;
    let playing = Playing::new(&game, Default::default());
    let places =
        (0..20).map(|seed| playing.ask_place(&mut *searcher.agent(), &mut random::stream(seed, 0, 0)));
    let places = places.collect::<Result<_, _>>()?;
    let chances = playing.with_turn(false, |turn| searcher.agent().chances(turn));
    Ok((places, chances, warnings.0.lock().unwrap().clone()))
}

#[test]
fn a_net_that_returns_probabilities_is_told_so() {
    let shares = ByPlace(|place, moves| (1 + place) as f32 * 2.0 / (moves * (moves + 1)) as f32);
    let message = first_moves(shares, 30).unwrap_err().to_string();
    assert!(
        message.contains("the net mine returned probabilities") && message.contains("softmax"),
        "{message}"
    );
    let (.., warnings) = first_moves(ByPlace(|place, _| 0.001 * place as f32), 30).unwrap();
    assert!(warnings.contains("if they are probabilities"), "{warnings}");
    for sound in [ByPlace(|_, _| 1.0), ByPlace(|place, _| -0.1 * place as f32)] {
        assert_eq!(first_moves(sound, 30).unwrap().2, "");
    }
}

#[test]
fn a_net_may_rule_out_legal_moves_or_all_of_them() {
    for sims in [0, 20] {
        let only_second = ByPlace(|place, _| if place == 1 { 0.0 } else { f32::NEG_INFINITY });
        assert_eq!(first_moves(only_second, sims).unwrap().0, [1; 20]);
        first_moves(ByPlace(|_, _| f32::NEG_INFINITY), sims).unwrap();
    }
    assert!(first_moves(ByPlace(|_, _| f32::NAN), 0).unwrap_err().to_string().contains("NaN as a logit"));
}

#[test]
fn with_no_search_equal_moves_are_played_with_the_chances_that_are_stated() {
    let (places, chances, _) = first_moves(ByPlace(|place, _| if place < 2 { 3.0 } else { 2.0 }), 0).unwrap();
    assert_eq!(chances.unwrap(), [0.5, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(std::collections::BTreeSet::from_iter(places), [0, 1].into());
}

#[test]
fn an_analysis_of_hidden_hands_gives_every_move_enough_simulations() {
    let analysis = analyse("dominoes:hand=3", "net:sims=1200", "6-6,6-2,1-0/6-5,5-2,3-0", "");
    assert!(
        analysis["moves"].as_array().unwrap().iter().all(|opinion| opinion["visits"].as_u64() >= Some(99))
    );
}
