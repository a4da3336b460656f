//! Lists of openings: a FEN or moves on each line, or the games of a PDN or JSON Lines file.

use std::path::Path;

use parlour_core::text::quote;
use parlour_core::{Error, Game, Playing, Result, files, random};

use crate::source::Source;
use crate::{Reader, json_lines, limits};

const TERMINATORS: [&str; 4] = ["*", "1-0", "0-1", "1/2-1/2"];

/// Where a game of a match begins. The game has not ended there.
#[derive(Clone)]
pub struct Opening<G: Game> {
    /// The state before `moves`.
    pub start: G::State,
    /// The moves that are played for the agents.
    pub moves: Vec<G::Move>,
}

/// The openings of the file at `path`, of which there is at least one.
pub fn read_openings<G: Game>(game: &G, path: &Path) -> Result<Vec<Opening<G>>> {
    let bytes = files::read(path, limits::OPENINGS_BYTES as u64)?;
    openings_from_bytes(game, &bytes).map_err(|error| error.at(path.display()))
}

/// The openings in the contents of a file, of which there is at least one.
pub fn openings_from_bytes<G: Game>(game: &G, bytes: &[u8]) -> Result<Vec<Opening<G>>> {
    let text = unpack(bytes)?;
    let mut openings = Vec::new();
    let mut add = |playing: Playing<G>| {
        if playing.outcome().is_some() {
            return Err(Error::usage("the game is already over, so this is no opening"));
        } else if openings.len() == limits::OPENINGS {
            return Err(Error::usage(format!(
                "the list is {}",
                limits::exceeded("openings", limits::OPENINGS)
            )));
        }
        openings.push(Opening { start: playing.start().clone(), moves: playing.history().to_vec() });
        Ok(())
    };
    if holds_games(&text, G::HIDDEN) {
        for (index, entry) in Reader::from_bytes(text.as_bytes())?.enumerate() {
            let record = entry.record.map_err(|problem| Error::usage(problem.to_string()))?;
            let added = record.play(game).and_then(&mut add);
            added.map_err(|error| error.at(format_args!("game {}, line {}", index + 1, entry.line)))?;
        }
    } else {
        let mut may_be_title = true;
        for (index, line) in text.lines().enumerate() {
            let line = line.split(['#', '%']).next().unwrap_or_default().trim();
            if line.is_empty() || may_be_title && is_title(line) && read_line(game, line).is_err() {
                continue;
            }
            may_be_title = false;
            let added = read_line(game, line).and_then(&mut add);
            added.map_err(|error| error.at(format_args!("line {}", index + 1)))?;
        }
    }
    if openings.is_empty() {
        return Err(Error::usage(
            "there are no openings; give a FEN or a list of moves on each line, or PDN",
        ));
    }
    Ok(openings)
}

fn unpack(bytes: &[u8]) -> Result<String> {
    let mut source =
        Source::new(bytes).map_err(|cause| Error::failure(format!("cannot unpack it: {cause}")))?;
    let too_large =
        || Error::usage(format!("the list is {}", limits::exceeded("bytes", limits::OPENINGS_BYTES)));
    let mut text = String::new();
    while source.peek(0).is_some() {
        source.begin_game();
        let length = source.run(0, limits::GAME_BYTES, |byte| byte != b'\n');
        text += source.take(length + 1).trim_start_matches('\u{feff}');
        if source.offset() > limits::OPENINGS_BYTES as u64 {
            return Err(too_large());
        }
    }
    source.take_failure().map_or(Ok(text), |failure| Err(Error::failure(failure)))
}

/// PDN has tags, or else ends in a terminator, which a `hidden` deal's last tile may resemble. Its games may run over several lines.
fn holds_games(text: &str, hidden: bool) -> bool {
    let is_tag = |line: &str| {
        let name = line.trim_start().strip_prefix('[');
        name.is_some_and(|rest| rest.starts_with(char::is_alphabetic) && rest.contains('"'))
    };
    let terminated = text.split_whitespace().next_back().is_some_and(|word| TERMINATORS.contains(&word));
    text.lines().any(is_tag)
        || terminated && !text.lines().any(is_fen) && !hidden
        || json_lines::starts_in(text.as_bytes())
}

fn is_fen(line: &str) -> bool {
    let mut letters = line.chars().filter(|letter| !matches!(letter, ' ' | '"' | '\t'));
    matches!([letters.next(), letters.next()], [Some('B' | 'W' | 'b' | 'w' | '?'), Some(':')])
}

/// A title has no FEN and nothing like a move.
fn is_title(line: &str) -> bool {
    let is_move = |word: &str| {
        let squares: Vec<_> =
            word.rsplit('.').next().unwrap_or_default().split(['-', 'x', 'X', ':', '|']).collect();
        squares.len() > 1 && squares[0].len() <= 2 && squares[0].parse::<u8>().is_ok()
    };
    !is_fen(line) && !line.split([' ', '\t', ',', ';', '"']).any(is_move)
}

/// A start, or moves, or both, and then any words of a name or a label.
fn read_line<G: Game>(game: &G, line: &str) -> Result<Playing<G>> {
    if line.len() > limits::OPENING_LINE {
        return Err(Error::usage(format!("it is {}", limits::exceeded("bytes", limits::OPENING_LINE))));
    } else if G::HIDDEN {
        return Ok(Playing::new(game, game.read_start(line.trim_matches('"'))?));
    }
    let line = line.replace('"', " ");
    let (start, rest) = match is_fen(&line) {
        true => {
            let (fen, rest) = split_fen(&line);
            (game.read_start(fen)?, rest)
        }
        false => (game.start(&mut random::stream(0, 0, 0)), line.as_str()),
    };
    let mut playing = Playing::new(game, start);
    let mut labelled = false;
    let is_mangled = |word: &str| word.ends_with(|letter: char| letter.is_ascii_digit());
    for word in game.split_moves(rest).iter().filter(|word| !TERMINATORS.contains(&word.as_str())) {
        let has_begun = !playing.history().is_empty();
        match game.read_move(word, playing.legal()) {
            Ok(chosen) if !labelled => playing.play(chosen),
            // A mistyped move must not pass for a label.
            Err(error)
                if !labelled
                    && (!is_title(word) || is_mangled(word) && (has_begun || word.contains('-'))) =>
            {
                return Err(error);
            }
            _ if !is_title(word) => {
                return Err(Error::usage(format!(
                    "the move {} comes after words that are not moves",
                    quote(word)
                )));
            }
            // Words before the first move are a name or a number.
            _ => labelled = has_begun,
        }
    }
    match playing.history().is_empty() && !is_fen(&line) {
        true => Err(Error::usage(format!("{} is neither a FEN nor a list of moves", quote(line.trim())))),
        false => Ok(playing),
    }
}

/// A FEN ends at the first space that is not next to one of its signs.
fn split_fen(line: &str) -> (&str, &str) {
    let line = line.trim();
    let last_part = line.match_indices(':').nth(1).map_or(line.len(), |(place, _)| place);
    let mut gaps = line.match_indices([' ', '\t']).map(|(place, _)| place).filter(|&place| place > last_part);
    let ends = |&place: &usize| {
        !line[..place].trim_end().ends_with([',', ':', 'K', 'k', 'B', 'W', 'b', 'w'])
            && !line[place..].trim_start().starts_with(',')
    };
    line.split_at(gaps.find(ends).unwrap_or(line.len()))
}
