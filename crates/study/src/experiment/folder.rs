//! An experiment's folder: whose it is, and what has been done in it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_jobs::stored::{Layout, Manifest, OlderState, RELEASE, RunFolder};
use parlour_storage::files;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::file::FORMAT;
use super::plan::RESUME;

const RESULTS: &str = "results.json";
const JOB: &str = "experiment";
const LAYOUT: Layout = Layout {
    writes: |_| true,
    refusal: Error::failure,
    older: Some(OlderState { file: RESULTS, settings: |_| Ok(json!({})) }),
};
const LARGEST_FILE: u64 = 1 << 30;

/// The contents of `results.json`.
#[derive(Serialize, Deserialize)]
pub(super) struct Results {
    pub format: u64,
    pub version: String,
    pub title: String,
    pub seed: u64,
    /// The text of the experiment file.
    pub experiment: String,
    pub runs: Vec<ListedRun>,
    /// Those of every step, once all are done.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Map<String, Value>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ListedRun {
    pub id: String,
    pub step: String,
    pub command: String,
    pub labels: Map<String, Value>,
    pub arguments: Map<String, Value>,
    /// What the command prints with `--json`. Null while the run is under way.
    pub result: Value,
}

/// A locked folder that belongs to one experiment.
pub(super) struct ExperimentFolder {
    /// Every run of the plan, begun or not.
    pub results: Results,
    begun: Vec<bool>,
    folder: RunFolder,
}

impl Results {
    pub fn new(title: &str, seed: u64, experiment: &str, runs: Vec<ListedRun>) -> Self {
        Self {
            format: FORMAT,
            version: RELEASE.into(),
            title: title.into(),
            seed,
            experiment: experiment.into(),
            runs,
            differences: Vec::new(),
        }
    }

    /// The runs that were begun in `folder`, if they are all runs of this plan.
    pub fn begun_in(&self, folder: &Path) -> Result<BTreeMap<String, ListedRun>> {
        let refusal =
            |why: String| Error::failure(format!("{} {why}; choose another --out", folder.display()));
        let path = folder.join(RESULTS);
        LAYOUT.check_owner(folder, JOB)?;
        if !path.exists() {
            return Ok(BTreeMap::new());
        }
        let earlier = serde_json::from_slice::<Self>(&files::read(&path, LARGEST_FILE)?).ok();
        let earlier = earlier.filter(|earlier| earlier.format == FORMAT);
        let earlier =
            earlier.ok_or_else(|| refusal(format!("holds a {RESULTS} that is not of format {FORMAT}")))?;
        let planned: BTreeMap<_, _> = self.runs.iter().map(|run| (&run.id, run)).collect();
        for old in &earlier.runs {
            let difference = match planned.get(&old.id).filter(|new| new.command == old.command) {
                None => Some("is not in this file".into()),
                Some(new) => (old.arguments.keys().chain(new.arguments.keys()))
                    .find(|&key| key != RESUME && old.arguments.get(key) != new.arguments.get(key))
                    .map(|key| format!("had another `{key}`")),
            };
            if let Some(difference) = difference {
                return Err(refusal(format!(
                    "holds a different experiment, whose run `{}` {difference}",
                    old.id
                )));
            }
        }
        Ok(earlier.runs.into_iter().map(|run| (run.id.clone(), run)).collect())
    }

    /// `results/scratch/NAME`, or the first of `NAME-2`, `NAME-3` and so on that holds no other experiment.
    pub fn default_folder(&self, name: &str) -> PathBuf {
        let scratch = Path::new("results").join("scratch");
        let names = [name.to_owned()].into_iter().chain((2..).map(|copy| format!("{name}-{copy}")));
        names.map(|name| scratch.join(name)).find(|folder| self.begun_in(folder).is_ok()).unwrap_or(scratch)
    }
}

impl ExperimentFolder {
    pub fn claim(path: &Path, mut results: Results, context: &Context) -> Result<Self> {
        // Steps may be added, so the inputs are those of each run, and not of the whole.
        let folder = RunFolder::open(path, &LAYOUT, Manifest::of(JOB, &json!({}), &[]), context)?;
        let mut earlier = results.begun_in(path)?;
        let mut begun = Vec::new();
        for run in &mut results.runs {
            let old = earlier.remove(&run.id);
            begun.push(old.is_some());
            if let Some(old) = old {
                run.result = old.result;
            }
        }
        let folder = Self { folder, results, begun };
        folder.save()?;
        files::write(&path.join("work").join(".gitignore"), "*\n")?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Records that the plan's `runs` are under way.
    pub fn begin(&mut self, runs: Range<usize>) -> Result<()> {
        self.begun[runs].fill(true);
        self.save()
    }

    /// Gives up the folder's claim to those of the plan's `runs` that have no result.
    pub fn forget(&mut self, runs: Range<usize>) {
        runs.for_each(|index| self.begun[index] = !self.results.runs[index].result.is_null());
    }

    pub fn save(&self) -> Result<()> {
        let Results { title, seed, experiment, runs, differences, .. } = &self.results;
        let begun = runs.iter().zip(&self.begun).filter(|(_, begun)| **begun).map(|(run, _)| run.clone());
        let mut results = Results::new(title, *seed, experiment, begun.collect());
        results.differences.clone_from(differences);
        files::write(&self.path().join(RESULTS), format!("{:#}\n", json!(results)))
    }
}
