//! Experiment files: read, spelt out as runs, checked whole, done in order and reported.

mod chapter;
mod file;
mod finished;
mod folder;
mod kept;
mod older;
mod overlay;
mod plan;
mod remote;
mod runs;
mod step;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_jobs::stored::Sources;
use parlour_jobs::{Context, Task};
use parlour_report::{Report, Section, Table};
use parlour_storage::files;
use serde_json::{Value, json};

use self::chapter::Chapter;
use self::file::{Experiment, Step};
use self::folder::{ExperimentFolder, ListedRun, Results};
use self::plan::Run;
use self::step::Runner;
use crate::prepared::Prepared;
use crate::toml_file::LineError;
use crate::{Job, Output, Present, Registry};

const LARGEST_FILE: u64 = 1 << 20;
const MAX_MISTAKES: usize = 20;

/// Run the steps of an experiment file, and write its report
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExperimentSpec {
    /// The experiment file; `parlour init` writes some examples
    #[arg(value_name = "EXPERIMENT.toml")]
    pub experiment: PathBuf,
    /// The folder for the results [default: results/scratch/EXPERIMENT]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// A seed to use instead of the file's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Check the file and list its runs, without running them
    #[arg(long)]
    #[serde(default)]
    pub check: bool,
    /// Do again the runs whose engine, function or endgame tables have changed, and those of an earlier release
    #[arg(long)]
    #[serde(default)]
    pub redo: bool,
    /// Vouch that an outside agent which does not repeat its moves is the one that played the stored runs
    #[arg(long)]
    #[serde(default)]
    pub resume: bool,
}

/// An experiment that was checked or done.
#[non_exhaustive]
pub struct ExperimentResult {
    /// Its folder.
    pub out: PathBuf,
    /// Its report, unless it was only checked.
    pub report: Option<PathBuf>,
    results: Results,
    summary: Table,
    sections: Vec<Section>,
}

impl Job for ExperimentSpec {
    type Result = ExperimentResult;
    const NAME: &str = "run";
    const TASKS: &[&str] = &["sweep"];

    fn serve(task: &Task, games: &Registry, context: &Context) -> Result<Vec<u8>> {
        remote::serve(task, games, context)
    }

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<ExperimentResult>> {
        let (path, mut mistakes) = (&self.experiment, Vec::new());
        let text = files::read_text(path, LARGEST_FILE)?;
        let mut experiment = Experiment::read(&text, &mut mistakes);
        experiment.seed = self.seed.unwrap_or(experiment.seed);
        let plan = plan::plan(&experiment, &mut mistakes);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut listed = Vec::new();
        for (step, runs) in experiment.steps.iter().zip(&plan) {
            listed.extend(runs.iter().map(|run| listing(step, run)));
        }
        let title = experiment.title.as_deref().unwrap_or(&name);
        let results = Results::new(title, experiment.seed, &text, listed);
        let out = self.out.clone().unwrap_or_else(|| results.default_folder(&name));
        if mistakes.is_empty() {
            results.begun_in(&out)?;
        }
        mistakes.extend(runs::check(&experiment, &plan, &out, games, context));
        if !mistakes.is_empty() {
            return Err(refusal(path, mistakes));
        }
        let games = games.clone();
        let &Self { check, redo, resume, .. } = self;
        Ok(Prepared::reading(Sources::default().and_files([path]), move |context| {
            if check {
                let summary = outline(&results);
                return Ok(ExperimentResult { out, report: None, results, summary, sections: Vec::new() });
            }
            let context = &context.resuming(resume);
            let folder = ExperimentFolder::claim(&out, results, context)?;
            perform(&experiment, &plan, Runner::new(folder, &games, context, redo))
        }))
    }
}

fn outline(results: &Results) -> Table {
    let mut table = Table::new("Runs", ["Run", "Command", "Arguments"]);
    for run in &results.runs {
        let arguments: Vec<_> = run.arguments.iter().map(|(key, value)| format!("{key}={value}")).collect();
        table.row([run.id.as_str().into(), run.command.as_str().into(), arguments.join(" ").into()]);
    }
    table
}

/// Does every run that is not yet done, and writes the report.
fn perform(experiment: &Experiment, plan: &[Vec<Run>], mut runner: Runner<'_>) -> Result<ExperimentResult> {
    let (mut chapters, mut first) = (Vec::new(), 0);
    for (step, runs) in experiment.steps.iter().zip(plan) {
        chapters.push(Chapter::new(step, runs, runner.run(step, runs, first)?));
        first += runs.len();
    }
    Chapter::tell_apart(&mut chapters);
    let mut summary = Table::new("Headline figures", ["Step", "Figure", "Value"]);
    for chapter in &chapters {
        for (measure, value) in chapter.headlines() {
            summary.row([chapter.title.as_str().into(), measure.into(), value]);
        }
        for difference in chapter.differences() {
            let step = (String::from("step"), json!(chapter.step.name));
            runner.folder.results.differences.push([step].into_iter().chain(difference.json()).collect());
        }
    }
    runner.folder.save()?;
    let mut sections: Vec<_> = chapters.iter().flat_map(Chapter::sections).collect();
    let mut overview = Section::new("Summary");
    overview.blocks.extend(experiment.about.iter().flat_map(|about| chapter::paragraphs(about)));
    sections.insert(0, overview.table(summary.clone()));
    let out = runner.folder.path().to_owned();
    let results = runner.folder.results;
    let report = Report {
        title: &results.title,
        seed: results.seed,
        settings: &results.experiment,
        sections: &sections,
    };
    Ok(ExperimentResult { report: Some(report.write(&out)?), out, results, summary, sections })
}

impl Present for ExperimentResult {
    fn output(&self) -> Output {
        let section = Section::new(&self.results.title).table(self.summary.clone());
        let mut json = json!({ "out": self.out.to_string_lossy(), "runs": self.results.runs });
        let Some(report) = &self.report else {
            return Output::of(json, vec![section.paragraph("No mistake was found.")]);
        };
        json["report"] = report.to_string_lossy().into();
        json["differences"] = json!(self.results.differences);
        Output {
            sections: self.sections.clone(),
            ..Output::new(json, format!("{section}\nThe report is {}", report.display()))
        }
    }
}

fn listing(step: &Step, run: &Run) -> ListedRun {
    ListedRun {
        id: run.id.clone(),
        step: step.name.clone(),
        command: step.command.name.into(),
        labels: run.labels.iter().map(|label| (label.key.clone(), label.value.clone())).collect(),
        arguments: run.arguments(),
        result: Value::Null,
    }
}

/// One line for each mistake, in the order of the file. The runs of a sweep often share one.
fn refusal(path: &Path, mistakes: Vec<LineError>) -> Error {
    let mistakes: BTreeSet<_> = mistakes.iter().map(|m| (m.line, m.error.to_string())).collect();
    let place = |(line, message): &(usize, String)| format!("{}, line {line}: {message}", path.display());
    let mut lines: Vec<_> = mistakes.iter().take(MAX_MISTAKES).map(place).collect();
    if mistakes.len() > MAX_MISTAKES {
        lines.push(format!("and {} more", mistakes.len() - MAX_MISTAKES));
    }
    Error::usage(lines.join("\n"))
}
