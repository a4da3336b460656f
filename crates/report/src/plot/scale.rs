//! An axis fitted to its data, as a coordinate for plotters.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use super::axis::{Axis, Kind};
use super::labels::text_width;
use crate::text::rounded;

/// Values past this are drawn as if they were infinite, so that no difference of two overflows.
const LARGEST: f64 = 1e18;
/// The values at the two ends of any scale.
pub(super) const ENDS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// plotters places the values, and chooses the ticks of an even scale. Its own scales have no place for zero among
/// logarithms, nor for an interval with an infinite end, and its logarithmic ticks leave most of a short scale bare.
#[derive(Clone)]
pub(super) struct Scale {
    pub axis: Axis,
    pub ticks: Vec<f64>,
    least_positive: f64,
    ends: [f64; 2],
}

impl Scale {
    /// A plain scale with no ticks, for rows or columns.
    pub fn between(start: f64, end: f64) -> Self {
        Self { axis: Axis::number(""), ticks: Vec::new(), least_positive: 1.0, ends: [start, end] }
    }

    /// A scale that holds all of `values`, with a little room at each end, and ticks to suit its `length`.
    pub fn fit(axis: &Axis, values: impl Iterator<Item = f64>, length: f64) -> Self {
        let max_ticks = ((length / 42.0) as usize).clamp(3, 11);
        let mut values: Vec<f64> = values.filter(|value| value.abs() < LARGEST).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let least_positive = values.iter().copied().find(|&value| value > 1.0 / LARGEST).unwrap_or(1.0);
        let mut scale = Self { axis: axis.clone(), least_positive, ..Self::between(0.0, 1.0) };
        let low = scale.stretch(values.first().copied().unwrap_or(0.0));
        let high = scale.stretch(values.last().copied().unwrap_or(1.0));
        let flat = high - low <= 1e-9 * high.abs().max(1e-3);
        let room = if flat { (high.abs() * 0.1).max(0.05) } else { (high - low) * 0.03 };
        scale.ends = [low - room, high + room];
        scale.ticks = RangedCoordf64::from(low - room..high + room).key_points(max_ticks);
        if axis.kind == Kind::Log {
            let label_width = text_width(&rounded(10f64.powf(high), 0)).max(30.0) + 20.0;
            scale.ticks = scale.log_ticks(values, (high - low) * label_width / length);
        } else if axis.kind == Kind::Number && !flat && values.iter().all(|value| value.fract() == 0.0) {
            scale.ticks.retain(|&tick| decimals_of(tick) == 0);
        }
        scale
    }

    /// A value, to about three digits of the scale's length.
    pub fn show(&self, value: f64) -> String {
        let length = if self.axis.kind == Kind::Log { value } else { self.ends[1] - self.ends[0] };
        match self.axis.is_percent() {
            true => crate::Cell::percent_to(value, if length < 0.05 { 2 } else { 1 }).to_string(),
            false => rounded(value, (2.0 - length.log10()).ceil().clamp(0.0, 6.0) as usize),
        }
    }

    fn stretch(&self, value: f64) -> f64 {
        match self.axis.kind {
            Kind::Log if value > 1.0 / LARGEST => value.log10(),
            Kind::Log if value.is_finite() => self.least_positive.log10() - 0.6,
            _ => value,
        }
    }

    /// The values themselves if they are round and a `gap` apart, or else round numbers that are.
    fn log_ticks(&self, values: Vec<f64>, gap: f64) -> Vec<f64> {
        let apart = |pair: &[f64]| self.stretch(pair[1]) - self.stretch(pair[0]) > gap;
        if values.windows(2).all(apart) && values.iter().all(|&value| decimals_of(value) < 6) {
            return values;
        }
        let (first, last) = (self.least_positive.log10() - 0.1, self.ends[1]);
        let leading: &[f64] = if gap > 0.3 { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let powers = (first as i32 - 1..=last as i32).map(|power| 10f64.powi(power));
        let round = powers.flat_map(|power| leading.iter().map(move |digit| digit * power));
        let first = first.max(self.ends[0]);
        let mut ticks: Vec<_> = round.filter(|tick| (first..=last).contains(&tick.log10())).collect();
        if ticks.len() < 2 && first < last {
            // So short a scale is all but even.
            ticks = RangedCoordf64::from(10f64.powf(first)..10f64.powf(last)).key_points(6);
        }
        if values[0] <= 0.0 {
            ticks.insert(0, 0.0);
        }
        ticks.dedup_by(|next, kept| !apart(&[*kept, *next]));
        ticks
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limits: (i32, i32)) -> i32 {
        let share = (self.stretch(*value) - self.ends[0]) / (self.ends[1] - self.ends[0]);
        RangedCoordf64::from(0.0..1.0).map(&share.clamp(0.0, 1.0), limits)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        ENDS[0]..ENDS[1]
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, &tick: &f64) -> String {
        let (factor, unit) = match (self.axis.kind, self.ends[0].abs().max(self.ends[1].abs())) {
            (Kind::Log, _) => return rounded(tick, decimals_of(tick)),
            (Kind::Percent, _) => (100.0, "%"),
            _ if tick.abs() < 1e-9 => return "0".into(),
            (_, 2e6..) => (1e-6, "M"),
            (_, 1e4..) => (1e-3, "k"),
            _ => (1.0, ""),
        };
        let decimals = self.ticks.iter().map(|tick| decimals_of(tick * factor)).max().unwrap_or(0);
        rounded(tick * factor, decimals) + unit
    }
}

/// How many decimals it takes to write a round number.
fn decimals_of(number: f64) -> usize {
    let is_whole = |scaled: f64| (scaled - scaled.round()).abs() < 1e-6;
    (0..10).find(|&decimals| is_whole(number * 10f64.powi(decimals as i32))).unwrap_or(10)
}

#[test]
fn a_short_logarithmic_scale_still_has_two_ticks() {
    for values in [[3.61234567, 3.9, 4.4], [0.011234567, 0.02, 0.031], [620.1234567, 700.0, 1400.0]] {
        let ticks = Scale::fit(&Axis::log(""), values.into_iter(), 400.0).ticks;
        assert!(ticks.len() >= 2, "{values:?} has {ticks:?}");
    }
}

#[test]
fn a_logarithmic_scale_that_holds_zero_has_its_tick_there() {
    for values in [[0.0, 1.0, 1000.0], [0.0, 620.1234567, 700.0], [0.0, 1e-4, 1.1e-4], [0.0, 3.0, 4e9]] {
        for length in [130.0, 760.0] {
            let ticks = Scale::fit(&Axis::log(""), values.into_iter(), length).ticks;
            assert!(ticks[0] == 0.0 && ticks.len() >= 2, "{values:?} has {ticks:?}");
        }
    }
}
