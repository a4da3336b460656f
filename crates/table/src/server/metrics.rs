//! A training run's `metrics.csv`, thinned for a chart.

use parlour_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// More measurements than a chart has room for.
const MAX_POINTS: usize = 400;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Measurement {
    games: u64,
    seconds: f64,
    value_loss: Option<f64>,
    policy_loss: Option<f64>,
    #[serde(default)]
    opponent: String,
    score: Option<f64>,
    score_low: Option<f64>,
    score_high: Option<f64>,
}

pub(super) fn read(text: &str) -> Result<Vec<Measurement>> {
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes());
    let rows: Vec<Measurement> = (reader.deserialize().collect::<Result<_, _>>())
        .map_err(|cause| Error::failure(format!("metrics.csv is not as training writes it: {cause}")))?;
    // A measurement has a row for each opponent, and is kept or dropped whole. The latest is always kept.
    let measurements: Vec<_> = rows.chunk_by(|a, b| a.games == b.games).collect();
    // Counting from the first, by a power of two, keeps the curve still as it grows.
    let step = measurements.len().div_ceil(MAX_POINTS - 1).next_power_of_two();
    let is_kept = |place: usize| place.is_multiple_of(step) || place + 1 == measurements.len();
    let kept = measurements.iter().enumerate().filter(|(place, _)| is_kept(*place));
    Ok(kept.flat_map(|(_, rows)| rows.iter().cloned()).collect())
}
