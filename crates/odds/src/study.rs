//! How much of a result the counts of a hand predict, and rules of thumb made of them.

use std::fmt;

use parlour_report::{Estimate, NORMAL_95};

use crate::grid::Grid;
use crate::odds::Results;
use crate::tally::Sums;
use crate::traits::Traits;
use crate::{By, Odds};

/// What `--study` adds.
#[derive(Debug)]
pub(crate) struct Study {
    /// The share of the variance of winning that each of [`By::ALL`] accounts for.
    pub explained: [f64; 3],
    /// The share that knowing the whole hand accounts for.
    pub explained_by_hand: f64,
    /// With no count, with pips, and with every count: a rule and its error.
    pub rules: Vec<(Rule, Estimate)>,
    /// How many hands the rules were tested on.
    pub test_hands: u64,
    pub pips_by_doubles: Grid,
}

impl Study {
    /// `hands` holds the results of single hands: all of them if exact, and a held-out sample otherwise.
    pub fn new(
        results: &Results,
        overall: &Odds,
        hands: impl Iterator<Item = (Traits, Sums)> + Clone,
    ) -> Self {
        let variance = (overall.win() * (1.0 - overall.win())).max(f64::MIN_POSITIVE);
        let explained = By::ALL.map(|by| {
            let spread = |row: &Odds| row.weight * squared_gap(row.win(), overall.win(), row.sample);
            (results.by(by).values().map(spread).sum::<f64>() / overall.weight / variance).clamp(0.0, 1.0)
        });
        let (between_hands, _) = mean_square(hands.clone(), results.kind.sampled, |_| overall.win());
        let held_out = hands.filter(|(traits, _)| traits.is_held_out());
        let test = |counts| {
            let rule = Rule::fit(results, counts);
            let (square, error) =
                mean_square(held_out.clone(), results.kind.sampled, |traits| rule.chance(traits));
            let root = |square: f64| square.max(0.0).sqrt();
            let interval =
                results.kind.sampled.then(|| [-NORMAL_95, NORMAL_95].map(|z| root(square + z * error)));
            (rule, (root(square), interval).into())
        };
        Self {
            explained,
            explained_by_hand: (between_hands / variance).clamp(0.0, 1.0),
            rules: [&[], &[By::Pips][..], &By::ALL].map(test).into(),
            test_hands: held_out.count() as u64,
            pips_by_doubles: Grid::new(results),
        }
    }
}

/// An unbiased estimate of the squared gap between a true chance and `guess`, from a share `won` of a `sample`.
fn squared_gap(won: f64, guess: f64, sample: Option<f64>) -> f64 {
    (won - guess).powi(2) - sample.map_or(0.0, |games| won * (1.0 - won) / (games - 1.0).max(1.0))
}

/// The mean over deals of the squared error of `guess` about a hand's chance, and that mean's standard error.
fn mean_square(
    hands: impl Iterator<Item = (Traits, Sums)>,
    sampled: bool,
    guess: impl Fn(Traits) -> f64,
) -> (f64, f64) {
    let (mut count, mut weight, mut sum, mut squares) = (0.0, 0.0, 0.0, 0.0);
    for (traits, sums) in hands {
        let deals = sums.deals as f64;
        let gap = squared_gap(sums.totals()[0] / deals, guess(traits), sampled.then_some(deals));
        (count, weight, sum, squares) =
            (count + 1.0, weight + deals, sum + deals * gap, squares + deals * gap * gap);
    }
    let mean = sum / weight;
    (mean, ((squares / weight - mean * mean).max(0.0) / (count - 1.0)).sqrt())
}

/// A chance of winning in percentage points, from sums that a player can do at the table.
#[derive(Debug)]
pub(crate) struct Rule {
    pub start: f64,
    pub terms: Vec<Term>,
}

/// So many points for each one by which a count is above its usual value.
#[derive(Debug)]
pub(crate) struct Term {
    pub by: By,
    pub usual: f64,
    pub points: f64,
}

impl Rule {
    /// Least squares over the hands that are not held out, then rounded.
    fn fit(results: &Results, counts: &[By]) -> Self {
        const SWEEPS: usize = 200;
        let fitted = || results.groups.iter().filter(|group| !group.traits.is_held_out());
        let sample: Vec<_> = fitted()
            .map(|group| {
                (
                    group.traits,
                    group.weight * group.sums.deals as f64,
                    100.0 * group.sums.totals()[0] / group.sums.deals as f64,
                )
            })
            .collect();
        let total: f64 = sample.iter().map(|&(_, weight, _)| weight).sum();
        let mean = |of: &dyn Fn(Traits, f64) -> f64| {
            sample.iter().map(|&(traits, weight, won)| weight * of(traits, won)).sum::<f64>() / total
        };
        let term = |&by| Term { by, usual: mean(&|traits, _| traits.count(by).into()), points: 0.0 };
        let mut rule = Self { start: mean(&|_, won| won), terms: counts.iter().map(term).collect() };
        // One term at a time, which needs no special case when two counts say the same, as with one tile.
        for place in (0..counts.len()).cycle().take(SWEEPS * counts.len()) {
            let above = |traits| rule.terms[place].above(traits);
            let spread = mean(&|traits, _| above(traits).powi(2));
            let missed = mean(&|traits, won| above(traits) * (won - rule.points(traits)));
            rule.terms[place].points += if spread > 1e-9 { missed / spread } else { 0.0 };
        }
        for term in &mut rule.terms {
            let steps = if term.by == By::Pips { 10.0 } else { 1.0 };
            // Adding zero turns a negative zero into a plain one.
            term.points = (term.points * steps).round() / steps + 0.0;
            term.usual = if term.by == By::Doubles { 0.0 } else { term.usual.round() };
        }
        rule.start = (rule.start + mean(&|traits, won| won - rule.points(traits))).round();
        rule
    }

    fn points(&self, traits: Traits) -> f64 {
        self.start + self.terms.iter().map(|term| term.points * term.above(traits)).sum::<f64>()
    }

    fn chance(&self, traits: Traits) -> f64 {
        (self.points(traits) / 100.0).clamp(0.0, 1.0)
    }
}

impl Term {
    fn above(&self, traits: Traits) -> f64 {
        f64::from(traits.count(self.by)) - self.usual
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.start)?;
        for Term { by, usual, points } in self.terms.iter().filter(|term| term.points != 0.0) {
            let count = if *usual == 0.0 { by.to_string() } else { format!("({by} - {usual})") };
            write!(f, " {} {} × {count}", if *points < 0.0 { '-' } else { '+' }, points.abs())?;
        }
        Ok(())
    }
}
