//! The sequential probability ratio test.

use parlour_core::{Error, Result};

/// Beyond this, a bound is a score too near 0 or 1 to mean anything.
const WIDEST_BOUND: f64 = 1000.0;

/// A test of "A leads by `elo1`" against "A leads by `elo0`", with both error rates at 5%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    bounds: [f64; 2],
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

    /// A test between two Elo leads, the lower first.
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
        Ok(Self { bounds: [elo0, elo1] })
    }

    /// `elo0` and `elo1`.
    pub fn bounds(self) -> [f64; 2] {
        self.bounds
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
