//! The sessions, by their ids. Each is written to disk before a change is answered, and read again when it is needed.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::http::StatusCode;
use lru::LruCache;
use parking_lot::Mutex;
use parlour_core::random::mix;
use parlour_core::{Error, Result};
use parlour_records::Record;
use serde::Deserialize;

use super::http::{Refusal, Reply};
use super::kept::{KeptFiles, KeptSeries};
use super::opponents::Opponents;
use crate::action::Action;
use crate::agent::DEFAULT_LEVEL;
use crate::session::{LastGame, Participant, Session, SessionConfig, game_named, saved_config, usual_target};

const MAX_IN_MEMORY: NonZeroUsize = NonZeroUsize::new(256).unwrap();
/// A page sends one action at a time, so this allows for as many tabs.
const REQUESTS_REMEMBERED: usize = 8;

pub(super) struct Sessions {
    opponents: Arc<Opponents>,
    pub files: KeptFiles,
    in_memory: Mutex<LruCache<String, Arc<Mutex<ServedSession>>>>,
    seed: u64,
    opened: AtomicU64,
}

/// A session on the server.
pub(super) struct ServedSession {
    pub session: Session,
    /// Why its last change could not be written.
    pub write_error: Option<Error>,
    requests: VecDeque<String>,
    /// Its file, as this server last saw it.
    file: Vec<u8>,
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

impl ServedSession {
    /// Does `action`, unless the request with this `key` has done it already and only its answer was lost.
    pub fn act_once(&mut self, key: Option<&str>, player: Option<usize>, action: &Action) -> Result<()> {
        if self.requests.iter().any(|done| Some(done.as_str()) == key) {
            return Ok(());
        }
        self.session.act(player, action)?;
        if let Some(key) = key {
            self.requests.push_front(key.into());
            self.requests.truncate(REQUESTS_REMEMBERED);
        }
        Ok(())
    }
}

impl Sessions {
    pub fn new(opponents: Arc<Opponents>, seed: u64) -> Self {
        Self {
            files: KeptFiles::new(&opponents.workspace.root),
            opponents,
            in_memory: Mutex::new(LruCache::new(MAX_IN_MEMORY)),
            seed,
            opened: AtomicU64::new(0),
        }
    }

    /// Starts a session, and returns its id.
    pub fn open(&self, setup: Setup) -> Result<String> {
        let Setup { game, players, laws, consent, expose, target, start, moves } = setup;
        let game = game_named(&game, laws)?;
        let target = target.or(usual_target(game));
        let config = SessionConfig { game, players, laws, consent, expose, target };
        let mut session = Session::new(config, self.next_seed(), &|game, id| self.opponents.agent(game, id))?;
        match start {
            Some(start) => session.set_up(&start, &moves)?,
            None if !moves.is_empty() => return Err(Error::usage("`moves` needs a `start`")),
            None => {}
        }
        Ok(self.add(session))
    }

    /// Starts a session from a saved game, and returns its id.
    pub fn resume(&self, game: LastGame) -> Result<String> {
        let (mut session, changes) = self.session_of(&game.record, self.next_seed())?;
        game.warnings.into_iter().chain(changes).for_each(|warning| session.announce(warning));
        Ok(self.add(session))
    }

    /// Does `work` on a table, and keeps any change.
    pub fn with<T>(&self, id: &str, work: impl FnOnce(&mut ServedSession) -> T) -> Reply<T> {
        let table = self.find(id)?;
        let mut table = table.lock();
        // A second server in the same folder may have played on.
        if let Ok(Some(file)) = self.files.read(id)
            && file != table.file
            && let Ok(later) = self.load(file)
        {
            *table = later;
        }
        let version = table.session.version();
        let result = work(&mut table);
        if table.session.version() != version {
            table.write_error = self.write(id, &mut table).err();
        }
        Ok(result)
    }

    fn next_seed(&self) -> u64 {
        mix(self.seed) ^ self.opened.fetch_add(1, Ordering::Relaxed)
    }

    fn add(&self, session: Session) -> String {
        let id = new_id();
        let mut table =
            ServedSession { session, write_error: None, requests: VecDeque::new(), file: Vec::new() };
        self.files.make_room();
        table.write_error = self.write(&id, &mut table).err();
        self.in_memory.lock().put(id.clone(), Arc::new(Mutex::new(table)));
        id
    }

    fn find(&self, id: &str) -> Reply<Arc<Mutex<ServedSession>>> {
        let load = || {
            let missing = "this server does not have that game; it keeps games in the folder that it serves";
            let file = self.files.read(id)?.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, missing))?;
            let table = self.load(file).map_err(|error| error.at("the game's file cannot be used"))?;
            Ok(Arc::new(Mutex::new(table)))
        };
        self.in_memory.lock().try_get_or_insert(id.to_owned(), load).cloned()
    }

    fn write(&self, id: &str, table: &mut ServedSession) -> Result<()> {
        let kept = KeptSeries { session: table.session.kept()?, requests: table.requests.clone() };
        let file = kept.to_bytes()?;
        self.files.write(id, &file)?;
        table.file = file;
        Ok(())
    }

    fn load(&self, file: Vec<u8>) -> Result<ServedSession> {
        let KeptSeries { session: kept, requests } = KeptSeries::from_bytes(&file)?;
        let (mut session, changes) = self.session_of(&kept.record()?, kept.seed)?;
        session.restore(kept);
        changes.into_iter().for_each(|change| session.announce(change));
        Ok(ServedSession { session, write_error: None, requests, file })
    }

    /// The session of a record, and a sentence on each opponent that had to be replaced.
    fn session_of(&self, record: &Record, seed: u64) -> Result<(Session, Vec<String>)> {
        let foreign = || Error::usage("this record was not saved during play; open it under Analyse");
        let mut config = saved_config(record)?.ok_or_else(foreign)?;
        let offered = self.opponents.offered();
        let mut changes = Vec::new();
        for player in &mut config.players {
            if player.agent.as_ref().is_some_and(|id| !offered.iter().any(|opponent| opponent.id == *id)) {
                let name = &player.name;
                changes
                    .push(format!("{name} is not offered now, so the level {DEFAULT_LEVEL} plays instead."));
                *player = Participant { agent: Some(DEFAULT_LEVEL.into()), ..Participant::default() };
            }
        }
        let session = Session::resume(config, record, seed, &|game, id| self.opponents.agent(game, id))?;
        Ok((session, changes))
    }
}

/// Whoever knows an id sees what it stands for, such as a hand, so ids do not follow from the seed.
fn new_id() -> String {
    let random = RandomState::new();
    format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1))
}
