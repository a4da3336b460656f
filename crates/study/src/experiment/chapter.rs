//! What one step adds to the report.

use parlour_core::text;
use parlour_report::{Block, Cell, Qualifications, Section};

use super::file::Step;
use super::overlay::{Overlay, lowered, name};
use super::plan::Run;
use crate::Output;
use crate::differences::Difference;

/// A step with the outputs of its runs.
pub(super) struct Chapter<'a> {
    pub step: &'a Step,
    runs: &'a [Run],
    outputs: Vec<Output>,
    pub title: String,
    /// Whether the title is other than that of a lone run's own section.
    is_retitled: bool,
}

impl<'a> Chapter<'a> {
    pub fn new(step: &'a Step, runs: &'a [Run], outputs: Vec<Output>) -> Self {
        let own_title = outputs[0].sections.first().filter(|_| runs.len() == 1).map(|section| &section.title);
        let title = step.title.as_ref().or(own_title).unwrap_or(&step.name).clone();
        Self { step, runs, outputs, title, is_retitled: step.title.is_some() || runs.len() > 1 }
    }

    /// Adds the step's name to each title that several `chapters` have.
    pub fn tell_apart(chapters: &mut [Self]) {
        let titles: Vec<_> = chapters.iter().map(|chapter| chapter.title.clone()).collect();
        for chapter in chapters {
            if titles.iter().filter(|title| **title == chapter.title).count() > 1 {
                chapter.title += &format!(" ({})", chapter.step.name);
                chapter.is_retitled = true;
            }
        }
    }

    /// Runs with no figures to compare, such as tournaments, whose ratings share no scale, are not overlaid.
    fn overlay(&self) -> Option<Overlay<'_>> {
        let can_compare = self.outputs.iter().all(|output| !output.figures.columns.is_empty());
        (self.runs.len() > 1 && can_compare).then(|| Overlay::new(&self.title, self.runs, &self.outputs))
    }

    /// What follows the title or a measure to say which run is meant.
    fn label(&self, run: &Run) -> String {
        if self.runs.len() == 1 { String::new() } else { format!(", {}", name(&run.labels)) }
    }

    /// The name and the value of each figure for the summary.
    pub fn headlines(&self) -> Vec<(String, Cell)> {
        if let Some(overlay) = self.overlay() {
            let differences = overlay.differences();
            return overlay
                .headlines()
                .into_iter()
                .chain(differences.iter().map(Difference::headline))
                .collect();
        }
        let of_run =
            |(run, output)| headline(output).map(|(measure, value)| (measure + &self.label(run), value));
        self.runs.iter().zip(&self.outputs).filter_map(of_run).collect()
    }

    pub fn differences(&self) -> Vec<Difference> {
        self.overlay().map(|overlay| overlay.differences()).unwrap_or_default()
    }

    pub fn sections(&self) -> Vec<Section> {
        let own_sections = |(run, output): (&Run, &Output)| match self.is_retitled {
            true => retitled(output.sections.clone(), self.title.clone() + &self.label(run)),
            false => output.sections.clone(),
        };
        let mut sections = match self.overlay() {
            Some(overlay) => vec![introduced(overlay.section(), self.step)],
            None => self.runs.iter().zip(&self.outputs).flat_map(own_sections).collect(),
        };
        if let (Some(about), Some(first)) = (&self.step.about, sections.first_mut()) {
            first.blocks.splice(..0, paragraphs(about));
        }
        sections
    }
}

/// A run's main figure, or else the first that it shows.
fn headline(output: &Output) -> Option<(String, Cell)> {
    if let Some(main) = &output.figures.main {
        return Some((main.measure.clone(), main.cell()));
    }
    let mut blocks = output.sections.iter().flat_map(|section| &section.blocks);
    let Some(Block::Figure(measure, value)) = blocks.find(|block| matches!(block, Block::Figure(..))) else {
        return None;
    };
    // A text cannot carry a qualification as a number does.
    let value = match output.earlier_release() {
        release @ Some(_) if value.figure().is_none() => {
            Qualifications::of_release(release).after(&value.to_string()).into()
        }
        _ => value.clone(),
    };
    Some((measure.clone(), value))
}

/// A command's sections under a step's title. Its tables and plots also become files, so they repeat it.
fn retitled(mut sections: Vec<Section>, title: String) -> Vec<Section> {
    for block in sections.iter_mut().flat_map(|section| &mut section.blocks) {
        match block {
            Block::Table(table) => table.title = format!("{title}: {}", lowered(&table.title)),
            Block::Plot(plot) => plot.set_title(format!("{title}: {}", lowered(plot.title()))),
            _ => {}
        }
    }
    if let Some(first) = sections.first_mut() {
        let own = std::mem::replace(&mut first.title, title);
        if !first.title.starts_with(&own) {
            first.blocks.insert(0, Block::Paragraph(format!("{own}.")));
        }
    }
    sections
}

/// An overlay leaves out what each run says of itself, so this says what was run.
fn introduced(mut section: Section, step: &Step) -> Section {
    let shared = text::list(step.arguments.iter().map(|entry| format!("{} = {}", entry.key, entry.value)));
    let with = if shared.is_empty() { "" } else { " with " };
    section.blocks.insert(0, Block::Paragraph(format!("Runs of {}{with}{shared}.", step.command.name)));
    section
}

/// A user's text, with a blank line between its paragraphs.
pub(super) fn paragraphs(text: &str) -> impl Iterator<Item = Block> {
    text.split("\n\n").map(|lines| Block::Paragraph(lines.split_whitespace().collect::<Vec<_>>().join(" ")))
}
