//! Rules of thumb: what a hand is worth, from sums that a player can do at the table.

use std::collections::BTreeMap;
use std::fmt;

use parlour_core::dominoes::TileSet;

use crate::By;
use crate::odds::Results;
use crate::tally::Sums;
use crate::traits::{Traits, is_held_out};

/// What a rule tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Worth {
    /// The chance of winning. A rule counts it in percentage points.
    Chance,
    /// The points a game.
    Points,
}

impl Worth {
    /// Its mean over the games of `sums`, and the variance of one game.
    pub fn moments(self, sums: &Sums) -> [f64; 2] {
        let totals = if self == Self::Points { sums.points() } else { [sums.totals()[0]; 2] };
        let [mean, square] = totals.map(|total| total / sums.deals as f64);
        [mean, square - mean * mean]
    }

    /// What a rule counts for one of it.
    fn scale(self) -> f64 {
        if self == Self::Chance { 100.0 } else { 1.0 }
    }

    /// A number of a rule, rounded for sums in the head. That for each pip needs finer steps than the rest.
    fn rounded(self, number: f64, is_for_pips: bool) -> f64 {
        let steps = if is_for_pips { 10.0 } else { 1.0 } * if self == Self::Points { 2.0 } else { 1.0 };
        // Adding zero turns a negative zero into a plain one.
        (number * steps).round() / steps + 0.0
    }
}

#[derive(Debug)]
pub(crate) struct Rule {
    pub worth: Worth,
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
    pub fn fit(results: &Results, counts: &[By], worth: Worth) -> Self {
        let fitted = results.groups.iter().filter(|group| !group.traits.is_held_out());
        let sample: Vec<_> = fitted
            .map(|group| {
                let [mean, _] = worth.moments(&group.sums);
                (group.traits, group.weight * group.sums.deals as f64, worth.scale() * mean)
            })
            .collect();
        Self::through(&sample, counts, worth)
    }

    /// The same for a `sample` of traits, each with its weight and its worth as the rule counts it.
    fn through(sample: &[(Traits, f64, f64)], counts: &[By], worth: Worth) -> Self {
        const SWEEPS: usize = 200;
        let total: f64 = sample.iter().map(|&(_, weight, _)| weight).sum();
        let mean = |of: &dyn Fn(Traits, f64) -> f64| {
            sample.iter().map(|&(traits, weight, won)| weight * of(traits, won)).sum::<f64>() / total
        };
        let term = |&by| Term { by, usual: mean(&|traits, _| traits.count(by).into()), points: 0.0 };
        let mut rule = Self { worth, start: mean(&|_, won| won), terms: counts.iter().map(term).collect() };
        // One term at a time, which needs no special case when two counts say the same, as with one tile.
        for place in (0..counts.len()).cycle().take(SWEEPS * counts.len()) {
            let above = |traits| rule.terms[place].above(traits);
            let spread = mean(&|traits, _| above(traits).powi(2));
            let missed = mean(&|traits, won| above(traits) * (won - rule.points(traits)));
            rule.terms[place].points += if spread > 1e-9 { missed / spread } else { 0.0 };
        }
        for term in &mut rule.terms {
            term.points = worth.rounded(term.points, term.by == By::Pips);
            term.usual = if term.by == By::Doubles { 0.0 } else { term.usual.round() };
        }
        rule.start = worth.rounded(rule.start + mean(&|traits, won| won - rule.points(traits)), false);
        rule
    }

    fn points(&self, traits: Traits) -> f64 {
        self.start + self.terms.iter().map(|term| term.points * term.above(traits)).sum::<f64>()
    }

    /// The chance or the points that it gives a hand.
    pub fn guess(&self, traits: Traits) -> f64 {
        let guess = self.points(traits) / self.worth.scale();
        if self.worth == Worth::Chance { guess.clamp(0.0, 1.0) } else { guess }
    }

    /// As a player would be told it.
    pub fn in_words(&self) -> String {
        let subject = if self.worth == Worth::Chance { "chance of winning in %" } else { "points a game" };
        let mut words = format!("To count your {subject}, start at {}.", self.start);
        for Term { by, usual, points } in self.terms.iter().filter(|term| term.points != 0.0) {
            let each = match by {
                By::Pips => format!("pip over {usual}"),
                By::Doubles => "double".into(),
                By::Suits => format!("different number over {usual}"),
                By::Longest | By::Lead => format!("tile over {usual} in your longest suit"),
            };
            words += &format!(
                " {} {} for each {each}.",
                if *points < 0.0 { "Take off" } else { "Add" },
                points.abs()
            );
        }
        words + " Where a count falls short of its figure, do the opposite."
    }
}

/// What one hand scores.
#[derive(Clone, Copy, Debug)]
pub struct HandScore {
    /// Its tiles.
    pub hand: TileSet,
    /// The deals that it stands for.
    pub deals: f64,
    /// Its exact mean over them.
    pub score: f64,
}

/// The rule for a score in % from some `counts`, and its error on the hands that are held out, if there are enough.
pub fn rule_for_scores(
    hands: impl Iterator<Item = HandScore> + Clone,
    counts: &[By],
) -> Option<(String, f64)> {
    let mut groups = BTreeMap::<_, [f64; 2]>::new();
    for hand in hands.clone().filter(|hand| !is_held_out(hand.hand)) {
        let [deals, scored] = groups.entry(Traits::of(hand.hand)).or_default();
        *deals += hand.deals;
        *scored += hand.deals * Worth::Chance.scale() * hand.score;
    }
    let sample: Vec<_> =
        groups.into_iter().map(|(traits, [deals, scored])| (traits, deals, scored / deals)).collect();
    let (rule, held_out) =
        (Rule::through(&sample, counts, Worth::Chance), hands.filter(|hand| is_held_out(hand.hand)));
    let square = |hand: HandScore| hand.deals * (rule.guess(Traits::of(hand.hand)) - hand.score).powi(2);
    let error =
        (held_out.clone().map(square).sum::<f64>() / held_out.map(|hand| hand.deals).sum::<f64>()).sqrt();
    error.is_finite().then(|| (rule.to_string(), error))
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
