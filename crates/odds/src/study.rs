//! How much of a result the counts of a hand predict, and rules of thumb made of them.

use parlour_report::{Estimate, NORMAL_95};

use crate::grid::Grid;
use crate::odds::Results;
use crate::rule::{Rule, Worth};
use crate::tally::Sums;
use crate::traits::Traits;
use crate::{By, Odds};

/// Rules with their errors: from no count, from the pips, from all counts but the longest suit, and from all.
pub(crate) type Rules = [(Rule, Estimate); 4];

/// What `--study` adds.
#[derive(Debug)]
pub(crate) struct Study {
    /// The share of the variance of winning that each of [`By::ALL`] accounts for.
    pub explained: [f64; 4],
    /// The share that knowing the whole hand accounts for.
    pub explained_by_hand: f64,
    /// For the chance of winning.
    pub rules: Rules,
    /// For the points, in a game that is played for them.
    pub points_rules: Option<Rules>,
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
        let (variance, sampled) = (variance_of_winning(overall).max(f64::MIN_POSITIVE), results.kind.sampled);
        let explained = By::ALL.map(|by| {
            let spread = |row: &Odds| {
                row.weight * squared_gap([row.win(), variance_of_winning(row)], overall.win(), row.sample)
            };
            (results.by(by).values().map(spread).sum::<f64>() / overall.weight / variance).clamp(0.0, 1.0)
        });
        let (between_hands, _) = mean_square(hands.clone(), Worth::Chance, sampled, |_| overall.win());
        let held_out = hands.filter(|(traits, _)| traits.is_held_out());
        let tested = |counts: usize, worth| {
            let rule = Rule::fit(results, &By::ALL[..counts], worth);
            let (square, error) = mean_square(held_out.clone(), worth, sampled, |traits| rule.guess(traits));
            let root = |square: f64| square.max(0.0).sqrt();
            let interval = sampled.then(|| [-NORMAL_95, NORMAL_95].map(|z| root(square + z * error)));
            (rule, (root(square), interval).into())
        };
        let rules = |worth| [0, 1, 3, 4].map(|counts| tested(counts, worth));
        Self {
            explained,
            explained_by_hand: (between_hands / variance).clamp(0.0, 1.0),
            rules: rules(Worth::Chance),
            points_rules: results.kind.for_points.then(|| rules(Worth::Points)),
            test_hands: held_out.count() as u64,
            pips_by_doubles: Grid::new(results),
        }
    }

    /// The rule to give a player, which is in points if the game is for points.
    pub fn rule_of_thumb(&self) -> &(Rule, Estimate) {
        &self.points_rules.as_ref().unwrap_or(&self.rules)[3]
    }
}

fn variance_of_winning(odds: &Odds) -> f64 {
    odds.win() * (1.0 - odds.win())
}

/// An unbiased estimate of the squared gap between a true mean and `guess`, from the moments of a `sample`.
fn squared_gap([mean, variance]: [f64; 2], guess: f64, sample: Option<f64>) -> f64 {
    (mean - guess).powi(2) - sample.map_or(0.0, |games| variance / (games - 1.0).max(1.0))
}

/// The mean over deals of the squared error of `guess` about a hand's `worth`, and that mean's standard error.
fn mean_square(
    hands: impl Iterator<Item = (Traits, Sums)>,
    worth: Worth,
    sampled: bool,
    guess: impl Fn(Traits) -> f64,
) -> (f64, f64) {
    let (mut count, mut weight, mut sum, mut squares) = (0.0, 0.0, 0.0, 0.0);
    for (traits, sums) in hands {
        let deals = sums.deals as f64;
        let gap = squared_gap(worth.moments(&sums), guess(traits), sampled.then_some(deals));
        (count, weight, sum, squares) =
            (count + 1.0, weight + deals, sum + deals * gap, squares + deals * gap * gap);
    }
    let mean = sum / weight;
    (mean, ((squares / weight - mean * mean).max(0.0) / (count - 1.0)).sqrt())
}
