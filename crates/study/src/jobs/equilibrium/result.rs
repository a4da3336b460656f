//! How near a search has come, and how that is shown.

use std::path::PathBuf;

use parlour_core::text::thousands;
use parlour_report::{Axis, Cell, Estimate, Figure, Lines, Qualifications, Section, Table};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::bounds::Bounds;
use super::style::Style;
use super::worth::Worth;
use crate::output::Headline;
use crate::{Output, Present, Saved};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Measurement {
    pub iterations: u64,
    /// The time spent in solving before it.
    pub cpu_seconds: f64,
    pub bounds: Bounds,
}

/// What a checkpoint holds besides the solver. The times leave out measuring.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Progress {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub measurements: Vec<Measurement>,
}

/// What a table says about its game.
pub(super) struct Answer {
    pub worth: Worth,
    pub style: Style,
}

/// A strategy, and the bounds that it gives on the leader's score under best play.
pub struct EquilibriumResult {
    pub(super) game: String,
    /// `None` for a net.
    pub(super) answer: Option<Answer>,
    pub(super) strategy: PathBuf,
    pub(super) qualifications: Qualifications,
    /// It has at least one measurement.
    pub(super) progress: Progress,
}

impl EquilibriumResult {
    /// The least and the most that the leader scores under best play.
    pub fn bounds(&self) -> [Estimate; 2] {
        [self.last().bounds.low, self.last().bounds.high]
    }

    fn last(&self) -> &Measurement {
        &self.progress.measurements[self.progress.measurements.len() - 1]
    }

    fn section(&self) -> Section {
        let Bounds { low, high, gap, hands } = self.last().bounds;
        let measurements = &self.progress.measurements;
        let percent = |share| Cell::percent_to(share, if hands.is_some() { 2 } else { 5 });
        let mut table = Table::new(
            "The bounds along the way",
            ["Iterations", "CPU seconds", "At least", "At most", "Gap"],
        );
        for &Measurement { iterations, cpu_seconds, bounds } in measurements {
            let spent = [Cell::count(iterations), Cell::number(cpu_seconds, 2)];
            table.row(spent.into_iter().chain([bounds.low, bounds.high, bounds.gap].map(percent)));
        }
        let points = measurements
            .iter()
            .map(|measured| (measured.cpu_seconds, measured.bounds.gap.map(|gap| 100.0 * gap)));
        let label = "Gap between the bounds, in points";
        let gaps = if self.answer.is_some() { Axis::log(label) } else { Axis::number(label) };
        let plot = Lines::new("The gap by CPU time", Axis::log("CPU seconds of solving"), gaps)
            .series(&self.game, points);
        let method = match hands.map(thousands) {
            None => "Proven: these are the scores of the two best responses, over every deal.".into(),
            Some(hands) => format!(
                "Sampled, not proven: the best responses are those of {hands} random hands in each seat."
            ),
        };
        let mut section = Section::new(format!("The leader's score under best play in {}", self.game))
            .figure("At least", percent(low))
            .figure("At most", percent(high))
            .figure("Gap", percent(gap))
            .paragraph(method)
            .table(table);
        if measurements.len() > 1 {
            section = section.plot(plot);
        }
        section.qualified(&self.qualifications)
    }
}

impl Measurement {
    fn json(&self) -> Value {
        let Bounds { low, high, gap, hands } = self.bounds;
        json!({
            "bounds": [low.value, high.value],
            "bounds_ci": [low.ends(), high.ends()],
            "gap": gap.value,
            "gap_ci": gap.ends(),
            "exact": hands.is_none(),
            "hands": hands,
            "iterations": self.iterations,
            "cpu_seconds": self.cpu_seconds,
        })
    }
}

impl Present for Saved<EquilibriumResult> {
    fn output(&self) -> Output {
        let last = self.last();
        let mut json = last.json();
        json["game"] = self.game.as_str().into();
        json["method"] = if self.answer.is_some() { "table" } else { "net" }.into();
        json["seconds"] = self.progress.seconds.into();
        json["strategy"] = self.strategy.to_string_lossy().into();
        json["rows"] = self.progress.measurements.iter().map(Measurement::json).collect();
        let [low, high] = self.bounds().map(|bound| Cell::percent_to(bound, 3));
        let columns =
            [("At least", low), ("At most", high), ("CPU seconds", Cell::number(last.cpu_seconds, 1))];
        let headline = Headline::share("Gap", Figure::new(last.bounds.gap, &self.qualifications));
        if let Some(answer) = &self.answer {
            json["unmixed_gap"] = answer.style.unmixed_gap.into();
            json["by_hand"] = self.strategy.with_file_name(Worth::FILE).to_string_lossy().into();
        }
        let mut output = Output::of(json, vec![self.section()]).with_headline(headline).with_columns(columns);
        // These are too long for a terminal.
        output
            .sections
            .extend(self.answer.iter().flat_map(|answer| [answer.worth.section(), answer.style.section()]));
        output.list(&self.qualifications);
        output.text += &format!("\nStrategy: {}", self.strategy.display());
        self.pointing_to_report(output)
    }
}
