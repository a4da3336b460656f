//! Odds against known answers, and each method against the others.

use parlour_jobs::Context;
use parlour_odds::{By, Question};
use serde_json::{Value, json};

use crate::common::{asking, query};

fn answer(question: &Question) -> Value {
    let context = Context::default();
    query(question, &context).unwrap().answer(None, &context).unwrap().json()
}

fn of_hand(game: &str, agent: &str, hand: &str) -> Question {
    Question { hand: Some(hand.into()), ..asking(game, agent) }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn rows(found: &Value) -> &Vec<Value> {
    found["rows"].as_array().unwrap()
}

/// Whether `truth` is within about four standard errors of a sampled chance of winning.
fn is_near(sampled: &Value, truth: f64) -> bool {
    (number(&sampled["win"]) - truth).abs() <= number(&sampled["win_ci"][1]) - number(&sampled["win_ci"][0])
}

fn assert_random_chances(game: &str, hand: &str, [win, loss]: [f64; 2]) {
    let found = answer(&of_hand(game, "random", hand));
    assert!(
        (number(&found["win"]) - win).abs() < 5e-7 && (number(&found["loss"]) - loss).abs() < 5e-7,
        "{found}"
    );
    assert!(found.get("counts").is_none());
}

#[test]
fn single_hands_under_open_have_the_known_counts() {
    for (game, hand, counts) in [
        ("dominoes:hand=5", "0-0,1-0,4-2,4-3,6-5", [32_341, 224, 1_084]),
        ("dominoes:hand=5", "3-3,5-1,5-3,6-1,6-6", [15_912, 1_021, 16_716]),
        ("dominoes", "6-6,6-5,6-4,5-5,3-2,1-0,0-0", [85_406, 2_775, 28_099]),
    ] {
        assert_eq!(answer(&of_hand(game, "open", hand))["counts"], json!(counts));
    }
}

#[test]
fn five_tile_hands_under_random_have_the_known_chances() {
    assert_random_chances("dominoes:hand=5", "0-0,1-0,4-2,4-3,6-5", [0.774_965, 0.206_257]);
    assert_random_chances("dominoes:hand=5", "3-3,5-1,5-3,6-1,6-6", [0.348_82, 0.623_011]);
}

#[test]
#[ignore = "takes over ten CPU seconds; run with --release"]
fn a_seven_tile_hand_under_random_has_the_known_chances() {
    assert_random_chances("dominoes", "6-6,6-5,6-4,5-5,3-2,1-0,0-0", [0.404_042, 0.571_82]);
}

#[test]
fn a_seven_tile_hand_under_random_has_the_known_chance_when_sampled() {
    let question = of_hand("dominoes", "random", "6-6,6-5,6-4,5-5,3-2,1-0,0-0");
    let found = answer(&Question { games: Some(400_000), ..question });
    assert!(is_near(&found, 0.404_042), "{found}");
}

#[test]
fn sampled_odds_agree_with_ten_million_known_deals() {
    const GAMES: u64 = 40_000;
    for (game, agent, against, counts) in [
        ("dominoes", "random", "random", [5_668_236, 262_367, 4_069_397]),
        ("dominoes", "greedy", "random", [6_615_078, 256_867, 3_128_055]),
        ("dominoes:hand=5", "greedy", "greedy", [6_085_981, 290_611, 3_623_408]),
        ("dominoes:lead=double", "greedy", "greedy", [5_680_382, 320_257, 3_999_361]),
        ("dominoes:players=4", "greedy", "greedy", [5_764_669, 274_299, 3_961_032]),
        ("dominoes:players=4,block=all,count=team", "greedy", "greedy", [5_797_599, 55_524, 4_146_877]),
        ("dominoes:players=3", "greedy", "greedy", [4_467_289, 411_781, 5_120_930]),
    ] {
        for by in [None, Some(By::Pips)] {
            let found =
                answer(&Question { against: against.into(), games: Some(GAMES), by, ..asking(game, agent) });
            for (name, count) in ["win", "draw", "loss"].into_iter().zip(counts) {
                let share = f64::from(count) / 1e7;
                let error = (share * (1.0 - share) / GAMES as f64).sqrt();
                assert!(
                    (number(&found[name]) - share).abs() < 4.0 * error,
                    "{game} {by:?} {name}: {}",
                    found[name]
                );
            }
        }
    }
}

#[test]
fn strata_have_the_exact_shares_and_are_weighted_back_to_the_exact_odds() {
    for (game, seat, by) in [
        ("dominoes:hand=2", 1, By::Suits),
        ("dominoes:hand=2,lead=double", 0, By::Pips),
        ("dominoes:hand=2,lead=double", 1, By::Doubles),
        ("dominoes:hand=2,lead=double", 1, By::Pips),
        ("dominoes:hand=1,players=3,lead=double", 2, By::Pips),
    ] {
        let question = Question { seat, by: Some(by), ..asking(game, "greedy") };
        let (exact, sampled) = (answer(&question), answer(&Question { games: Some(30_000), ..question }));
        assert!(is_near(&sampled, number(&exact["win"])), "{game}");
        assert_eq!(rows(&exact).len(), rows(&sampled).len());
        for (truth, row) in rows(&exact).iter().zip(rows(&sampled)) {
            assert!(
                (number(&row["share"]) - number(&truth["deals"]) / number(&exact["deals"])).abs() < 1e-12
            );
            assert!(is_near(row, number(&truth["win"])), "{game}: {row} against {truth}");
        }
    }
}

#[test]
fn a_third_seat_under_law_7_wins_as_often_by_strata_as_by_shuffling() {
    let game = "dominoes:players=3,hand=3,lead=double";
    let shuffled = Question { seat: 2, games: Some(60_000), ..asking(game, "greedy") };
    let by_strata = answer(&Question { by: Some(By::Doubles), ..shuffled.clone() });
    assert!(is_near(&by_strata, number(&answer(&shuffled)["win"])));
}

#[test]
fn rare_counts_of_pips_get_useful_intervals() {
    let found = answer(&Question { games: Some(50_000), by: Some(By::Pips), ..asking("dominoes", "greedy") });
    assert!(rows(&found).iter().map(|row| number(&row["key"])).eq((15..=69).map(f64::from)));
    assert!(rows(&found).iter().all(|row| number(&row["win_ci"][1]) - number(&row["win_ci"][0]) < 0.1));
    assert_eq!(rows(&found).iter().map(|row| number(&row["deals"])).sum::<f64>(), 50_000.0);
    assert!((number(&rows(&found)[42 - 15]["share"]) - 65_746.0 / 1_184_040.0).abs() < 1e-12);
    assert!(found.get("counts").is_none(), "weighted games have no whole counts");
}

#[test]
fn a_weighted_interval_covers_the_truth_about_19_times_in_20() {
    let question = Question { by: Some(By::Pips), ..asking("dominoes:hand=2", "greedy") };
    let truth = number(&answer(&question)["win"]);
    let covers = |&seed: &u64| {
        let interval = &answer(&Question { games: Some(400), seed, ..question.clone() })["win_ci"];
        (number(&interval[0])..=number(&interval[1])).contains(&truth)
    };
    let covered = (0..200).filter(covers).count();
    assert!((182..200).contains(&covered), "{covered} of 200");
}

#[test]
fn the_solver_of_all_deals_agrees_with_each_hand_solved_alone() {
    let game = "dominoes:hand=3,lead=double";
    let all = answer(&Question { seat: 1, by: Some(By::Pips), ..asking(game, "open") });
    // The lightest hands have 3 pips.
    let lightest = ["0-0,1-0,1-1", "0-0,1-0,2-0"]
        .map(|hand| answer(&Question { seat: 1, ..of_hand(game, "open", hand) }));
    let sums = [0, 1, 2]
        .map(|verdict| lightest.iter().map(|hand| hand["counts"][verdict].as_u64().unwrap()).sum::<u64>());
    assert_eq!(rows(&all)[0]["counts"], json!(sums));
}

#[test]
fn mixed_agents_in_mid_game_get_the_same_odds_exactly_and_by_sampling() {
    for (game, seat, agent, against, moves) in [
        ("dominoes:hand=4", 1, "open", "random", "6-4 6-2"),
        ("dominoes:hand=4", 0, "random", "greedy", "6-2 pass"),
        ("dominoes:hand=4,lead=double", 1, "random", "random", "5-5"),
        ("dominoes:hand=4,players=3,block=all", 0, "greedy", "random", "6-2 6-1 pass 1-0 0-4 4-4 4-5 pass"),
    ] {
        let exact = Question {
            seat,
            against: against.into(),
            moves: moves.into(),
            ..of_hand(game, agent, "6-2,5-4,3-3,1-0")
        };
        let sampled = answer(&Question { games: Some(20_000), ..exact.clone() });
        assert!(is_near(&sampled, number(&answer(&exact)["win"])), "{game} {moves}");
    }
}

#[test]
fn a_pass_rules_out_both_open_numbers() {
    let found = answer(&Question {
        moves: "6-2 pass".into(),
        ..of_hand("dominoes:hand=4", "greedy", "6-2,5-4,3-3,1-0")
    });
    // Twelve unseen tiles bear neither a 6 nor a 2, and seat 1 holds four of them.
    assert_eq!(found["deals"], 495);
    assert_eq!(found["unseen"].as_array().unwrap().len(), 24);
    for unseen in found["unseen"].as_array().unwrap() {
        let held = if unseen["tile"].as_str().unwrap().contains(['6', '2']) { 0.0 } else { 4.0 / 12.0 };
        assert!((number(&unseen["seats"][1]) - held).abs() < 1e-12, "{unseen}");
        assert!((number(&unseen["out_of_play"]) - (1.0 - held)).abs() < 1e-12, "{unseen}");
    }
}

#[test]
fn a_sampled_study_finds_what_the_exact_one_knows() {
    let question = Question { study: true, ..asking("dominoes:hand=3", "open") };
    let (exact, sampled) =
        (&answer(&question)["study"], &answer(&Question { games: Some(200_000), ..question })["study"]);
    for (known, allowed) in [("pips", 0.004), ("doubles", 0.004), ("suits", 0.004), ("hand", 0.03)] {
        assert!(
            (number(&exact["explained"][known]) - number(&sampled["explained"][known])).abs() < allowed,
            "{known}"
        );
    }
    let errors = |study: &Value| [0, 1, 2].map(|rule| number(&study["rules"][rule]["error"]));
    assert!(errors(exact).is_sorted_by(|a, b| a > b), "each count should help");
    assert!(
        errors(exact).iter().zip(errors(sampled)).all(|(exact, sampled)| (exact - sampled).abs() < 0.012)
    );
}

#[test]
fn a_study_of_one_tile_hands_has_only_finite_figures() {
    for (games, seat) in [(None, 0), (Some(10_000), 1)] {
        let found =
            answer(&Question { games, seat, study: true, ..asking("dominoes:hand=1,lead=double", "greedy") });
        assert!(!found.to_string().contains("null"), "{found}");
    }
}

#[test]
fn the_longest_suit_makes_the_rule_of_thumb_better() {
    let study = &answer(&Question { study: true, ..asking("dominoes:hand=4", "open") })["study"];
    assert_eq!([&study["rule"]["unit"], &study["rule"]["terms"][3]["by"]], ["percent", "longest"]);
    assert!(number(&study["rule"]["error"]) < number(&study["rules"][2]["error"]), "{}", study["rule"]);
}

#[test]
fn a_sampled_rule_in_points_has_the_error_of_the_exact_one() {
    let question = Question { study: true, ..asking("dominoes:hand=2,score=losers", "greedy") };
    let [exact, sampled] = [None, Some(50_000)].map(|games| answer(&Question { games, ..question.clone() }));
    let error = |found: &Value| number(&found["study"]["rule"]["error"]);
    assert_eq!([&exact["study"]["rule"]["unit"], &exact["study"]["rules"][0]["unit"]], ["points", "percent"]);
    assert!((number(&exact["study"]["points_rules"][0]["start"]) - number(&exact["points"])).abs() < 0.5);
    assert!((error(&exact) - error(&sampled)).abs() < 0.2, "{} {}", error(&exact), error(&sampled));
}

#[test]
fn the_ways_to_lead_are_compared_on_the_same_deals() {
    let question =
        Question { by: Some(By::Lead), games: Some(2000), ..asking("dominoes:score=losers", "greedy") };
    let found = answer(&question);
    let row = |way: &str| found["rows"].as_array().unwrap().iter().find(|row| row["key"] == way).unwrap();
    assert_eq!(row("heaviest tile")["points"], found["points"]);
    assert!(number(&row("backed double")["points"]) > number(&found["points"]), "{found}");
}
