//! What one step adds to the report.

use parlour_report::{Block, Section};

use super::file::Step;
use super::job::Kind;
use super::overlay::{Overlay, name};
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
        let mut chapter = Self { title, sections: Vec::new(), headlines: Vec::new() };
        // Ratings from different tournaments share no scale, so they are not overlaid.
        if outputs.len() == 1 || step.kind == Kind::Tournament {
            let label =
                |run: &Run| if runs.len() == 1 { String::new() } else { format!(", {}", name(&run.labels)) };
            runs.iter().zip(outputs).for_each(|(run, output)| chapter.add_whole(output, &label(run)));
        } else {
            let overlay = Overlay::new(&chapter.title, step.kind, runs, outputs);
            chapter.headlines = overlay.headlines();
            chapter.sections = vec![with_caveat(overlay.section(), runs)];
        }
        if let (Some(about), Some(first)) = (&step.about, chapter.sections.first_mut()) {
            first.blocks.splice(..0, paragraphs(about));
        }
        chapter
    }

    fn add_whole(&mut self, output: &Output, label: &str) {
        let mut sections = output.sections.clone();
        if let Some(first) = sections.first_mut() {
            first.title = format!("{}{label}", self.title);
        }
        self.headlines.extend(blocks(output).find_map(|block| match block {
            Block::Figure(measure, value) => Some((format!("{measure}{label}"), value.clone())),
            _ => None,
        }));
        self.sections.extend(sections);
    }
}

/// An overlay leaves out what each run says of itself, but not that an agent saw every hand.
fn with_caveat(section: Section, runs: &[Run]) -> Section {
    let sees_all =
        runs.iter().any(|run| run.clone().texts().any(|text| text.trim().eq_ignore_ascii_case("open")));
    if sees_all { section.paragraph("The agent open sees every hand, which no seat may.") } else { section }
}

fn blocks(output: &Output) -> impl Iterator<Item = &Block> {
    output.sections.iter().flat_map(|section| &section.blocks)
}

/// A user's text, with a blank line between its paragraphs.
pub(super) fn paragraphs(text: &str) -> impl Iterator<Item = Block> {
    text.split("\n\n").map(|lines| Block::Paragraph(lines.split_whitespace().collect::<Vec<_>>().join(" ")))
}
