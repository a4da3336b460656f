//! What a direction of a plot measures.

use serde::{Deserialize, Serialize};

/// What a direction of a plot measures. Its range comes from the data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// What is written beside it.
    pub label: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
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
}
