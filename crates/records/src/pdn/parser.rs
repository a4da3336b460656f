//! Gathers tokens into games. An error spoils one game, and the next starts at a result or a tag.

use std::mem::take;

use parlour_core::draughts::Position;
use parlour_core::text::{DASHES, quote};

use super::lexer::{Lexer, WORD};
use super::parsed::{Parsed, Tag};
use super::prose::{self, Prose};
use super::token::{Item, Lexeme, Token, is_evaluation, without_braces};
use crate::problem::Fault;
use crate::source::Source;

/// The annotation that PDN 3.0 gives to an only move, which books mark with a star.
const ONLY_MOVE: &str = "$7";

pub(crate) struct Parser<'a> {
    lexer: Lexer<'a>,
    /// The comments and warnings that came before the next game's first token.
    upcoming: Parsed,
    started: bool,
}

impl<'a> Parser<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { lexer: Lexer::new(source), upcoming: Parsed::default(), started: false }
    }

    pub fn next_game(&mut self) -> Option<Parsed> {
        if !std::mem::replace(&mut self.started, true) {
            self.read_between_games(&mut Parsed::default());
        }
        let mut game = take(&mut self.upcoming);
        let first = self.lexer.peek();
        game.line = first.line;
        if first.token == Token::End && !game.items.iter().any(|(item, _)| matches!(item, Item::Setup(_))) {
            game.diagnostics.fail(first.line, self.lexer.source.take_failure()?);
            return Some(game);
        }
        self.read_tags(&mut game);
        self.read_body(&mut game);
        self.lexer.source.begin_game();
        if game.terminator.is_some() {
            self.read_between_games(&mut game);
        }
        Some(game)
    }

    fn read_tags(&mut self, game: &mut Parsed) {
        let mut after_gap = false;
        loop {
            let lexeme = self.lexer.next();
            let line = lexeme.line;
            // Problems are often tags alone, with only a blank line between them.
            after_gap |= lexeme.follows_blank_line();
            let repeats = |name: &str| game.tags.iter().any(|tag| tag.name.eq_ignore_ascii_case(name));
            match lexeme.token {
                Token::Tag { name, value } if !(after_gap && repeats(&name)) => {
                    game.add_tag(Tag { name, value, line });
                    after_gap = false;
                }
                Token::LineComment(text) => game.push(Item::Comment(text), line),
                Token::InvalidTag(message) => game.diagnostics.fail(line, message),
                Token::Word(word) if !word.starts_with(char::is_numeric) => {
                    let among_tags = self.lexer.tag_follows_line();
                    let (title, warning) = self.title(&word, line);
                    if !among_tags && !matches!(title, Item::Setup(_)) {
                        return self.lexer.source.rewind(lexeme.before);
                    }
                    game.push(title, line);
                    game.warn_of(Some(warning));
                }
                _ => return self.lexer.source.rewind(lexeme.before),
            }
            game.warn_of(lexeme.warning);
        }
    }

    /// Reads the line outside the moves that starts with `word`, and returns it with its warning.
    fn title(&mut self, word: &str, line: u64) -> (Item, Fault) {
        let text = (without_braces(word) + &self.lexer.rest_of_line()).trim().to_owned();
        let warning = |meaning: &str| {
            Fault::new(line, format!("{} is not PDN, and is taken for {meaning}", quote(&text)))
        };
        match Position::read_fen(&text) {
            Ok(_) => (Item::Setup(text.clone()), warning("a FEN")),
            Err(_) => (Item::Comment(text.clone()), warning("a title")),
        }
    }

    fn read_body(&mut self, game: &mut Parsed) {
        loop {
            let mut lexeme = self.lexer.next();
            let line = lexeme.line;
            if let Token::Tag { .. } | Token::InvalidTag(_) = lexeme.token {
                game.drop_lone_number();
                game.diagnostics.warn(line, "a tag comes before the game has ended in `*` or a result");
                break self.lexer.source.rewind(lexeme.before);
            } else if self.numbers_restart(game, &lexeme) {
                game.doubts
                    .warn(line, "the move numbers start again at 1, so a new game is taken to start here");
                break self.lexer.source.rewind(lexeme.before);
            } else if let Some(verdict) = self.verdict(game, &lexeme) {
                game.diagnostics
                    .warn(line, format!("{} has no braces, and is read as a comment", quote(&verdict)));
                game.add_comment(verdict, line);
                continue;
            } else if !game.open.is_empty() && self.read_bracketed_prose(game, &lexeme) {
                continue;
            }
            game.warn_of(lexeme.warning.take());
            if let Some(doubt) = lexeme.doubt {
                game.doubts.warn(line, doubt);
            }
            match lexeme.token {
                Token::Item(item) => game.add_item(item, line, self.lexer.source.bookmark()),
                Token::LineComment(text) => game.add_comment(text, line),
                Token::Word(ref word) => self.read_word(game, word, &lexeme),
                Token::Invalid(message) => game.diagnostics.fail(line, message),
                Token::Terminator("*") if self.star_marks_move(game, &lexeme) => {
                    game.diagnostics
                        .warn(line, format!("a `*` is read as the mark of an only move, `{ONLY_MOVE}`"));
                    game.add_item(Item::Mark(ONLY_MOVE.into()), line, lexeme.before);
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
        if let Some(bracket) = game.open.last() {
            game.diagnostics.fail(bracket.inside.line, "a variation has no closing `)`");
        }
    }

    /// Whether a line starts with `1.` and a move, in a game that is past its first pair.
    fn numbers_restart(&mut self, game: &Parsed, lexeme: &Lexeme) -> bool {
        matches!(lexeme.token, Token::Item(Item::Number { number: 1, second: false }))
            && lexeme.starts_line()
            && game.open.is_empty()
            && game.numbering.due() > Some(1)
            && self.lexer.peek().token.is_move()
    }

    /// Reads the verdict on the moves that `lexeme` begins, if it begins one: an evaluation such as `+=`, or the words or
    /// the result with which a variation ends.
    fn verdict(&mut self, game: &Parsed, lexeme: &Lexeme) -> Option<String> {
        let first = match &lexeme.token {
            Token::Word(word) => word.as_str(),
            Token::Terminator(result) if *result != "*" => result,
            _ => return None,
        };
        let evaluation = is_evaluation(first).then(|| first.to_owned());
        let Some(bracket) = game.open.last() else { return evaluation };
        game.items.iter().skip(bracket.items).rev().find_map(|(item, _)| item.as_move())?;
        let source = &mut self.lexer.source;
        let end = source.run(0, WORD, |byte| !byte.is_ascii_digit() && !b"(){}[".contains(&byte));
        match source.peek(end) {
            Some(b')') => Some(without_braces(first) + source.take(end).trim_end()),
            _ => evaluation,
        }
    }

    /// Turns the innermost bracket into a comment, if `lexeme` shows that it is no variation.
    fn read_bracketed_prose(&mut self, game: &mut Parsed, lexeme: &Lexeme) -> bool {
        let is_prose = match lexeme.token {
            Token::Terminator("*") => !lexeme.attached,
            Token::Word(_) | Token::Terminator(_) => true,
            Token::LineComment(_) => lexeme.warning.is_some(),
            _ => false,
        };
        let Some(&bracket) = game.open.last().filter(|_| is_prose && game.diagnostics.error.is_none()) else {
            return false;
        };
        let line = bracket.inside.line;
        let Some(text) = prose::bracketed(&mut self.lexer, bracket.inside) else {
            game.diagnostics.fail(line, "a variation has no closing `)`");
            return false;
        };
        game.open.pop();
        game.items.truncate(bracket.items);
        game.diagnostics.warn(line, format!("{} in round brackets is read as a comment", quote(&text)));
        game.push(Item::Comment(text), line);
        true
    }

    /// Reads a word of the main line that the grammar lacks.
    fn read_word(&mut self, game: &mut Parsed, word: &str, lexeme: &Lexeme) {
        let (line, after) = (lexeme.line, self.lexer.source.bookmark());
        let is_for_a_move =
            matches!(game.last(), Some(Item::Number { .. })) && word.trim_matches(DASHES).is_empty();
        if lexeme.token.is_move() {
            game.diagnostics.warn(line, "a move has no `-` or `x` between its squares");
            game.add_item(Item::Move(word.into()), line, after);
        } else if let Ok(number) = word.parse::<u32>()
            && self.lexer.peek().token.is_move()
        {
            game.diagnostics.warn(line, "a move number has no dot after it");
            game.add_item(Item::Number { number, second: false }, line, after);
        } else if word.contains(|c: char| c.is_ascii_digit()) || is_for_a_move {
            // A mistyped move must not pass for prose.
            let expected = "a move such as `11-15` or `15x24`, a {comment}, a result or `*`";
            game.diagnostics.fail(line, format!("{} is not PDN; expected {expected}", quote(word)));
        } else {
            let Prose { text, holds_moves } = match lexeme.attached && word.chars().count() == 1 {
                // The letter of a footnote, as in `11-15a`.
                true => Prose { text: without_braces(word), holds_moves: false },
                false => prose::bare(&mut self.lexer, lexeme.before, game.numbering),
            };
            let moves = if holds_moves { "; the moves in it are not played" } else { "" };
            game.diagnostics
                .warn(line, format!("{} has no braces, and is read as a comment{moves}", quote(&text)));
            game.add_comment(text, line);
        }
    }

    /// Whether a `*` marks the move before it. By the grammar it ends the game, so what follows must go on with it.
    fn star_marks_move(&mut self, game: &mut Parsed, star: &Lexeme) -> bool {
        let is_attached = star.attached && matches!(game.last(), Some(Item::Move(_) | Item::Mark(_)));
        if !game.open.is_empty() || game.numbering.moves == 0 {
            return is_attached && game.diagnostics.error.is_none();
        }
        let back = self.lexer.source.bookmark();
        let next = loop {
            let lexeme = self.lexer.next();
            let is_text = matches!(
                lexeme.token,
                Token::Word(_) | Token::LineComment(_) | Token::Item(Item::Comment(_))
            );
            if !is_text || lexeme.token.is_move() {
                break lexeme;
            }
        };
        let due = game.numbering.due();
        let marks = match next.token {
            Token::Item(Item::Number { number, second }) => {
                let restarts = number == 1 && !second && self.lexer.peek().token.is_move();
                !restarts && (is_attached || due == Some(number) && number > 1)
            }
            Token::Tag { .. } | Token::InvalidTag(_) | Token::End | Token::Item(Item::Setup(_)) => false,
            ref token if is_attached && token.is_move() && due.is_none() && next.line > star.line => {
                game.doubts.warn(
                    star.line,
                    "a `*` that touches its move is taken to end the game, not to mark the move",
                );
                false
            }
            _ => is_attached,
        };
        self.lexer.source.rewind(back);
        marks
    }

    /// Reads the titles and comments up to the next game's first token, and gives each to a game.
    fn read_between_games(&mut self, previous: &mut Parsed) {
        let last_line = previous.terminator.map(|(_, line)| line);
        let mut comment_line = None;
        let next = loop {
            let mut lexeme = self.lexer.next();
            if lexeme.token == Token::Item(Item::Open) && self.lexer.tag_follows_line() {
                lexeme.token = Token::Word("(".into());
            }
            let line = lexeme.line;
            let (item, warning) = match &mut lexeme.token {
                Token::LineComment(text) => (Some(Item::Comment(take(text))), None),
                Token::Item(Item::Comment(text)) => {
                    comment_line.get_or_insert(line);
                    (Some(Item::Comment(take(text))), None)
                }
                Token::Word(word) if self.starts_title(word) => {
                    let (title, warning) = self.title(word, line);
                    if Some(line) == last_line && matches!(title, Item::Comment(_)) {
                        previous.push(title, line);
                        previous.warn_of(Some(warning));
                        continue;
                    }
                    (Some(title), Some(warning))
                }
                Token::Terminator(result) if comment_line.is_none() => {
                    (None, Some(Fault::new(line, format!("`{result}` ends no game"))))
                }
                _ => break lexeme,
            };
            self.upcoming.warn_of(warning);
            self.upcoming.warn_of(lexeme.warning);
            if let Some(item) = item {
                self.upcoming.push(item, line);
            }
            // A bare FEN starts the next game.
            if matches!(self.upcoming.last(), Some(Item::Setup(_))) {
                return;
            }
        };
        match (&next.token, comment_line) {
            (Token::End, _) => {
                let upcoming = take(&mut self.upcoming);
                upcoming.items.into_iter().for_each(|(item, line)| previous.push(item, line));
                previous.diagnostics.absorb(upcoming.diagnostics);
                previous.warn_of(next.warning);
            }
            (Token::Tag { .. }, Some(line)) => {
                let owner = if Some(line) == last_line { &mut *previous } else { &mut self.upcoming };
                owner.diagnostics.warn(line, "a comment stands between games");
                let trailing = self.upcoming.items.extract_if(.., |(_, line)| Some(*line) == last_line);
                trailing.for_each(|(item, line)| previous.push(item, line));
            }
            _ => {}
        }
        self.lexer.source.rewind(next.before);
    }

    /// A first move that is mistyped, or has no sign, is no title. A year is, before words or tags.
    fn starts_title(&mut self, word: &str) -> bool {
        !word.starts_with(char::is_numeric) || {
            let next = self.lexer.peek();
            let goes_on = next.token.is_move() || matches!(next.token, Token::Terminator(_));
            !goes_on && self.lexer.tag_follows_line()
        }
    }
}

/// The items of a variation, with its brackets, if `text` is the inside of one by the grammar.
pub fn parse_variation(text: &str) -> Option<Vec<Item>> {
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
