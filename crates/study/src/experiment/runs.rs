//! From a planned run to its job, with the files that the experiment gives it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_storage::files;
use serde_json::{Map, Value};

use super::file::{Experiment, RECORD, STEP_KEYS, Step};
use super::plan::{Reference, Run};
use crate::prepared::Prepared;
use crate::toml_file::LineError;
use crate::{Command, Output, Registry};

/// The agent that stands for a run's checkpoints, and their folder.
const CHECKPOINTS: &str = "checkpoints";
/// The most that an envelope holds.
const LARGEST_PLAYER: u64 = 1 << 32;

/// Where a run keeps its own files.
pub(super) fn work(out: &Path, id: &str) -> PathBuf {
    out.join("work").join(id)
}

/// A folder that does not exist, for checking a run apart from what an earlier call left.
pub(super) fn nowhere(out: &Path) -> PathBuf {
    work(out, ".unused")
}

/// Checks every run as its command would, with a stand-in for each player that is yet to be made.
pub(super) fn check(
    experiment: &Experiment,
    plan: &[Vec<Run>],
    out: &Path,
    games: &Registry,
    context: &Context,
) -> Vec<LineError> {
    let mut checker = Checker { out: nowhere(out), games, context, stand_ins: BTreeMap::new() };
    let mut mistakes = Vec::new();
    for (step, runs) in experiment.steps.iter().zip(plan) {
        for run in runs {
            let Err(error) = checker.check(step, run) else { continue };
            let is_blamed = |key: &str| [Some(key), key.split('.').next()].contains(&error.key());
            let entry = run.entries.iter().find(|entry| is_blamed(&entry.key));
            mistakes.push(LineError { line: entry.map_or(step.line, |entry| entry.line), error });
        }
    }
    mistakes
}

struct Checker<'a> {
    out: PathBuf,
    games: &'a Registry,
    context: &'a Context,
    /// By the ids of the runs so far.
    stand_ins: BTreeMap<String, Box<dyn Fn() -> Vec<u8>>>,
}

impl Checker<'_> {
    fn check(&mut self, step: &Step, run: &Run) -> Result<()> {
        let job = step.command.read(keys(step, run, &self.out)?, &STEP_KEYS)?;
        let mut files = BTreeMap::new();
        for Reference { id, .. } in &run.references {
            // The earlier run has a mistake, which this one would only repeat, or nothing can stand in for it.
            let Some(stand_in) = self.stand_ins.get(id) else { return Ok(()) };
            let name = PathBuf::from(format!("@{id}"));
            let checkpoints = ["1.safetensors", "2.safetensors"].iter().filter(|_| enters_checkpoints(run));
            files.extend(checkpoints.map(|file| (name.join(file), stand_in())));
            files.insert(name, stand_in());
        }
        let prepared = job.prepare_output(self.games, &with_files(self.context, files))?;
        self.stand_ins.extend(prepared.stand_in.map(|stand_in| (run.id.clone(), stand_in)));
        Ok(())
    }
}

pub(super) fn prepare(
    step: &Step,
    run: &Run,
    out: &Path,
    games: &Registry,
    context: &Context,
) -> Result<Prepared<Output>> {
    step.command.read(keys(step, run, out)?, &[])?.prepare_output(games, context)
}

/// The run's keys, with its files placed in the experiment's folder.
fn keys(step: &Step, run: &Run, out: &Path) -> Result<Map<String, Value>> {
    let mut keys = run.arguments();
    if keys.contains_key("out") {
        let refusal = Error::usage("a step has no `out`: its files go in the folder of `run --out`");
        return Err(refusal.about("out"));
    }
    let folder = (step.command.keys)().contains_key("out").then(|| ("out", work(out, &run.id)));
    for (key, path) in outputs(step, run, out)?.into_iter().chain(folder) {
        keys.insert(key.into(), path.to_string_lossy().into());
    }
    Ok(keys)
}

/// The files that the user has asked the run to write, by their keys.
pub(super) fn outputs(step: &Step, run: &Run, out: &Path) -> Result<Vec<(&'static str, PathBuf)>> {
    let mut outputs = Vec::new();
    for key in step.output_keys() {
        let Some(typed) = run.entry(key).and_then(|entry| entry.value.as_str()).map(Path::new) else {
            continue;
        };
        let path = match &run.file_label {
            _ if key == RECORD && typed.file_name() != Some(typed.as_os_str()) => {
                let rule = "`record` is a file name with no folder: it goes in the folder of `run --out`";
                return Err(Error::usage(rule).about(RECORD));
            }
            _ if key == RECORD => out.join("records").join(&run.id).join(typed),
            Some(label) => files::suffixed(typed, &format!("-{label}")),
            None => typed.to_owned(),
        };
        outputs.push((key, path));
    }
    Ok(outputs)
}

/// A context in which each `@ID` of the run is a file, and also a folder with what else the run reads of it.
pub(super) fn with_earlier_runs(step: &Step, run: &Run, out: &Path, context: &Context) -> Result<Context> {
    let mut files = BTreeMap::new();
    for Reference { id, player_file } in &run.references {
        let (name, folder) = (PathBuf::from(format!("@{id}")), work(out, id));
        let read = |file: &Path| files::read(&folder.join(file), LARGEST_PLAYER);
        for file in if enters_checkpoints(run) { checkpoints(&folder) } else { Vec::new() } {
            files.insert(name.join(&file), read(&Path::new(CHECKPOINTS).join(file))?);
        }
        for file in step.command.role.reads.iter().filter(|file| folder.join(file).exists()) {
            files.insert(name.join(file), read(file.as_ref())?);
        }
        files.insert(name, read(player_file.as_ref())?);
    }
    Ok(with_files(context, files))
}

/// The files that later steps can read in the `folder` of one of the step's runs.
pub(super) fn shared_files(step: &Step, folder: &Path) -> Vec<String> {
    let Some(player_file) = step.command.role.player_file else { return Vec::new() };
    let named = Command::steps().flat_map(|command| command.role.reads).chain([&player_file]);
    let checkpoints = checkpoints(folder).into_iter().map(|file| format!("{CHECKPOINTS}/{file}"));
    named.map(ToString::to_string).chain(checkpoints).collect()
}

fn with_files(context: &Context, files: BTreeMap<PathBuf, Vec<u8>>) -> Context {
    let mut context = context.clone();
    context.files = files.into();
    context
}

fn enters_checkpoints(run: &Run) -> bool {
    run.texts().any(|text| text.trim().to_lowercase().starts_with(CHECKPOINTS))
}

/// The names of the weights files that a training run has kept along the way.
fn checkpoints(folder: &Path) -> Vec<String> {
    let files = folder.join(CHECKPOINTS).read_dir().into_iter().flatten().flatten();
    let names = files.map(|file| file.file_name().to_string_lossy().into_owned());
    names.filter(|name| name.ends_with(".safetensors")).collect()
}
