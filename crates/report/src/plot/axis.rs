//! From values to places on the picture.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use serde::{Deserialize, Serialize};

use crate::cell::{Cell, rounded};

/// Values past this are drawn as if they were infinite, so that no difference of two overflows.
const LARGEST: f64 = 1e18;

/// What a direction of a plot measures. Its range comes from the data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// What is written beside it.
    pub label: String,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Number,
    Percent,
    Log,
}

impl Axis {
    /// Plain numbers.
    pub fn number(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Number }
    }

    /// Shares from 0 to 1, shown as percentages.
    pub fn percent(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Percent }
    }

    /// Numbers on a logarithmic scale. Zero gets a place of its own, before the rest.
    pub fn log(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Log }
    }

    /// Whether its values are shares from 0 to 1.
    pub fn is_percent(&self) -> bool {
        self.kind == Kind::Percent
    }

    /// A scale that holds all of `values`, with a little room at each end.
    pub(super) fn fit(&self, values: impl IntoIterator<Item = f64>) -> Scale {
        let mut values: Vec<f64> = values.into_iter().filter(|value| value.abs() < LARGEST).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let least_positive = values.iter().copied().find(|&value| value > 0.0).unwrap_or(1.0);
        let mut scale = Scale { kind: self.kind, least_positive, ends: [0.0, 1.0], ticks: Vec::new() };
        let low = scale.stretch(values.first().copied().unwrap_or(0.0));
        let high = scale.stretch(values.last().copied().unwrap_or(1.0));
        let flat = high - low <= 1e-9 * high.abs().max(1e-3);
        let room = if flat { (high.abs() * 0.1).max(0.05) } else { (high - low) * 0.03 };
        scale.ends = [low - room, high + room];
        scale.ticks = match self.kind {
            Kind::Log => scale.log_ticks(&values),
            Kind::Number | Kind::Percent => scale.even_ticks(&values),
        };
        scale
    }
}

pub(super) struct Scale {
    kind: Kind,
    least_positive: f64,
    ends: [f64; 2],
    /// The values to mark, with their labels.
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Where `value` lies between two coordinates. What is off the scale lies at its end.
    pub fn place(&self, value: f64, [from, to]: [f64; 2]) -> f64 {
        let share = (self.stretch(value) - self.ends[0]) / (self.ends[1] - self.ends[0]);
        from + (to - from) * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }

    /// A value, to about three digits of the scale's length.
    pub fn show(&self, value: f64) -> String {
        let length = if self.kind == Kind::Log { value } else { self.ends[1] - self.ends[0] };
        match self.kind {
            Kind::Percent => Cell::percent_to(value, if length < 0.05 { 2 } else { 1 }).to_string(),
            Kind::Number | Kind::Log => {
                rounded(value, (2.0 - length.log10()).ceil().clamp(0.0, 6.0) as usize)
            }
        }
    }

    fn stretch(&self, value: f64) -> f64 {
        match self.kind {
            Kind::Log if value > 0.0 => value.log10(),
            Kind::Log => self.least_positive.log10() - 0.6,
            Kind::Number | Kind::Percent => value,
        }
    }

    fn even_ticks(&self, values: &[f64]) -> Vec<(f64, String)> {
        let mut ticks = RangedCoordf64::from(self.ends[0]..self.ends[1]).key_points(11);
        if self.kind == Kind::Number && values.len() > 1 && values.iter().all(|value| value.fract() == 0.0) {
            ticks.retain(|tick| (tick - tick.round()).abs() < 1e-6);
        }
        let largest = self.ends[0].abs().max(self.ends[1].abs());
        let (factor, unit) = match self.kind {
            Kind::Percent => (100.0, "%"),
            _ if largest >= 2e6 => (1e-6, "M"),
            _ if largest >= 1e4 => (1e-3, "k"),
            _ => (1.0, ""),
        };
        let decimals = ticks.iter().map(|tick| decimals_of(tick * factor)).max().unwrap_or(0);
        let label = |tick: f64| match tick.abs() < 1e-9 && self.kind == Kind::Number {
            true => "0".into(),
            false => rounded(tick * factor, decimals) + unit,
        };
        ticks.into_iter().map(|tick| (tick, label(tick))).collect()
    }

    /// The values themselves if they are few, round and far apart, or else the round numbers among them.
    fn log_ticks(&self, values: &[f64]) -> Vec<(f64, String)> {
        let [low, high] = self.ends;
        let apart = |pair: &[f64]| self.stretch(pair[1]) - self.stretch(pair[0]) > (high - low) / 15.0;
        let ticks = if values.windows(2).all(apart) && values.iter().all(|&value| decimals_of(value) < 6) {
            values.to_vec()
        } else {
            let leading: &[f64] = if high - low > 3.5 { &[1.0] } else { &[1.0, 2.0, 5.0] };
            let powers = (low.floor() as i32..=high.ceil() as i32).step_by((high - low) as usize / 9 + 1);
            let round = powers.flat_map(|power| leading.iter().map(move |digit| digit * 10f64.powi(power)));
            let has_zero = values.first().is_some_and(|&value| value <= 0.0);
            let first = if has_zero { self.least_positive.log10() - 0.1 } else { low };
            let round = round.filter(|tick| (first..=high).contains(&tick.log10()));
            has_zero.then_some(0.0).into_iter().chain(round).collect()
        };
        ticks.into_iter().map(|tick| (tick, rounded(tick, decimals_of(tick)))).collect()
    }
}

/// How many decimals it takes to write a round number.
fn decimals_of(number: f64) -> usize {
    let is_whole = |scaled: f64| (scaled - scaled.round()).abs() < 1e-6;
    (0..10).find(|&decimals| is_whole(number * 10f64.powi(decimals as i32))).unwrap_or(10)
}
