//! `metrics.csv`, in which a training run keeps its learning curves.

mod numbers;
mod reader;

use serde::Serialize;

pub use self::reader::read;
use crate::{Cell, Figure, Qualifications, Table};

/// The file's name in a run's folder.
pub const FILE: &str = "metrics.csv";
/// The largest file that is read.
pub const MAX_BYTES: u64 = 64 << 20;
/// What the net of half as many games is called as an opponent.
pub const EARLIER_SELF: &str = "earlier self";

const COLUMNS: [&str; 12] = [
    "games",
    "sims",
    "samples",
    "seconds",
    "cpu_seconds",
    "value_loss",
    "policy_loss",
    "opponent",
    "score",
    "score_low",
    "score_high",
    "measured_games",
];
const POINTS_COLUMNS: [&str; 3] = ["points", "points_low", "points_high"];
const QUALIFICATIONS: &str = "qualifications";

/// A net's result against one opponent at one point of its run. Each field is the column of its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct MetricsRow {
    /// The games of self-play by then.
    pub games: u64,
    /// The simulations of self-play by then.
    pub sims: Option<u64>,
    /// The positions learnt from by then.
    pub samples: Option<u64>,
    /// The time of training by then.
    pub seconds: Option<f64>,
    /// The same, summed over the cores.
    pub cpu_seconds: Option<f64>,
    /// The recent loss of the net's values.
    pub value_loss: Option<f64>,
    /// The recent loss of its policy.
    pub policy_loss: Option<f64>,
    /// The opponent's name.
    pub opponent: String,
    /// The net's score, from 0 to 1.
    pub score: Option<f64>,
    /// The low end of its 95% interval.
    pub score_low: Option<f64>,
    /// The high end.
    pub score_high: Option<f64>,
    /// The games played against the opponent.
    pub measured_games: Option<u64>,
    /// In a game for points, the mean that the net wins a game.
    pub points: Option<f64>,
    /// The low end of its 95% interval.
    pub points_low: Option<f64>,
    /// The high end.
    pub points_high: Option<f64>,
    /// What qualifies the score and the points.
    #[serde(serialize_with = "in_words")]
    pub qualifications: Qualifications,
}

impl MetricsRow {
    /// The score with its interval and its qualifications, if the row has one.
    pub fn figure(&self) -> Option<Figure> {
        let interval = self.score_low.zip(self.score_high).map(<[f64; 2]>::from);
        Some(Figure::new((self.score?, interval), &self.qualifications))
    }
}

fn in_words<S: serde::Serializer>(qualifications: &Qualifications, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(qualifications)
}

/// The text of a file that holds `rows`. It has columns for points and qualifications only if a row needs them.
pub fn csv(rows: &[MetricsRow]) -> String {
    let has_points = rows.iter().any(|row| row.points.is_some());
    let mut columns = COLUMNS.to_vec();
    columns.extend(POINTS_COLUMNS.iter().filter(|_| has_points));
    columns.extend(rows.iter().any(|row| !row.qualifications.is_empty()).then_some(QUALIFICATIONS));

    let count = |count: Option<u64>| count.map_or("".into(), Cell::count);
    let number = |number: Option<f64>| Cell::number(number.unwrap_or(f64::NAN), 4);
    let mut table = Table::new("metrics", columns);
    for row in rows {
        let mut cells = vec![Cell::count(row.games), count(row.sims), count(row.samples)];
        cells.extend([row.seconds, row.cpu_seconds, row.value_loss, row.policy_loss].map(number));
        cells.push(row.opponent.as_str().into());
        cells.extend([row.score, row.score_low, row.score_high].map(number));
        cells.push(count(row.measured_games));
        if has_points {
            cells.extend([row.points, row.points_low, row.points_high].map(number));
        }
        cells.push(row.qualifications.to_string().into());
        table.row(cells);
    }
    table.csv()
}
