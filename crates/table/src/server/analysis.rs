//! A game to be analysed: its positions, and what an agent thinks of each.

use std::time::{Duration, Instant};

use parlour_core::dominoes::TileSet;
use parlour_core::draughts::{Draughts, Position, State};
use parlour_core::random::stream;
use parlour_core::{AnyGame, Error, Game, Result, Seat, text, with_game};
use parlour_records::{Entry, NoteKind, Reader, Record};
use serde::{Deserialize, Serialize};

use super::opponents::Opponents;
use crate::action::Action;
use crate::agent::Detail;
use crate::round::{GameStart, Round, Visibility, announce};
use crate::snapshot::{Board, Evaluation};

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
pub(super) fn open(file: &[u8], number: usize) -> Result<Analysis> {
    if let Some(record) = bare_position(file).transpose()? {
        return Ok(Analysis {
            titles: vec![Title { number: 1, title: "A position".into() }],
            ..analysis(&record)?
        });
    }
    let (began, mut titles, mut chosen, mut count) = (Instant::now(), Vec::new(), None, 0_usize);
    let mut cut_short = None;
    for entry in Reader::from_bytes(file)? {
        count += 1;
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
    let (game, problem) = match entry.record {
        Ok(record) => (analysis(&record)?, cut_short),
        Err(problem) if count == 1 => return Err(Error::failure(problem.to_string())),
        // The other games of the file are still worth choosing from.
        Err(problem) => (analysis(&position(Position::START))?, Some(problem.to_string())),
    };
    Ok(Analysis { count, number, titles, problem: problem.or(game.problem), ..game })
}

fn position(position: Position) -> Record {
    Record::new(&Draughts::English, &State::new(position), &[], None)
}

fn bare_position(file: &[u8]) -> Option<Result<Record>> {
    let text = text::decode(Some(file).filter(|file| file.len() < 4096)?);
    let fen = text.trim().trim_matches('"');
    let (turn, _) = fen.split_once(':')?;
    let is_fen = matches!(turn.trim(), "B" | "W" | "b" | "w");
    is_fen.then(|| Position::read_fen(fen).map(|(found, _)| position(found)))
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

fn begin(game: AnyGame, start: &str) -> Result<Box<dyn Round>> {
    GameStart { game, position: start.into(), face_up: TileSet::EMPTY, laws: false }.begin()
}

fn play(round: &mut dyn Round, written: &str) -> Result<()> {
    match round.ending() {
        Some(_) => Err(Error::usage(format!("{} comes after the end of the game", text::quote(written)))),
        None => round.act(round.to_move(), "", &Action::play(written)).map(drop),
    }
}

fn analysis(record: &Record) -> Result<Analysis> {
    let game = record.any_game()?;
    let (seats, sides, plies) =
        with_game!(game, game => (game.seats(), game.sides(), record.play(&game)?.history().len()));
    let (mut round, mut frames) = (begin(game, &record.start)?, Vec::new());
    let mut notes = record.notes.iter().filter(|note| note.kind == NoteKind::Comment).peekable();
    for ply in 0..=plies {
        let comments =
            std::iter::from_fn(|| notes.next_if(|note| note.ply <= ply)).map(|note| note.text.clone());
        let played = record.moves[..plies].get(ply).cloned();
        frames.push(Frame {
            board: round.board(Visibility::All),
            seat: round.ending().is_none().then(|| round.to_move()),
            played: played.clone(),
            comment: comments.reduce(|all, comment| all + " " + &comment),
        });
        played.iter().try_for_each(|written| play(&mut *round, written))?;
    }
    let given = |seat: Seat| record.agents.get(seat).filter(|name| !name.trim_matches('?').is_empty());
    let name = |seat: Seat| match (given(seat), game) {
        (Some(name), _) => name.chars().take(40).collect(),
        (None, AnyGame::Draughts(_)) => String::from(["Black", "White"][seat]),
        (None, _) => format!("Seat {seat}"),
    };
    let (names, ending): (Vec<_>, _) = ((0..seats).map(name).collect(), round.ending());
    let result = ending.as_ref().map(|(outcome, why)| announce(*outcome, &names, why));
    let left_out = record.moves.len() - plies;
    let left_out = (left_out > 0)
        .then(|| format!("the last {left_out} plies follow a draw by rule or a new setup, and are left out"));
    Ok(Analysis {
        count: 1,
        number: 1,
        titles: Vec::new(),
        game: record.game.clone(),
        start: record.start.clone(),
        sides,
        names,
        result,
        problem: left_out,
        final_value: ending.map(|(outcome, _)| outcome.verdict(0).value()),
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

pub(super) fn evaluate(place: &PositionQuery, opponents: &Opponents) -> Result<Evaluation> {
    let game = place.game.parse()?;
    let mut round = begin(game, &place.start)?;
    for (index, written) in place.moves.iter().enumerate() {
        play(&mut *round, written).map_err(|error| error.at(format_args!("move {}", index + 1)))?;
    }
    if round.ending().is_some() {
        return Err(Error::usage("the game is over, so there is no move to evaluate"));
    }
    let mut rng = stream(0, place.moves.len() as u64, 0);
    opponents.agent(game, &place.agent)?.evaluate(&round.query()?, Detail::Reasons, &mut rng)
}
