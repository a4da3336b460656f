//! A result with all that must be said of it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Estimate, Qualification, Qualifications};

/// An estimate with its qualifications, which every table, plot, CSV file and summary then shows.
/// Whatever makes an [`Estimate`] also makes a figure that has none.
///
/// ```
/// use parlour_report::{Cell, Figure, Qualification};
///
/// let score = Figure::from((0.52, [0.5, 0.54])).with(Qualification::LowerBound);
/// assert_eq!(Cell::percent(score).to_string(), "52.0% [50.0%, 54.0%] (a lower bound)");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// Its value and its interval.
    pub estimate: Estimate,
    /// What a reader must know besides.
    pub qualifications: Qualifications,
}

impl Figure {
    /// An `estimate` of which all these `qualifications` hold.
    pub fn new(estimate: impl Into<Estimate>, qualifications: &Qualifications) -> Self {
        Self { estimate: estimate.into(), qualifications: qualifications.clone() }
    }

    /// The same figure with one more qualification.
    #[must_use]
    pub fn with(mut self, qualification: Qualification) -> Self {
        self.qualifications.add(qualification);
        self
    }

    /// The same figure in another unit, by a function that keeps the order of values.
    #[must_use]
    pub fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        Self { estimate: self.estimate.map(convert), ..self }
    }

    /// Sets `KEY` and `KEY_ci` in a JSON `object`, and adds to its list `qualifications` those that it lacks.
    /// An infinite number becomes `null`, and the interval of an exact figure has no width.
    pub fn insert_into(&self, object: &mut Map<String, Value>, key: &str) {
        // Adding zero turns -0 into 0.
        object.insert(key.into(), json!(self.estimate.value + 0.0));
        object.insert(format!("{key}_ci"), json!(self.estimate.ends()));
        self.qualifications.insert_into(object);
    }
}

impl<E: Into<Estimate>> From<E> for Figure {
    fn from(estimate: E) -> Self {
        Self { estimate: estimate.into(), qualifications: Qualifications::default() }
    }
}
