//! Gathers tokens into games. An error spoils one game, and the next starts at a result or a tag.

use std::mem::take;

use parlour_core::text::quote;

use super::lexer::Lexer;
use super::token::{Item, Lexeme, Token, without_braces};
use crate::limits;
use crate::problem::Diagnostics;
use crate::source::Source;

pub(crate) struct Tag {
    pub name: String,
    pub value: String,
    pub line: u64,
}

/// A game as it is written. Unless it has an error, its items fit the grammar and their brackets balance.
#[derive(Default)]
pub(crate) struct Parsed {
    pub line: u64,
    pub tags: Vec<Tag>,
    /// Each with its line.
    pub items: Vec<(Item, u64)>,
    pub terminator: Option<(&'static str, u64)>,
    pub diagnostics: Diagnostics,
}

impl Parsed {
    fn push(&mut self, item: Item, line: u64) {
        if self.items.len() >= limits::ITEMS {
            self.diagnostics.fail(line, limits::game_exceeds("moves and notes", limits::ITEMS));
        } else if self.diagnostics.error.is_none() {
            self.items.push((item, line));
        }
    }

    fn last(&self) -> Option<&Item> {
        self.items.last().map(|(item, _)| item)
    }

    fn add_tag(&mut self, tag: Tag) {
        match self.tags.len() < limits::TAGS {
            true => self.tags.push(tag),
            false => self.diagnostics.fail(tag.line, limits::game_exceeds("tags", limits::TAGS)),
        }
    }

    /// Drops a move number that no move has followed.
    fn drop_lone_number(&mut self) {
        if let Some((number, line)) = self.items.pop_if(|(item, _)| matches!(item, Item::Number { .. })) {
            self.diagnostics.warn(line, format!("the move number `{number}` has no move after it"));
        }
    }

    /// `open` holds the line of each variation that has not closed.
    fn add_item(&mut self, item: Item, line: u64, open: &mut Vec<u64>) {
        if self.diagnostics.error.is_some() {
            return;
        }
        if !matches!(item, Item::Move(_) | Item::Ellipsis) {
            self.drop_lone_number();
        }
        match &item {
            Item::Open if open.len() == limits::DEPTH => {
                let limit = limits::exceeded("levels", limits::DEPTH);
                self.diagnostics.fail(line, format!("the depth of variations is {limit}"));
            }
            Item::Open => open.push(line),
            Item::Close if open.pop().is_none() => self.diagnostics.fail(line, "a `)` closes no variation"),
            Item::Close if self.last() == Some(&Item::Open) => {
                self.items.pop();
                return self.diagnostics.warn(line, "a variation is empty");
            }
            Item::Mark(mark)
                if !mark.starts_with('$') && !matches!(self.last(), Some(Item::Move(_) | Item::Ellipsis)) =>
            {
                self.diagnostics.warn(line, format!("the mark {} follows no move", quote(mark)));
                return self.push(Item::Comment(mark.clone()), line);
            }
            _ => {}
        }
        self.push(item, line);
    }

    /// Old files put prose in brackets. It is kept as a comment, word by word.
    fn add_prose(&mut self, word: &str, line: u64, continued: bool) {
        self.drop_lone_number();
        match self.items.last_mut() {
            Some((Item::Comment(text), _)) if continued && text.len() < limits::TEXT_BYTES / 2 => {
                text.push(' ');
                text.push_str(&without_braces(word));
            }
            _ => {
                self.diagnostics.warn(line, format!("{} in a variation is not a move", quote(word)));
                self.push(Item::Comment(without_braces(word)), line);
            }
        }
    }
}

pub(crate) struct Parser<'a> {
    lexer: Lexer<'a>,
    /// A token that was read and belongs to what comes next.
    held: Option<Lexeme>,
    /// The comments and warnings that came before the next game's first token.
    upcoming: Parsed,
    started: bool,
}

impl<'a> Parser<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { lexer: Lexer::new(source), held: None, upcoming: Parsed::default(), started: false }
    }

    pub fn next_game(&mut self) -> Option<Parsed> {
        if !std::mem::replace(&mut self.started, true) {
            self.read_between_games(&mut Parsed::default());
        }
        let mut game = take(&mut self.upcoming);
        let first = self.lexeme();
        game.line = first.line;
        if first.token == Token::End {
            game.diagnostics.fail(first.line, self.lexer.source.take_failure()?);
            return Some(game);
        }
        self.held = Some(first);
        self.read_tags(&mut game);
        self.read_body(&mut game);
        self.lexer.source.begin_game();
        if game.terminator.is_some() {
            self.read_between_games(&mut game);
        }
        Some(game)
    }

    fn lexeme(&mut self) -> Lexeme {
        self.held.take().unwrap_or_else(|| self.lexer.next())
    }

    fn read_tags(&mut self, game: &mut Parsed) {
        loop {
            let lexeme = self.lexeme();
            let line = lexeme.line;
            // Problems are often tags alone, with only a blank line between them.
            let repeats = |name: &str| game.tags.iter().any(|tag| tag.name.eq_ignore_ascii_case(name));
            match lexeme.token {
                Token::Tag { name, value } if !(lexeme.after_blank_line && repeats(&name)) => {
                    game.add_tag(Tag { name, value, line });
                }
                Token::LineComment(text) => game.push(Item::Comment(text), line),
                Token::InvalidTag(message) => game.diagnostics.fail(line, message),
                _ => return self.held = Some(lexeme),
            }
            lexeme.warning.into_iter().for_each(|(line, warning)| game.diagnostics.warn(line, warning));
        }
    }

    fn read_body(&mut self, game: &mut Parsed) {
        let (mut open, mut in_prose) = (Vec::new(), false);
        loop {
            let mut lexeme = self.lexeme();
            let line = lexeme.line;
            if let Token::Tag { .. } | Token::InvalidTag(_) = lexeme.token {
                game.drop_lone_number();
                game.diagnostics.warn(line, "a tag comes before the game has ended in `*` or a result");
                self.held = Some(lexeme);
                break;
            }
            lexeme
                .warning
                .take()
                .into_iter()
                .for_each(|(line, warning)| game.diagnostics.warn(line, warning));
            let continued = std::mem::replace(&mut in_prose, matches!(lexeme.token, Token::Word(_)));
            match lexeme.token {
                Token::Item(item) => game.add_item(item, line, &mut open),
                Token::LineComment(text) => {
                    let number = game.items.pop_if(|(item, _)| matches!(item, Item::Number { .. }));
                    game.push(Item::Comment(text), line);
                    game.items.extend(number);
                }
                Token::Word(word) if !open.is_empty() => game.add_prose(&word, line, continued),
                Token::Word(word) => {
                    let expected = "a move such as `11-15` or `15x24`, a {comment}, a result or `*`";
                    game.diagnostics.fail(line, format!("{} is not PDN; expected {expected}", quote(&word)));
                }
                Token::Invalid(message) => game.diagnostics.fail(line, message),
                Token::Terminator(result) if !open.is_empty() && self.variation_closes() => {
                    game.add_prose(result, line, continued);
                }
                Token::Terminator(result) => {
                    game.terminator = Some((result, line));
                    break;
                }
                Token::End | Token::Tag { .. } | Token::InvalidTag(_) => {
                    if let Some(failure) = self.lexer.source.take_failure() {
                        // Whatever else is wrong at the cut may be its doing.
                        game.diagnostics.error = None;
                        game.diagnostics.fail(line, failure);
                    }
                    break;
                }
            }
        }
        game.drop_lone_number();
        if let Some(&line) = open.last() {
            game.diagnostics.fail(line, "a variation has no closing `)`");
        }
    }

    fn variation_closes(&mut self) -> bool {
        self.held.insert(self.lexer.next()).token == Token::Item(Item::Close)
    }

    /// Reads the titles and comments up to the next game's first token, and gives each to a game.
    fn read_between_games(&mut self, previous: &mut Parsed) {
        let last_line = previous.terminator.map(|(_, line)| line);
        let mut comment_line = None;
        let next = loop {
            let mut lexeme = self.lexeme();
            if lexeme.token == Token::Item(Item::Open) && self.lexer.tag_follows_line() {
                lexeme.token = Token::Word("(".into());
            }
            let (line, upcoming) = (lexeme.line, &mut self.upcoming);
            let text = match &mut lexeme.token {
                Token::LineComment(text) => Some(take(text)),
                Token::Item(Item::Comment(text)) => {
                    comment_line.get_or_insert(line);
                    Some(take(text))
                }
                // A mistyped first move is no title.
                Token::Word(word) if !word.starts_with(char::is_numeric) || self.lexer.tag_follows_line() => {
                    let title = without_braces(word.trim_start()) + &self.lexer.rest_of_line();
                    upcoming
                        .diagnostics
                        .warn(line, format!("{} is not PDN, and is taken for a title", quote(&title)));
                    Some(title.trim().to_owned())
                }
                Token::Terminator(result) if comment_line.is_none() => {
                    upcoming.diagnostics.warn(line, format!("`{result}` ends no game"));
                    None
                }
                _ => break lexeme,
            };
            lexeme.warning.into_iter().for_each(|(line, warning)| upcoming.diagnostics.warn(line, warning));
            text.into_iter().for_each(|text| upcoming.push(Item::Comment(text), line));
        };
        match (&next.token, comment_line) {
            (Token::End, _) => {
                let upcoming = take(&mut self.upcoming);
                upcoming.items.into_iter().for_each(|(item, line)| previous.push(item, line));
                previous.diagnostics.absorb(upcoming.diagnostics);
                next.warning.iter().for_each(|(line, warning)| previous.diagnostics.warn(*line, warning));
            }
            (Token::Tag { .. }, Some(line)) => {
                let owner = if Some(line) == last_line { &mut *previous } else { &mut self.upcoming };
                owner.diagnostics.warn(line, "a comment stands between games");
                let trailing = self.upcoming.items.extract_if(.., |(_, line)| Some(*line) == last_line);
                trailing.for_each(|(item, line)| previous.push(item, line));
            }
            _ => {}
        }
        self.held = Some(next);
    }
}

/// The items of a variation, with its brackets, if `text` is the inside of one by the grammar.
pub(crate) fn parse_variation(text: &str) -> Option<Vec<Item>> {
    let bracketed = format!("({text}\n)");
    let mut parser = Parser::new(Source::plain(bracketed.as_bytes()));
    let game = parser.next_game()?;
    let clean =
        game.diagnostics.error.is_none() && game.diagnostics.warnings.is_empty() && game.terminator.is_none();
    let items: Vec<_> = game.items.into_iter().map(|(item, _)| item).collect();
    let mut depth = 0;
    let end = items.iter().position(|item| {
        depth += i32::from(*item == Item::Open) - i32::from(*item == Item::Close);
        depth == 0
    });
    (clean && items.first() == Some(&Item::Open) && end == Some(items.len() - 1)).then_some(items)
}
