//! A game to be analysed: its positions, and what an agent thinks of each.

use std::time::{Duration, Instant};

use parlour_core::dominoes::TileSet;
use parlour_core::draughts::{Draughts, Position, Square, State};

use parlour_core::{AnyGame, Context, Error, Game, Result, Seat, text, with_game};
use parlour_records::{Entry, NoteKind, Reader, Record};
use parlour_study::{AnalyseSpec, Job, Registry};
use serde::{Deserialize, Serialize};

use super::opponents::Opponents;
use crate::action::Action;

use crate::round::{GameStart, Visibility, announce};
use crate::session::left_out;
use crate::snapshot::{Board, Evaluation, MoveValue};

/// A small file can unpack to any size, so reading is limited by time.
const READING_TIME: Duration = Duration::from_secs(10);
/// The titles are sent for so many games on each side of the one that is open.
const NEIGHBOURS: usize = 250;

#[derive(Serialize)]
pub(super) struct Analysis {
    /// The games in the file, and the number of this one.
    count: usize,
    number: usize,
    titles: Vec<Title>,
    game: String,
    start: String,
    sides: usize,
    names: Vec<String>,
    result: Option<String>,
    problem: Option<String>,
    /// What the reader had to forgive in this game.
    warnings: Vec<String>,
    /// For the side of seat 0, if the rules have ended the game.
    final_value: Option<f32>,
    frames: Vec<Frame>,
}

#[derive(Serialize)]
struct Title {
    number: usize,
    title: String,
}

#[derive(Serialize)]
struct Frame {
    board: Board,
    /// The seat to move, until the game ends.
    seat: Option<Seat>,
    played: Option<String>,
    comment: Option<String>,
}

/// Game `number` of a file of games, or the position of a FEN.
pub(super) fn open(file: &[u8], number: usize, context: &Context) -> Result<Analysis> {
    if is_binary(file) {
        return Err(Error::usage("this file is not text; give a PDN file, a record or a FEN"));
    }
    if let Some((record, warnings)) = bare_position(file).transpose()? {
        return Ok(Analysis {
            titles: vec![Title { number: 1, title: "A position".into() }],
            warnings,
            ..analysis(&record)?
        });
    }
    let (began, mut titles, mut chosen, mut count) = (Instant::now(), Vec::new(), None, 0_usize);
    let (mut cut_short, mut sound) = (None, false);
    for entry in Reader::from_bytes(file)? {
        context.check_stop()?;
        count += 1;
        sound |= entry.record.is_ok();
        if count.abs_diff(number) <= NEIGHBOURS {
            titles.push(Title { number: count, title: title(&entry) });
        }
        if count == number {
            chosen = Some(entry);
        }
        if began.elapsed() > READING_TIME {
            cut_short =
                Some(format!("only the first {count} games were read, in the {READING_TIME:?} allowed"));
            break;
        }
    }
    let entry = chosen.ok_or_else(|| match count {
        0 => Error::usage("no game was found; give a PDN file, a record or a FEN such as B:W21-32:B1-12"),
        _ => Error::usage(format!("the games are numbered 1 to {count}, not {number}")),
    })?;
    let warnings = entry.warnings.iter().map(ToString::to_string).collect();
    let (game, problem) = match entry.record {
        Ok(record) => (analysis(&record)?, cut_short),
        Err(problem) if !sound => return Err(Error::failure(format!("no game could be read; {problem}"))),
        // The other games of the file are still worth choosing from.
        Err(problem) => (analysis(&position(Position::START))?, Some(problem.to_string())),
    };
    Ok(Analysis { count, number, titles, warnings, problem: problem.or(game.problem), ..game })
}

/// Whether the file is a picture or the like. The reader unpacks gzip, and old files may be padded with zeros.
fn is_binary(file: &[u8]) -> bool {
    let head = text::decode(&file[..file.len().min(512)]);
    !file.starts_with(b"\x1f\x8b") && head.trim_end_matches('\0').contains('\0')
}

fn position(position: Position) -> Record {
    Record::new(&Draughts::English, &State::new(position), &[], None)
}

fn bare_position(file: &[u8]) -> Option<Result<(Record, Vec<String>)>> {
    let text = text::decode(Some(file).filter(|file| file.len() < 4096)?);
    let fen = text.trim().trim_matches('"');
    let (turn, _) = fen.split_once(':')?;
    let warning =
        |square: &Square| format!("the man on {square} is on its crowning row, and is taken as a king");
    let is_fen = matches!(turn.trim(), "B" | "W" | "b" | "w");
    is_fen.then(|| {
        Position::read_fen(fen)
            .map(|(found, crowned)| (position(found), crowned.iter().map(warning).collect()))
    })
}

fn title(entry: &Entry) -> String {
    let Ok(record) = &entry.record else { return "A faulty game".into() };
    let players = Some(record.agents.join(" v ")).filter(|players| !players.is_empty());
    let known = |name| {
        record.tag(name).filter(|value| !value.trim_matches(['?', '.', ' ']).is_empty()).map(String::from)
    };
    let parts: Vec<_> = [players, known("Event"), known("Date")].into_iter().flatten().collect();
    if parts.is_empty() { record.game.clone() } else { text::list(parts).chars().take(120).collect() }
}

fn analysis(record: &Record) -> Result<Analysis> {
    let game = record.any_game()?;
    let (seats, sides, plies) =
        with_game!(game, game => (game.seats(), game.sides(), record.play(&game)?.history().len()));
    let start = GameStart { game, position: record.start.clone(), face_up: TileSet::EMPTY, laws: false };
    let (mut round, mut frames) = (start.begin()?, Vec::new());
    let mut notes = record.notes.iter().filter(|note| note.kind == NoteKind::Comment).peekable();
    for ply in 0..=plies {
        let comments =
            std::iter::from_fn(|| notes.next_if(|note| note.ply <= ply)).map(|note| note.text.clone());
        let played = record.moves[..plies].get(ply).cloned();
        frames.push(Frame {
            board: round.board(Visibility::All),
            seat: round.outcome().is_none().then(|| round.to_move()),
            played: played.clone(),
            comment: comments.reduce(|all, comment| all + " " + &comment),
        });
        if let Some(written) = played {
            round.act(round.to_move(), "", &Action::play(written))?;
        }
    }
    let given = |seat: Seat| record.agents.get(seat).filter(|name| !name.trim_matches('?').is_empty());
    let name = |seat: Seat| match (given(seat), game) {
        (Some(name), _) => name.chars().take(40).collect(),
        (None, AnyGame::Draughts(_)) => String::from(["Black", "White"][seat]),
        (None, _) => format!("Seat {seat}"),
    };
    let (names, outcome): (Vec<_>, _) = ((0..seats).map(name).collect(), round.outcome());
    let result = outcome.map(|outcome| announce(outcome, &names, &round.ending(&names)));
    Ok(Analysis {
        count: 1,
        number: 1,
        titles: Vec::new(),
        game: record.game.clone(),
        start: record.start.clone(),
        sides,
        names,
        result,
        problem: left_out(record, plies),
        warnings: Vec::new(),
        final_value: outcome.map(|outcome| outcome.verdict(0).value()),
        frames,
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PositionQuery {
    game: String,
    start: String,
    moves: Vec<String>,
    agent: String,
}

pub(super) fn evaluate(
    query: &PositionQuery,
    opponents: &Opponents,
    context: &Context,
) -> Result<Evaluation> {
    context.check_stop()?;
    let (agent, context) = opponents.resolve(query.game.parse()?, &query.agent, context)?;
    let mut spec = AnalyseSpec::default();
    (spec.game, spec.agent) = (query.game.clone(), Some(agent));
    (spec.position, spec.moves) = (Some(query.start.clone()), query.moves.join(" "));
    let moves = spec.run(&Registry::default(), &context)?.moves.into_iter();
    let moves =
        Vec::from_iter(moves.map(|one| MoveValue { text: one.choice, value: one.value, visits: one.visits }));
    let best =
        moves.first().ok_or_else(|| Error::usage("the game is over, so there is no move to evaluate"))?;
    Ok(Evaluation { best: best.text.clone(), moves })
}
