//! From a planned run to its job, with the files that the experiment gives it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_equilibrium::Strategy;
use parlour_jobs::Context;
use parlour_storage::files;
use serde_json::{Map, Value};

use super::file::{Experiment, STEP_KEYS, Step};
use super::plan::Run;
use crate::jobs::curves::METRICS;
use crate::prepared::Prepared;
use crate::toml_file::Mistake;
use crate::{Job, Output, Registry, TrainSpec};

pub(super) const WEIGHTS: &str = "latest.safetensors";
const CHECKPOINTS: &str = "checkpoints";
const LARGEST_NET: u64 = 1 << 28;

/// Where a run keeps its own files.
pub(super) fn work(out: &Path, id: &str) -> PathBuf {
    out.join("work").join(id)
}

/// A folder that does not exist, for checking a run apart from what an earlier call left.
pub(super) fn nowhere(out: &Path) -> PathBuf {
    work(out, ".unused")
}

/// Checks every run as its command would. An untrained net stands in for each that is yet to be trained.
pub(super) fn check(
    experiment: &Experiment,
    plan: &[Vec<Run>],
    out: &Path,
    games: &Registry,
    context: &Context,
) -> Vec<Mistake> {
    let (mut trainings, mut mistakes, out) =
        (BTreeMap::<_, (TrainSpec, Context)>::new(), Vec::new(), &nowhere(out));
    for (step, run) in
        experiment.steps.iter().zip(plan).flat_map(|(step, runs)| runs.iter().map(move |run| (step, run)))
    {
        // A run that waits on a faulty training would only repeat its mistake, and one that waits on a strategy
        // has nothing to stand in for it, so only their keys are checked.
        let is_waiting = !run.nets.iter().all(|id| trainings.contains_key(id));
        let stand_in = |id: &String, file: &Path| {
            if file == Path::new(METRICS) {
                return Ok(Vec::new());
            }
            let (spec, context) = &trainings[id];
            Ok(spec.prepare(games, &context.silent())?.stand_in.map(|make| make()).unwrap_or_default())
        };
        let checked = keys(step, run, out).and_then(|keys| {
            let job = step.command.read(keys.clone(), &STEP_KEYS)?;
            if is_waiting {
                return Ok(None);
            }
            let context =
                with_nets(run, context, stand_in, |_| vec!["1.safetensors".into(), "2.safetensors".into()])?;
            job.prepare_output(games, &context)?;
            // Its context goes with it, since it may itself start from an earlier net.
            Ok(step
                .trains()
                .then(|| serde_json::from_value(keys.into()).ok())
                .flatten()
                .map(|spec| (spec, context)))
        });
        match checked {
            Ok(training) => trainings.extend(training.map(|training| (&run.id, training))),
            Err(error) => {
                let is_blamed = |key: &str| {
                    error.key().is_some_and(|blamed| key == blamed || key.split('.').next() == Some(blamed))
                };
                let entry = run.entries.iter().find(|entry| is_blamed(&entry.key));
                mistakes.push(Mistake { line: entry.map_or(step.line, |entry| entry.line), error });
            }
        }
    }
    mistakes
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
    let (mut keys, text) = (run.arguments(), |path: PathBuf| Value::from(path.to_string_lossy()));
    if keys.contains_key("out") {
        return Err(
            Error::usage("a step has no `out`: its files go in the folder of `run --out`").about("out")
        );
    }
    if let Some(name) = keys.get("record").and_then(Value::as_str).map(Path::new) {
        if name.file_name() != Some(name.as_os_str()) {
            return Err(Error::usage(
                "`record` is a file name with no folder: it goes in the folder of `run --out`",
            )
            .about("record"));
        }
        keys["record"] = text(out.join("records").join(&run.id).join(name));
    }
    if (step.command.keys)().contains_key("out") {
        keys.insert("out".into(), text(work(out, &run.id)));
    }
    Ok(keys)
}

/// The context of a run whose nets have been trained in `out`.
pub(super) fn with_trained_nets(run: &Run, out: &Path, context: &Context) -> Result<Context> {
    let weights = |id: &String, file: &Path| match work(out, id).join(Strategy::FILE) {
        strategy if strategy.exists() => files::read(&strategy, Strategy::MAX_BYTES),
        _ => files::read(&work(out, id).join(file), LARGEST_NET),
    };
    with_nets(run, context, weights, |id| checkpoints(&work(out, id)))
}

/// A context in which each `@ID` of the run is a file, and a folder of checkpoints if the run enters those.
fn with_nets(
    run: &Run,
    context: &Context,
    weights: impl Fn(&String, &Path) -> Result<Vec<u8>>,
    checkpoints: impl Fn(&String) -> Vec<PathBuf>,
) -> Result<Context> {
    let enters_group = run.clone().texts().any(|text| text.trim().to_lowercase().starts_with(CHECKPOINTS));
    let mut nets = BTreeMap::new();
    for id in &run.nets {
        let name = PathBuf::from(format!("@{id}"));
        for file in if enters_group { checkpoints(id) } else { Vec::new() } {
            nets.insert(name.join(&file), weights(id, &Path::new(CHECKPOINTS).join(file))?);
        }
        if run.entry("runs").is_some() {
            nets.insert(name.join(METRICS), weights(id, Path::new(METRICS))?);
        }
        nets.insert(name, weights(id, Path::new(WEIGHTS))?);
    }
    let mut context = context.clone();
    context.files = nets.into();
    Ok(context)
}

/// The names of the weights files that a training run has kept along the way.
fn checkpoints(run: &Path) -> Vec<PathBuf> {
    let names =
        run.join(CHECKPOINTS).read_dir().into_iter().flatten().flatten().map(|file| file.file_name().into());
    names.filter(|name: &PathBuf| name.extension() == Path::new(WEIGHTS).extension()).collect()
}
