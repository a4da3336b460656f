//! Does the runs of a step that are not yet done, or whose inputs have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parlour_core::{Error, ErrorKind, Result};
use parlour_jobs::Context;
use parlour_jobs::stored::{Change, Manifest, Sources};
use serde_json::Map;

use super::file::Step;
use super::finished::StoredOutput;
use super::folder::ExperimentFolder;
use super::kept::{Expected, KeptRun, RunState};
use super::plan::{RESUME, Run};
use super::remote::{self, Traveller};
use super::runs;
use crate::{Output, Registry};

pub(super) struct Runner<'a> {
    pub folder: ExperimentFolder,
    games: &'a Registry,
    context: &'a Context,
    /// Whether to do again the runs that would otherwise be refused, and those of an earlier release.
    redo: bool,
    /// The runs so far whose output is this release's.
    current: BTreeSet<String>,
}

/// A run whose folder holds nothing that was made from other inputs.
struct Ready<'a> {
    kept: KeptRun<'a>,
    context: Context,
    sources: Sources,
    /// Its output, once it has one.
    output: Option<Output>,
    is_recalled: bool,
}

impl<'a> Runner<'a> {
    pub fn new(folder: ExperimentFolder, games: &'a Registry, context: &'a Context, redo: bool) -> Self {
        Self { folder, games, context, redo, current: BTreeSet::new() }
    }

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
        let named = |run: &Run, error: Error| error.at(format_args!("`{}`", run.id));
        let mut all_ready = Vec::new();
        for (run, place) in wave.iter().zip(first + outputs.len()..) {
            all_ready.push(self.ready(step, run, place).map_err(|error| named(run, error))?);
        }
        self.send_whole(step, &mut all_ready)?;
        for mut ready in all_ready {
            let run = ready.kept.run;
            let (number, total) = (first + outputs.len() + 1, self.folder.results.runs.len());
            let state = if ready.is_recalled { ": done before" } else { "" };
            self.context.note(&format!("[{number}/{total}] {} {}{state}", step.command.name, run.id));
            let output = match ready.output.take() {
                Some(output) => output,
                None => self.perform(step, &ready).map_err(|error| named(run, error))?,
            };
            self.current.extend(output.earlier_release().is_none().then(|| run.id.clone()));
            outputs.push(output);
        }
        Ok(())
    }

    fn out(&self) -> &Path {
        self.folder.path()
    }

    /// Recalls the run at `place` in the plan, or clears the way for it.
    fn ready<'r>(&mut self, step: &'r Step, run: &'r Run, place: usize) -> Result<Ready<'r>> {
        let is_vouched_for = run.entry(RESUME).is_some_and(|entry| entry.value == true);
        let context = runs::with_earlier_runs(step, run, self.out(), &self.context.resuming(is_vouched_for))?;
        let sources =
            runs::prepare(step, run, &runs::nowhere(self.out()), self.games, &context.silent())?.sources;
        // Release 0.1.0 wrote the arguments in another form, and `results.json` has shown them to be the same.
        let manifest = Manifest::of(step.command.name, &run.arguments(), &[RESUME]).formerly(&Map::new());
        let manifest = manifest.reading(&sources, &context)?;
        let kept = KeptRun::new(step, run, self.out());
        let expected = Expected {
            manifest: &manifest,
            published: &self.folder.results.runs[place].result,
            names_new_runs: run.references.iter().any(|earlier| self.current.contains(&earlier.id)),
        };
        match kept.examine(&expected, &context)? {
            RunState::Done(output) => match output.earlier_release().filter(|_| self.redo) {
                Some(release) => self.start_afresh(&kept, &format!("was made by parlour {release}"))?,
                None => {
                    return Ok(Ready { kept, context, sources, output: Some(*output), is_recalled: true });
                }
            },
            RunState::Open => {}
            RunState::Incomplete(why) => context.note(&format!("{} {why}, and is done again", run.id)),
            RunState::Spoilt(why) => self.start_afresh(&kept, &why)?,
            // A rebuild or an upgrade makes these changes by accident, and hours of games may be at stake.
            RunState::Changed(change @ (Change::LocalFile(_) | Change::Agent(_) | Change::Unvouched(_)))
                if !self.redo =>
            {
                let remedy = change.remedy();
                return Err(Error::failure(format!(
                    "it was {change}; {remedy}, or give --redo to do it again"
                )));
            }
            RunState::Changed(change) => self.start_afresh(&kept, &format!("was {change}"))?,
        }
        kept.begin(manifest, &context)?;
        // If this call ends early, `results.json` must not go on giving the old result.
        self.folder.results.runs[place].result.take();
        Ok(Ready { kept, context, sources, output: None, is_recalled: false })
    }

    fn start_afresh(&self, kept: &KeptRun<'_>, why: &str) -> Result<()> {
        let planned: BTreeSet<PathBuf> =
            self.folder.results.runs.iter().map(|run| runs::work(self.out(), &run.id)).collect();
        let old = kept.set_aside(|path| planned.contains(path))?;
        let (id, old) = (&kept.run.id, old.display());
        self.context.note(&format!("{id} {why}, and is done again; its old files are kept in {old}"));
        Ok(())
    }

    fn perform(&self, step: &Step, ready: &Ready<'_>) -> Result<Output> {
        let Ready { kept, context, .. } = ready;
        let attempt = || runs::prepare(step, kept.run, self.out(), self.games, context)?.run(context);
        let may_start_afresh = self.redo && kept.folder.exists();
        let output = match attempt() {
            // The command checks its own folder too, and may find a change that the manifest does not show.
            Err(error) if may_start_afresh && error.kind() != ErrorKind::Interrupted => {
                self.start_afresh(kept, "cannot go on from its folder")?;
                attempt()?
            }
            output => output?,
        };
        kept.finish(StoredOutput::new(output, self.out()), context)
    }

    /// Does on the cluster the runs that can go there whole.
    fn send_whole(&self, step: &Step, all_ready: &mut [Ready<'_>]) -> Result<()> {
        let can_travel = |ready: &&mut Ready<'_>| {
            ready.output.is_none() && ready.sources.local_files.is_empty() && !ready.kept.folder.exists()
        };
        let mut sent: Vec<_> = all_ready.iter_mut().filter(can_travel).collect();
        // A lone run does better to spread its own games.
        if !step.command.role.travels_whole || sent.len() < 2 {
            return Ok(());
        }
        let travellers: Vec<_> = sent
            .iter()
            .map(|ready| Traveller {
                kept: &ready.kept,
                files: &ready.sources.files,
                context: &ready.context,
            })
            .collect();
        let outputs = remote::perform(step, &travellers, self.games, self.context)?;
        sent.iter_mut().zip(outputs).for_each(|(ready, output)| ready.output = Some(output));
        Ok(())
    }
}
