//! A table as a record, which any reader of records can open, and back again.

use parlour_core::{Error, Result, Seat};
use parlour_records::Record;
use serde::{Deserialize, Serialize};

use super::seating::Seating;
use super::{Bout, Deed, Entrant, Hire, Table, Terms};
use crate::action::Action;
use crate::round::Opening;

/// The tag that holds what the moves do not tell.
const TAG: &str = "Table";
const VERSION: u64 = 1;

/// It has no seed, from which the next deals could be worked out.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    version: u64,
    /// The game as the series began, which law 7 may since have changed.
    series: String,
    players: Vec<Entrant>,
    laws: bool,
    consent: bool,
    expose: usize,
    banked: Vec<f64>,
    number: u64,
    order: Vec<usize>,
    face_up: String,
    consent_now: bool,
    /// How many of the record's moves come before `deeds`.
    plies: usize,
    deeds: Vec<Deed>,
    forfeit: Option<Seat>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("the record's {TAG} tag is damaged: {cause}"))
}

fn read_saved(record: &Record) -> Result<Option<Saved>> {
    let Some(tag) = record.tag(TAG) else { return Ok(None) };
    let value: serde_json::Value = serde_json::from_str(tag).map_err(damaged)?;
    match value["version"].as_u64() {
        Some(VERSION) => serde_json::from_value(value).map(Some).map_err(damaged),
        Some(other) => Err(Error::failure(format!(
            "the table is of version {other}, and this program reads version {VERSION}"
        ))),
        None => Err(damaged("it has no version")),
    }
}

/// The terms of the table that saved `record`, if one did.
pub(crate) fn saved_terms(record: &Record) -> Result<Option<Terms>> {
    let Some(Saved { series, players, laws, consent, expose, .. }) = read_saved(record)? else {
        return Ok(None);
    };
    Ok(Some(Terms { game: series.parse().map_err(damaged)?, players, laws, consent, expose }))
}

impl Table {
    pub fn record(&self) -> Result<Record> {
        let (now, mut record) = (&self.now, self.now.round.record());
        let (plies, deeds) = self.deeds_beyond_moves(&record)?;
        let Terms { game, players, laws, consent, expose } = self.terms.clone();
        let saved = Saved {
            version: VERSION,
            series: game.to_string(),
            players,
            laws,
            consent,
            expose,
            banked: self.banked.clone(),
            number: self.number,
            order: now.order.clone(),
            face_up: now.opening.face_up.to_string(),
            consent_now: now.consent,
            plies,
            deeds,
            forfeit: now.forfeit.as_ref().map(|&(seat, _)| seat),
        };
        let seats = 0..self.terms.seats();
        record.agents = seats.clone().map(|seat| self.name_at(seat).to_owned()).collect();
        if let Some(outcome) = self.outcome().filter(|_| record.result.is_none()) {
            record.result = Some(seats.map(|seat| outcome.verdict(seat)).collect());
            let wrong_tile = || "A wrong tile was laid after these moves.".into();
            record.fault = Some(now.forfeit.clone().map_or_else(wrong_tile, |(_, why)| why));
        }
        record.tags.push(("Round".into(), self.number.to_string()));
        record.tags.push((TAG.into(), serde_json::to_string(&saved).map_err(damaged)?));
        Ok(record)
    }

    /// In dominoes every deed may matter to the end. In draughts only a touch since the last move does.
    fn deeds_beyond_moves(&self, record: &Record) -> Result<(usize, Vec<Deed>)> {
        if self.terms.is_dominoes() {
            return Ok((0, self.now.deeds.clone()));
        }
        let crate::scene::Board::Draughts(board) = self.scene().board else {
            return Err(damaged("no board"));
        };
        let touch = match board.bound[..] {
            [] => None,
            [square] => Some(Action::Touch { square }),
            _ => Some(Action::Drag { path: board.bound }),
        };
        Ok((
            record.moves.len(),
            touch.map(|action| Deed(self.now.round.to_move(), action)).into_iter().collect(),
        ))
    }

    /// Takes up the game of `record` on these terms, and its series too if a table saved it.
    pub fn resume(terms: Terms, record: &Record, seed: u64, hire: Hire<'_>) -> Result<Self> {
        let mut table = Self::new(terms, seed, hire)?;
        let Some(saved) = read_saved(record)? else {
            let plies =
                parlour_core::with_game!(table.terms.game, game => record.play(&game)?.history().len());
            return table.set_up(&record.start, &record.moves[..plies]).map(|()| table);
        };
        let (seats, game) = (table.terms.seats(), record.any_game()?);
        let mut sitters = saved.order.clone();
        sitters.sort_unstable();
        let played = Terms { game, ..table.terms.clone() };
        let fits = sitters.into_iter().eq(0..seats)
            && (played.seats(), played.is_dominoes()) == (seats, table.terms.is_dominoes())
            && saved.banked.len() == seats
            && (1..u64::from(u32::MAX)).contains(&saved.number)
            && saved.plies <= record.moves.len()
            && saved.deeds.iter().map(|deed| deed.0).chain(saved.forfeit).all(|seat| seat < seats);
        if !fits {
            return Err(damaged(format_args!("it does not fit this game of {game}")));
        }
        let face_up = saved.face_up.parse().map_err(damaged)?;
        let opening = Opening { game, start: record.start.clone(), face_up, laws: table.terms.laws };
        table.now =
            Bout::new(Seating { order: saved.order, opening, notices: Vec::new() }, saved.consent_now)?;
        (table.banked, table.number) = (saved.banked, saved.number);
        table.play_all(&record.moves[..saved.plies])?;
        saved
            .deeds
            .iter()
            .try_for_each(|Deed(seat, action)| table.perform(*seat, action))
            .map_err(damaged)?;
        if table.now.round.record().moves != record.moves {
            return Err(damaged("it does not agree with the moves; remove it to take up the moves alone"));
        }
        let why = |seat| format!("{} forfeited the game.", table.name_at(seat));
        table.now.forfeit = saved.forfeit.map(|seat| (seat, why(seat)));
        Ok(table)
    }
}
