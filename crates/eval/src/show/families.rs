//! Curves of rating through agents whose names differ in one number: simulations, depth, games of training.

use std::collections::BTreeMap;

use parlour_report::{Axis, Figure, Lines};

const SMALLEST_FAMILY: usize = 3;
/// Numbers that span more than this factor go on a logarithmic axis.
const WIDEST_LINEAR: f64 = 30.0;

/// The numbers and ratings of each family, by its name with N for the number.
type Families = BTreeMap<String, Vec<(f64, Figure)>>;

/// One plot for each word that stands before such a number, with a curve for each family.
pub(super) fn curves(names: &[String], ratings: &[Figure]) -> Vec<Lines> {
    let mut plots: BTreeMap<&str, Families> = BTreeMap::new();
    for (name, rating) in names.iter().zip(ratings) {
        for (before, number, after) in numbers(name) {
            let word = before.trim_end_matches(['=', '-']).rsplit(|c: char| !c.is_alphabetic()).next();
            let families = plots.entry(word.filter(|word| !word.is_empty()).unwrap_or("N")).or_default();
            families.entry(format!("{before}N{after}")).or_default().push((number, rating.clone()));
        }
    }
    let plot = |(word, mut families): (&str, Families)| {
        families.values_mut().for_each(|points| points.sort_by(|a, b| a.0.total_cmp(&b.0)));
        families.retain(|_, points| points.chunk_by(|a, b| a.0 == b.0).count() >= SMALLEST_FAMILY);
        let positive = || families.values().flatten().map(|point| point.0).filter(|&number| number > 0.0);
        let span = positive().reduce(f64::max)? / positive().reduce(f64::min)?;
        let across = if span > WIDEST_LINEAR { Axis::log(word) } else { Axis::number(word) };
        let lines = Lines::new(format!("Rating by {word}"), across, Axis::number("Elo"));
        Some(families.into_iter().fold(lines, |lines, (name, points)| lines.series(name, points)))
    };
    plots.into_iter().filter_map(plot).collect()
}

/// Each run of digits, with the text on either side.
fn numbers(name: &str) -> impl Iterator<Item = (&str, f64, &str)> {
    let mut end = 0;
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).filter_map(move |run| {
        let start = end;
        end += run.len();
        let number = run[0].is_ascii_digit().then(|| name[start..end].parse().ok()).flatten()?;
        Some((&name[..start], number, &name[end..]))
    })
}
