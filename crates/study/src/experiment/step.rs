//! Does the runs of a step that are not yet done, or whose inputs have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parlour_core::{Error, ErrorKind, Result};
use parlour_jobs::{Change, Context, Manifest};
use parlour_storage::files;
use serde_json::json;

use super::file::Step;
use super::folder::ExperimentFolder;
use super::plan::Run;
use super::runs::{self, WEIGHTS, work};
use super::{finished, remote, version_1};
use crate::{Output, Registry};

pub(super) struct Runner<'a> {
    pub folder: ExperimentFolder,
    pub games: &'a Registry,
    pub context: &'a Context,
    /// Whether a changed engine or changed tables make a run be done again, instead of refused.
    pub redo: bool,
    /// The runs that this call has done.
    pub fresh: BTreeSet<String>,
}

/// A run whose folder holds nothing that was made from other inputs.
struct Ready<'a> {
    run: &'a Run,
    context: Context,
    files: [Vec<PathBuf>; 2],
    manifest: Manifest,
    earlier: Option<Output>,
}

impl Runner<'_> {
    /// The outputs of a step's `runs`, the first of which is at `first` in the whole plan.
    pub fn run(&mut self, step: &Step, runs: &[Run], first: usize) -> Result<Vec<Output>> {
        let places = first..first + runs.len();
        // The folder says whose work it holds before it holds any, in case this process is killed.
        self.folder.begin(places.clone())?;
        let slots = self.context.cluster.as_ref().map_or(1, |cluster| cluster.slots().max(1));
        let mut outputs = Vec::new();
        let ended = runs.chunks(slots).try_for_each(|wave| self.run_wave(step, wave, first, &mut outputs));
        for (record, output) in self.folder.results.runs[places.clone()].iter_mut().zip(&outputs) {
            record.result = output.json.clone();
        }
        let ended = ended.map_err(|error| {
            if error.kind() == ErrorKind::Interrupted {
                return Error::interrupted("interrupted; the same command resumes from here");
            }
            // What failed may be mended in the file without making it a different experiment.
            self.folder.forget(places);
            error.at(format_args!("the step on line {}", step.line))
        });
        ended.and(self.folder.save()).map(|()| outputs)
    }

    fn run_wave(&mut self, step: &Step, wave: &[Run], first: usize, outputs: &mut Vec<Output>) -> Result<()> {
        self.context.check_stop()?;
        let out = &self.folder.folder.path().to_owned();
        let named = |run: &Run, error: Error| error.at(format_args!("`{}`", run.id));
        let ready = wave.iter().map(|run| self.ready(step, run, out).map_err(|error| named(run, error)));
        let ready = ready.collect::<Result<Vec<_>>>()?;
        let can_travel = |ready: &&Ready<'_>| {
            step.trains() && ready.files[1].is_empty() && !work(out, &ready.run.id).exists()
        };
        let sent: Vec<_> = ready
            .iter()
            .filter(can_travel)
            .map(|ready| (ready.run, &ready.files[0][..], &ready.context))
            .collect();
        // A lone run does better to spread its own games.
        if sent.len() > 1 {
            remote::train(&sent, self.games, self.context, |run| {
                [work(out, &run.id), beside(out, run, "finished")]
            })?;
        }
        for Ready { run, context, manifest, earlier, .. } in ready {
            let (number, total) = (first + outputs.len() + 1, self.folder.results.runs.len());
            let state = if earlier.is_some() { ": done before" } else { "" };
            context.note(&format!("[{number}/{total}] {} {}{state}", step.command.name, run.id));
            let path = beside(out, run, "finished");
            if earlier.is_none() {
                self.fresh.insert(run.id.clone());
                if !path.exists() {
                    let output =
                        runs::prepare(step, run, out, self.games, &context).and_then(|job| job.run(&context));
                    manifest.forget_logs(&beside(out, run, "manifest.json"))?;
                    files::write(
                        &path,
                        finished::to_bytes(&output.map_err(|error| named(run, error))?, out)?,
                    )?;
                }
            }
            outputs.push(
                earlier
                    .or_else(|| finished::load(&path))
                    .ok_or_else(|| Error::file("read", &path, "it is damaged"))?,
            );
        }
        Ok(())
    }

    fn ready<'a>(&self, step: &Step, run: &'a Run, out: &Path) -> Result<Ready<'a>> {
        let context = runs::with_trained_nets(run, out, self.context)?;
        let files = runs::prepare(step, run, &runs::nowhere(out), self.games, &context.silent())?.files;
        let settings = json!({ "arguments": run.arguments(), "files": files[0] });
        let manifest = Manifest::new(step.command.name, settings)
            .reading(files.each_ref().map(Vec::as_slice), &context)?;
        let (folder, [stamp, result]) =
            (work(out, &run.id), ["manifest.json", "finished"].map(|ending| beside(out, run, ending)));
        let (kept, old) = (Manifest::read(&stamp)?, version_1::load(&result, run, &context));
        let change = match (&kept, &old) {
            (Some(kept), _) => kept.change(&manifest),
            (None, Some((_, is_current)))
                if !is_current || run.nets.iter().any(|id| self.fresh.contains(id)) =>
            {
                Some(Change::File("one of its files".into()))
            }
            (None, _) => manifest.change_since(&result),
        };
        match &change {
            // A rebuild or an upgrade changes these by accident, and hours of games may be at stake.
            Some(change @ Change::LocalFile(_)) if !self.redo => {
                return Err(Error::failure(format!(
                    "its games were {change}; undo that, or give --redo to do it again"
                )));
            }
            Some(change) => {
                let kept = folder.exists().then(|| files::set_aside(&folder)).transpose()?;
                let kept = kept
                    .map(|kept| format!("; its old files are kept in {}", kept.display()))
                    .unwrap_or_default();
                context.note(&format!("{} was {change}, and is done again{kept}", run.id));
            }
            None => old
                .iter()
                .try_for_each(|(output, _)| files::write(&result, finished::to_bytes(output, out)?))?,
        }
        let earlier = finished::load(&result)
            .filter(|_| change.is_none() && (!step.trains() || folder.join(WEIGHTS).exists()));
        if earlier.is_none() && result.exists() {
            std::fs::remove_file(&result).map_err(|cause| Error::file("remove", &result, cause))?;
        }
        if kept.is_none() || change.is_some() {
            manifest.write(&stamp)?;
        }
        Ok(Ready { run, context, files, manifest, earlier })
    }
}

/// A file beside the run's folder.
fn beside(out: &Path, run: &Run, ending: &str) -> PathBuf {
    work(out, &format!("{}.{ending}", run.id))
}
