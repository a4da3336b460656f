//! From the games of files to a scoresheet.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use parlour_core::text::{quote, thousands};
use parlour_core::{Error, Result, Seat};
use parlour_eval::{Scoresheet, plain_name};
use parlour_jobs::Context;
use parlour_records::Record;
use parlour_report::{Qualification, Qualifications};

use super::result::{RateResult, Skipped, reasons};
use super::seen::Seen;
use crate::Registry;
use crate::jobs::recording::{AGENT, SEES, STAND_IN, hash_of, seat_tag};
use crate::jobs::replay::read_games;

const LISTED_PROBLEMS: u64 = 10;

#[derive(Default)]
pub(super) struct Reading {
    sheet: Scoresheet,
    seen: Seen,
    /// For each name, the keys of the agents that bore it, in the order in which they came.
    namesakes: HashMap<String, Vec<String>>,
    game: Option<String>,
    skipped: BTreeMap<Skipped, u64>,
    problems: u64,
    used: u64,
    /// The games that were used though their result may mean either side's win.
    in_doubt: u64,
}

impl Reading {
    pub(super) fn add_file(&mut self, path: &Path, games: &Registry, context: &Context) -> Result<()> {
        self.seen.begin_file();
        for entry in read_games(path, games)? {
            context.check_stop()?;
            for problem in entry.warnings.iter().chain(entry.record.as_ref().err()) {
                self.problems += 1;
                if self.problems <= LISTED_PROBLEMS {
                    context.warn(&format!("{}: {problem}", path.display()));
                }
            }
            let unused = match &entry.record {
                Ok(record) => self.add(record, context).map_err(|error| error.at(path.display()))?,
                Err(_) => Some(Skipped::Faulty),
            };
            if let Some(reason) = unused {
                *self.skipped.entry(reason).or_default() += 1;
            } else {
                self.used += 1;
                self.in_doubt += u64::from(entry.result_in_doubt);
            }
        }
        Ok(())
    }

    /// Returns the reason why the game cannot be used, if there is one.
    fn add(&mut self, record: &Record, context: &Context) -> Result<Option<Skipped>> {
        let Some(outcome) = record.outcome() else { return Ok(Some(Skipped::Unfinished)) };
        let names: Vec<_> =
            (0..record.agents.len()).map(|seat| self.name_of(record, seat, context)).collect();
        if names.is_empty() || names.iter().any(|name| ["", "?", "-"].contains(&name.as_str())) {
            return Ok(Some(Skipped::Unnamed));
        }
        let game = self.game.get_or_insert_with(|| record.game.clone());
        if *game != record.game {
            let [first, other] = [game, &record.game].map(|game| quote(game));
            return Err(Error::usage(format!("games of {other} cannot be rated with those of {first}")));
        }
        if !self.seen.insert(record, &names) {
            return Ok(Some(Skipped::Repeated));
        }
        let (mut seats, mut forfeited_by) = (Vec::new(), None);
        for (seat, name) in names.iter().enumerate() {
            seats.push((name.as_str(), outcome.verdict(seat)));
            let blame = format!("{}: ", record.agents[seat]);
            if record.fault.as_ref().is_some_and(|fault| fault.starts_with(&blame)) {
                forfeited_by = Some(name.as_str());
            }
            if record.tag(&seat_tag(seat, SEES)).is_some() {
                self.sheet.qualify(name, Qualification::AllHandsSeen(name.clone()));
            }
            if let Some(net) = record.tag(&seat_tag(seat, STAND_IN)) {
                self.sheet.qualify(name, Qualification::StandInNet(net.into()));
            }
        }
        // A record does not say where its opening ends. In draughts, that is usually after a ballot of three moves.
        let opening: Vec<_> =
            record.moves.iter().take(if record.draughts().is_some() { 3 } else { 0 }).collect();
        let start = hash_of((&record.start, opening));
        Ok((!self.sheet.add(&seats, start, forfeited_by)).then_some(Skipped::NotTwoPlayers))
    }

    /// The name of a seat's player, with a number after it if another agent bore that name first.
    fn name_of(&mut self, record: &Record, seat: Seat, context: &Context) -> String {
        let name = plain_name(&record.agents[seat]);
        let Some(key) = record.tag(&seat_tag(seat, AGENT)) else { return name };
        let keys = self.namesakes.entry(name.clone()).or_default();
        let known = keys.iter().position(|known| known == key);
        let number = known.unwrap_or(keys.len()) + 1;
        let numbered = if number == 1 { name.clone() } else { format!("{name} ({number})") };
        if known.is_none() {
            keys.push(key.to_owned());
            if number > 1 {
                let [name, numbered] = [&name, &numbered].map(|name| quote(name));
                context.warn(&format!(
                    "another agent, with other options or files, is also called {name}; it is rated as {numbered}"
                ));
            }
        }
        numbered
    }

    pub(super) fn rate(self, anchors: &[String], context: &Context) -> Result<RateResult> {
        let Self { sheet, game, skipped, problems, used, in_doubt, .. } = self;
        if problems > LISTED_PROBLEMS {
            let more = thousands(problems - LISTED_PROBLEMS);
            context.warn(&format!("and {more} more; `parlour replay` lists them"));
        }
        if used == 0 {
            let why = if skipped.is_empty() { "the files hold none".into() } else { reasons(&skipped) };
            return Err(Error::failure(format!("no game can be rated: {why}")));
        }
        let repeated = skipped.get(&Skipped::Repeated).copied().unwrap_or(0);
        if repeated > 0 {
            let repeated = thousands(repeated);
            context.warn(&format!("each game counts once, so repeated games are left out: {repeated}"));
        }
        let mut qualifications = Qualifications::from(Qualification::RepeatedGames(repeated));
        if in_doubt > 0 {
            let doubt = format!("with the winner in doubt in {} of the games", thousands(in_doubt));
            qualifications.add(Qualification::Other(doubt));
        }
        let mut standings = sheet.rate(anchors, context)?;
        standings.ratings.iter_mut().for_each(|player| player.elo.qualifications.merge(&qualifications));
        Ok(RateResult { standings, game: game.unwrap_or_default(), skipped })
    }
}
