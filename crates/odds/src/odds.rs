//! Chances from weighted results, with their intervals.

use std::collections::BTreeMap;

use parlour_report::Estimate;
use serde_json::{Map, Value, json};

use crate::By;
use crate::evidence::Evidence;
use crate::tally::Sums;
use crate::traits::Traits;

/// A seat's chances over some deals.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Odds {
    /// The deals that were solved or played.
    pub deals: u64,
    /// The chances of a win, a draw and a loss.
    pub chances: [f64; 3],
    /// The wins, draws and losses, if each deal had one result and all weigh the same.
    pub counts: Option<[u64; 3]>,
    /// The chance that the game is blocked, if the method tells.
    pub blocked: Option<f64>,
    /// In a game for points, the mean that the seat's side wins a game, less what it gives away.
    pub points: Option<Estimate>,
    /// If sampled, the size of an unweighted sample that would be as precise (Kish).
    pub(crate) sample: Option<f64>,
    /// The summed weights of the deals.
    pub(crate) weight: f64,
}

impl Odds {
    /// One of its chances, with Wilson's interval if it is sampled.
    pub fn estimate(&self, chance: f64) -> Estimate {
        self.sample.map_or(chance.into(), |games| Estimate::share(chance, games))
    }

    /// The odds over the weighted deals of `evidence`, if it has any.
    pub(crate) fn given(evidence: &Evidence, kind: Kind) -> Option<Self> {
        let [win, draw, loss, blocked] = evidence.chances();
        let sample = kind.sampled.then(|| evidence.effective_size());
        (evidence.deals > 0).then(|| Self {
            deals: evidence.deals,
            chances: [win, draw, loss],
            counts: evidence.counts(),
            blocked: kind.tells_blocks.then_some(blocked),
            points: kind.for_points.then(|| mean(evidence.points(), sample)),
            sample,
            weight: evidence.weight(),
        })
    }

    /// The chance of a win, and half that of a draw.
    pub fn score(&self) -> f64 {
        self.chances[0] + self.chances[1] / 2.0
    }

    /// What the seat plays for: its points, or else its score.
    pub fn merit(&self) -> f64 {
        self.points.map_or(self.score(), |points| points.value)
    }

    pub(crate) fn win(&self) -> f64 {
        self.chances[0]
    }

    /// Its keys in the JSON of `parlour odds`.
    pub fn json(&self) -> Map<String, Value> {
        let mut object = Map::new();
        object.insert("exact".into(), json!(self.sample.is_none()));
        object.insert("deals".into(), json!(self.deals));
        let chances = ["win", "draw", "loss"].into_iter().zip(self.chances);
        for (name, chance) in chances.chain(self.blocked.map(|chance| ("blocked", chance))) {
            object.insert(name.into(), json!(chance));
            object.extend(self.estimate(chance).interval.map(|ends| (format!("{name}_ci"), json!(ends))));
        }
        if let Some(Estimate { value, interval }) = self.points {
            object.insert("points".into(), json!(value));
            object.extend(interval.map(|ends| ("points_ci".into(), json!(ends))));
        }
        object.extend(self.counts.map(|counts| ("counts".into(), json!(counts))));
        object
    }
}

/// A mean, with an interval if it comes from a `sample`.
fn mean([mean, variance]: [f64; 2], sample: Option<f64>) -> Estimate {
    sample.map_or(mean.into(), |games| Estimate::mean(mean, variance, games))
}

/// The results of the hands that have the same traits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Group {
    pub traits: Traits,
    pub sums: Sums,
    /// What each of its deals weighs: 1, unless the deals were drawn by strata.
    pub weight: f64,
}

/// What a method tells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kind {
    pub sampled: bool,
    /// Whether it tells which games are blocked.
    pub tells_blocks: bool,
    pub for_points: bool,
}

/// All the results of a question.
#[derive(Debug)]
pub(crate) struct Results {
    pub groups: Vec<Group>,
    pub kind: Kind,
}

impl Results {
    /// The odds of the hands that pass `test`, if there are any.
    pub fn such_that(&self, test: impl Fn(Traits) -> bool) -> Option<Odds> {
        let groups: Vec<_> = self.groups.iter().filter(|group| test(group.traits)).collect();
        let first_weight = groups.first()?.weight;
        let (mut plain, mut totals, mut weight, mut squares) = (Sums::default(), [0.0; 4], 0.0, 0.0);
        for group in &groups {
            plain.merge(&group.sums);
            totals.iter_mut().zip(group.sums.totals()).for_each(|(total, sum)| *total += group.weight * sum);
            weight += group.weight * group.sums.deals as f64;
            squares += group.weight * group.weight * group.sums.deals as f64;
        }
        let even = groups.iter().all(|group| group.weight == first_weight);
        let shares = if even {
            plain.totals().map(|sum| sum / plain.deals as f64)
        } else {
            totals.map(|sum| sum / weight)
        };
        let [win, draw, loss, blocked] = shares.map(|share| share.min(1.0));
        let sample =
            self.kind.sampled.then(|| if even { plain.deals as f64 } else { weight * weight / squares });
        let points = self.kind.for_points.then(|| {
            let points =
                groups.iter().map(|group| group.weight * group.sums.points()[0]).sum::<f64>() / weight;
            // A deal's error counts in the mean by its weight, and so in the variance by the square of that.
            let spread = |group: &&Group| {
                let [sum, square] = group.sums.points();
                group.weight.powi(2)
                    * (square - 2.0 * points * sum + points * points * group.sums.deals as f64)
            };
            mean([points, groups.iter().map(spread).sum::<f64>() / squares], sample)
        });
        Some(Odds {
            deals: plain.deals,
            chances: [win, draw, loss],
            counts: (even && !plain.fractional)
                .then(|| [0, 1, 2].map(|verdict| plain.totals()[verdict].round() as u64)),
            blocked: self.kind.tells_blocks.then_some(blocked),
            points,
            sample,
            weight,
        })
    }

    /// The odds for each value of a count.
    pub fn by(&self, by: By) -> BTreeMap<u32, Odds> {
        let most = self.groups.iter().map(|group| group.traits.count(by)).max().unwrap_or(0);
        (0..=most).filter_map(|key| Some((key, self.such_that(|traits| traits.count(by) == key)?))).collect()
    }
}
