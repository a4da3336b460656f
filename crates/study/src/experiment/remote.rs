//! Whole runs of a sweep as tasks of a cluster. They share nothing, so they scale further than the batches of one
//! run, and each run's CPU time is its own.

use std::collections::BTreeMap;
use std::fs;
use std::ops::{ControlFlow, Range};
use std::path::{Component, Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_jobs::{Context, Stop, Task, Work};
use parlour_storage::files;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::file::Step;
use super::finished::StoredOutput;
use super::kept::KeptRun;
use crate::{Command, Output, Registry};

const LARGEST_FILE: u64 = 1 << 30;
/// The files that come back. A checkpoint is large, and a finished run has no use for it.
const KEPT_ENDINGS: [&str; 5] = ["safetensors", "csv", "svg", "html", "json"];

/// A run that is to be sent.
pub(super) struct Traveller<'a> {
    pub kept: &'a KeptRun<'a>,
    /// The files that it reads, from its `context`.
    pub files: &'a [PathBuf],
    pub context: &'a Context,
}

#[derive(Serialize, Deserialize)]
struct Order {
    command: String,
    /// The keys of each run.
    runs: Vec<Map<String, Value>>,
}

#[derive(Serialize, Deserialize)]
struct Reply {
    output: StoredOutput,
    /// The contents of the run's folder, by their paths within it.
    files: BTreeMap<PathBuf, Vec<u8>>,
}

/// A unit is a run.
struct Sweep<'a> {
    task: Task,
    games: &'a Registry,
    context: &'a Context,
}

impl Sweep<'_> {
    /// Does the run at this `place` in the order, in a temporary folder.
    fn perform(&self, place: usize) -> Result<Reply> {
        let damaged = || Error::failure("a task of a sweep is damaged");
        let order: Order = serde_json::from_slice(&self.task.payload).map_err(|_| damaged())?;
        let is_ordered = |command: &Command| command.name == order.command && command.role.travels_whole;
        let command = Command::steps().find(is_ordered).ok_or_else(damaged)?;
        let scratch =
            tempfile::tempdir().map_err(|cause| Error::failure(format!("no temporary folder: {cause}")))?;
        let folder = scratch.path().join("run");
        let mut keys = order.runs.get(place).ok_or_else(damaged)?.clone();
        keys.insert("out".into(), folder.to_string_lossy().into());
        let output = command.read(keys, &[])?.prepare_output(self.games, self.context)?.run(self.context)?;
        let mut files = BTreeMap::new();
        gather(&folder, Path::new(""), &mut files)?;
        Ok(Reply { output: StoredOutput::new(output, &folder), files })
    }
}

impl Work for Sweep<'_> {
    type Output = Reply;
    const MAX_BATCH: u64 = 1;
    const ONE_WAVE: bool = true;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Reply> {
        |unit, _| self.perform(unit.start as usize)
    }

    fn task(&self, _context: &Context) -> Result<Option<Task>> {
        Ok(Some(self.task.clone()))
    }
}

/// Does and keeps each of the `runs`, and returns their outputs.
pub(super) fn perform(
    step: &Step,
    runs: &[Traveller<'_>],
    games: &Registry,
    context: &Context,
) -> Result<Vec<Output>> {
    let order = Order {
        command: step.command.name.into(),
        runs: runs.iter().map(|run| run.kept.run.arguments()).collect(),
    };
    let mut sent = BTreeMap::new();
    for run in runs {
        for path in run.files {
            sent.insert(path.clone(), run.context.read(path, LARGEST_FILE)?);
        }
    }
    let payload = json!(order).to_string().into();
    let task = Task { kind: "sweep".into(), game: String::new(), payload, units: 0..0, files: sent };
    let mut outputs = Vec::new();
    parlour_jobs::map(&Sweep { task, games, context }, 0..runs.len() as u64, context, |unit, reply| {
        let kept = runs[unit.start as usize].kept;
        for (name, contents) in &reply.files {
            if !name.components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(Error::failure(format!("a worker's reply names the file {}", name.display())));
            }
            files::write(&kept.folder.join(name), contents)?;
        }
        outputs.push(kept.finish(reply.output, context)?);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(outputs)
}

/// Does a task of the kind `sweep`.
pub(super) fn serve(task: &Task, games: &Registry, context: &Context) -> Result<Vec<u8>> {
    parlour_jobs::serve(&Sweep { task: task.clone(), games, context }, task, context)
}

fn gather(root: &Path, within: &Path, found: &mut BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
    let folder = root.join(within);
    for entry in fs::read_dir(&folder).map_err(|cause| Error::file("read", &folder, cause))?.flatten() {
        let name = within.join(entry.file_name());
        if entry.path().is_dir() {
            gather(root, &name, found)?;
        } else if KEPT_ENDINGS.iter().any(|&kept| name.extension() == Some(kept.as_ref())) {
            found.insert(name, files::read(&entry.path(), LARGEST_FILE)?);
        }
    }
    Ok(())
}
