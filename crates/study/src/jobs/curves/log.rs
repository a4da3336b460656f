//! The curve of a net that is trained outside parlour.

use std::path::PathBuf;

use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_jobs::stored::{Manifest, RunFolder, Sources};
use parlour_report::metrics::{self, MetricsRow};
use parlour_storage::files;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::families::TrainedRun;
use super::result::{CurvesResult, LAYOUT};
use crate::prepared::Prepared;
use crate::{Job, Registry, Saved};

/// One measurement, to be added to its run's `metrics.csv`.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LogSpec {
    out: PathBuf,
    game: String,
    games: u64,
    sims: u64,
    samples: u64,
    seconds: f64,
    cpu_seconds: Option<f64>,
    value_loss: Option<f64>,
    policy_loss: Option<f64>,
    opponent: String,
    score: f64,
    #[arg(skip)]
    score_ci: [f64; 2],
    measured_games: u64,
    /// In words.
    #[arg(skip)]
    qualifications: Vec<String>,
    #[arg(skip)]
    spent: Spent,
}

/// The time that the calling process has spent since it last logged a point of any run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Spent {
    seconds: f64,
    cpu_seconds: f64,
}

impl Job for LogSpec {
    type Result = Saved<CurvesResult>;
    const NAME: &str = "log";

    fn prepare(&self, _games: &Registry, _context: &Context) -> Result<Prepared<Saved<CurvesResult>>> {
        let spec = self.clone();
        checked_csv(&[spec.row(None)])?;
        Ok(Prepared::reading(Sources::default(), move |context| spec.append(context)))
    }
}

/// A point that could not be read back would spoil the file for every later one.
fn checked_csv(rows: &[MetricsRow]) -> Result<String> {
    let text = metrics::csv(rows);
    match metrics::read(&text) {
        Ok(_) => Ok(text),
        Err(cause) => Err(Error::usage(cause.to_string().trim_start_matches("line 2: "))),
    }
}

impl LogSpec {
    fn append(&self, context: &Context) -> Result<Saved<CurvesResult>> {
        let manifest = Manifest::of("log of a run", &json!({ "game": self.game }), &[]);
        let folder = RunFolder::open(&self.out, &LAYOUT, manifest, context)?;
        let path = self.out.join(metrics::FILE);
        let text = path.exists().then(|| files::read_text(&path, metrics::MAX_BYTES)).transpose()?;
        let read = text.as_deref().map(metrics::read).transpose();
        let mut rows = read.map_err(|cause| Error::file("read", &path, cause))?.unwrap_or_default();
        let is_not_earlier = |row: &&MetricsRow| {
            row.games > self.games || row.games == self.games && row.opponent == self.opponent
        };
        if let Some(MetricsRow { games, .. }) = rows.iter().rfind(is_not_earlier) {
            let out = self.out.display();
            return Err(Error::usage(format!(
                "the run in {out} has reached {games} games already; a new run needs a new folder"
            )));
        }
        let is_edited = text.is_some_and(|text| text != metrics::csv(&rows));
        rows.push(self.row(rows.last()));
        let text = checked_csv(&rows)?;
        // Writing it again would lose what a person has added to it.
        if is_edited {
            let kept = files::set_aside(&path)?;
            context.note(&format!("{} was edited, and is kept as {}", path.display(), kept.display()));
        }
        files::write(&path, text)?;
        CurvesResult::new(vec![TrainedRun::read(&self.out, context)?], context).saved(Some(&folder))
    }

    /// The row that follows the run's `last`.
    fn row(&self, last: Option<&MetricsRow>) -> MetricsRow {
        let [low, high] = self.score_ci;
        MetricsRow {
            games: self.games,
            sims: Some(self.sims),
            samples: Some(self.samples),
            seconds: Some(self.seconds),
            cpu_seconds: Some(self.cpu_seconds.unwrap_or_else(|| self.own_cpu_seconds(last))),
            value_loss: self.value_loss,
            policy_loss: self.policy_loss,
            opponent: self.opponent.clone(),
            score: Some(self.score),
            score_low: Some(low),
            score_high: Some(high),
            measured_games: Some(self.measured_games),
            qualifications: self.qualifications.iter().map(|words| words.as_str().into()).collect(),
            ..MetricsRow::default()
        }
    }

    /// Each second of the process goes to the run that logs the next point. Of those before a run's first point, it
    /// gets only as great a share as its own `seconds` are.
    fn own_cpu_seconds(&self, last: Option<&MetricsRow>) -> f64 {
        let Spent { seconds, cpu_seconds } = self.spent;
        match last {
            Some(last) => last.cpu_seconds.unwrap_or(0.0) + cpu_seconds,
            None if self.seconds < seconds => cpu_seconds * self.seconds / seconds,
            None => cpu_seconds,
        }
    }
}
