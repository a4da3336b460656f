//! How a job's result is shown.

use std::ops::Deref;
use std::path::PathBuf;

use parlour_report::{Block, Cell, Figure, Qualifications, Section};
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

    /// An exact figure is worth another decimal.
    pub fn cell(&self) -> Cell {
        match self.figure.estimate.interval {
            Some(_) => Cell::percent(self.figure.clone()),
            None => Cell::percent_to(self.figure.clone(), 2),
        }
    }
}

impl Output {
    /// A result with no sections.
    pub fn new(json: Value, text: String) -> Self {
        Self { json, text, ..Self::default() }
    }

    /// A result whose text is its sections without their plots.
    pub(crate) fn of(json: Value, sections: Vec<Section>) -> Self {
        let text = sections.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        Self { json, text, sections, ..Self::default() }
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

    /// Adds `qualifications` to its JSON alone, for a result whose figures carry them already.
    pub(crate) fn list(&mut self, qualifications: &Qualifications) {
        if let Value::Object(keys) = &mut self.json {
            qualifications.insert_into(keys);
        }
    }

    /// Adds `qualifications` to its JSON and to every figure that a report shows.
    pub(crate) fn qualify(&mut self, qualifications: &Qualifications) {
        self.list(qualifications);
        self.sections = self.sections.drain(..).map(|section| section.qualified(qualifications)).collect();
        self.figures.main.iter_mut().for_each(|main| main.figure.qualifications.merge(qualifications));
        self.figures.columns.iter_mut().for_each(|(_, cell)| cell.qualify(qualifications));
    }

    /// Says everywhere that an earlier `release` made it.
    pub(crate) fn mark_release(&mut self, release: &str) {
        self.qualify(&Qualifications::of_release(Some(release)));
        if let Some(first) = self.sections.first_mut() {
            first.blocks.insert(0, Block::Paragraph(format!("This result was made by parlour {release}.")));
        }
    }

    /// The earlier release that made it, if one did.
    pub(crate) fn earlier_release(&self) -> Option<&str> {
        let mut listed = self.json["qualifications"].as_array().into_iter().flatten();
        let of_main = || self.figures.main.as_ref()?.figure.qualifications.earlier_release();
        listed.find_map(|qualification| qualification["release"].as_str()).or_else(of_main)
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
