//! The open sessions, by their ids.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::http::StatusCode;
use lru::LruCache;
use parking_lot::Mutex;
use parlour_core::random::mix;
use parlour_core::{Error, Result};
use parlour_records::{Format, Record};
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::{Refusal, Reply};
use super::ids::new_id;
use super::opponents::Opponents;

use crate::agent::DEFAULT_LEVEL;
use crate::game::TableGame;
use crate::session::{Participant, Session, SessionConfig, game_named, saved_config, usual_target};

/// Past this, the session that has been idle the longest is dropped.
const MAX_SESSIONS: NonZeroUsize = NonZeroUsize::new(256).unwrap();

pub(super) struct Sessions {
    open: Mutex<LruCache<String, Arc<Mutex<Session>>>>,
    seed: u64,
    opened: AtomicU64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Setup {
    game: String,
    players: Vec<Participant>,
    #[serde(default)]
    laws: bool,
    #[serde(default)]
    consent: bool,
    #[serde(default)]
    expose: usize,
    /// The score that ends the series.
    target: Option<u32>,
    start: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ResumeRequest {
    /// The name of a saved game.
    Saved(String),
    /// The text of a record.
    Record(String),
}

impl Sessions {
    pub fn new(seed: u64) -> Self {
        Self { open: Mutex::new(LruCache::new(MAX_SESSIONS)), seed, opened: AtomicU64::new(0) }
    }

    fn next_seed(&self) -> u64 {
        mix(self.seed) ^ self.opened.fetch_add(1, Ordering::Relaxed)
    }

    fn add(&self, session: Session) -> String {
        let id = new_id();
        self.open.lock().put(id.clone(), Arc::new(Mutex::new(session)));
        id
    }

    pub fn find(&self, id: &str) -> Reply<Arc<Mutex<Session>>> {
        let found = self.open.lock().get(id).cloned();
        found.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "this game is no longer open on the server"))
    }

    /// Starts a session, and returns its id.
    pub fn open(&self, setup: Setup, opponents: &Opponents) -> Result<String> {
        let Setup { game, players, laws, consent, expose, target, start, moves } = setup;
        let game = game_named(&game, laws)?;
        let config =
            SessionConfig { game, players, laws, consent, expose, target: target.or(usual_target(game)) };
        let factory = |game, id: &str| opponents.agent(game, id);
        let mut session = Session::new(config, self.next_seed(), &factory)?;
        match start {
            Some(start) => session.set_up(&start, &moves)?,
            None if !moves.is_empty() => return Err(Error::usage("`moves` needs a `start`")),
            None => {}
        }
        Ok(self.add(session))
    }

    pub fn resume(
        &self,
        record: &Record,
        mut warnings: Vec<String>,
        opponents: &Opponents,
    ) -> Result<String> {
        let offered = opponents.offered();
        let foreign = || Error::usage("this record was not saved during play; open it under Analyse");
        let mut config = saved_config(record)?.ok_or_else(foreign)?;
        for player in &mut config.players {
            if player.agent.as_ref().is_some_and(|id| !offered.iter().any(|opponent| opponent.id == *id)) {
                warnings.push(format!(
                    "{} is not offered now, so the level {DEFAULT_LEVEL} plays instead.",
                    player.name
                ));
                *player = Participant { agent: Some(DEFAULT_LEVEL.into()), ..Participant::default() };
            }
        }
        let factory = |game, id: &str| opponents.agent(game, id);
        let mut session = Session::resume(config, record, self.next_seed(), &factory)?;
        warnings.into_iter().for_each(|warning| session.announce(warning));
        Ok(self.add(session))
    }

    /// A file's name and text. An unfinished game of dominoes can only be saved on the server.
    pub fn download(&self, id: &str) -> Reply<Value> {
        let session = self.find(id)?;
        let session = session.lock();
        if !session.snapshot().can_download {
            let message = "the record shows every hand, so the game must be over";
            return Err(Refusal::new(StatusCode::CONFLICT, message));
        }
        Ok(as_file(&session.record()?)?)
    }
}

/// A name and a text, in the usual format of the record's game.
pub(super) fn as_file(record: &Record) -> Result<Value> {
    let (name, format) = match record.game.parse::<TableGame>()? {
        TableGame::Draughts(_) => ("draughts.pdn", Format::Pdn),
        TableGame::Dominoes(_) => ("dominoes.jsonl", Format::JsonLines),
    };
    Ok(json!({ "name": name, "text": record.to_text(format)? }))
}
