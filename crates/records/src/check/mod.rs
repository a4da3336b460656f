//! Plays a record's moves, and writes them again as the game does.

mod draughts;
mod moves;
mod variants;
mod variations;

use parlour_core::text::quote;
use parlour_core::{AnyGame, Game, Playing, Verdict, with_game};

use crate::problem::{Diagnostics, Fault};
use crate::record::{Draft, verdicts};
use crate::{NoteKind, Record, limits};

pub(crate) use variations::renumbered;

pub(crate) fn check(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    if let Err((line, message)) = try_check(draft, diagnostics) {
        diagnostics.fail(line, message);
    }
}

/// The moves of `record` that come before its first faulty one, checked, with their notes.
pub(crate) fn sound_part(mut record: Record) -> Option<Record> {
    record.result = None;
    // A cut can leave an ambiguous capture that only the moves beyond it settled, so it may take several.
    loop {
        let plies = record.moves.len();
        // The fault may lie within the last move's variation.
        record.notes.retain(|note| note.ply < plies || note.ply == plies && note.kind != NoteKind::Variation);
        let mut draft = Draft { record: record.clone(), ..Draft::default() };
        if try_check(&mut draft, &mut Diagnostics::default()).is_ok() {
            return Some(draft.record);
        }
        record.moves.truncate(draft.faulty_move?);
    }
}

fn try_check(draft: &mut Draft, diagnostics: &mut Diagnostics) -> Result<(), Fault> {
    let line = draft.line;
    let game = draft.record.any_game().map_err(|error| (line, error.to_string()))?;
    draft.record.game = game.to_string();
    check_shape(&draft.record, with_game!(game, game => game.seats())).map_err(|message| (line, message))?;
    match game {
        AnyGame::Draughts(rules) => draughts::check(rules, draft, diagnostics),
        AnyGame::Dominoes(game) => check_by_rules(&game, draft).map_err(|message| (line, message)),
    }
}

fn check_shape(record: &Record, seats: usize) -> Result<(), String> {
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
    let agents = Some(record.agents.len()).filter(|&count| count > 0);
    for (key, count) in [("agents", agents), ("result", record.result.as_ref().map(Vec::len))] {
        if let Some(count) = count.filter(|&count| count != seats) {
            return Err(format!("`{key}` has {count} entries, and {} has {seats} seats", record.game));
        }
    }
    match record.notes.iter().map(|note| note.ply).chain([record.moves.len()]).is_sorted() {
        true => Ok(()),
        false => Err("the notes must be in the order of their plies, and within the game".into()),
    }
}

/// Holds a game to all of its rules, and its result to its moves.
fn check_by_rules<G: Game>(game: &G, draft: &mut Draft) -> Result<(), String> {
    let Draft { record, faulty_move, .. } = draft;
    let start = game.read_start(&record.start);
    let start = start.map_err(|error| format!("bad start {}: {error}", quote(&record.start)))?;
    record.start = game.write_start(&start);
    let mut playing = Playing::new(game, start);
    for (index, written) in record.moves.iter_mut().enumerate() {
        let chosen = game.read_move(written, playing.legal()).inspect_err(|_| *faulty_move = Some(index));
        let chosen = chosen.map_err(|error| format!("ply {}: {error}", index + 1))?;
        *written = chosen.to_string();
        playing.play(chosen);
    }
    match (playing.outcome().map(|outcome| verdicts(game, outcome)), &record.result) {
        (Some(played), Some(claimed)) if played != *claimed && record.fault.is_none() => Err(format!(
            "the result is given as {}, but the moves end in {}",
            written(claimed),
            written(&played)
        )),
        (None, Some(_)) if record.fault.is_none() => {
            Err("the game has a result, but its moves do not finish it and it names no `fault`".into())
        }
        _ => Ok(()),
    }
}

fn written(result: &[Verdict]) -> String {
    serde_json::json!(result).to_string()
}
