//! A sweep's training runs as tasks of a cluster. They share nothing, so whole runs scale further than the
//! batches of one, and each run's CPU time is its own.

use std::collections::BTreeMap;
use std::fs;
use std::ops::{ControlFlow, Range};
use std::path::{Component, Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_jobs::{Context, Stop, Task, Work};
use parlour_storage::files;
use serde_json::json;

use super::finished;
use super::plan::Run;
use crate::{Job, Present, Registry, TrainSpec};

const LARGEST_FILE: u64 = 1 << 30;

/// A unit is a run. It gives its finished file, and the contents of its folder by their paths within it.
struct Sweep<'a> {
    task: Task,
    games: &'a Registry,
    context: &'a Context,
}

impl Work for Sweep<'_> {
    type Output = (Vec<u8>, BTreeMap<PathBuf, Vec<u8>>);
    const MAX_BATCH: u64 = 1;
    const ONE_WAVE: bool = true;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Self::Output> {
        |unit, _| {
            let damaged = || Error::failure("a task of a sweep is damaged");
            let specs: Vec<TrainSpec> = serde_json::from_slice(&self.task.payload).map_err(|_| damaged())?;
            let scratch = tempfile::tempdir()
                .map_err(|cause| Error::failure(format!("no temporary folder: {cause}")))?;
            let mut spec = specs.get(unit.start as usize).ok_or_else(damaged)?.clone();
            spec.out = scratch.path().join("run");
            let (output, mut files) = (spec.run(self.games, self.context)?.output(), BTreeMap::new());
            gather(&spec.out, Path::new(""), &mut files)?;
            Ok((finished::to_bytes(&output, &spec.out)?, files))
        }
    }

    fn task(&self, _context: &Context) -> Result<Option<Task>> {
        Ok(Some(self.task.clone()))
    }
}

/// Trains each run, which reads its files from its context. `paths` gives its folder and its finished file.
pub(super) fn train(
    runs: &[(&Run, &[PathBuf], &Context)],
    games: &Registry,
    context: &Context,
    paths: impl Fn(&Run) -> [PathBuf; 2],
) -> Result<()> {
    let (mut specs, mut sent) = (Vec::new(), BTreeMap::new());
    for (run, files, context) in runs {
        let mut spec = run.arguments();
        spec.insert("out".into(), "".into());
        specs.push(spec);
        for path in *files {
            sent.insert(path.clone(), context.read(path, LARGEST_FILE)?);
        }
    }
    let payload = json!(specs).to_string().into();
    let task = Task { kind: "sweep".into(), game: String::new(), payload, units: 0..0, files: sent };
    parlour_jobs::map(
        &Sweep { task, games, context },
        0..runs.len() as u64,
        context,
        |unit, (output, files)| {
            let [folder, finished] = paths(runs[unit.start as usize].0);
            for (name, contents) in &files {
                if !name.components().all(|part| matches!(part, Component::Normal(_))) {
                    return Err(Error::failure(format!(
                        "a worker's reply names the file {}",
                        name.display()
                    )));
                }
                files::write(&folder.join(name), contents)?;
            }
            files::write(&finished, output).map(ControlFlow::Continue)
        },
    )
}

/// Does a task of the kind `sweep`.
pub(crate) fn serve(task: &Task, games: &Registry, context: &Context) -> Result<Vec<u8>> {
    parlour_jobs::serve(&Sweep { task: task.clone(), games, context }, task, context)
}

/// The weights, tables and plots. The replay buffer is large, and a finished run has no use for it.
fn gather(root: &Path, within: &Path, found: &mut BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
    let folder = root.join(within);
    for entry in fs::read_dir(&folder).map_err(|cause| Error::file("read", &folder, cause))?.flatten() {
        let name = within.join(entry.file_name());
        if entry.path().is_dir() {
            gather(root, &name, found)?;
        } else if ["safetensors", "csv", "svg", "html"]
            .iter()
            .any(|&kept| name.extension() == Some(kept.as_ref()))
        {
            found.insert(name, files::read(&entry.path(), LARGEST_FILE)?);
        }
    }
    Ok(())
}
