//! Known answers, and simulations with a known truth.

use parlour_core::random::{Rng, stream, weighted};
use parlour_eval::{Decision, Pairs, Sprt};
use proptest::prelude::*;

fn pairs(counts: [u64; 5]) -> Pairs {
    Pairs::new(counts).unwrap()
}

fn llr(counts: [u64; 5], elo0: f64, elo1: f64) -> f64 {
    pairs(counts).llr(Sprt::new(elo0, elo1).unwrap())
}

/// The chances of each pair score, from two independent games.
fn chances(win: f32, draw: f32) -> [f32; 5] {
    let loss = 1.0 - win - draw;
    [loss * loss, 2.0 * loss * draw, draw * draw + 2.0 * win * loss, 2.0 * win * draw, win * win]
}

fn sample(chances: &[f32; 5], size: usize, rng: &mut Rng) -> Pairs {
    let mut counts = [0; 5];
    (0..size).for_each(|_| counts[weighted(rng, chances)] += 1);
    pairs(counts)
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
        assert!((elo.low - low).abs() < slack && (elo.high - high).abs() < slack, "{elo:?}");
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
    assert!((score.low - 0.6915).abs() < 0.001 && score.high == 1.0, "{score:?}");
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
fn intervals_cover_the_truth_93_to_98_times_in_100() {
    let truths = [chances(0.5, 0.0), chances(0.2, 0.7), chances(0.8, 0.1), [0.1, 0.02, 0.7, 0.02, 0.16]];
    for (size, trials) in [(20, 6000), (200, 2000), (2000, 1500)] {
        for (index, truth) in (0..).zip(&truths) {
            let mean: f64 =
                (0..).zip(truth).map(|(step, &chance)| f64::from(step) / 4.0 * f64::from(chance)).sum();
            let mut rng = stream(1, index, size as u64);
            let scores = (0..trials).map(|_| sample(truth, size, &mut rng).score());
            let covered = scores.filter(|score| (score.low..=score.high).contains(&mean)).count();
            let share = covered as f64 / f64::from(trials);
            println!("{size} pairs of {truth:.2?}: {share:.3}");
            assert!((0.93..=0.98).contains(&share));
        }
    }
}

#[test]
fn each_error_rate_of_the_test_is_at_most_6_in_100() {
    // The bounds are set so that the tests take about 30 and 200 pairs.
    error_rates_hold(&[(100.0, 0.0, 4000), (80.0, 0.6, 4000), (25.0, 0.6, 2000)]);
}

#[test]
#[ignore = "takes half a minute"]
fn each_error_rate_of_a_long_test_is_at_most_6_in_100() {
    error_rates_hold(&[(35.0, 0.0, 8000), (10.0, 0.0, 4000)]);
}

fn error_rates_hold(cases: &[(f64, f32, u32)]) {
    for &(elo1, draws, trials) in cases {
        let test = Sprt::new(0.0, elo1).unwrap();
        for (elo, wrong) in [(0.0, Decision::Accept), (elo1, Decision::Reject)] {
            let truth = chances(1.0 / (1.0 + 10_f32.powf(-elo as f32 / 400.0)) - draws / 2.0, draws);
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
            println!("bounds 0,{elo1} at {elo}: {rate:.3} wrong, after {} pairs", length / trials);
            assert!(rate <= 0.06);
        }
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
        prop_assert!(0.0 <= ours.low && ours.low <= ours.value && ours.value <= ours.high && ours.high <= 1.0);
        prop_assert!(ours.low < ours.high && (ours.low + theirs.high - 1.0).abs() < 1e-6);
        prop_assert!((pairs(counts).los() + pairs(mirrored).los() - 1.0).abs() < 1e-4);
        prop_assert_eq!(pairs(counts).los() > 0.975, ours.low > 0.5);
        let ratio = llr(counts, -3.0, 8.0);
        prop_assert!((ratio + llr(mirrored, -8.0, 3.0)).abs() < 1e-3 * (1.0 + ratio.abs()));
    }
}
