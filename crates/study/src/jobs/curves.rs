//! Learning curves: those that a trainer outside parlour logs, and those of several runs side by side.

use std::path::{Path, PathBuf};

use parlour_core::{Error, Result, text};
use parlour_jobs::{Context, Layout, Manifest, RunFolder};
use parlour_report::{Axis, Cell, Figure, Lines, Report, Section, Table, pool};
use parlour_selfplay::EARLIER_SELF;
use parlour_storage::files;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::pool::grouped;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry, Saved};

pub(crate) const METRICS: &str = "metrics.csv";
const MAX_METRICS: u64 = 64 << 20;
/// Neither job has a state file but its manifest.
const LAYOUT: Layout = Layout {
    state: "manifest.json",
    writes: |name| [METRICS, "report.html"].contains(&name),
    refusal: Error::failure,
};

/// What the curves need of a row of `metrics.csv`.
#[derive(Deserialize)]
struct Point {
    games: u64,
    cpu_seconds: f64,
    opponent: String,
    score: f64,
    score_low: f64,
    score_high: f64,
}

impl Point {
    fn score(&self) -> Figure {
        (self.score, [self.score_low, self.score_high]).into()
    }
}

fn read_points(path: &Path, text: &str) -> Result<Vec<Point>> {
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes());
    reader.deserialize().collect::<Result<_, _>>().map_err(|cause| Error::file("read", path, cause))
}

/// One measurement of a net that is trained outside parlour, to be added to its run's `metrics.csv`.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LogSpec {
    out: PathBuf,
    game: String,
    games: u64,
    sims: u64,
    samples: u64,
    seconds: f64,
    cpu_seconds: f64,
    value_loss: Option<f64>,
    policy_loss: Option<f64>,
    opponent: String,
    score: f64,
    #[arg(skip)]
    score_ci: [f64; 2],
    measured_games: u64,
}

impl Job for LogSpec {
    type Result = Saved<CurvesResult>;
    const NAME: &str = "log";

    fn prepare(&self, _games: &Registry, _context: &Context) -> Result<Prepared<Saved<CurvesResult>>> {
        let spec = self.clone();
        Ok(Prepared::new(Default::default(), move |_| spec.append()))
    }
}

impl LogSpec {
    fn append(&self) -> Result<Saved<CurvesResult>> {
        let (path, manifest) =
            (self.out.join(METRICS), Manifest::new("log of a run", json!({ "game": self.game })));
        let _folder = RunFolder::open(&self.out, &LAYOUT, &manifest, |_| Ok(manifest.clone()))?;
        let earlier =
            path.exists().then(|| files::read_text(&path, MAX_METRICS)).transpose()?.unwrap_or_default();
        let is_not_earlier = |point: &Point| {
            point.games > self.games || point.games == self.games && point.opponent == self.opponent
        };
        if let Some(Point { games, .. }) = read_points(&path, &earlier)?.into_iter().rfind(is_not_earlier) {
            let out = self.out.display();
            return Err(Error::usage(format!(
                "the run in {out} has reached {games} games already; a new run needs a new folder"
            )));
        }
        let mut table = Table::new("metrics", parlour_selfplay::METRICS_COLUMNS.split(','));
        let (number, [low, high]) = (|number: f64| Cell::number(number, 4), self.score_ci);
        let losses = [self.value_loss, self.policy_loss].map(|loss| loss.map_or("".into(), number));
        let progress = [self.games, self.sims, self.samples]
            .map(Cell::count)
            .into_iter()
            .chain([self.seconds, self.cpu_seconds].map(number));
        let result = [
            self.opponent.as_str().into(),
            number(self.score),
            number(low),
            number(high),
            Cell::count(self.measured_games),
        ];
        table.row(progress.chain(losses).chain(result));
        let added = table.csv();
        let all = match added.split_once('\n').filter(|_| !earlier.is_empty()) {
            Some((_, row)) => format!("{}\n{row}", earlier.trim_end()),
            None => added,
        };
        files::write(&path, &all)?;
        CurvesResult(vec![(family(&self.out), read_points(&path, &all)?)]).saved(Some(&self.out))
    }
}

/// Compare the learning curves of runs, whether parlour trained them or another trainer logged them
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CurvesSpec {
    /// The runs' folders. Those whose names differ only in an ending such as -seed-2 are averaged
    #[arg(required = true, value_name = "RUN")]
    pub runs: Vec<PathBuf>,
    /// Write a report with the plots in this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Every step of an experiment is given a seed, and this one has no use for it.
    #[arg(skip)]
    #[serde(default)]
    seed: u64,
}

/// The measurements of some runs, each under its name without its seed.
pub struct CurvesResult(Vec<(String, Vec<Point>)>);

impl Job for CurvesSpec {
    type Result = Saved<CurvesResult>;
    const NAME: &str = "curves";

    fn prepare(&self, _games: &Registry, context: &Context) -> Result<Prepared<Saved<CurvesResult>>> {
        let (paths, out): (Vec<_>, _) =
            (self.runs.iter().map(|run| run.join(METRICS)).collect(), self.out.clone());
        let read = |(run, path): (&PathBuf, &PathBuf)| {
            Ok((
                family(run),
                read_points(path, &parlour_storage::decoding::decode(&context.read(path, MAX_METRICS)?))?,
            ))
        };
        let runs = self
            .runs
            .iter()
            .zip(&paths)
            .map(read)
            .collect::<Result<_>>()
            .map_err(|error| error.about("runs"))?;
        Ok(Prepared::new([paths, Vec::new()], move |_| {
            // The report holds no work of its own, so it may be made again from other runs.
            let manifest = Manifest::new("comparison of curves", json!({}));
            let _folder = out
                .as_ref()
                .map(|out| RunFolder::open(out, &LAYOUT, &manifest, |_| Ok(manifest.clone())))
                .transpose()?;
            CurvesResult(runs).saved(out.as_deref())
        }))
    }
}

/// A run's name without an ending such as `-seed-2` or `/seed2`.
fn family(run: &Path) -> String {
    let name = run.components().collect::<PathBuf>().to_string_lossy().into_owned();
    let stem = name
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .trim_end_matches(['-', '_', '='])
        .strip_suffix("seed");
    let stem = stem.map(|stem| stem.trim_end_matches(['-', '_', '/', '\\'])).filter(|stem| !stem.is_empty());
    let name = stem.unwrap_or(&name);
    // An experiment's own runs keep their variants, and other folders lose the way to them.
    name.strip_prefix('@').or_else(|| Path::new(name).file_name()?.to_str()).unwrap_or(name).into()
}

/// For each opponent and each name, the mean curve over that name's seeds, and their number.
type Means<'a> = Vec<(&'a str, Vec<(&'a str, Vec<(f64, Figure)>, usize)>)>;

impl CurvesResult {
    fn means(&self, place: fn(&Point) -> f64) -> Means<'_> {
        let curves = self.0.iter().flat_map(|(name, points)| {
            let fixed = points.iter().filter(|point| point.opponent != EARLIER_SELF);
            let by_opponent =
                grouped(fixed.map(|point| (point.opponent.as_str(), (place(point), point.score()))));
            by_opponent.into_iter().map(move |(opponent, curve)| (opponent, (name.as_str(), curve)))
        });
        let mean = |(name, seeds): (_, Vec<Vec<_>>)| {
            (name, pool::mean_curve(&seeds.iter().map(Vec::as_slice).collect::<Vec<_>>(), true), seeds.len())
        };
        grouped(curves)
            .into_iter()
            .map(|(opponent, curves)| (opponent, grouped(curves).into_iter().map(mean).collect()))
            .collect()
    }

    fn saved(self, out: Option<&Path>) -> Result<Saved<Self>> {
        let saved = Saved { result: self, report: None };
        let settings =
            text::list(grouped(saved.0.iter().map(|(name, _)| (name, ()))).iter().map(|(name, _)| name));
        let report = Report {
            title: "Learning curves",
            seed: 0,
            settings: &settings,
            sections: &saved.output().sections,
        };
        Ok(Saved { report: out.map(|out| report.write(out)).transpose()?, ..saved })
    }
}

impl Present for Saved<CurvesResult> {
    fn output(&self) -> Output {
        let mut table = Table::new(
            "At the last point that all seeds reached",
            ["Run", "Seeds", "Opponent", "Games", "Score"],
        );
        let (by_games, mut rows) = (self.means(|point| point.games as f64), Vec::new());
        for (opponent, curves) in &by_games {
            for (name, (games, score), seeds) in
                curves.iter().filter_map(|(name, curve, seeds)| Some((name, curve.last()?, seeds)))
            {
                table.row([
                    (*name).into(),
                    Cell::count(*seeds as u64),
                    (*opponent).into(),
                    Cell::count(*games as u64),
                    Cell::percent(score.clone()),
                ]);
                rows.push(json!({
                    "run": name, "seeds": seeds, "opponent": opponent, "games": *games as u64, "score": score.estimate.value, "score_ci": score.estimate.interval,
                }));
            }
        }
        let mut section = Section::new("Scores against fixed opponents").table(table);
        for (unit, axis, means) in [
            ("games of self-play", "Games", by_games),
            ("CPU time", "CPU seconds", self.means(|point| point.cpu_seconds)),
        ] {
            for (opponent, curves) in means {
                let plot = Lines::new(
                    format!("Score against {opponent} by {unit}"),
                    Axis::number(axis),
                    Axis::percent("Score"),
                );
                section = section.plot(
                    curves
                        .into_iter()
                        .fold(plot.reference(0.5, "even"), |plot, (name, curve, _)| plot.series(name, curve)),
                );
            }
        }
        let report = self.report.as_ref().map(|page| page.to_string_lossy());
        self.pointing_to_report(Output::of(json!({ "rows": rows, "report": report }), vec![section]))
    }
}
