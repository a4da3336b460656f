//! A value with its 95% interval.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The standard errors on either side of a 95% interval in a large sample.
pub const NORMAL_95: f64 = 1.959_963_984_540_054;

/// The 97.5th percentile of Student's t with so many degrees of `freedom`.
pub fn student_95(freedom: u64) -> f64 {
    fractional_student_95(freedom as f64)
}

pub(crate) fn fractional_student_95(freedom: f64) -> f64 {
    // Far past this limit statrs loses digits, and at it the percentile is within 0.002% of the normal one.
    let freedom = freedom.clamp(1.0, 100_000.0);
    StudentsT::new(0.0, 1.0, freedom).expect("the degrees of freedom are positive").inverse_cdf(0.975)
}

/// A value, perhaps with its 95% interval. Made from `0.6`, `(0.6, [0.5, 0.7])` or `(0.6, None)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The low and the high end, either of which may be infinite.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// A `value` whose interval runs from `low` to `high`.
    pub fn new(value: f64, low: f64, high: f64) -> Self {
        Self { value, interval: Some([low, high]) }
    }

    /// The `share` of so many independent `trials` that succeeded, with Wilson's interval.
    pub fn share(share: f64, trials: f64) -> Self {
        let pull = NORMAL_95 * NORMAL_95 / trials;
        let reach = (pull * (share * (1.0 - share)).max(0.0) + pull * pull / 4.0).sqrt();
        let [low, high] = [-reach, reach].map(|reach| (share + pull / 2.0 + reach) / (1.0 + pull));
        (share, [low.max(0.0).min(share), high.min(1.0).max(share)]).into()
    }

    /// The `mean` of so many independent `trials`, whose values have this `variance` about it, with Student's interval.
    pub fn mean(mean: f64, variance: f64, trials: f64) -> Self {
        let reach = match trials >= 2.0 {
            true => student_95(trials as u64 - 1) * (variance.max(0.0) / (trials - 1.0)).sqrt(),
            false => f64::INFINITY,
        };
        (mean, [mean - reach, mean + reach]).into()
    }

    /// The ends of the interval, both of which are the value if there is none.
    pub fn ends(self) -> [f64; 2] {
        self.interval.unwrap_or([self.value; 2])
    }

    /// The first of its [`ends`](Self::ends).
    pub fn low(self) -> f64 {
        self.ends()[0]
    }

    /// The second of its [`ends`](Self::ends).
    pub fn high(self) -> f64 {
        self.ends()[1]
    }

    /// The same estimate in another unit, by a function that keeps the order of values.
    #[must_use]
    pub fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        Self { value: convert(self.value), interval: self.interval.map(|ends| ends.map(convert)) }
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
