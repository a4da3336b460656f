//! The record of a match or a tournament.

use std::path::Path;

use parlour_core::{Error, Game, Result};
use parlour_eval::{Adjudicator, Extras, PlayedGame};
use parlour_jobs::Context;
use parlour_records::{Format, Note, NoteKind, Record, Writer};

use super::replay::finish;

/// Refuses a record whose format cannot hold `game`.
pub(super) fn check(path: Option<&Path>, game: &impl Game) -> Result<()> {
    let format = path.map(|path| Format::for_file(path, &game.to_string())).transpose();
    format.map(drop).map_err(|error| error.about("record"))
}

/// Calls `play`, and writes its games to `path` if there is one.
pub(super) fn play_recorded<G: Game, R>(
    game: &G,
    (path, seed): (Option<&Path>, u64),
    adjudicator: Option<Adjudicator<G>>,
    context: &Context,
    play: impl FnOnce(Extras<'_, G>) -> Result<R>,
) -> Result<R> {
    let Some(path) = path else { return play(Extras { adjudicator, record: None }) };
    let (mut writer, mut written) = (Writer::create(path)?, false);
    let mut record = |played: PlayedGame<'_, G>| {
        written = true;
        writer.write(&record_of(game, &played, seed))
    };
    let result = play(Extras { adjudicator, record: Some(&mut record) });
    // The games before an interruption or a failure of ours are worth keeping.
    if written && !result.as_ref().is_err_and(Error::is_forfeit) {
        finish(writer, path, context)?;
    }
    result
}

fn record_of<G: Game>(game: &G, played: &PlayedGame<'_, G>, seed: u64) -> Record {
    let mut record =
        Record::new(game, played.playing.start(), played.playing.history(), Some(played.outcome));
    record.agents = played.players.iter().map(ToString::to_string).collect();
    record.seed = Some(seed);
    record.fault = played.fault.map(|(seat, reason)| format!("{}: {reason}", played.players[seat]));
    record.tags.push(("Round".into(), played.number.to_string()));
    if let [Some(control), others @ ..] = &played.time_controls[..]
        && others.iter().all(|other| *other == Some(*control))
    {
        record.tags.push(("TimeControl".into(), control.to_string()));
    }
    record.tags.extend(played.adjudicated.then(|| ("Termination".into(), "adjudication".into())));
    let note =
        |(ply, text): &(usize, String)| Note { ply: *ply, kind: NoteKind::Comment, text: text.clone() };
    record.notes = played.comments.iter().map(note).collect();
    record
}
