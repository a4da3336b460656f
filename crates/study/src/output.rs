//! How a job's result is shown.

use std::ops::Deref;
use std::path::PathBuf;

use parlour_report::{Cell, Estimate, Figure, Section};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A job's result.
pub trait Present {
    /// The result in each form that it is shown in.
    fn output(&self) -> Output;
}

/// The result of a command, in each form that it is shown in.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// One object, for `--json`.
    pub json: Value,
    /// For a person at a terminal.
    pub text: String,
    /// For the report of an experiment.
    pub sections: Vec<Section>,
    /// Whether the command did its work and found a fault, which gives exit status 1.
    pub failed: bool,
    pub(crate) figures: Figures,
}

/// What the runs of a sweep are compared by.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Figures {
    pub main: Option<Headline>,
    /// The run's other numbers, by their headings.
    pub columns: Vec<(String, Cell)>,
}

/// The main figure of a result: a share from 0 to 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Headline {
    /// What it measures. Only figures of one measure are plotted together.
    pub measure: String,
    pub figure: Figure,
    /// Whether a half means that the sides are even.
    pub is_score: bool,
}

impl Headline {
    pub fn share(measure: impl Into<String>, figure: impl Into<Figure>) -> Self {
        Self { measure: measure.into(), figure: figure.into(), is_score: false }
    }

    pub fn score(measure: impl Into<String>, figure: impl Into<Figure>) -> Self {
        Self { is_score: true, ..Self::share(measure, figure) }
    }
}

impl Output {
    /// A result with no sections.
    #[doc(hidden)]
    pub fn new(json: Value, text: String) -> Self {
        Self { json, text, ..Self::default() }
    }

    /// A result whose text is its sections without their plots.
    pub(crate) fn of(json: Value, sections: Vec<Section>) -> Self {
        let text = sections.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        Self { json, text, sections, ..Self::default() }
    }

    pub(crate) fn compared_by<'a>(
        self,
        main: Option<(String, Estimate)>,
        columns: impl IntoIterator<Item = (&'a str, Cell)>,
    ) -> Self {
        let output = self.with_columns(columns);
        match main {
            Some((measure, figure)) if measure.starts_with("Score") => {
                output.with_headline(Headline::score(measure, figure))
            }
            Some((measure, figure)) => output.with_headline(Headline::share(measure, figure)),
            None => output,
        }
    }

    /// Sets the figure that an experiment plots, averages over seeds and puts in its summary.
    pub(crate) fn with_headline(mut self, headline: Headline) -> Self {
        self.figures.main = Some(headline);
        self
    }

    /// Sets the run's other numbers in an experiment's table. Runs that have none are not set side by side.
    pub(crate) fn with_columns<'a>(mut self, columns: impl IntoIterator<Item = (&'a str, Cell)>) -> Self {
        self.figures.columns = columns.into_iter().map(|(heading, cell)| (heading.into(), cell)).collect();
        self
    }
}

/// A result, with the files that the job wrote for the user.
#[non_exhaustive]
pub struct Saved<R> {
    /// The result itself.
    pub result: R,
    /// The report, if the job had a folder.
    pub report: Option<PathBuf>,
}

impl<R> Deref for Saved<R> {
    type Target = R;

    fn deref(&self) -> &R {
        &self.result
    }
}

impl<R> Saved<R> {
    /// `output`, ending with where the report is.
    pub(crate) fn pointing_to_report(&self, mut output: Output) -> Output {
        output.text.extend(self.report.iter().map(|page| format!("\nReport: {}\n", page.display())));
        output
    }
}
