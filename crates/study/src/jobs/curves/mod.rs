//! The learning curves of several runs side by side, whether parlour trained them or another trainer logged them.

mod families;
mod log;
mod result;

use std::path::PathBuf;

use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_jobs::stored::{MANIFEST, Manifest, RunFolder, Sources};
use parlour_report::metrics;
use serde::{Deserialize, Serialize};

use self::families::TrainedRun;
pub(crate) use self::log::LogSpec;
pub use self::result::CurvesResult;
use self::result::LAYOUT;
use crate::prepared::Prepared;
use crate::{Job, Registry, Saved, StepRole};

/// Compare the learning curves of runs, whether parlour trained them or another trainer logged them
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CurvesSpec {
    /// The runs' folders. Runs of one game and one set of settings are averaged if their paths differ only in a part
    /// such as -seed-2
    #[arg(required = true, value_name = "RUN")]
    pub runs: Vec<PathBuf>,
    /// Write a report with the plots in this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// It changes no curve. Stored experiments have it among this step's arguments, which must stay the same.
    #[arg(skip)]
    #[serde(default)]
    seed: u64,
}

impl Job for CurvesSpec {
    type Result = Saved<CurvesResult>;
    const NAME: &str = "curves";
    const STEP: StepRole =
        StepRole { reference_keys: &["runs"], reads: &[metrics::FILE, MANIFEST], ..StepRole::PLAIN };

    fn prepare(&self, _games: &Registry, context: &Context) -> Result<Prepared<Saved<CurvesResult>>> {
        if self.runs.is_empty() {
            return Err(Error::usage("give the folder of at least one run").about("runs"));
        }
        // The runs of an experiment's earlier steps may be yet to come.
        for run in self.runs.iter().filter(|&run| !context.files.contains_key(run)) {
            TrainedRun::read(run, context).map_err(|error| error.about("runs"))?;
        }
        let Self { runs, out, .. } = self.clone();
        let sources = Sources::default().and_files(runs.iter().map(|run| run.join(metrics::FILE)));
        Ok(Prepared::reading(sources, move |context| {
            let runs = runs.iter().map(|run| TrainedRun::read(run, context)).collect::<Result<_>>()?;
            let result = CurvesResult::new(runs, context);
            // The report holds no work of its own, so it may be made again from other runs.
            let manifest = Manifest::of("comparison of curves", &serde_json::Map::new(), &[]);
            let folder = out.map(|out| RunFolder::open(&out, &LAYOUT, manifest, context)).transpose()?;
            result.saved(folder.as_ref())
        }))
    }
}
