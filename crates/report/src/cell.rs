//! One value of a table or a plot.

use std::fmt;

use parlour_core::text::thousands;
use serde::{Deserialize, Serialize};

use crate::text::{printable, rounded};
use crate::{Figure, Qualifications};

/// What a table shows in one place. People see it rounded, and a CSV file gets every digit, with an
/// interval in two further columns and any qualifications in a third.
/// Text converts with `into()`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell(pub(crate) Content);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Content {
    Text(String),
    Count(u64),
    Number(Figure, usize),
    Percent(Figure, usize),
}

/// A cell as people see it, without its qualifications.
pub(crate) struct Shown {
    pub value: String,
    /// Empty if there is none.
    pub interval: String,
}

impl Cell {
    /// A whole number, shown with commas between its thousands.
    pub fn count(count: u64) -> Self {
        Self(Content::Count(count))
    }

    /// A number shown to so many `decimals`. NaN is shown as a dash.
    pub fn number(number: impl Into<Figure>, decimals: usize) -> Self {
        Self(Content::Number(number.into(), decimals))
    }

    /// A share from 0 to 1, shown as a percentage to one decimal, or to two if its interval is narrow.
    pub fn percent(share: impl Into<Figure>) -> Self {
        let share = share.into();
        let narrow = share.estimate.interval.is_some_and(|[low, high]| high - low < 0.005);
        Self::percent_to(share, if narrow { 2 } else { 1 })
    }

    /// A share from 0 to 1, shown as a percentage to so many `decimals`.
    pub fn percent_to(share: impl Into<Figure>, decimals: usize) -> Self {
        Self(Content::Percent(share.into(), decimals))
    }

    /// The figure that it shows, unless it is a text or a count.
    pub fn figure(&self) -> Option<&Figure> {
        match &self.0 {
            Content::Number(figure, _) | Content::Percent(figure, _) => Some(figure),
            Content::Text(_) | Content::Count(_) => None,
        }
    }

    /// Adds `qualifications` to its figure, if it shows one.
    pub fn qualify(&mut self, qualifications: &Qualifications) {
        if let Content::Number(figure, _) | Content::Percent(figure, _) = &mut self.0 {
            figure.qualifications.merge(qualifications);
        }
    }

    pub(crate) fn qualifications(&self) -> Qualifications {
        self.figure().map(|figure| figure.qualifications.clone()).unwrap_or_default()
    }

    pub(crate) fn shown(&self) -> Shown {
        let (estimate, decimals, factor, unit) = match &self.0 {
            Content::Text(text) => return Shown { value: printable(text), interval: String::new() },
            Content::Count(count) => return Shown { value: thousands(*count), interval: String::new() },
            Content::Number(figure, decimals) => (figure.estimate, *decimals, 1.0, ""),
            Content::Percent(figure, decimals) => (figure.estimate, *decimals, 100.0, "%"),
        };
        let show =
            |number: f64| rounded(number * factor, decimals) + if number.is_finite() { unit } else { "" };
        // An exact figure's interval would only repeat it.
        let interval = estimate.interval.filter(|[low, high]| low != high);
        let interval = interval.map(|[low, high]| format!("[{}, {}]", show(low), show(high)));
        Shown { value: show(estimate.value), interval: interval.unwrap_or_default() }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self(Content::Text(text))
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shown { value, interval } = self.shown();
        let numbers = if interval.is_empty() { value } else { format!("{value} {interval}") };
        f.pad(&printable(&self.qualifications().after(&numbers)))
    }
}
