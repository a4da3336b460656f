//! One value of a table or a plot.

use std::fmt;

use parlour_core::text::thousands;
use serde::{Deserialize, Serialize};

/// A value, perhaps with its 95% interval. Made from `0.6`, `(0.6, [0.5, 0.7])` or `(0.6, None)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The low and the high end, either of which may be infinite.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// The `share` of so many independent `trials` that succeeded, with Wilson's interval.
    pub fn share(share: f64, trials: f64) -> Self {
        const Z_95: f64 = 1.959_964;
        let pull = Z_95 * Z_95 / trials;
        let reach = (pull * (share * (1.0 - share)).max(0.0) + pull * pull / 4.0).sqrt();
        let [low, high] = [-reach, reach].map(|reach| (share + pull / 2.0 + reach) / (1.0 + pull));
        (share, [low.max(0.0).min(share), high.min(1.0).max(share)]).into()
    }

    /// The value, and then the ends of the interval if there is one.
    pub(crate) fn numbers(self) -> impl Iterator<Item = f64> {
        [self.value].into_iter().chain(self.interval.into_iter().flatten())
    }
}

impl From<f64> for Estimate {
    fn from(value: f64) -> Self {
        Self { value, interval: None }
    }
}

impl<I: Into<Option<[f64; 2]>>> From<(f64, I)> for Estimate {
    fn from((value, interval): (f64, I)) -> Self {
        Self { value, interval: interval.into() }
    }
}

/// What a table shows in one place. People see it rounded, and a CSV file gets every digit, with an
/// interval in two further columns. Text converts with `into()`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell(pub(crate) Content);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Content {
    Text(String),
    Count(u64),
    Number(Estimate, usize),
    Percent(Estimate, usize),
}

impl Cell {
    /// A whole number, shown with commas between its thousands.
    pub fn count(count: u64) -> Self {
        Self(Content::Count(count))
    }

    /// A number shown to so many `decimals`. NaN is shown as a dash.
    pub fn number(number: impl Into<Estimate>, decimals: usize) -> Self {
        Self(Content::Number(number.into(), decimals))
    }

    /// A share from 0 to 1, shown as a percentage to one decimal, or to two if its interval is narrow.
    pub fn percent(share: impl Into<Estimate>) -> Self {
        let share = share.into();
        let narrow = share.interval.is_some_and(|[low, high]| high - low < 0.005);
        Self::percent_to(share, if narrow { 2 } else { 1 })
    }

    /// A share from 0 to 1, shown as a percentage to so many `decimals`.
    pub fn percent_to(share: impl Into<Estimate>, decimals: usize) -> Self {
        Self(Content::Percent(share.into(), decimals))
    }

    pub(crate) fn interval(&self) -> Option<[f64; 2]> {
        match &self.0 {
            Content::Number(estimate, _) | Content::Percent(estimate, _) => estimate.interval,
            Content::Text(_) | Content::Count(_) => None,
        }
    }

    /// The value and the interval, as people see them. The second is empty if there is none.
    pub(crate) fn shown(&self) -> (String, String) {
        let (estimate, decimals, factor, unit) = match &self.0 {
            Content::Text(text) => return (crate::printable(text), String::new()),
            Content::Count(count) => return (thousands(*count), String::new()),
            Content::Number(estimate, decimals) => (estimate, *decimals, 1.0, ""),
            Content::Percent(estimate, decimals) => (estimate, *decimals, 100.0, "%"),
        };
        let show =
            |number: f64| rounded(number * factor, decimals) + if number.is_finite() { unit } else { "" };
        // An exact figure's interval would only repeat it.
        let interval = estimate.interval.filter(|[low, high]| low != high);
        let interval = interval.map(|[low, high]| format!("[{}, {}]", show(low), show(high)));
        (show(estimate.value), interval.unwrap_or_default())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self(Content::Text(text))
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, interval) = self.shown();
        if interval.is_empty() { f.pad(&value) } else { f.pad(&format!("{value} {interval}")) }
    }
}

pub(crate) fn rounded(number: f64, decimals: usize) -> String {
    if number.is_nan() {
        return "–".into();
    }
    let digits = if number.is_finite() { format!("{:.decimals$}", number.abs()) } else { "∞".into() };
    let sign = if number < 0.0 && digits.contains(|c| !matches!(c, '0' | '.')) { "-" } else { "" };
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let whole = whole.parse().ok().filter(|&whole| whole > 9999).map_or_else(|| whole.to_owned(), thousands);
    format!("{sign}{whole}{fraction}")
}
