//! A figure that always has an interval.

/// Elo points for each unit of log odds.
pub(super) const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The Elo lead that a score against so many other sides stands for. Equal agents share the points equally.
pub fn elo_of_score(score: f64, rivals: f64) -> f64 {
    ELO_PER_LOGIT * libm::log(rivals * score / (1.0 - score))
}

/// A figure with its 95% interval. An Elo figure may be infinite, and is never NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// The interval's low end.
    pub low: f64,
    /// The interval's high end.
    pub high: f64,
}

impl Estimate {
    pub(super) fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        Self { value: convert(self.value), low: convert(self.low), high: convert(self.high) }
    }
}

impl From<Estimate> for parlour_report::Estimate {
    fn from(estimate: Estimate) -> Self {
        (estimate.value, [estimate.low, estimate.high]).into()
    }
}
