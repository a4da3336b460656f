//! How a job's result is shown.

use std::ops::Deref;
use std::path::PathBuf;

use parlour_report::{Cell, Estimate, Section};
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
    /// What the main figure measures, and its value: a share from 0 to 1.
    pub main: Option<(String, Estimate)>,
    /// The run's other numbers, by their headings.
    pub columns: Vec<(String, Cell)>,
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
        let columns = columns.into_iter().map(|(heading, cell)| (heading.into(), cell)).collect();
        Self { figures: Figures { main, columns }, ..self }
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
