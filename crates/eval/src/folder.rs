//! The folder of a match or a tournament, with its journal of finished pairs.

use std::path::Path;

use parlour_core::{Error, Game, Player, Result};
use parlour_jobs::Context;
use parlour_jobs::stored::{Journal, Layout, Manifest, OlderState, RunFolder, Sources};
use serde::Deserialize;
use serde_json::json;

use crate::older;
use crate::pair::Pair;
use crate::schedule::Schedule;

const JOB: &str = "match or tournament";
const JOURNAL: &str = "games.journal";
const LAYOUT: Layout = Layout {
    writes: |name| ["report.html", "result.json", "latest.safetensors"].contains(&name),
    refusal: Error::usage,
    older: Some(OlderState { file: JOURNAL, settings: older::settings }),
};

/// Who plays whom in a folder: some keys of its [`Schedule`].
#[derive(Deserialize)]
pub(crate) struct Lineup {
    pub agents: Vec<String>,
    pub pairings: Vec<[usize; 2]>,
    pub gauntlet: bool,
}

/// Refuses a folder that holds other work.
pub(crate) fn check(path: &Path) -> Result<()> {
    LAYOUT.check_owner(path, JOB).map(drop).map_err(|error| error.about("out"))
}

/// The lineup of the games in a folder, if it has any.
pub(crate) fn lineup_in(path: &Path) -> Option<Lineup> {
    if let Some(older::Header { agents, pairings, .. }) = older::Header::read(&path.join(JOURNAL)) {
        return Some(Lineup { agents, pairings, gauntlet: false });
    }
    let manifest = RunFolder::manifest_in(path).ok()??;
    serde_json::from_value(json!(manifest.settings())).ok()
}

/// Takes the folder, and opens or starts its journal.
pub(crate) fn open<G: Game>(
    game: &G,
    path: &Path,
    players: &[Player<G>],
    schedule: &Schedule,
    context: &Context,
) -> Result<(RunFolder, Journal<Pair>)> {
    let sources = Sources::of(game, players).and_local_files(&schedule.adjudicate);
    // A series has keys of its own, which bind. Without one the manifest has none.
    let free: &[_] = if schedule.series.is_some() { &["keep_moves"] } else { &["keep_moves", "series"] };
    let mut manifest = Manifest::of(JOB, schedule, free).reading(&sources, context)?.storing_games();
    let header = older::Header::read(&path.join(JOURNAL));
    let mut is_ours = true;
    if let Some(header) = &header {
        let mut former = older::Header::of(schedule, players, context)?.settings();
        is_ours = former == header.settings();
        former["adjudicate"] =
            json!(schedule.adjudicate.as_deref().unwrap_or("none".as_ref()).to_string_lossy());
        manifest = manifest.formerly(&former);
    }
    let folder = RunFolder::open(path, &LAYOUT, manifest, context)?;
    if let Some(header) = header.filter(|_| is_ours) {
        header.upgrade(&folder, JOURNAL)?;
    }
    let journal = Journal::open(&folder, JOURNAL)?;
    Ok((folder, journal))
}
