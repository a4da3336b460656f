//! A sweep's training runs as tasks of a cluster. They share nothing, so whole runs scale further than the
//! batches of one, and each run's CPU time is its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use parlour_core::{Context, Error, Result, Task, files};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::folder::Finished;
use super::job::{Job, Kind};
use crate::Output;

const LARGEST_FILE: u64 = 1 << 30;

/// What a worker sends back.
#[derive(Serialize, Deserialize)]
struct Trained {
    output: Finished,
    /// The contents of the run's folder, by their paths within it.
    files: BTreeMap<PathBuf, Vec<u8>>,
}

/// The task of training with `arguments`, which read `files`.
pub(super) fn task(arguments: Map<String, Value>, files: BTreeMap<PathBuf, Vec<u8>>) -> Task {
    Task { kind: "run".into(), payload: Value::from(arguments).to_string().into_bytes(), files }
}

/// Does a [`task`] in a temporary folder.
pub(crate) fn serve(payload: &[u8], context: &Context) -> Result<Vec<u8>> {
    let mut arguments: Map<String, Value> = serde_json::from_slice(payload).map_err(damaged)?;
    let scratch =
        tempfile::tempdir().map_err(|cause| Error::failure(format!("no temporary folder: {cause}")))?;
    let out = scratch.path().join("run");
    arguments.insert("out".into(), out.to_string_lossy().into());
    let output = Job::from_arguments(Kind::Train, arguments)?.run(context)?;
    let mut trained = Trained { output: Finished::new(&output, &out, 0), files: BTreeMap::new() };
    gather(&out, Path::new(""), &mut trained.files)?;
    postcard::to_stdvec(&trained).map_err(damaged)
}

/// Writes the files of a worker's `reply` in `folder`, and returns its output.
pub(super) fn receive(reply: &[u8], folder: &Path) -> Result<Output> {
    let trained: Trained = postcard::from_bytes(reply).map_err(damaged)?;
    for (name, contents) in &trained.files {
        if !name.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(damaged(format_args!("it names the file {}", name.display())));
        }
        files::write(&folder.join(name), contents)?;
    }
    trained.output.output().ok_or_else(|| damaged("its result is not JSON"))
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

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!(
        "a training task is damaged, or its worker has another version of parlour: {cause}"
    ))
}
