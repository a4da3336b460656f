//! What one step adds to the report.

use parlour_core::text;
use parlour_report::{Block, Cell, Section};

use super::file::Step;
use super::overlay::{Overlay, lowered, name};
use super::plan::Run;
use crate::Output;

pub(super) struct Chapter {
    pub title: String,
    pub sections: Vec<Section>,
    /// The name and the value of each figure for the summary.
    pub headlines: Vec<(String, String)>,
}

impl Chapter {
    pub fn new(step: &Step, runs: &[Run], outputs: &[Output]) -> Self {
        let own_title =
            outputs[0].sections.first().filter(|_| outputs.len() == 1).map(|section| &section.title);
        let title = step.title.as_ref().or(own_title).unwrap_or(&step.name).clone();
        let overlay = Overlay::new(&title, step.trains(), runs, outputs);
        let (mut sections, mut headlines) = (Vec::new(), overlay.headlines());
        // Runs with no figures to compare, such as tournaments, whose ratings share no scale, are not overlaid.
        if outputs.len() == 1 || outputs[0].figures.columns.is_empty() {
            let uses_own_figure = !step.trains() || headlines.is_empty();
            headlines.retain(|_| !uses_own_figure);
            for (run, output) in runs.iter().zip(outputs) {
                let label = if runs.len() == 1 { String::new() } else { format!(", {}", name(&run.labels)) };
                let figure = first_figure(output).filter(|_| uses_own_figure);
                headlines
                    .extend(figure.map(|(measure, value)| (format!("{measure}{label}"), value.to_string())));
                let is_named = step.title.is_some() || runs.len() > 1;
                sections.extend(retitled(&output.sections, is_named.then(|| format!("{title}{label}"))));
            }
        } else {
            sections.push(introduced(overlay.section(), step, runs));
        }
        if let (Some(about), Some(first)) = (&step.about, sections.first_mut()) {
            first.blocks.splice(..0, paragraphs(about));
        }
        Self { title, sections, headlines }
    }
}

/// A command's sections under a step's title. Its tables and plots also become files, so they repeat it.
fn retitled(sections: &[Section], title: Option<String>) -> Vec<Section> {
    let mut sections = sections.to_vec();
    let Some(title) = title else { return sections };
    for block in sections.iter_mut().flat_map(|section| &mut section.blocks) {
        match block {
            Block::Table(table) => table.title = format!("{title}: {}", lowered(&table.title)),
            Block::Plot(plot) => plot.set_title(format!("{title}: {}", lowered(plot.title()))),
            _ => {}
        }
    }
    if let Some(first) = sections.first_mut() {
        let own = std::mem::replace(&mut first.title, title);
        first.blocks.insert(0, Block::Paragraph(format!("{own}.")));
    }
    sections
}

fn first_figure(output: &Output) -> Option<(&String, &Cell)> {
    let mut blocks = output.sections.iter().flat_map(|section| &section.blocks);
    blocks.find_map(
        |block| if let Block::Figure(measure, value) = block { Some((measure, value)) } else { None },
    )
}

/// An overlay leaves out what each run says of itself. This says what was run, and who saw more than a seat may.
fn introduced(mut section: Section, step: &Step, runs: &[Run]) -> Section {
    let shared = step.arguments.iter().map(|entry| format!("{} = {}", entry.key, entry.value));
    let command = format!("Runs of {}", step.command.name);
    let mut text = text::list([command].into_iter().chain(shared)).replacen(',', " with", 1) + ".";
    if runs.iter().any(|run| run.clone().texts().any(|text| text.trim().eq_ignore_ascii_case("open"))) {
        text += " The agent open sees every hand, which no seat may.";
    }
    section.blocks.insert(0, Block::Paragraph(text));
    section
}

/// A user's text, with a blank line between its paragraphs.
pub(super) fn paragraphs(text: &str) -> impl Iterator<Item = Block> {
    text.split("\n\n").map(|lines| Block::Paragraph(lines.split_whitespace().collect::<Vec<_>>().join(" ")))
}
