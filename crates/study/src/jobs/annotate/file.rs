//! The games of the file that is to be annotated.

use std::path::Path;

use parlour_core::text::thousands;
use parlour_core::{Error, Result};
use parlour_jobs::{Context, stored};
use parlour_records::{NoteKind, Problem, Record};
use serde_json::json;

use crate::Registry;
use crate::jobs::replay::read_games;

/// The games are held in memory. This is about 300,000 of them, which is a week's work for a CPU.
const MAX_BYTES: usize = 1 << 30;

pub(super) struct NumberedGame {
    /// Its place in the file, from 1.
    pub number: u64,
    pub record: Record,
}

#[derive(Default)]
pub(super) struct GameFile {
    pub chosen: Vec<NumberedGame>,
    /// The games that are not chosen, if they must be written back.
    pub others: Vec<NumberedGame>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl GameFile {
    /// Chooses game number `only`, or else all. They are to be written `to` a file, which may be the same one.
    pub fn read(
        path: &Path,
        only: Option<u64>,
        to: Option<&Path>,
        games: &Registry,
        context: &Context,
    ) -> Result<Self> {
        let place = |path: &Path| path.canonicalize().ok();
        let keeps_others = to.and_then(place).is_some_and(|to| Some(to) == place(path));
        let reader = read_games(path, games).map_err(|error| error.about("file"))?;
        let (mut file, mut bytes) = (Self::default(), 0);
        for (number, entry) in (1..).zip(reader) {
            context.check_stop()?;
            let is_chosen = only.is_none_or(|chosen| chosen == number);
            if !is_chosen && !keeps_others {
                continue;
            }
            bytes += memory_of(entry.record.as_ref().ok(), &entry.warnings);
            if bytes > MAX_BYTES {
                let cause = "its games take over 1 GiB of memory; annotate it in parts";
                return Err(Error::file("annotate", path, cause));
            }
            match entry.record {
                Ok(record) if is_chosen => file.chosen.push(NumberedGame { number, record }),
                Ok(record) => file.others.push(NumberedGame { number, record }),
                Err(problem) => file.errors.push(problem),
            }
            if is_chosen {
                file.warnings.extend(entry.warnings);
            }
            if only == Some(number) && !keeps_others {
                break;
            }
        }
        let fault = file.errors.iter().find(|fault| only.is_none_or(|chosen| chosen == fault.game));
        let error = match (fault, only) {
            _ if !file.chosen.is_empty() => return Ok(file),
            (Some(fault), _) => Error::failure(fault.to_string()),
            (None, Some(number)) => {
                let cause = format!("there is no game {number}; `parlour replay` counts the games, from 1");
                Error::usage(cause).about("game")
            }
            (None, None) => Error::failure("there are no games in PDN or JSON Lines"),
        };
        Err(error.at(path.display()))
    }

    /// Stands for all that the marks depend on. Notes are no part of that, so a file that has only been annotated or
    /// saved again is still the same.
    pub fn summary(&self) -> String {
        let mut digest = String::new();
        for NumberedGame { record, .. } in &self.chosen {
            let setup = record.notes.iter().find(|note| note.kind == NoteKind::Setup);
            let essence = json!([digest, record.game, record.start, record.moves, setup]);
            digest = stored::fingerprint(essence.to_string().as_bytes());
        }
        format!("{} (checksum {})", thousands(self.chosen.len() as u64), &digest[..16])
    }
}

/// Roughly.
fn memory_of(record: Option<&Record>, warnings: &[Problem]) -> usize {
    const EACH_TEXT: usize = 56;
    let mut texts: Vec<_> = warnings.iter().map(|warning| &warning.message).collect();
    if let Some(record) = record {
        texts.extend(record.moves.iter().chain(&record.agents).chain(&record.fault));
        texts.extend(record.notes.iter().map(|note| &note.text));
        texts.extend(record.tags.iter().flat_map(|(name, value)| [name, value]));
    }
    size_of::<NumberedGame>() + texts.iter().map(|text| EACH_TEXT + text.len()).sum::<usize>()
}
