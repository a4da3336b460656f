//! The list of saved games, with what a person needs to tell them apart.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use parlour_core::Result;
use parlour_jobs::Context;
use parlour_records::Reader;
use parlour_storage::files;
use serde::Serialize;

use super::workspace::Workspace;
use crate::agent::AnyAgent;
use crate::session::{Session, last_game, saved_config};
use crate::snapshot::PlayerInfo;

/// Older and larger files are listed by name and time alone.
const MAX_DESCRIBED: usize = 200;
const MAX_DESCRIBED_BYTES: u64 = 256 << 10;

#[derive(Serialize)]
pub(super) struct Summary {
    name: String,
    /// In seconds since 1970.
    time: u64,
    standing: Option<Standing>,
}

#[derive(Serialize)]
struct Standing {
    game: String,
    number: u64,
    plies: usize,
    players: Vec<PlayerInfo>,
    result: Option<String>,
}

pub(super) fn summaries(workspace: &Workspace) -> Vec<Summary> {
    let seconds = |time: SystemTime| time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
    let files = workspace.saved_files().into_iter().enumerate();
    let summaries = files.map(|(place, (time, name, path))| {
        let standing = (place < MAX_DESCRIBED).then(|| standing(&path).ok()?).flatten();
        Summary { name, time: seconds(time), standing }
    });
    summaries.collect()
}

fn standing(path: &Path) -> Result<Option<Standing>> {
    let (record, _) = last_game(Reader::from_bytes(&files::read(path, MAX_DESCRIBED_BYTES)?)?)?;
    let Some(config) = saved_config(&record)? else { return Ok(None) };
    // No agent will move, so the one that the file names is not made.
    let idle = |game, _: &str| AnyAgent::new(game, "random", &Context::default());
    let shown = Session::resume(config, &record, 0, &idle)?.snapshot();
    let (game, players, result) = (shown.game, shown.players, shown.result);
    Ok(Some(Standing { game, number: shown.number, plies: shown.moves.len(), players, result }))
}
