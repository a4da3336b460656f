//! The open tables, and the requests about them.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use parlour_core::random::mix;
use parlour_core::{AnyGame, Error, Result};
use parlour_records::Format;
use serde::Deserialize;
use serde_json::json;

use super::http::{Reply, Response};
use super::{Site, lock};
use crate::action::Action;
use crate::mind::USUAL_LEVEL;
use crate::table::{Entrant, Table, Terms, Thought, game_named, saved_terms};

/// Past this, the table that has been left alone the longest is cleared away.
const MAX_TABLES: usize = 256;

struct Open {
    id: String,
    table: Mutex<Table>,
}

pub(super) struct Tables {
    /// The one that was used last is at the back.
    open: Mutex<VecDeque<Arc<Open>>>,
    seed: u64,
    opened: AtomicU64,
}

impl Tables {
    pub fn new(seed: u64) -> Self {
        Self { open: Mutex::default(), seed, opened: AtomicU64::new(0) }
    }

    fn next_seed(&self) -> u64 {
        mix(self.seed) ^ self.opened.fetch_add(1, Ordering::Relaxed)
    }

    fn add(&self, table: Table) -> Reply {
        // Whoever knows a table's id sees its hand, so ids do not follow from the seed.
        let random = RandomState::new();
        let id = format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1));
        let added = Arc::new(Open { id, table: Mutex::new(table) });
        let mut open = lock(&self.open);
        if open.len() == MAX_TABLES {
            open.pop_front();
        }
        open.push_back(added.clone());
        drop(open);
        added.reply(Ok(()))
    }

    fn find(&self, id: &str) -> Reply<Arc<Open>> {
        let mut open = lock(&self.open);
        let found = open.iter().position(|table| table.id == id).and_then(|place| open.remove(place));
        let found = found
            .ok_or_else(|| Response::refusal(404, "this table has been cleared away; start a new game"))?;
        open.push_back(found.clone());
        Ok(found)
    }
}

impl Open {
    /// A refused move is part of play, so it is no error of the request.
    fn reply(&self, done: Result<()>) -> Reply {
        let (scene, refusal) = (lock(&self.table).scene(), done.err().map(|error| error.to_string()));
        Response::json(&json!({ "id": self.id, "scene": scene, "refusal": refusal }))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Setup {
    game: String,
    players: Vec<Entrant>,
    #[serde(default)]
    laws: bool,
    #[serde(default)]
    consent: bool,
    #[serde(default)]
    expose: usize,
    start: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Resumption {
    saved: String,
}

impl Site {
    pub(super) fn open_table(&self, setup: Setup) -> Reply {
        let Setup { game, players, laws, consent, expose, start, moves } = setup;
        let terms = Terms { game: game_named(&game, laws)?, players, laws, consent, expose };
        let mut table =
            Table::new(terms, self.tables.next_seed(), &|game, id| self.opponents.hire(game, id))?;
        match start {
            Some(start) => table.set_up(&start, &moves)?,
            None if !moves.is_empty() => return Err(Error::usage("`moves` needs a `start`").into()),
            None => {}
        }
        self.tables.add(table)
    }

    pub(super) fn resume_table(&self, Resumption { saved }: &Resumption) -> Reply {
        let record = self.folder.saved_game(saved)?;
        let terms = saved_terms(&record)?;
        let mut terms =
            terms.ok_or_else(|| Error::usage("no table saved this record; open it under Analyse"))?;
        let offered = self.opponents.offered();
        for player in &mut terms.players {
            if player.agent.as_ref().is_some_and(|id| !offered.iter().any(|opponent| opponent.id == *id)) {
                *player = Entrant { agent: Some(USUAL_LEVEL.into()), ..Entrant::default() };
            }
        }
        let hire = |game, id: &str| self.opponents.hire(game, id);
        self.tables.add(Table::resume(terms, &record, self.tables.next_seed(), &hire)?)
    }

    pub(super) fn look(&self, id: &str) -> Reply {
        self.tables.find(id)?.reply(Ok(()))
    }

    pub(super) fn act(&self, id: &str, action: &Action) -> Reply {
        let open = self.tables.find(id)?;
        let thought = lock(&open.table).act(None, action);
        self.follow(&open, thought)
    }

    /// Lets the agent to move make one move.
    pub(super) fn think(&self, id: &str) -> Reply {
        let open = self.tables.find(id)?;
        let thought = lock(&open.table).agents_thought();
        self.follow(&open, thought)
    }

    /// The table is not locked during the search, so it can be looked at and acted on meanwhile.
    fn follow(&self, open: &Open, thought: Result<Option<Thought>>) -> Reply {
        let done = match thought {
            Ok(Some(thought)) => {
                let _pass = self.gate.enter()?;
                let conclusion = thought.think();
                lock(&open.table).conclude(conclusion)
            }
            other => other.map(drop),
        };
        open.reply(done)
    }

    /// An unfinished game of dominoes can be saved only here, since its record holds every hand.
    pub(super) fn save(&self, id: &str) -> Reply {
        let record = lock(&self.tables.find(id)?.table).record()?;
        Response::json(&json!({ "name": self.folder.save_game(&record)? }))
    }

    pub(super) fn download(&self, id: &str) -> Reply {
        let open = self.tables.find(id)?;
        let table = lock(&open.table);
        if !table.scene().can_download {
            return Err(Response::refusal(
                409,
                "the record shows every hand, so it waits for the end of the game",
            ));
        }
        let record = table.record()?;
        let (name, format) = match record.any_game()? {
            AnyGame::Draughts(_) => ("draughts.pdn", Format::Pdn),
            AnyGame::Dominoes(_) => ("dominoes.jsonl", Format::JsonLines),
        };
        Response::json(&json!({ "name": name, "text": record.to_text(format)? }))
    }
}
