//! Checks and does single runs, with the files that the experiment gives them.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use parlour_core::{Context, Error, Result, Spec, Task, files};

use super::file::{Experiment, STEP_KEYS, Step};
use super::folder::{Finished, work};
use super::job::{Job, Kind, blame};
use super::plan::Run;
use super::remote;
use crate::Output;
use crate::commands::train;
use crate::typed_toml::{Entry, Mistake};

const WEIGHTS: &str = "latest.safetensors";
const CHECKPOINTS: &str = "checkpoints";
const LARGEST_NET: u64 = 1 << 28;
/// The arguments that name a file to read, besides an agent's `path`.
const FILE_KEYS: [&str; 3] = ["config", "from", "openings"];

/// Checks every run as its command would. An untrained net stands in for each that is yet to be trained.
pub(super) fn check(
    experiment: &Experiment,
    plan: &[Vec<Run>],
    out: &Path,
    context: &Context,
) -> Vec<Mistake> {
    let mut trainings = BTreeMap::new();
    let mut mistakes = Vec::new();
    for (step, run) in
        experiment.steps.iter().zip(plan).flat_map(|(step, runs)| runs.iter().map(move |run| (step, run)))
    {
        let job = job(step, run, out).map_err(|found| mistakes.extend(found));
        // A run that waits on a faulty training would only repeat its mistake.
        let (Ok(job), true) = (job, run.nets.iter().all(|id| trainings.contains_key(id))) else { continue };
        let stand_in = |id: &String, _: &Path| {
            let (args, context) = &trainings[id];
            train::untrained(args, context)
        };
        let checked =
            with_nets(run, context, stand_in, |_| vec!["1.safetensors".into(), "2.safetensors".into()]);
        match (checked.and_then(|context| job.check(&context).map(|()| context)), job) {
            (Err(error), _) => {
                mistakes.push(Mistake { line: blame(&run.entries, &error).unwrap_or(step.line), error })
            }
            // Its context goes with it, since it may itself start from an earlier net.
            (Ok(context), Job::Train(args)) => drop(trainings.insert(&run.id, (args, context))),
            (Ok(_), _) => {}
        }
    }
    mistakes
}

/// A run with all that it needs to start.
pub(super) struct Ready<'a> {
    step: &'a Step,
    run: &'a Run,
    out: &'a Path,
    context: Context,
    inputs: u64,
}

impl<'a> Ready<'a> {
    pub fn new(step: &'a Step, run: &'a Run, out: &'a Path, context: &Context) -> Result<Self> {
        let weights = |id: &String, file: &Path| files::read(&work(out, id).join(file), LARGEST_NET);
        let context = with_nets(run, context, weights, |id| checkpoints(&work(out, id)))?;
        let mut inputs = DefaultHasher::new();
        (run.arguments(), &context.files).hash(&mut inputs);
        for path in named_files(run) {
            // A record of games may be too long to read twice, and a folder has no bytes.
            let changed = || path.metadata().and_then(|file| file.modified()).ok();
            files::read(&path, LARGEST_NET).map_err(|_| changed()).hash(&mut inputs);
        }
        Ok(Self { step, run, out, context, inputs: inputs.finish() })
    }

    /// Its output from an earlier call, if that still stands.
    pub fn recall(&self) -> Option<Output> {
        let has_net = self.step.kind != Kind::Train || self.folder().join(WEIGHTS).exists();
        Finished::load(self.out, &self.run.id, self.inputs).filter(|_| has_net)
    }

    pub fn perform(&self) -> Result<Output> {
        let job = job(self.step, self.run, self.out).map_err(|mut mistakes| mistakes.remove(0).error)?;
        self.keep(&job.run(&self.context)?)
    }

    /// The run as one task, if it is a training run that this machine has not begun.
    pub fn task(&self) -> Result<Option<Task>> {
        if self.step.kind != Kind::Train || self.folder().exists() {
            return Ok(None);
        }
        let mut sent = (*self.context.files).clone();
        for path in named_files(self.run) {
            sent.insert(path.clone(), files::read(&path, LARGEST_NET)?);
        }
        Ok(Some(remote::task(self.run.arguments(), sent)))
    }

    /// Takes in a worker's reply to its [`task`](Self::task).
    pub fn receive(&self, reply: &[u8]) -> Result<Output> {
        self.keep(&remote::receive(reply, &self.folder())?)
    }

    fn folder(&self) -> PathBuf {
        work(self.out, &self.run.id)
    }

    fn keep(&self, output: &Output) -> Result<Output> {
        let finished = Finished::new(output, &self.folder(), self.inputs);
        finished.store(self.out, &self.run.id)?;
        Ok(finished.output().unwrap_or_default())
    }
}

/// The run's command, with its files placed in the experiment's folder.
fn job(step: &Step, run: &Run, out: &Path) -> Result<Job, Vec<Mistake>> {
    if let Some(entry) = run.entry("out") {
        return Err(vec![Mistake::new(
            entry.line,
            "a step has no `out`: its files go in the folder of `run --out`",
        )]);
    }
    let text = |path: PathBuf| path.to_string_lossy().into();
    let mut entries = run.entries.clone();
    for entry in entries.iter_mut().filter(|entry| entry.key == "record") {
        let Some(name) = entry.value.as_str().map(Path::new) else { continue };
        if name.file_name() != Some(name.as_os_str()) {
            let error =
                Error::usage("`record` is a file name with no folder: it goes in the folder of `run --out`");
            return Err(vec![Mistake { line: entry.line, error }]);
        }
        entry.value = text(out.join("records").join(&run.id).join(name));
    }
    let is_exact = run.entry("exact").is_some_and(|entry| entry.value == true);
    if is_exact || matches!(step.kind, Kind::Train | Kind::Match | Kind::Tournament) {
        entries.push(Entry { key: "out".into(), value: text(work(out, &run.id)), line: step.line });
    }
    Job::read(step.kind, &entries, step.line, &STEP_KEYS)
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

/// The user's own files that the run reads.
fn named_files(run: &Run) -> Vec<PathBuf> {
    let direct = FILE_KEYS.iter().filter_map(|key| run.entry(key)?.value.as_str()).map(PathBuf::from);
    let mut run = run.clone();
    let of_agents = run.texts().filter_map(|text| Some(text.parse::<Spec>().ok()?.text("path")?.into()));
    direct.chain(of_agents).filter(|path| path.exists()).collect()
}
