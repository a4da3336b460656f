//! A session as a record, which any reader of records can open, and back again.

use parlour_core::{Error, Result, Seat};
use parlour_records::{Reader, Record};
use serde::{Deserialize, Serialize};

use super::config::{SessionConfig, printable};
use super::seating::Seating;
use super::state::{AgentFactory, CurrentGame, Event, Forfeit, Session};
use crate::action::Action;
use crate::game::{TableGame, with_rules};
use crate::round::GameStart;
use crate::snapshot::Board;

/// The tag that holds what the moves do not tell.
const TAG: &str = "Table";
/// Version 1 differs only in that it has no `target`.
const VERSION: u64 = 2;
const MAX_REASON_CHARS: usize = 300;

/// It has no seed, from which the next deals could be worked out.
#[derive(Serialize, Deserialize)]
struct Saved {
    version: u64,
    #[serde(flatten)]
    config: SessionConfig,
    banked: Vec<f64>,
    number: u64,
    order: Vec<usize>,
    face_up: String,
    consent_now: bool,
    /// How many of the record's moves come before `events`.
    plies: usize,
    #[serde(rename = "deeds")]
    events: Vec<Event>,
    forfeit: Option<Seat>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("the saved game is damaged: {cause}"))
}

fn read_saved(record: &Record) -> Result<Option<Saved>> {
    let Some(tag) = record.tag(TAG) else { return Ok(None) };
    let unreadable = |_| damaged(format_args!("its {TAG} tag cannot be read"));
    let value: serde_json::Value = serde_json::from_str(tag).map_err(unreadable)?;
    match value["version"].as_u64() {
        Some(1..=VERSION) => serde_json::from_value(value).map(Some).map_err(unreadable),
        Some(other) => Err(Error::failure(format!(
            "the game was saved in version {other}, and this release reads up to {VERSION}"
        ))),
        None => Err(damaged(format_args!("its {TAG} tag has no version"))),
    }
}

/// The configuration of the session that saved `record`, if one did.
pub(crate) fn saved_config(record: &Record) -> Result<Option<SessionConfig>> {
    Ok(read_saved(record)?.map(|saved| saved.config))
}

/// The game of a file that is the one to resume.
pub(crate) struct LastGame {
    pub record: Record,
    /// The reader's warnings about it.
    pub warnings: Vec<String>,
}

pub(crate) fn last_game(reader: Reader<'_>) -> Result<LastGame> {
    let entry = reader.last().ok_or_else(|| Error::failure("it holds no game"))?;
    let record = entry.record.map_err(|problem| Error::failure(problem.to_string()))?;
    Ok(LastGame { record, warnings: entry.warnings.iter().map(ToString::to_string).collect() })
}

/// A warning, if the rules play only the first `plies` moves of `record`.
pub(crate) fn left_out(record: &Record, plies: usize) -> Option<String> {
    let count = record.moves.len() - plies;
    (count > 0)
        .then(|| format!("The last {count} moves follow a draw by rule or a new setup, and are left out."))
}

impl Session {
    pub fn record(&self) -> Result<Record> {
        let current = &self.current;
        let mut record = current.round.record();
        let (plies, events) = self.events_beyond_moves(&record);
        let saved = Saved {
            version: VERSION,
            config: self.config.clone(),
            banked: self.banked.clone(),
            number: self.number,
            order: current.order.clone(),
            face_up: current.start.face_up.to_string(),
            consent_now: current.consent,
            plies,
            events,
            forfeit: current.forfeiter(),
        };
        let seats = 0..self.config.seats();
        record.agents = seats.clone().map(|seat| self.name_at(seat).to_owned()).collect();
        if let Some(outcome) = self.outcome().filter(|_| record.result.is_none()) {
            record.result = Some(seats.map(|seat| outcome.verdict(seat)).collect());
            let wrong_tile = || "A wrong tile was laid after these moves.".into();
            record.fault =
                Some(current.forfeit.as_ref().map_or_else(wrong_tile, |forfeit| forfeit.why.clone()));
        }
        record.tags.push(("Round".into(), self.number.to_string()));
        record.tags.push((TAG.into(), serde_json::to_string(&saved).map_err(damaged)?));
        Ok(record)
    }

    /// In dominoes every event may matter to the end. In draughts only a touch since the last move does.
    fn events_beyond_moves(&self, record: &Record) -> (usize, Vec<Event>) {
        let touch = match self.snapshot().board {
            Board::Draughts(board) if board.bound.len() > 1 => Some(Action::Drag { path: board.bound }),
            Board::Draughts(board) => board.bound.first().map(|&square| Action::Touch { square }),
            Board::Dominoes(_) => return (0, self.current.events.clone()),
        };
        (record.moves.len(), Vec::from_iter(touch.map(|action| Event(self.current.round.to_move(), action))))
    }

    /// Resumes the game of `record`, and its series too if a session saved it.
    pub fn resume(config: SessionConfig, record: &Record, seed: u64, factory: AgentFactory) -> Result<Self> {
        let mut session = Self::new(config, seed, factory)?;
        let Some(saved) = read_saved(record)? else {
            let plies = with_rules!(session.config.game, game => record.play(&game)?.history().len());
            session.set_up(&record.start, &record.moves[..plies])?;
            if let Some(warning) = left_out(record, plies) {
                session.announce(warning);
            }
            return Ok(session);
        };
        let seats = session.config.seats();
        let game: TableGame = record.game.parse()?;
        let fits = saved.order.len() == seats
            && (0..seats).all(|player| saved.order.contains(&player))
            && game.seats() == seats
            && game.is_dominoes() == session.config.is_dominoes()
            && saved.banked.len() == seats
            && (1..u64::from(u32::MAX)).contains(&saved.number)
            && saved.plies <= record.moves.len()
            && saved.events.iter().map(|&Event(seat, _)| seat).chain(saved.forfeit).all(|seat| seat < seats);
        if !fits {
            return Err(damaged(format_args!("its {TAG} tag does not fit its game")));
        }
        let face_up = saved.face_up.parse().map_err(damaged)?;
        let start = GameStart { game, position: record.start.clone(), face_up, laws: session.config.laws };
        session.current =
            CurrentGame::new(Seating { order: saved.order, start, notices: Vec::new() }, saved.consent_now)?;
        session.banked = saved.banked;
        session.number = saved.number;
        session.play_all(&record.moves[..saved.plies])?;
        for Event(seat, action) in &saved.events {
            session.perform(*seat, action).map_err(damaged)?;
        }
        if session.current.round.record().moves != record.moves {
            return Err(damaged(format_args!(
                "its {TAG} tag does not agree with its moves; without the tag, the moves alone are read"
            )));
        }
        if let Some(seat) = saved.forfeit {
            match &record.fault {
                Some(why) => {
                    session.current.forfeit = Some(Forfeit { seat, why: printable(why, MAX_REASON_CHARS) })
                }
                None => session.forfeit(seat, "forfeited the game"),
            }
        }
        session.current.notices.all_are_past();
        Ok(session)
    }
}
