//! A game to be analysed: its positions, and what an agent thinks of each.

use std::ops::Range;

use parlour_core::{AnyGame, Error, Game, Outcome, Playing, Result, Seat, with_game};
use parlour_jobs::Context;
use parlour_records::{NoteKind, Record};
use parlour_study::{AnalyseSpec, Job, Registry};
use serde::{Deserialize, Serialize};

use super::collection::{Collection, Listing};
use super::frames::{self, Frame};
use super::opponents::Opponents;
use crate::round::announce;
use crate::session::left_out;
use crate::snapshot::{Evaluation, MoveValue};

#[derive(Serialize)]
pub(super) struct Analysis {
    /// The games in the file, and the number of this one.
    count: usize,
    number: usize,
    #[serde(flatten)]
    listing: Listing,
    game: String,
    start: String,
    sides: usize,
    names: Vec<String>,
    /// If the rules have ended the game, how.
    result: Option<String>,
    problem: Option<String>,
    /// What the reader had to forgive in this game.
    warnings: Vec<String>,
    /// For the side of seat 0, if the rules have ended the game.
    final_value: Option<f32>,
    /// In a game for points, those that a value of 1 stands for.
    payoff_scale: Option<f32>,
    frames: Vec<Frame>,
    /// The first, and one for each time that the players went on past a draw by rule.
    parts: Vec<Part>,
}

#[derive(Serialize)]
struct Part {
    start: String,
    /// The plies of the game that it holds.
    plies: Range<usize>,
}

fn parts_of<G: Game>(game: &G, record: &Record) -> Result<Vec<Part>> {
    let mut end = 0;
    let part = |played: &Playing<G>| {
        let first = end;
        end += played.history().len();
        Part { start: game.write_start(played.start()), plies: first..end }
    };
    Ok(record.play_in_parts(game)?.iter().map(part).collect())
}

/// Game `number` of `file`. A faulty game goes up to its fault.
pub(super) fn open(file: &Collection, number: usize) -> Result<Analysis> {
    let stored = file.game(number)?;
    let record = stored.record();
    let game = record.any_game()?;
    let (seats, sides, parts) =
        with_game!(game, game => (game.seats(), game.sides(), parts_of(&game, &record)?));
    let (mut round, mut frames) = (frames::begin(game, &record.start)?, Vec::new());
    for Part { start, plies } in &parts {
        round = frames::begin(game, start)?;
        frames.splice(plies.start.., frames::play(&mut *round, &record.moves[plies.clone()])?);
    }
    let plies = frames.len() - 1;
    for note in record.notes.iter().filter(|note| note.kind == NoteKind::Comment && note.ply <= plies) {
        let comment = frames[note.ply].comment.get_or_insert_default();
        comment.extend([if comment.is_empty() { "" } else { " " }, &note.text]);
    }
    let given = |seat: Seat| record.agents.get(seat).filter(|name| !name.trim_matches('?').is_empty());
    let name = |seat: Seat| match (given(seat), game) {
        (Some(name), _) => name.chars().take(40).collect(),
        (None, AnyGame::Draughts(_)) => String::from(["Black", "White"][seat]),
        (None, _) => format!("Seat {seat}"),
    };
    let (names, outcome): (Vec<_>, _) = ((0..seats).map(name).collect(), round.outcome());
    let final_value = |outcome: Outcome| match game {
        AnyGame::Dominoes(game) => record.play(&game).map(|end| game.scaled_payoff(end.state(), outcome, 0)),
        AnyGame::Draughts(_) => Ok(outcome.verdict(0).value()),
    };
    Ok(Analysis {
        count: file.games.len(),
        number,
        listing: stored.listing.clone(),
        sides,
        result: outcome.map(|outcome| announce(outcome, &names, &round.ending(&names))),
        names,
        problem: stored.fault.clone().or(file.cut_short.clone()).or(left_out(&record, plies)),
        warnings: stored.warnings.clone(),
        final_value: outcome.map(final_value).transpose()?,
        payoff_scale: with_game!(game, game => game.payoff_scale()),
        frames,
        parts,
        game: record.game,
        start: record.start,
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PositionQuery {
    game: String,
    start: String,
    moves: Vec<String>,
    agent: Option<String>,
}

pub(super) fn evaluate(
    query: &PositionQuery,
    opponents: &Opponents,
    context: &Context,
) -> Result<Evaluation> {
    context.check_stop()?;
    let (agent, context) = opponents.judge(query.game.parse()?, query.agent.as_deref(), context)?;
    let mut spec = AnalyseSpec::default();
    (spec.game, spec.agent) = (query.game.clone(), Some(agent));
    (spec.position, spec.moves) = (Some(query.start.clone()), query.moves.join(" "));
    let found = spec.run(&Registry::default(), &context)?;
    let moves = found.moves.into_iter().zip(found.lines);
    let moves = Vec::from_iter(moves.map(|(one, line)| MoveValue {
        text: one.choice,
        value: one.value,
        visits: one.visits,
        line: Some(line),
    }));
    let best =
        moves.first().ok_or_else(|| Error::usage("the game is over, so there is no move to evaluate"))?;
    Ok(Evaluation { best: best.text.clone(), moves })
}
