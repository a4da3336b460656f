//! The tokens that enclose free text: tags, comments and setups.

use std::ops::Range;

use parlour_core::text::{QUOTES, quote};

use super::lexer::{Lexer, WORD, is_space};
use super::token::{Item, Token, on_one_line, without_braces};
use crate::limits::{self, TEXT_BYTES};

/// The tags that decide how a game is read. They are tags even with no quotes.
const DECISIVE_TAGS: [&str; 4] = ["FEN", "Result", "GameType", "Rules"];

/// The place of a tag's name, and of its value with any opening quote.
pub(super) struct TagOpening {
    name: Range<usize>,
    value: usize,
}

impl Lexer<'_> {
    /// Finds `[Name "`, or something like it, standing `at` bytes on.
    pub(super) fn tag_opening(&mut self, at: usize) -> Option<TagOpening> {
        self.source.peek(at).filter(|&byte| byte == b'[')?;
        let start = self.source.run(at + 1, WORD, is_space);
        self.source.peek(start).filter(u8::is_ascii_alphabetic)?;
        let end = self.source.run(start, WORD, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let value = self.source.run(end, WORD, |byte| is_space(byte) || b":=".contains(&byte));
        // An apostrophe straight after a word, as in `[White's best]`, opens nothing.
        let is_quoted = self.source.one_of(value, &QUOTES).is_some_and(|sign| sign == '"' || value > end);
        let name = &self.source.ahead(end)[start..];
        let is_decisive = || DECISIVE_TAGS.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()));
        (is_quoted || is_decisive()).then_some(TagOpening { name: start..end, value })
    }

    pub(super) fn tag(&mut self) -> Option<Token> {
        let opening = self.tag_opening(0)?;
        let is_standard = self.source.run(opening.name.end, WORD, is_space) == opening.value
            && self.source.has(opening.value, "\"");
        let mut name = self.source.text(opening.name);
        if name.starts_with(char::is_lowercase) {
            self.warning = Some(format!("the tag name {} should start with a capital", quote(&name)));
            name[..1].make_ascii_uppercase();
        }
        self.source.skip(opening.value + usize::from(is_standard));
        let value = is_standard.then(|| self.closed_value()).flatten();
        let value = value.or_else(|| self.loose_value(&name, is_standard));
        Some(match value {
            Some(value) => Token::Tag { name, value: on_one_line(&unescape(&value)) },
            None => Token::InvalidTag(format!(
                "the tag {} is {}",
                quote(&name),
                limits::exceeded("bytes", TEXT_BYTES)
            )),
        })
    }

    /// A value that ends as it should, in a quote and a bracket.
    fn closed_value(&mut self) -> Option<String> {
        let mut end = 0;
        while self.source.peek(end).filter(|_| end <= TEXT_BYTES)? != b'"' {
            end += if self.source.peek(end) == Some(b'\\') { 2 } else { 1 };
        }
        let bracket = self.source.run(end + 1, WORD, is_space);
        self.source.peek(bracket).filter(|&byte| byte == b']')?;
        let value = self.source.take(end);
        self.source.skip(bracket + 1 - end);
        Some(value)
    }

    /// A value with bare quotes in it, with other quotes or none around it, or with its end missing.
    fn loose_value(&mut self, name: &str, opened: bool) -> Option<String> {
        let is_quoted = opened || self.source.one_of(0, &QUOTES).is_some();
        let (mut length, mut closer) = (0, 0);
        while self.source.peek(length).is_some_and(|byte| byte != b'\n') {
            let sign = self.source.one_of(length, &QUOTES).map_or(0, char::len_utf8);
            if (sign > 0 || !is_quoted) && self.source.has(length + sign, "]") {
                closer = sign + 1;
                break;
            }
            length += 1;
            if length > TEXT_BYTES {
                self.source.skip_while(|byte| byte != b'\n');
                return None;
            }
        }
        let value = self.source.take(length);
        // A last backslash, as in a Windows path, is within the grammar.
        if !(opened && self.source.has(0, "\"]") && value.ends_with('\\') && !value.contains('"')) {
            let form = format!("`[{name} \"value\"]`, with `\\\"` for a quote");
            self.warning = Some(format!("the tag {} should be written as {form}", quote(name)));
        }
        self.source.skip(closer);
        let value = value.strip_prefix(QUOTES).filter(|_| !opened).unwrap_or(&value);
        let is_end = |c: char| closer == 0 && (c == ']' || c.is_whitespace() || QUOTES.contains(&c));
        Some(value.trim_end_matches(is_end).to_owned())
    }

    pub(super) fn comment(&mut self) -> Token {
        // A comment that lacks its brace would swallow games, up to the end of some later comment.
        let (mut end, mut depth, mut next_game) = (1, 1, None);
        let unclosed = || Token::Invalid("a comment has no closing `}`".into());
        loop {
            match self.source.peek(end) {
                Some(b'}') => break,
                Some(b'{') if next_game.is_none() => depth += 1,
                Some(b'{') | None => return self.pass(next_game.unwrap_or(end), unclosed()),
                Some(b'\n') if next_game.is_none() && self.tag_opening(end + 1).is_some() => {
                    next_game = Some(end)
                }
                Some(_) => {}
            }
            if end > TEXT_BYTES {
                return match next_game {
                    Some(at) => self.pass(at, unclosed()),
                    None => self.long_comment(),
                };
            }
            end += 1;
        }
        if let Some(outer_end) = self.outer_brace(end, depth - 1) {
            self.warning = Some("a comment within a comment: the first `}` ends both".into());
            end = outer_end;
        } else if depth > 1 {
            self.doubt = Some("a comment holds a `{`, so it may lack its own `}` and hide moves");
        }
        let text = without_braces(self.source.text(1..end).trim());
        self.pass(end + 1, Token::Item(Item::Comment(text)))
    }

    fn long_comment(&mut self) -> Token {
        self.source.skip_while(|byte| byte != b'}');
        self.pass(1, Token::Invalid(format!("a comment is {}", limits::exceeded("bytes", TEXT_BYTES))))
    }

    /// The brace after `from` that closes `depth` open comments, if there is one in this game.
    fn outer_brace(&mut self, from: usize, mut depth: usize) -> Option<usize> {
        if depth == 0 || self.unbalanced.contains(&self.source.offset()) {
            return None;
        }
        let mut at = from;
        while depth > 0 {
            at += 1;
            match self.source.peek(at).filter(|_| at <= TEXT_BYTES && self.tag_opening(at).is_none()) {
                Some(b'{') => depth += 1,
                Some(b'}') => depth -= 1,
                Some(_) => {}
                None => {
                    self.unbalanced = self.source.offset()..self.source.offset() + at as u64;
                    return None;
                }
            }
        }
        Some(at)
    }

    pub(super) fn setup(&mut self) -> Option<Token> {
        // Stopping at a tag keeps one stray slash from swallowing the games up to the next.
        let mut end = 1;
        while self.source.peek(end).filter(|_| end <= TEXT_BYTES)? != b'/' {
            if self.source.peek(end - 1) == Some(b'\n') && self.tag_opening(end).is_some() {
                return None;
            }
            end += 1;
        }
        let text = self.source.text(1..end);
        let text = text.trim().trim_start_matches("FEN").trim_start().trim_matches('"').to_owned();
        Some(self.pass(end + 1, Token::Item(Item::Setup(text))))
    }
}

/// A backslash escapes a quote or a backslash, and otherwise stands for itself.
fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut letters = value.chars().peekable();
    while let Some(letter) = letters.next() {
        let escaped = letters.next_if(|next| letter == '\\' && matches!(next, '"' | '\\'));
        text.push(escaped.unwrap_or(letter));
    }
    text
}
