//! What an experiment's folder keeps of one run, and whether that can still be used.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_jobs::stored::{Change, FIRST_RELEASE, Manifest, RELEASE, fingerprint_file};
use parlour_storage::files;
use serde_json::Value;

use super::file::Step;
use super::finished::{ENVELOPE, Finished, StoredOutput};
use super::older::OlderRun;
use super::plan::Run;
use super::runs;
use crate::Output;

const LARGEST_OUTPUT: u64 = 1 << 30;

/// What a run's files are worth.
pub(super) enum RunState {
    /// It is finished. Its output is marked if an earlier release made it.
    Done(Box<Output>),
    /// It is not finished, and may go on from what its folder holds.
    Open,
    /// It was finished, but has lost what these words say. Its folder can still be used.
    Incomplete(String),
    /// Its folder cannot be trusted, for the reason that these words give.
    Spoilt(String),
    /// It was made from other inputs.
    Changed(Change),
}

pub(super) struct KeptRun<'a> {
    step: &'a Step,
    pub run: &'a Run,
    out: PathBuf,
    /// The folder of its command.
    pub folder: PathBuf,
    manifest: PathBuf,
    finished: PathBuf,
}

/// What a run's files are compared with.
pub(super) struct Expected<'a> {
    pub manifest: &'a Manifest,
    /// Its result in `results.json`, or null.
    pub published: &'a Value,
    /// Whether this release made any of the runs that it names.
    pub names_new_runs: bool,
}

impl<'a> KeptRun<'a> {
    pub fn new(step: &'a Step, run: &'a Run, out: &Path) -> Self {
        Self {
            step,
            run,
            out: out.to_owned(),
            folder: runs::work(out, &run.id),
            manifest: runs::work(out, &format!("{}.manifest.json", run.id)),
            finished: runs::work(out, &format!("{}.finished", run.id)),
        }
    }

    pub fn examine(&self, expected: &Expected<'_>, context: &Context) -> Result<RunState> {
        let Ok(stored) = Manifest::read(&self.manifest) else {
            return Ok(RunState::Spoilt("has a damaged manifest".into()));
        };
        let bytes =
            self.finished.exists().then(|| files::read(&self.finished, LARGEST_OUTPUT)).transpose()?;
        let finished = bytes.as_deref().and_then(|bytes| ENVELOPE.decode::<Finished>(bytes).ok());
        let older =
            bytes.as_deref().and_then(OlderRun::read).filter(|older| older.agrees_with(expected.published));
        if let Some(finished) = &finished
            && (stored.is_none() || finished.manifest != fingerprint_file(&self.manifest, context)?)
        {
            return Ok(RunState::Spoilt("has an output that does not belong to its manifest".into()));
        }
        let change = match (&stored, &older) {
            (Some(stored), _) => expected.manifest.change_from(stored, context)?,
            (None, Some(older)) if expected.names_new_runs || older.has_other_files(self.run, context) => {
                Some(Change::File("one of its files".into()))
            }
            (None, _) => expected.manifest.change_since(&self.finished, context)?,
        };
        Ok(match (change, finished, older) {
            (Some(change), _, _) => RunState::Changed(change),
            (_, Some(finished), _) => self.with_products(finished, context)?,
            (_, _, Some(older)) => self.with_older_products(older)?,
            _ if bytes.is_some() => RunState::Incomplete("has a damaged output".into()),
            _ => RunState::Open,
        })
    }

    fn with_products(&self, finished: Finished, context: &Context) -> Result<RunState> {
        let found = self.fingerprints(context)?;
        let names = found.keys().chain(finished.products.keys());
        let differing: Vec<_> =
            names.filter(|&name| found.get(name) != finished.products.get(name)).collect();
        // A command writes its outputs again from its folder, and its player too, unless another is in the way.
        let can_be_written_again = |name: &str| {
            let is_player = Some(name) == self.step.command.role.player_file;
            self.step.output_keys().any(|key| key == name) || is_player && !found.contains_key(name)
        };
        let words = |name: &str| format!("has a changed or missing `{name}` file");
        if let Some(name) = differing.iter().find(|name| !can_be_written_again(name)) {
            return Ok(RunState::Spoilt(words(name)));
        } else if let Some(name) = differing.first() {
            return Ok(RunState::Incomplete(words(name)));
        }
        Ok(done(finished.output.into(), &finished.release))
    }

    /// Release 0.1.0 kept no fingerprints of products, and wrote the outputs of a sweep under one name.
    fn with_older_products(&self, older: OlderRun) -> Result<RunState> {
        let player = self.step.command.role.player_file.map(|file| (file, self.folder.join(file)));
        let outputs = runs::outputs(self.step, self.run, &self.out)?;
        let outputs = outputs.into_iter().filter(|_| self.run.file_label.is_none());
        Ok(match outputs.chain(player).find(|(_, path)| !path.exists()) {
            Some((name, _)) => RunState::Incomplete(format!("has no `{name}` file")),
            None => done(older.output, FIRST_RELEASE),
        })
    }

    /// Those of the files that it has made for the user and for later steps.
    fn fingerprints(&self, context: &Context) -> Result<BTreeMap<String, String>> {
        let outputs = runs::outputs(self.step, self.run, &self.out)?;
        let outputs = outputs.into_iter().map(|(key, path)| (key.to_owned(), path));
        let shared = runs::shared_files(self.step, &self.folder).into_iter();
        let products = outputs.chain(shared.map(|name| (name.clone(), self.folder.join(name))));
        let present = products.filter(|(_, path)| path.is_file());
        present.map(|(name, path)| Ok((name, fingerprint_file(&path, context)?))).collect()
    }

    /// Moves its folder and its output to a numbered name, which is none of the `planned` runs' own, and returns that.
    pub fn set_aside(&self, planned: impl Fn(&Path) -> bool) -> Result<PathBuf> {
        fs::create_dir_all(&self.folder).map_err(|cause| Error::file("create", &self.folder, cause))?;
        let mut kept = files::set_aside(&self.folder)?;
        while planned(&kept) {
            kept = files::set_aside(&kept)?;
        }
        if self.finished.exists() {
            let moved = fs::rename(&self.finished, kept.join("output.finished"));
            moved.map_err(|cause| Error::file("rename", &self.finished, cause))?;
        }
        Ok(kept)
    }

    /// Records that the run is under way, with these inputs.
    pub fn begin(&self, mut manifest: Manifest, context: &Context) -> Result<()> {
        if self.finished.exists() {
            fs::remove_file(&self.finished).map_err(|cause| Error::file("remove", &self.finished, cause))?;
        }
        manifest.write(&self.manifest, context)
    }

    pub fn finish(&self, output: StoredOutput, context: &Context) -> Result<Output> {
        let manifest = fingerprint_file(&self.manifest, context)?;
        let finished =
            Finished { release: RELEASE.into(), manifest, products: self.fingerprints(context)?, output };
        ENVELOPE.save(&self.finished, &finished)?;
        Ok(finished.output.into())
    }
}

fn done(mut output: Output, release: &str) -> RunState {
    if release != RELEASE && output.earlier_release().is_none() {
        output.mark_release(release);
    }
    RunState::Done(output.into())
}
