//! Known answers, and enumerations and simulations with a known truth.

use std::collections::HashMap;

use parlour_core::random::{stream, weighted};
use parlour_eval::{Decision, Pairs, Sprt, SprtModel};
use proptest::prelude::*;

fn pairs(counts: [u64; 5]) -> Pairs {
    Pairs::new(counts).unwrap()
}

fn llr(counts: [u64; 5], elo0: f64, elo1: f64) -> f64 {
    pairs(counts).llr(Sprt::new(elo0, elo1).unwrap())
}

/// The chances of each pair score, from two independent games.
fn chances(win: f64, draw: f64) -> [f64; 5] {
    let loss = 1.0 - win - draw;
    [loss * loss, 2.0 * loss * draw, draw * draw + 2.0 * win * loss, 2.0 * win * draw, win * win]
}

fn normalised(elo0: f64, elo1: f64) -> Sprt {
    Sprt::new(elo0, elo1).unwrap().with_model(SprtModel::Normalised)
}

fn mean(chances: [f64; 5]) -> f64 {
    (0..).zip(chances).map(|(step, chance)| f64::from(step) / 4.0 * chance).sum()
}

/// Every result of `size` pairs with its chance, but for those too unlikely to count.
fn results(chances: [f64; 5], size: u64) -> Vec<([u64; 5], f64)> {
    let mut results = vec![([0; 5], 1.0)];
    for step in 0..5 {
        let share = chances[step] / chances[step..].iter().sum::<f64>().max(1e-300);
        let split = |(counts, chance): ([u64; 5], f64)| {
            let left = size - counts.iter().sum::<u64>();
            let mut ways = 1.0;
            (0..=if share > 0.0 { left } else { 0 }).map(move |count| {
                let chance =
                    chance * ways * share.powi(count as i32) * (1.0 - share).powi((left - count) as i32);
                ways *= (left - count) as f64 / (count + 1) as f64;
                (std::array::from_fn(|at| if at == step { count } else { counts[at] }), chance)
            })
        };
        results = results.into_iter().flat_map(split).filter(|&(_, chance)| chance > 1e-7).collect();
    }
    results
}

/// The chance that the interval covers the true score, for each truth. A result left out counts as a miss.
fn coverages(truths: &[[f64; 5]], size: u64) -> Vec<f64> {
    let mut scores = HashMap::new();
    let coverage = |&truth: &[f64; 5]| {
        let covers = |&(counts, _): &([u64; 5], f64)| {
            let score = *scores.entry(counts).or_insert_with(|| pairs(counts).score());
            (score.low()..=score.high()).contains(&mean(truth))
        };
        results(truth, size).into_iter().filter(covers).map(|(_, chance)| chance).sum()
    };
    truths.iter().map(coverage).collect()
}

/// Returns the mean coverage.
fn assert_covers(kind: &str, truths: &[[f64; 5]], sizes: impl IntoIterator<Item = u64>) -> f64 {
    let all: Vec<_> = sizes
        .into_iter()
        .flat_map(|size| {
            coverages(truths, size)
                .into_iter()
                .zip(truths)
                .map(move |(coverage, truth)| (coverage, size, truth))
        })
        .collect();
    let (least, size, truth) = all.iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let mean = all.iter().map(|case| case.0).sum::<f64>() / all.len() as f64;
    println!("{kind}: mean {mean:.4}, least {least:.4} at {size} pairs of {truth:.3?}");
    assert!(*least >= 0.94);
    mean
}

#[test]
fn figures_agree_with_fastchess_and_fishtest() {
    let rows = [
        ([34, 54, 63, 64, 75], [0.0, 10.0], 55.58, [28.28, 83.58], 2.55),
        ([223, 9863, 21279, 10037, 246], [0.5, 2.5], 0.92, [-0.29, 2.12], -3.07),
    ];
    for (counts, [elo0, elo1], value, [low, high], ratio) in rows {
        let (elo, slack) = (pairs(counts).elo(), (high - low) / 100.0);
        assert!((elo.value - value).abs() < 0.01, "{elo:?}");
        assert!((elo.low() - low).abs() < slack && (elo.high() - high).abs() < slack, "{elo:?}");
        assert!((llr(counts, elo0, elo1) - ratio).abs() < 0.01);
    }
}

#[test]
fn a_score_of_nothing_or_everything_has_a_finite_ratio_and_an_interval_with_width() {
    assert!((llr([1, 0, 0, 0, 0], 0.0, 5.0) + 0.01).abs() < 0.01);
    assert!((llr([0, 0, 0, 0, 5550], 0.0, 5.0) - 79.30).abs() < 0.01);
    assert_eq!(pairs([1, 0, 0, 0, 0]).elo().value, f64::NEG_INFINITY);
    // Clopper and Pearson's bound for 10 successes in 10.
    let score = pairs([0, 0, 0, 0, 10]).score();
    assert!((score.low() - 0.6915).abs() < 0.001 && score.high() == 1.0, "{score:?}");
}

#[test]
fn a_sample_with_no_variance_does_not_end_a_test() {
    let ratio = llr([0, 0, 50, 0, 0], 0.0, 10.0);
    assert!((ratio + 1.45).abs() < 0.01);
    assert_eq!(Decision::at(ratio), Decision::Continue);
}

#[test]
fn the_likelihood_of_superiority_is_the_normal_one_in_a_large_sample() {
    // The mean is 1.491 standard errors above a half.
    assert!((pairs([223, 9863, 21279, 10037, 246]).los() - 0.932).abs() < 0.001);
}

#[test]
fn normalised_ratios_agree_with_fastchess() {
    // From its app/tests/sprt_test.cpp.
    for (counts, [elo0, elo1], ratio) in [
        ([365, 16618, 36229, 16974, 390], [0.0, 2.0], 2.25),
        ([127, 4883, 10712, 5150, 104], [-1.75, 0.25], 3.01),
        ([0, 0, 0, 0, 5550], [0.0, 5.0], 111.82),
    ] {
        let found = pairs(counts).llr(normalised(elo0, elo1));
        assert!((found / ratio - 1.0).abs() < 0.003, "{counts:?}: {found}");
    }
}

#[test]
fn a_worse_result_never_has_a_higher_bound_or_likelihood_of_superiority() {
    let mut known = HashMap::new();
    let mut figures = |counts| {
        *known.entry(counts).or_insert_with(|| {
            let score = pairs(counts).score();
            [score.low(), score.high(), pairs(counts).los()]
        })
    };
    let nearly_alike =
        [[0.02, 0.0, 0.0, 0.02, 0.96], [0.01, 0.0, 0.96, 0.03, 0.0]].map(|chances| results(chances, 50));
    for (counts, _) in (1..=10).map(|size| results([0.2; 5], size)).chain(nearly_alike).flatten() {
        let changed = |from: Option<usize>, to: usize| {
            std::array::from_fn(|at| counts[at] + u64::from(at == to) - u64::from(Some(at) == from))
        };
        // One pair scores half a point less, or one more pair is lost.
        let lowered = (1..5).filter(|&from| counts[from] > 0).map(|from| changed(Some(from), from - 1));
        for worse in lowered.chain([changed(None, 0)]) {
            let ordered = figures(worse)
                .into_iter()
                .zip(figures(counts))
                .all(|(worse, better)| worse <= better + 1e-12);
            assert!(ordered, "{worse:?} gives {:?}, and {counts:?} {:?}", figures(worse), figures(counts));
        }
    }
}

#[test]
fn intervals_cover_94_in_100_when_every_pair_is_won_or_lost() {
    let truths: Vec<_> =
        (1..=250).map(|step| f64::from(step) / 500.0).map(|loss| [loss, 0.0, 0.0, 0.0, 1.0 - loss]).collect();
    assert_covers("won or lost", &truths, 1..=100);
    assert!(assert_covers("won or lost", &truths, [200, 500]) < 0.96);
}

#[test]
fn intervals_cover_94_in_100_when_a_bad_result_is_rare() {
    assert_covers("nearly always won", &[[0.045, 0.0, 0.0, 0.04, 0.915]], [50]);
    let rates = [0.01, 0.02, 0.045, 0.08, 0.15];
    let both = || rates.into_iter().flat_map(|loss| rates.map(|other| (loss, other, 1.0 - loss - other)));
    let won: Vec<_> = both().map(|(loss, other, usual)| [loss, 0.0, 0.0, other, usual]).collect();
    let drawn = both()
        .flat_map(|(loss, other, usual)| [[loss, 0.0, usual, other, 0.0], [loss, 0.0, usual, 0.0, other]]);
    let drawn: Vec<_> = drawn.collect();
    for size in [20, 50, 200] {
        assert_covers("mostly won", &won, [size]);
        assert_covers("mostly drawn", &drawn, [size]);
    }
}

#[test]
fn intervals_cover_94_in_100_in_ordinary_matches() {
    let truths = [chances(0.5, 0.0), chances(0.45, 0.3), chances(0.2, 0.7), chances(0.8, 0.1)];
    assert_covers("ordinary", &truths, [20]);
    assert!(assert_covers("ordinary", &truths, [50]) < 0.97);
}

#[test]
fn an_ordinary_interval_is_hardly_wider_than_the_normal_one() {
    for (counts, most) in
        [([3, 10, 24, 10, 3], 1.1), ([5, 40, 105, 45, 5], 1.03), ([0, 150, 1680, 170, 0], 1.01)]
    {
        let (score, size) = (pairs(counts).score(), counts.iter().sum::<u64>() as f64);
        let square = |(step, count): (u32, u64)| count as f64 * (f64::from(step) / 4.0 - score.value).powi(2);
        let normal = 2.0 * 1.96 * (0..).zip(counts).map(square).sum::<f64>().sqrt() / size;
        println!("{counts:?}: {:.3} times as wide", (score.high() - score.low()) / normal);
        assert!(score.high() - score.low() < most * normal);
    }
}

#[test]
fn each_error_rate_of_the_test_is_at_most_6_in_100() {
    // The bounds are set so that the tests take about 30 and 250 pairs.
    for (elo1, draws, trials) in [(100.0, 0.0, 4000), (80.0, 0.6, 4000), (25.0, 0.6, 2000)] {
        error_rates_hold(Sprt::new(0.0, elo1).unwrap(), draws, trials);
    }
}

#[test]
fn each_error_rate_of_a_long_test_is_about_5_in_100() {
    error_rates_hold(Sprt::new(0.0, 10.0).unwrap(), 0.6, 1000);
}

#[test]
fn each_error_rate_of_the_normalised_test_is_at_most_6_in_100() {
    for draws in [0.0, 0.6] {
        error_rates_hold(normalised(0.0, 80.0), draws, 2000);
    }
}

/// The chances of each pair score at a lead of `elo` in the test's own model.
fn chances_at(test: Sprt, elo: f64, draws: f64) -> [f64; 5] {
    let effect = elo * std::f64::consts::LN_10 / 800.0;
    let score = match test.model() {
        // A game's variance is (1 - draws) / 4 less the square of the lead.
        SprtModel::Normalised => 0.5 + effect * ((1.0 - draws) / 4.0 / (1.0 + effect * effect)).sqrt(),
        _ => 1.0 / (1.0 + (-2.0 * effect).exp()),
    };
    chances(score - draws / 2.0, draws)
}

fn error_rates_hold(test: Sprt, draws: f64, trials: u32) {
    let [elo0, elo1] = test.bounds();
    for (elo, wrong) in [(elo0, Decision::Accept), (elo1, Decision::Reject)] {
        let truth = chances_at(test, elo, draws).map(|chance| chance as f32);
        let (mut rng, mut errors, mut length) = (stream(2, elo1 as u64, elo as u64), 0, 0);
        for _ in 0..trials {
            let (mut counts, mut decision) = ([0; 5], Decision::Continue);
            while decision == Decision::Continue {
                counts[weighted(&mut rng, &truth)] += 1;
                decision = Decision::at(pairs(counts).llr(test));
                length += 1;
            }
            errors += u32::from(decision == wrong);
        }
        let rate = f64::from(errors) / f64::from(trials);
        println!("{test:?} at {elo}, {draws} drawn: {rate:.3} wrong, after {} pairs", length / trials);
        // With few trials, chance alone may add more than a point.
        assert!(rate <= f64::max(0.06, 0.05 + 2.0 * (0.05 * 0.95 / f64::from(trials)).sqrt()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_counts_give_ordered_figures_that_mirror_for_the_opponent(
        counts in prop::array::uniform5(prop_oneof![Just(0), 0..4_u64, 0..1000_u64, 0..1_000_000_000_u64]),
    ) {
        prop_assume!(counts != [0; 5]);
        let mut mirrored = counts;
        mirrored.reverse();
        let (ours, theirs) = (pairs(counts).score(), pairs(mirrored).score());
        prop_assert!(0.0 <= ours.low() && ours.low() <= ours.value && ours.value <= ours.high() && ours.high() <= 1.0);
        prop_assert!(ours.low() < ours.high() && (ours.low() + theirs.high() - 1.0).abs() < 1e-6);
        prop_assert!((pairs(counts).los() + pairs(mirrored).los() - 1.0).abs() < 1e-4);
        prop_assert_eq!(pairs(counts).los() > 0.975, ours.low() > 0.5);
        let ratio = llr(counts, -3.0, 8.0);
        prop_assert!((ratio + llr(mirrored, -8.0, 3.0)).abs() < 1e-3 * (1.0 + ratio.abs()));
        for [elo0, elo1] in [[-3.0, 8.0], [-100.0, 200.0]] {
            let ratio = pairs(counts).llr(normalised(elo0, elo1));
            let mirror = pairs(mirrored).llr(normalised(-elo1, -elo0));
            prop_assert!((ratio + mirror).abs() < 1e-3 * (1.0 + ratio.abs()), "{elo1}: {ratio} and {mirror}");
        }
        prop_assert!(pairs(counts).llr(normalised(-1000.0, 1000.0)).is_finite());
    }
}
