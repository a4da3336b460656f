//! One line of a list of openings: a label, a start, moves and a name, of which a start or moves must be there.

use parlour_core::draughts::Position;
use parlour_core::text::{QUOTES, quote};
use parlour_core::{Error, Game, Playing, Result, random};

use super::words::{count_squares, find_fen, is_title, lists_squares, looks_like_move};
use crate::pdn::standard_result;

pub(super) struct OpeningLine<G: Game> {
    pub playing: Playing<G>,
    pub warnings: Vec<String>,
    /// The number of the next move, if the moves are numbered.
    pub due: Option<usize>,
    /// The words before the moves, and those after them.
    label: Vec<String>,
    name: Vec<String>,
}

/// `due` is that of the line before.
pub(super) fn read<G: Game>(game: &G, text: &str, due: Option<usize>) -> Result<OpeningLine<G>> {
    let text = text.replace(|c| QUOTES.contains(&c) && c != '\'', " ");
    if game.has_hidden_information() {
        return Ok(OpeningLine::new(game, game.read_start(text.trim())?));
    }
    read_moves(game, &text, due).or_else(|error| {
        // In a long list, a line's own number may look like a move with no sign, such as 913.
        let numbered = text.trim_start().split_once([' ', '\t', ',', ';']).filter(|(number, rest)| {
            number.len() > 2 && number.parse::<u32>().is_ok() && rest.split_whitespace().any(looks_like_move)
        });
        let labelled =
            numbered.and_then(|(number, rest)| read_moves(game, &format!("{number}: {rest}"), due).ok());
        labelled.ok_or_else(|| match read_moves(game, &counted_from_one(&text), None) {
            Ok(_) if !is_title(&text) => Error::usage(format!(
                "{error}; the squares seem to be numbered from 0, and must be from 1 to 32"
            )),
            _ => error,
        })
    })
}

/// The line with 1 added to each number.
fn counted_from_one(text: &str) -> String {
    let runs = text
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .map(String::from_utf8_lossy);
    runs.map(|run| run.parse::<u8>().map_or(run.into_owned(), |n| (u32::from(n) + 1).to_string())).collect()
}

fn read_moves<G: Game>(game: &G, text: &str, due: Option<usize>) -> Result<OpeningLine<G>> {
    let fen = find_fen(text);
    let mut line = match fen.clone() {
        Some(place) => OpeningLine::from_fen(game, &text[..place.start], &text[place])?,
        None => OpeningLine::new(game, game.start(&mut random::stream(0, 0, 0))),
    };
    let moves = &text[fen.as_ref().map_or(0, |place| place.end)..];
    // The moves of each part between semicolons.
    let mut parts = Vec::new();
    for part in moves.split(';') {
        let before = line.playing.history().len();
        let mut words = String::new();
        for word in part.split(|c: char| c.is_whitespace() || c == ',') {
            let numbered = word.split_once('.').and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
            if let Some((number, _)) = numbered {
                line.add_words(game, &std::mem::take(&mut words))?;
                line.add_number(number, fen.is_some(), due);
            }
            words.extend([numbered.map_or(word, |(_, rest)| rest.trim_start_matches('.')), " "]);
        }
        line.add_words(game, &words)?;
        parts.extend(Some(line.playing.history().len() - before).filter(|&count| count > 0));
    }
    if line.playing.history().is_empty() && fen.is_none() {
        return Err(Error::usage(format!("{} is neither a FEN nor a list of moves", quote(text.trim()))));
    } else if parts.len() > 1 && parts.iter().any(|&count| count > 1) && line.due.is_none() {
        line.warnings.push("the moves on both sides of a `;` are read as one opening".into());
    }
    line.due = line.due.map(|_| line.playing.history().len() / 2 + 1);
    line.check_ignored_words()?;
    Ok(line)
}

impl<G: Game> OpeningLine<G> {
    fn new(game: &G, start: G::State) -> Self {
        let playing = Playing::new(game, start);
        Self { playing, warnings: Vec::new(), due: None, label: Vec::new(), name: Vec::new() }
    }

    fn from_fen(game: &G, label: &str, fen: &str) -> Result<Self> {
        let mut line = Self::new(game, game.read_start(fen)?);
        line.label = label.split_whitespace().map(str::to_owned).collect();
        if let Some(word) = line.label.iter().find(|word| looks_like_move(word)) {
            return Err(Error::usage(format!("the move {} comes before the FEN", quote(word))));
        }
        for square in Position::read_fen(fen).into_iter().flat_map(|(_, crowned)| crowned) {
            line.warnings
                .push(format!("the man on {square} stands on its crowning row, where it must be a king"));
        }
        Ok(line)
    }

    /// A number with a dot: the line's own, or a move's.
    fn add_number(&mut self, number: usize, has_fen: bool, due_before: Option<usize>) {
        let plies = self.playing.history().len();
        if !self.name.is_empty() {
            self.name.push(format!("{number}."));
        } else if plies > 0 {
            let due = *self.due.insert(plies / 2 + 1);
            if number != due && !has_fen {
                self.warnings.push(format!("the move number is {number} where {due} is due"));
            }
        } else if number > 1 {
            if Some(number) == due_before && self.label.is_empty() {
                self.warnings
                    .push(format!("`{number}.` is read as a new opening, though it may go on from the last"));
            }
            self.label.push(format!("{number}."));
        }
    }

    fn add_words(&mut self, game: &G, words: &str) -> Result<()> {
        for word in game.split_moves(words) {
            let has_begun = !self.playing.history().is_empty();
            match game.read_move(word.trim_end_matches('.'), self.playing.legal()) {
                Ok(chosen) if self.name.is_empty() => self.playing.play(chosen),
                _ if word == "*" || standard_result(&word).is_some() => self.name.push(String::new()),
                // A mistyped move must not pass for a label or a name.
                Err(error)
                    if self.name.is_empty()
                        && (looks_like_move(&word) || has_begun && word.ends_with(char::is_numeric)) =>
                {
                    return Err(error);
                }
                _ if looks_like_move(&word) => {
                    return Err(Error::usage(format!(
                        "the move {} comes after words that are not moves",
                        quote(&word)
                    )));
                }
                _ if has_begun => self.name.push(word),
                _ => self.label.push(word),
            }
        }
        Ok(())
    }

    /// Words that hold squares may be meant to change the position, as in `Remove 12 and 28`.
    fn check_ignored_words(&mut self) -> Result<()> {
        let (label, name) = (self.label.join(" "), self.name.join(" "));
        // A number that stands first is the line's own.
        let worded = label.trim_start_matches(|c: char| !c.is_alphabetic());
        if lists_squares(worded) {
            let advice = "give the position as a FEN, or put the words after a `#`";
            return Err(Error::usage(format!("the words {} hold squares; {advice}", quote(&label))));
        }
        for words in [if count_squares(&label) > 1 { &label } else { worded }, name.trim()] {
            if count_squares(words) > 0 {
                self.warnings.push(format!("the words {} may hold squares, and are ignored", quote(words)));
            }
        }
        Ok(())
    }
}
