//! The curves of some runs, and how they are shown.

use parlour_core::{Error, Result, text};
use parlour_jobs::Context;
use parlour_jobs::stored::{Layout, RunFolder};
use parlour_report::metrics::{self, MetricsRow};
use parlour_report::{Axis, Cell, Figure, Lines, Qualifications, Report, Section, Table, pool};
use serde_json::{Map, json};

use super::families::{Family, TrainedRun, families};
use crate::differences::{Difference, Seeds};
use crate::grouping::grouped;
use crate::{Output, Present, Saved};

pub(super) const LAYOUT: Layout = Layout {
    writes: |name| [metrics::FILE, "report.html"].contains(&name),
    refusal: Error::failure,
    older: None,
};

/// The scores of some runs against fixed opponents.
pub struct CurvesResult {
    families: Vec<Family>,
}

/// A family's mean score against one opponent.
struct Curve<'a> {
    family: &'a Family,
    /// Each seed's own points.
    seeds: Vec<Vec<(f64, Figure)>>,
    points: Vec<(f64, Figure)>,
}

impl Curve<'_> {
    /// Each seed's score at the last point that all of them reached.
    fn last_scores(&self) -> Option<Seeds> {
        let (games, _) = self.points.last()?;
        let figures = self.seeds.iter().map(|seed| pool::height(seed, *games)).collect::<Option<_>>()?;
        Some(Seeds { name: self.family.name.clone(), figures })
    }
}

/// Where a row goes along a plot, if it says.
type Place = fn(&MetricsRow) -> Option<f64>;
const BY_GAMES: Place = |row| Some(row.games as f64);

impl CurvesResult {
    pub(super) fn new(runs: Vec<TrainedRun>, context: &Context) -> Self {
        Self { families: families(runs, context) }
    }

    /// For each opponent, the curve of each family that met it.
    fn curves(&self, place: Place) -> Vec<(&str, Vec<Curve<'_>>)> {
        let mut curves = Vec::new();
        for family in &self.families {
            let seeds = family.seeds.iter().flat_map(|rows| by_opponent(rows, place));
            for (opponent, seeds) in grouped(seeds) {
                let mut points = pool::mean_curve(&seeds.iter().map(Vec::as_slice).collect::<Vec<_>>(), true);
                let release = Qualifications::of_release(family.kind.release.as_deref());
                points.iter_mut().for_each(|(_, score)| score.qualifications.merge(&release));
                curves.push((opponent, Curve { family, seeds, points }));
            }
        }
        grouped(curves)
    }

    /// Each family against the first of its game, by their scores against the last opponent that both met.
    fn differences(&self) -> Vec<Difference> {
        let curves = self.curves(BY_GAMES);
        let difference = |(place, family): (usize, &Family)| {
            let is_alike =
                |other: &&Family| other.kind.settings.get("game") == family.kind.settings.get("game");
            let baseline = self.families[..place].iter().find(is_alike)?;
            curves.iter().rev().find_map(|(opponent, curves)| {
                let scores =
                    |of: &Family| curves.iter().find(|curve| std::ptr::eq(curve.family, of))?.last_scores();
                Some(Difference::new(&score_against(opponent), scores(family)?, scores(baseline)?))
            })
        };
        self.families.iter().enumerate().filter_map(difference).collect()
    }

    /// Writes the report, if there is a `folder` for it.
    pub(super) fn saved(self, folder: Option<&RunFolder>) -> Result<Saved<Self>> {
        let saved = Saved { result: self, report: None };
        let settings = text::list(saved.families.iter().map(|family| &family.name));
        let sections = saved.output().sections;
        let report = Report { title: "Learning curves", seed: 0, settings: &settings, sections: &sections };
        Ok(Saved { report: folder.map(|folder| report.write(folder.path())).transpose()?, ..saved })
    }

    fn plots(&self, unit: &str, across: &Axis, place: Place) -> Vec<Lines> {
        let plot = |(opponent, curves): (&str, Vec<Curve<'_>>)| {
            let title = format!("{} by {unit}", score_against(opponent));
            let plot = Lines::new(title, across.clone(), Axis::percent("Score")).reference(0.5, "even");
            curves.into_iter().fold(plot, |plot, curve| plot.series(&curve.family.name, curve.points))
        };
        self.curves(place).into_iter().map(plot).collect()
    }
}

fn score_against(opponent: &str) -> String {
    if opponent.is_empty() { "Score".into() } else { format!("Score against {opponent}") }
}

/// One run's curve against each opponent.
fn by_opponent(rows: &[MetricsRow], place: Place) -> Vec<(&str, Vec<(f64, Figure)>)> {
    let points = rows.iter().filter_map(|row| Some((row.opponent.as_str(), (place(row)?, row.figure()?))));
    let mut curves = grouped(points);
    curves.iter_mut().for_each(|(_, curve)| curve.sort_by(|a, b| a.0.total_cmp(&b.0)));
    curves
}

impl Present for Saved<CurvesResult> {
    fn output(&self) -> Output {
        let columns = ["Run", "Game", "Seeds", "Opponent", "Games", "Score"];
        let mut table = Table::new("At the last point that all seeds reached", columns);
        let (mut rows, mut apart) = (Vec::new(), Vec::new());
        for (opponent, curves) in self.curves(BY_GAMES) {
            for Curve { family, seeds, mut points } in curves {
                let Some((games, score)) = points.pop() else {
                    apart.push(format!("The seeds of {} met {opponent} at no common point.", family.name));
                    continue;
                };
                let game = family.kind.settings.get("game").and_then(|game| game.as_str());
                let mut row = Map::new();
                row.insert("run".into(), json!(family.name));
                row.insert("game".into(), json!(game));
                row.insert("seeds".into(), json!(seeds.len()));
                row.insert("opponent".into(), json!(opponent));
                row.insert("games".into(), json!(games as u64));
                score.insert_into(&mut row, "score");
                // A file may give a score with no interval, which does not make it exact.
                row.insert("score_ci".into(), json!(score.estimate.interval));
                rows.push(row);
                table.row([
                    family.name.as_str().into(),
                    game.unwrap_or_default().into(),
                    Cell::count(seeds.len() as u64),
                    opponent.into(),
                    Cell::count(games as u64),
                    Cell::percent(score),
                ]);
            }
        }
        let mut section = Section::new("Scores against fixed opponents").table(table);
        section = apart.into_iter().fold(section, Section::paragraph);
        let differences = self.differences();
        section = Difference::show(&differences, "Differences across seeds, at those points".into(), section);
        let differences: Vec<_> = differences.iter().map(Difference::json).collect();
        let by_games = self.plots("games of self-play", &Axis::number("Games"), BY_GAMES);
        let by_time = self.plots("CPU time", &Axis::number("CPU seconds"), |row| row.cpu_seconds);
        let by_minutes =
            self.plots("minutes of training", &Axis::number("Minutes"), |row| Some(row.seconds? / 60.0));
        section = by_games.into_iter().chain(by_time).chain(by_minutes).fold(section, Section::plot);
        let report = self.report.as_ref().map(|page| page.to_string_lossy());
        let json = json!({ "rows": rows, "differences": differences, "report": report });
        self.pointing_to_report(Output::of(json, vec![section]))
    }
}
