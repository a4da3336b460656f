//! Lists of openings: a FEN or moves on each line, or the games of a PDN or JSON Lines file.

mod line;
mod words;

use std::path::Path;

use parlour_core::text::{QUOTES, quote};
use parlour_core::{Error, Game, Playing, Result};
use parlour_storage::files;

use crate::reader::Reader;
use crate::source::Source;
use crate::{Unchecked, json_lines, limits, pdn};

const ADVICE: &str = "give a FEN or a list of moves on each line, or PDN";

/// Where a game of a match begins. The game has not ended there.
#[derive(Clone)]
pub struct ListedOpening<G: Game> {
    /// The state before `moves`.
    pub start: G::State,
    /// The moves that are played for the agents.
    pub moves: Vec<G::Move>,
}

/// The openings of a file, and what was doubtful in it.
#[derive(Clone)]
#[non_exhaustive]
pub struct OpeningList<G: Game> {
    /// At least one.
    pub openings: Vec<ListedOpening<G>>,
    /// The first warnings, each with its place, and then a count of any others. Show them to the user.
    pub warnings: Vec<String>,
    warning_count: usize,
}

impl<G: Game> OpeningList<G> {
    /// Reads the file at `path`. Errors and warnings start with its name.
    pub fn read(game: &G, path: &Path) -> Result<Self> {
        let bytes = files::read(path, limits::OPENINGS_BYTES as u64)?;
        let mut list = Self::from_bytes(game, &bytes).map_err(|error| error.at(path.display()))?;
        list.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", path.display()));
        Ok(list)
    }

    /// Reads the contents of a file.
    pub fn from_bytes(game: &G, bytes: &[u8]) -> Result<Self> {
        let text = unpack(bytes)?;
        let mut list = Self { openings: Vec::new(), warnings: Vec::new(), warning_count: 0 };
        if let Some(layout) = foreign_layout(&text) {
            return Err(Error::usage(format!("this is {layout}, which is not read; {ADVICE}")));
        }
        match holds_games(&text, game.has_hidden_information()) {
            true => list.add_games(game, &text)?,
            false => list.add_lines(game, &text)?,
        }
        if list.openings.is_empty() {
            let doubt = list.warnings.first().map_or(String::new(), |warning| format!(" ({warning})"));
            return Err(Error::usage(format!("there are no openings{doubt}; {ADVICE}")));
        } else if let unlisted @ 1.. = list.warning_count - list.warnings.len() {
            list.warnings.push(format!("and {unlisted} more warnings"));
        }
        Ok(list)
    }

    fn add_games(&mut self, game: &G, text: &str) -> Result<()> {
        for (index, entry) in Reader::new(text.as_bytes(), Unchecked)?.enumerate() {
            let record = entry.record.map_err(|problem| Error::usage(problem.to_string()))?;
            entry.warnings.iter().for_each(|warning| self.warn(warning.to_string()));
            let added = match record.has_setup() {
                true => Err(Error::usage("an opening cannot change the position with a setup")),
                false => record.play(game).and_then(|playing| self.add(&playing)),
            };
            added.map_err(|error| error.at(format_args!("game {}, line {}", index + 1, entry.line)))?;
        }
        Ok(())
    }

    fn add_lines(&mut self, game: &G, text: &str) -> Result<()> {
        let mut due = None;
        for (index, whole) in text.lines().enumerate() {
            let place = |error: Error| error.at(format_args!("line {}", index + 1));
            if whole.split(['#', '%']).next().is_some_and(|text| text.trim().len() > limits::OPENING_LINE) {
                return Err(place(Error::usage(format!(
                    "it is {}",
                    limits::exceeded("bytes", limits::OPENING_LINE)
                ))));
            }
            let mut warnings = Vec::new();
            let text = words::without_comment(whole, &mut warnings);
            // A rule or a Markdown fence.
            if text.contains(char::is_alphanumeric) && !text.starts_with("```") {
                // A mistyped deal need not hold anything like a move, but it has no words.
                let may_be_title = words::is_title(text)
                    && (!game.has_hidden_information() || text.contains(char::is_alphabetic));
                match line::read(game, text, due) {
                    Ok(read) => {
                        self.add(&read.playing).map_err(place)?;
                        warnings.extend(read.warnings);
                        due = read.due;
                    }
                    Err(_) if self.openings.is_empty() && may_be_title => {
                        if text.contains(|c: char| c.is_ascii_digit()) {
                            warnings.push(format!("{} holds numbers, and is taken for a title", quote(text)));
                        }
                    }
                    Err(error) => return Err(place(error)),
                }
            }
            warnings.iter().for_each(|warning| self.warn(format!("line {}: {warning}", index + 1)));
        }
        Ok(())
    }

    fn add(&mut self, playing: &Playing<G>) -> Result<()> {
        if playing.outcome().is_some() {
            return Err(Error::usage("the game is already over, so this is no opening"));
        } else if self.openings.len() == limits::OPENINGS {
            return Err(Error::usage(format!(
                "the list is {}",
                limits::exceeded("openings", limits::OPENINGS)
            )));
        }
        self.openings
            .push(ListedOpening { start: playing.start().clone(), moves: playing.history().to_vec() });
        Ok(())
    }

    fn warn(&mut self, warning: String) {
        self.warning_count += 1;
        if self.warnings.len() < limits::WARNINGS {
            self.warnings.push(warning);
        }
    }
}

fn unpack(bytes: &[u8]) -> Result<String> {
    let mut source =
        Source::new(bytes).map_err(|cause| Error::failure(format!("cannot read it: {cause}")))?;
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

/// Names a layout that people try, and whose lines would be misread one by one.
fn foreign_layout(text: &str) -> Option<&'static str> {
    let is_table_rule =
        |line: &str| line.contains('|') && line.contains("--") && line.chars().all(|c| "|-: \t".contains(c));
    let mut signs = text.chars().filter(|c| !c.is_whitespace()).take(limits::OPENING_LINE).peekable();
    let opens = signs.next_if(|c| matches!(c, '[' | '{')).is_some();
    // A deal may be written as Python prints it, and a record has a version.
    let is_json =
        opens && signs.find(|c| !matches!(c, '[' | '{')) == Some('"') && !text.contains("\"version\"");
    match is_json {
        true => Some("JSON"),
        false => text.lines().any(is_table_rule).then_some("a Markdown table"),
    }
}

/// PDN has tags or setups, or else ends in a terminator, which a `hidden` deal's last tile may resemble.
fn holds_games(text: &str, hidden: bool) -> bool {
    let is_tag = |line: &str| {
        let name = line.trim_start().strip_prefix(['[', '/']);
        name.is_some_and(|rest| {
            rest.starts_with(char::is_alphabetic) && (rest.contains(QUOTES) || rest.starts_with("FEN"))
        })
    };
    let last = text.split_whitespace().next_back();
    let terminated = last.is_some_and(|word| word == "*" || pdn::standard_result(word).is_some());
    text.lines().any(is_tag)
        || terminated && !hidden && !text.lines().any(|line| words::find_fen(line).is_some())
        || json_lines::starts_in(text.as_bytes())
}
