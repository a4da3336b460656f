//! One figure or curve from those of several seeds.

use crate::Qualification::{LowerBound, Other};
use crate::estimate::fractional_student_95;
use crate::{Estimate, Figure, Qualifications, student_95};

type Curve = [(f64, Figure)];

/// The mean of some repeats, and how far it can be trusted.
struct Spread {
    mean: f64,
    /// That of the mean.
    variance: f64,
    freedom: f64,
    /// Half the interval that the repeats' own intervals imply for the mean.
    own_reach: f64,
}

impl Spread {
    fn of(repeats: &[Figure]) -> Self {
        let (count, freedom) = (repeats.len() as f64, repeats.len() as f64 - 1.0);
        let estimates = || repeats.iter().map(|repeat| repeat.estimate);
        let mean = estimates().map(|repeat| repeat.value).sum::<f64>() / count;
        let squares: f64 = estimates().map(|repeat| (repeat.value - mean).powi(2)).sum();
        let own_squares: f64 = estimates().map(|repeat| ((repeat.high() - repeat.low()) / 2.0).powi(2)).sum();
        Self { mean, variance: squares / freedom / count, freedom, own_reach: own_squares.sqrt() / count }
    }
}

/// The mean of independent `repeats`, with Student's 95% interval and the qualifications of them all. Seeds that
/// agree by luck would give too narrow an interval, so it is never narrower than the repeats' own intervals imply.
pub fn mean(repeats: &[Figure], is_share: bool) -> Figure {
    if let [only] = repeats {
        return only.clone();
    }
    let Spread { mean: value, variance, freedom, own_reach } = Spread::of(repeats);
    let reach = (student_95(freedom as u64) * variance.sqrt()).max(own_reach);
    let estimate = Estimate::new(value, value - reach, value + reach);
    Figure {
        estimate: if is_share { estimate.map(|share| share.clamp(0.0, 1.0)) } else { estimate },
        qualifications: Qualifications::pooled(repeats.iter().map(|repeat| &repeat.qualifications)),
    }
}

/// How far the mean share of `repeats` lies above that of the `baseline`, with Welch's 95% interval, which is no
/// narrower than their own intervals imply. One repeat says nothing of the spread, so then there is no interval.
pub fn difference(repeats: &[Figure], baseline: &[Figure]) -> Figure {
    let [own, base] = [repeats, baseline].map(Spread::of);
    let (value, variance) = (own.mean - base.mean, own.variance + base.variance);
    let interval = (own.freedom > 0.0 && base.freedom > 0.0).then(|| {
        let freedom =
            variance.powi(2) / (own.variance.powi(2) / own.freedom + base.variance.powi(2) / base.freedom);
        let from_spread = if variance > 0.0 { fractional_student_95(freedom) * variance.sqrt() } else { 0.0 };
        let reach = from_spread.max(own.own_reach.hypot(base.own_reach));
        [(value - reach).max(-1.0), (value + reach).min(1.0)]
    });
    let mut qualifications =
        Qualifications::pooled(repeats.iter().chain(baseline).map(|repeat| &repeat.qualifications));
    // The difference of two lower bounds is no bound.
    if qualifications.iter().any(|qualification| *qualification == LowerBound) {
        let others = qualifications.iter().filter(|&qualification| *qualification != LowerBound).cloned();
        qualifications = others.chain([Other("between lower bounds".into())]).collect();
    }
    Figure { estimate: Estimate { value, interval }, qualifications }
}

/// The mean of `curves` that were measured at different places, where they all reach.
pub fn mean_curve(curves: &[&Curve], is_share: bool) -> Vec<(f64, Figure)> {
    if let [only] = curves {
        return only.to_vec();
    }
    let start = curves.iter().filter_map(|curve| Some(curve.first()?.0)).fold(f64::MIN, f64::max);
    let end = curves.iter().filter_map(|curve| Some(curve.last()?.0)).fold(f64::MAX, f64::min);
    // The shortest curve's places, since its last one is the last that all of them reach.
    let Some(shortest) = curves.iter().find(|curve| curve.last().is_some_and(|last| last.0 == end)) else {
        return Vec::new();
    };
    let later = shortest.iter().map(|point| point.0).filter(|&x| x > start);
    let pooled = |x: f64| {
        let repeats: Option<Vec<_>> = curves.iter().map(|curve| height(curve, x)).collect();
        Some((x, mean(&repeats?, is_share)))
    };
    [start].into_iter().chain(later).filter_map(pooled).collect()
}

/// A curve's value at `x`, on the straight line between its neighbouring points.
pub fn height(curve: &Curve, x: f64) -> Option<Figure> {
    let next = curve.partition_point(|point| point.0 < x);
    let (right, after) = curve.get(next)?;
    if *right == x {
        return Some(after.clone());
    }
    let (left, before) = &curve[next.checked_sub(1)?];
    let between = |a: f64, b: f64| a + (b - a) * (x - left) / (right - left);
    let ends = before.estimate.interval.zip(after.estimate.interval);
    let interval = ends.map(|(a, b)| [between(a[0], b[0]), between(a[1], b[1])]);
    Some(Figure {
        estimate: Estimate { value: between(before.estimate.value, after.estimate.value), interval },
        qualifications: Qualifications::pooled([&before.qualifications, &after.qualifications]),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Qualification::Forfeits;

    #[test]
    fn the_band_across_seeds_is_students_interval() {
        // A standard deviation of 0.1 over three seeds: 4.303 × 0.1 / √3 = 0.2484.
        let [low, high] = mean(&[0.4.into(), 0.5.into(), 0.6.into()], true).estimate.ends();
        assert!((low - 0.2516).abs() < 1e-4 && (high - 0.7484).abs() < 1e-4);
    }

    #[test]
    fn seeds_that_agree_by_luck_keep_their_own_doubt() {
        let [low, high] = mean(&vec![(0.5, [0.4, 0.6]).into(); 4], true).estimate.ends();
        assert!((low - 0.45).abs() < 1e-9 && (high - 0.55).abs() < 1e-9);
    }

    #[test]
    fn a_mean_keeps_every_seeds_qualifications_and_adds_up_their_games() {
        let seeds =
            [Figure::from(0.4).with(Forfeits(2)), Figure::from(0.5).with(Forfeits(2)).with(LowerBound)];
        assert_eq!(mean(&seeds, true).qualifications.to_string(), "a lower bound; with 4 games forfeited");
    }

    #[test]
    fn a_difference_has_welchs_interval() {
        // From SciPy's ttest_ind(a, b, equal_var=False).confidence_interval().
        let shares = |values: &[f64]| values.iter().map(|&value| value.into()).collect::<Vec<Figure>>();
        let found = difference(&shares(&[0.61, 0.66, 0.58, 0.7]), &shares(&[0.5, 0.52, 0.49])).estimate;
        assert!(
            (found.low() - 0.053_209).abs() < 1e-5 && (found.high() - 0.215_125).abs() < 1e-5,
            "{found:?}"
        );
        assert_eq!(difference(&shares(&[0.75]), &shares(&[0.25, 0.75])).estimate, 0.25.into());
    }

    #[test]
    fn a_difference_keeps_the_doubt_of_seeds_that_agree_and_is_no_bound() {
        let seeds = vec![Figure::from((0.5, [0.4, 0.6])).with(LowerBound); 2];
        let found = difference(&seeds, &seeds);
        assert!((found.estimate.high() - 0.1).abs() < 1e-9);
        assert_eq!(found.qualifications.to_string(), "between lower bounds");
    }

    #[test]
    fn curves_are_averaged_only_where_all_were_measured() {
        let long = [(0.0, 0.0.into()), (10.0, Figure::from(1.0).with(LowerBound))];
        let short = [(1.0, 0.3.into()), (5.0, 0.7.into())];
        let pooled = mean_curve(&[&long, &short], true);
        let values: Vec<_> = pooled.iter().map(|(x, y)| (*x, y.estimate.value)).collect();
        assert_eq!(values, [(1.0, 0.2), (5.0, 0.6)]);
        assert!(pooled.iter().all(|(_, y)| y.qualifications == LowerBound.into()));
    }
}
