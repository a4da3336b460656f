//! One value of a table or a plot.

use std::fmt;

use parlour_core::text::thousands;
use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;
use crate::text::{printable, rounded};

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
            Content::Text(text) => return (printable(text), String::new()),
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
