//! What a person needs to tell one stored game from another.

use std::time::UNIX_EPOCH;

use parlour_jobs::Context;
use parlour_records::Record;
use serde::Serialize;

use super::game_folder::GameFile;
use crate::agent::AnyAgent;
use crate::session::{Session, saved_config};
use crate::snapshot::PlayerInfo;

#[derive(Serialize)]
pub(super) struct GameSummary {
    name: String,
    /// In seconds since 1970.
    time: u64,
    standing: Option<Standing>,
}

impl GameSummary {
    pub fn new(file: GameFile, standing: Option<Standing>) -> Self {
        let time = file.time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
        Self { name: file.name, time, standing }
    }
}

#[derive(Serialize)]
pub(super) struct Standing {
    game: String,
    number: u64,
    plies: usize,
    players: Vec<PlayerInfo>,
    result: Option<String>,
    /// Whether the series has got as far as a person's move or a result.
    #[serde(skip)]
    pub has_begun: bool,
}

impl Standing {
    /// `None` unless a session saved the record, and it is sound.
    pub fn of(record: &Record) -> Option<Self> {
        let config = saved_config(record).ok()??;
        // No agent will move, so the one that the record names is not made.
        let idle = |game, _: &str| AnyAgent::new(game, "random", &Context::default());
        let shown = Session::resume(config, record, 0, &idle).ok()?.snapshot();
        let person_moved = shown.moves.iter().any(|ply| shown.players[ply.player].person);
        Some(Self {
            has_begun: shown.number > 1 || shown.result.is_some() || person_moved,
            game: shown.game,
            number: shown.number,
            plies: shown.moves.len(),
            players: shown.players,
            result: shown.result,
        })
    }
}
