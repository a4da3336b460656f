//! The adjusted score, against truths that are known exactly.

use crate::common::{dominoes, match_of, named};
use parlour_core::Game;
use parlour_core::dominoes::{Dominoes, State, Tile, TileSet};
use parlour_eval::{Conditions, MatchResult, Opening, Openings};

fn adjusted_match(game: &Dominoes, names: [&str; 2], pairs: u64, seed: u64) -> MatchResult {
    let mut conditions = Conditions::new(pairs * game.sides() as u64, seed);
    conditions.adjust = true;
    match_of(game, [&named(names[0]), &named(names[1])], &conditions).unwrap()
}

/// What `seat` scores by playing the last legal move against random play.
fn expectation(game: &Dominoes, state: State, seat: usize) -> f64 {
    if let Some(outcome) = game.outcome(&state) {
        return outcome.verdict(seat).score();
    }
    let mut legal = Vec::new();
    game.legal_moves(&state, &mut legal);
    let choices = if game.to_move(&state) == seat { &legal[legal.len() - 1..] } else { &legal };
    let after = |&choice| {
        let mut state = state;
        game.play(&mut state, choice);
        expectation(game, state, seat)
    };
    choices.iter().map(after).sum::<f64>() / choices.len() as f64
}

fn covers_the_truth(random: &str, sizes: &[(u64, u32)]) {
    let game = dominoes("hand=2");
    let tile = |index| TileSet::from(Tile::from_index(index));
    let hands: Vec<_> = (0..28).flat_map(|high| (0..high).map(move |low| tile(high) | tile(low))).collect();
    let deals =
        hands.iter().flat_map(|&a| hands.iter().filter(move |&&b| (a & b).is_empty()).map(move |&b| [a, b]));
    let scores =
        deals.flat_map(|hands| [0, 1].map(|seat| expectation(&game, game.deal(&hands).unwrap(), seat)));
    let truth = scores.sum::<f64>() / (2.0 * 378.0 * 325.0);

    for &(pairs, trials) in sizes {
        let run =
            |seed| adjusted_match(&game, ["last", random], pairs, u64::from(seed)).adjusted().unwrap().score;
        let scores: Vec<_> = (0..trials).map(run).collect();
        let mean = |of: &dyn Fn(f64) -> f64| {
            scores.iter().map(|s| of(s.value - truth)).sum::<f64>() / f64::from(trials)
        };
        let (bias, error) = (mean(&|miss| miss), (mean(&|miss| miss * miss) / f64::from(trials)).sqrt());
        let covered = scores.iter().filter(|score| (score.low()..=score.high()).contains(&truth)).count();
        let share = covered as f64 / f64::from(trials);
        println!(
            "{random}, {pairs} pairs: truth {truth:.5}, bias {bias:.5} ± {error:.5}, covered {share:.3}"
        );
        assert!(bias.abs() < 3.0 * error && share >= 0.93);
        // A short match cannot rule out results that it has not seen, so it errs on the wide side.
        assert!(pairs < 200 || share <= 0.98);
    }
}

#[test]
fn the_adjusted_score_is_unbiased_and_its_interval_covers_the_truth() {
    for random in ["random", "guesser"] {
        covers_the_truth(random, &[(200, 400)]);
    }
}

#[test]
fn the_adjusted_score_is_unbiased_in_short_and_long_matches() {
    for random in ["random", "guesser"] {
        covers_the_truth(random, &[(20, 1000), (600, 300)]);
    }
}

#[test]
fn adjusting_narrows_the_interval_and_moves_the_score_no_more_than_luck_would() {
    for options in ["hand=7", "lead=double", "players=3,hand=5", "players=4,partners=yes"] {
        let result = adjusted_match(&dominoes(options), ["last", "random"], 1500, 3);
        let (plain, adjusted) = (result.score().estimate, result.adjusted().unwrap().score);
        let [wide, narrow] = [plain, adjusted].map(|score| (score.high() - score.low()) / 3.92);
        assert!(narrow < 0.99 * wide, "{options}: {narrow} and {wide}");
        assert!(
            (plain.value - adjusted.value).abs() < 4.0 * (wide * wide - narrow * narrow).sqrt(),
            "{options}"
        );
    }
}

#[test]
fn chosen_deals_are_not_adjusted() {
    let mut conditions = Conditions::new(20, 0);
    conditions.adjust = true;
    let deal = Opening { start: Some("6-6,6-1/6-2,0-0".into()), moves: String::new() };
    conditions.openings = Some(Openings::Listed(vec![deal]));
    let players = [&named("first"), &named("random")];
    let result = match_of(&dominoes("hand=2"), players, &conditions).unwrap();
    assert_eq!(result.adjusted(), None);
}
