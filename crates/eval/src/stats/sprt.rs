//! The sequential probability ratio test.

use std::str::FromStr;

use parlour_core::text::quote;
use parlour_core::{Error, Result};
use serde::Serialize;

/// Beyond this, a bound is a score too near 0 or 1 to mean anything.
const WIDEST_BOUND: f64 = 1000.0;

/// A test of "A leads by `elo1`" against "A leads by `elo0`", with both error rates at 5%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    bounds: [f64; 2],
    model: SprtModel,
}

/// The unit of a [`Sprt`]'s bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SprtModel {
    /// Elo that stands for a score, as in every other figure.
    #[default]
    Logistic,
    /// Elo that stands for a lead in standard deviations of a game, which is fastchess's default. The length of a
    /// test then does not depend on how many games are drawn.
    Normalised,
}

/// What a [`Sprt`] makes of the games so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// The upper bound holds.
    Accept,
    /// The lower bound holds.
    Reject,
    /// It cannot tell yet.
    Continue,
}

impl Sprt {
    /// Wald's threshold, ln(0.95 / 0.05).
    pub const THRESHOLD: f64 = 2.944_438_979_166_440_3;

    /// A test between two leads in logistic Elo, the lower first.
    pub fn new(elo0: f64, elo1: f64) -> Result<Self> {
        if !(elo0.abs() <= WIDEST_BOUND && elo1.abs() <= WIDEST_BOUND) {
            return Err(Error::usage(format!(
                "each bound must be from -{WIDEST_BOUND} to {WIDEST_BOUND} Elo"
            )));
        }
        if elo0 >= elo1 {
            return Err(Error::usage(format!(
                "ELO0 must be below ELO1, as in 0,10, and {elo0} is not below {elo1}"
            )));
        }
        Ok(Self { bounds: [elo0, elo1], model: SprtModel::default() })
    }

    /// The same bounds in the Elo of another `model`.
    #[must_use]
    pub fn with_model(self, model: SprtModel) -> Self {
        Self { model, ..self }
    }

    /// The unit of its bounds.
    pub fn model(self) -> SprtModel {
        self.model
    }

    /// `elo0` and `elo1`.
    pub fn bounds(self) -> [f64; 2] {
        self.bounds
    }
}

impl FromStr for SprtModel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.trim().to_lowercase().as_str() {
            "logistic" => Ok(Self::Logistic),
            "normalised" | "normalized" => Ok(Self::Normalised),
            _ => Err(Error::usage(format!("{} should be logistic or normalised", quote(name)))),
        }
    }
}

impl Decision {
    /// The decision at a log-likelihood ratio.
    pub fn at(llr: f64) -> Self {
        match llr.abs() >= Sprt::THRESHOLD {
            true if llr > 0.0 => Self::Accept,
            true => Self::Reject,
            false => Self::Continue,
        }
    }

    /// `accept`, `reject` or `continue`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Reject => "reject",
            Self::Continue => "continue",
        }
    }
}
