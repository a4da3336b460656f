//! Experiment files: read, spelt out as runs, checked whole, done in order and reported.

mod chapter;
mod file;
mod folder;
mod job;
mod overlay;
mod perform;
mod plan;
mod pool;
mod remote;
mod step;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parlour_core::{Context, Error, Result, files};
use parlour_report::{Report, Section, Table};
use serde_json::{Value, json};

use self::chapter::Chapter;
use self::file::{Experiment, Step};
use self::folder::{Folder, Record, Results};
use self::plan::Run;
pub(crate) use self::remote::serve;
use crate::Output;
use crate::typed_toml::Mistake;

const LARGEST_FILE: u64 = 1 << 20;
const MAX_MISTAKES: usize = 20;

/// An experiment file in which no mistake was found.
pub(crate) struct Study {
    experiment: Experiment,
    plan: Vec<Vec<Run>>,
    results: Results,
    out: PathBuf,
}

impl Study {
    /// Reads and checks the file at `path`, and changes nothing.
    pub fn read(path: &Path, out: Option<&Path>, seed: Option<u64>, context: &Context) -> Result<Self> {
        let text = files::read_text(path, LARGEST_FILE)?;
        let mut mistakes = Vec::new();
        let mut experiment = Experiment::read(&text, &mut mistakes);
        experiment.seed = seed.unwrap_or(experiment.seed);
        let plan = plan::plan(&experiment, &mut mistakes);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let records = experiment
            .steps
            .iter()
            .zip(&plan)
            .flat_map(|(step, runs)| runs.iter().map(|run| record(step, run)));
        let results = Results::new(
            experiment.title.as_deref().unwrap_or(&name),
            experiment.seed,
            &text,
            records.collect(),
        );
        let out = out.map_or_else(|| results.default_folder(&name), Path::to_owned);
        if mistakes.is_empty() {
            results.begun_in(&out)?;
        }
        mistakes.extend(perform::check(&experiment, &plan, &out, context));
        if mistakes.is_empty() {
            Ok(Self { experiment, plan, results, out })
        } else {
            Err(refusal(path, mistakes))
        }
    }

    /// The runs that it would do.
    pub fn outline(&self) -> Output {
        let mut table = Table::new("Runs", ["Run", "Command", "Arguments"]);
        for run in &self.results.runs {
            let arguments: Vec<_> =
                run.arguments.iter().map(|(key, value)| format!("{key}={value}")).collect();
            table.row([run.id.as_str().into(), run.command.as_str().into(), arguments.join(" ").into()]);
        }
        let section = Section::new(&self.results.title).table(table).paragraph("No mistake was found.");
        Output::of(json!({ "out": self.out.to_string_lossy(), "runs": self.results.runs }), vec![section])
    }

    /// Does every run that is not yet done, and writes the report.
    pub fn run(self, context: &Context) -> Result<Output> {
        let mut folder = Folder::claim(&self.out, self.results)?;
        let mut summary = Table::new("Headline figures", ["Step", "Figure", "Value"]);
        let (mut sections, mut first) = (Vec::new(), 0);
        for (step, runs) in self.experiment.steps.iter().zip(&self.plan) {
            let outputs = step::run(step, runs, first, &mut folder, context);
            let saved = folder.save();
            let chapter = Chapter::new(step, runs, &outputs?);
            saved?;
            for (measure, value) in chapter.headlines {
                summary.row([chapter.title.as_str().into(), measure.into(), value.into()]);
            }
            sections.extend(chapter.sections);
            first += runs.len();
        }
        let Results { title, seed, experiment: settings, runs, .. } = &folder.results;
        let mut overview = Section::new("Summary");
        overview.blocks.extend(self.experiment.about.iter().flat_map(|about| chapter::paragraphs(about)));
        sections.insert(0, overview.table(summary.clone()));
        let report = Report { title, seed: *seed, settings, sections: &sections }.write(&self.out)?;
        let text = format!("{}\nThe report is {}", Section::new(title).table(summary), report.display());
        let json =
            json!({ "out": self.out.to_string_lossy(), "report": report.to_string_lossy(), "runs": runs });
        Ok(Output { sections, ..Output::new(json, text) })
    }
}

fn record(step: &Step, run: &Run) -> Record {
    Record {
        id: run.id.clone(),
        step: step.name.clone(),
        command: step.kind.name().into(),
        labels: run.labels.iter().map(|label| (label.key.clone(), label.value.clone())).collect(),
        arguments: run.arguments(),
        result: Value::Null,
    }
}

/// One line for each mistake, in the order of the file. The runs of a sweep often share one.
fn refusal(path: &Path, mistakes: Vec<Mistake>) -> Error {
    let mistakes: BTreeSet<_> = mistakes.iter().map(|m| (m.line, m.error.to_string())).collect();
    let place = |(line, message): &(usize, String)| format!("{}, line {line}: {message}", path.display());
    let mut lines: Vec<_> = mistakes.iter().take(MAX_MISTAKES).map(place).collect();
    lines.extend(
        (mistakes.len() > MAX_MISTAKES).then(|| format!("and {} more", mistakes.len() - MAX_MISTAKES)),
    );
    Error::usage(lines.join("\n"))
}
