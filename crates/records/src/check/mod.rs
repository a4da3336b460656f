//! Plays a record's moves, and writes them again as the game does.

mod draughts;
mod moves;
mod undeclared;
mod variations;

use parlour_core::draughts::Draughts;
use parlour_core::{Game, Result};

use crate::problem::{Diagnostics, Fault};
use crate::record::{Draft, draughts_named};
use crate::rules::{Games, RecordRules};
use crate::{NoteKind, Record, limits, one_hand};

pub(crate) use variations::renumbered;

/// Checks the games of one file.
pub(crate) struct Inspector<'a> {
    games: Box<dyn Games + 'a>,
    /// The last game that was asked for, by its name. Most files hold just one.
    latest: Option<(String, RecordRules)>,
}

impl<'a> Inspector<'a> {
    pub fn new(games: impl Games + 'a) -> Self {
        Self { games: Box::new(games), latest: None }
    }

    pub fn check(&mut self, draft: &mut Draft, diagnostics: &mut Diagnostics) -> Result<(), Fault> {
        let line = draft.line;
        check_shape(&draft.record).map_err(|message| Fault::new(line, message))?;
        if let Some(rules) = draughts_named(&draft.record.game) {
            let rules: Draughts = rules.map_err(|error| Fault::new(line, error))?;
            draft.record.game = rules.to_string();
            draft.record.check_seats(rules.seats()).map_err(|message| Fault::new(line, message))?;
            return draughts::check(rules, draft, diagnostics);
        }
        if draft.record.has_unknown_hands() {
            return one_hand::check(&mut draft.record).map_err(|message| Fault::new(line, message));
        }
        let rules = self.rules(&draft.record.game).map_err(|error| Fault::new(line, error))?;
        rules.check(&mut draft.record).map_err(|breach| {
            draft.faulty_move = breach.faulty_move;
            Fault::new(line, breach.message)
        })
    }

    /// The moves of `record` that come before its first faulty one, checked, with their notes.
    pub fn sound_part(&mut self, mut record: Record) -> Option<Record> {
        record.result = None;
        // A cut can leave an ambiguous capture that only the moves beyond it settled, so it may take several.
        loop {
            let plies = record.moves.len();
            // The fault may lie within the last move's variation.
            record
                .notes
                .retain(|note| note.ply < plies || note.ply == plies && note.kind != NoteKind::Variation);
            let mut draft = Draft { record: record.clone(), ..Draft::default() };
            if self.check(&mut draft, &mut Diagnostics::default()).is_ok() {
                return Some(draft.record);
            }
            record.moves.truncate(draft.faulty_move?);
        }
    }

    fn rules(&mut self, name: &str) -> Result<&RecordRules> {
        let latest = match self.latest.take() {
            Some(latest) if latest.0 == name => latest,
            _ => (name.to_owned(), self.games.record_rules(name)?),
        };
        Ok(&self.latest.insert(latest).1)
    }
}

fn check_shape(record: &Record) -> Result<(), String> {
    let tags = record.tags.iter().map(|(_, value)| value).chain(&record.agents).chain(&record.fault);
    let notes = record.notes.iter().filter(|note| note.kind != NoteKind::Variation).map(|note| &note.text);
    let longest = tags.chain(notes).map(String::len).max().unwrap_or(0);
    for (count, what, limit) in [
        (record.moves.len(), "plies", limits::PLIES),
        (record.tags.len(), "tags", limits::TAGS),
        (record.notes.len(), "moves and notes", limits::ITEMS),
        (longest, "bytes in a comment or a tag", limits::TEXT_BYTES),
    ] {
        if count > limit {
            return Err(limits::game_exceeds(what, limit));
        }
    }
    match record.notes.iter().map(|note| note.ply).chain([record.moves.len()]).is_sorted() {
        true => Ok(()),
        false => Err("the notes must be in the order of their plies, and within the game".into()),
    }
}
