//! One estimate or curve from those of several seeds.

use parlour_report::{Estimate, student_95};

type Curve = [(f64, Estimate)];

/// The mean of independent repeats, with Student's 95% interval. Seeds that agree by luck would give one
/// too narrow, so it is never narrower than the repeats' own intervals imply.
pub(crate) fn mean(repeats: &[Estimate], is_share: bool) -> Estimate {
    if let [only] = repeats {
        return *only;
    }
    let count = repeats.len() as f64;
    let value = repeats.iter().map(|repeat| repeat.value).sum::<f64>() / count;
    let variance = repeats.iter().map(|repeat| (repeat.value - value).powi(2)).sum::<f64>() / (count - 1.0);
    let own =
        repeats.iter().filter_map(|repeat| repeat.interval).map(|[low, high]| ((high - low) / 2.0).powi(2));
    let reach = (student_95(repeats.len() as u64 - 1) * (variance / count).sqrt())
        .max(own.sum::<f64>().sqrt() / count);
    let ends = [value - reach, value + reach];
    (value, if is_share { ends.map(|end| end.clamp(0.0, 1.0)) } else { ends }).into()
}

/// The mean of curves that were measured at different places, where they all reach.
pub(crate) fn mean_curve(curves: &[&Curve], is_share: bool) -> Vec<(f64, Estimate)> {
    let ends =
        |end: fn(&Curve) -> Option<&(f64, Estimate)>| curves.iter().filter_map(move |c| Some(end(c)?.0));
    let start = ends(Curve::first).fold(f64::MIN, f64::max);
    let end = ends(Curve::last).fold(f64::MAX, f64::min);
    // The shortest curve's places, since its last one is the last that all of them reach.
    let shortest = curves.iter().find(|curve| curve.last().is_some_and(|last| last.0 == end));
    let later =
        shortest.into_iter().flat_map(|curve| curve.iter()).map(|point| point.0).filter(|&x| x > start);
    let pooled = |x: f64| {
        let repeats: Option<Vec<_>> = curves.iter().map(|curve| height(curve, x)).collect();
        Some((x, mean(&repeats?, is_share)))
    };
    match curves {
        [only] => only.to_vec(),
        _ => [start].into_iter().chain(later).filter_map(pooled).collect(),
    }
}

/// A curve's value at `x`, on the straight line between its neighbouring points.
fn height(curve: &Curve, x: f64) -> Option<Estimate> {
    let next = curve.partition_point(|point| point.0 < x);
    let &(right, after) = curve.get(next)?;
    if right == x {
        return Some(after);
    }
    let (left, before) = curve[next.checked_sub(1)?];
    let between = |a: f64, b: f64| a + (b - a) * (x - left) / (right - left);
    let interval =
        before.interval.zip(after.interval).map(|(a, b)| [between(a[0], b[0]), between(a[1], b[1])]);
    Some((between(before.value, after.value), interval).into())
}

/// The values under each key, with the keys in the order in which they first come.
pub(crate) fn grouped<K: PartialEq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().rfind(|(known, _)| *known == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_band_across_seeds_is_students_interval() {
        // A standard deviation of 0.1 over three seeds: 4.303 × 0.1 / √3 = 0.2484.
        let [low, high] = mean(&[0.4.into(), 0.5.into(), 0.6.into()], true).interval.unwrap();
        assert!((low - 0.2516).abs() < 1e-4 && (high - 0.7484).abs() < 1e-4);
    }

    #[test]
    fn seeds_that_agree_by_luck_keep_their_own_doubt() {
        let [low, high] = mean(&[(0.5, [0.4, 0.6]).into(); 4], true).interval.unwrap();
        assert!((low - 0.45).abs() < 1e-9 && (high - 0.55).abs() < 1e-9);
    }

    #[test]
    fn curves_are_averaged_only_where_all_were_measured() {
        let long = [(0.0, 0.0.into()), (10.0, 1.0.into())];
        let short = [(1.0, 0.3.into()), (5.0, 0.7.into())];
        let pooled: Vec<_> = mean_curve(&[&long, &short], true).iter().map(|(x, y)| (*x, y.value)).collect();
        assert_eq!(pooled, [(1.0, 0.2), (5.0, 0.6)]);
    }
}
