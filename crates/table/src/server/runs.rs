//! The training runs under the server's folder, as they grow.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use axum::routing::get;
use axum::{Json, Router};
use parking_lot::Mutex;
use parlour_jobs::stored::MANIFEST;
use parlour_report::metrics::{self, MetricsRow};
use parlour_storage::files::{self, FolderLock};
use serde::Serialize;
use serde_json::Value;

use super::opponents::Opponents;
use super::workspace::{MAX_FILE_BYTES, NET, Workspace, plain_file, trained_for};

/// More measurements than a chart has room for.
const MAX_POINTS: usize = 400;

#[derive(Serialize)]
struct ListedRun {
    /// Its folder, from the server's.
    name: String,
    /// Whether a process is at work in that folder.
    active: bool,
    #[serde(flatten)]
    reading: Reading,
}

/// What a run's files held when its metrics had this time and size.
#[derive(Clone, Serialize)]
struct Reading {
    #[serde(skip)]
    modified: SystemTime,
    #[serde(skip)]
    bytes: u64,
    playable: bool,
    /// The game that it trains for.
    game: Option<String>,
    problem: Option<String>,
    rows: Vec<MetricsRow>,
}

/// By folder. The page asks twice a second, and most runs have not changed.
type Readings = BTreeMap<PathBuf, Reading>;

pub(super) fn routes(opponents: Arc<Opponents>) -> Router {
    let readings = Arc::new(Mutex::new(Readings::new()));
    Router::new()
        .route("/api/runs", get(async move || Json(list(&opponents.workspace, &mut readings.lock()))))
}

fn list(workspace: &Workspace, readings: &mut Readings) -> Vec<ListedRun> {
    let mut earlier = std::mem::take(readings);
    let mut runs = Vec::new();
    for (name, folder) in workspace.run_folders() {
        // The lock comes first, so that a run which is shown as ended has its last measurement.
        let active = FolderLock::is_held(&folder);
        if let Some(reading) = read(&folder, earlier.remove(&folder)) {
            readings.insert(folder, reading.clone());
            runs.push(ListedRun { name, active, reading });
        }
    }
    runs
}

fn read(folder: &Path, earlier: Option<Reading>) -> Option<Reading> {
    let path = folder.join(metrics::FILE);
    let facts = plain_file(&path)?;
    let modified = facts.modified().ok()?;
    let playable = plain_file(&folder.join(NET)).is_some();
    let is_current = |known: &Reading| {
        known.modified == modified && known.bytes == facts.len() && known.playable == playable
    };
    if earlier.as_ref().is_some_and(is_current) {
        return earlier;
    }
    let rows = files::read_text(&path, MAX_FILE_BYTES).and_then(|text| metrics::read(&text));
    Some(Reading {
        modified,
        bytes: facts.len(),
        playable,
        game: manifest_game(folder).or_else(|| playable.then(|| trained_for(&folder.join(NET)))?),
        problem: rows.as_ref().err().map(ToString::to_string),
        rows: thinned(&rows.unwrap_or_default()),
    })
}

/// A measurement has a row for each opponent, and is kept or dropped whole. The latest is always kept.
fn thinned(rows: &[MetricsRow]) -> Vec<MetricsRow> {
    let measurements: Vec<_> = rows.chunk_by(|a, b| a.games == b.games).collect();
    // Counting from the first, by a power of two, keeps the curve still as it grows.
    let step = measurements.len().div_ceil(MAX_POINTS - 1).next_power_of_two();
    let is_kept = |place: usize| place.is_multiple_of(step) || place + 1 == measurements.len();
    let kept = measurements.iter().enumerate().filter(|(place, _)| is_kept(*place));
    kept.flat_map(|(_, rows)| rows.to_vec()).collect()
}

/// The game that a run's manifest names. The oldest runs have no manifest.
fn manifest_game(folder: &Path) -> Option<String> {
    let path = Some(folder.join(MANIFEST)).filter(|path| plain_file(path).is_some())?;
    let manifest: Value = serde_json::from_slice(&files::read(&path, MAX_FILE_BYTES).ok()?).ok()?;
    manifest["settings"]["game"].as_str().map(String::from)
}
