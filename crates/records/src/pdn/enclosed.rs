//! The tokens that enclose free text: tags, comments and setups.

use std::ops::Range;

use parlour_core::text::quote;

use super::lexer::{Lexer, WORD, is_space};
use super::token::{Item, Token, on_one_line, without_braces};
use crate::limits::{self, TEXT_BYTES};

/// The place of a tag's name, and of the quote that opens its value.
pub(super) struct TagOpening {
    name: Range<usize>,
    quote: usize,
}

impl Lexer<'_> {
    /// Finds `[Name "` standing `at` bytes on.
    pub(super) fn tag_opening(&mut self, at: usize) -> Option<TagOpening> {
        self.source.peek(at).filter(|&byte| byte == b'[')?;
        let start = self.source.run(at + 1, WORD, is_space);
        self.source.peek(start).filter(u8::is_ascii_alphabetic)?;
        let end = self.source.run(start, WORD, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let quote = self.source.run(end, WORD, is_space);
        (self.source.peek(quote) == Some(b'"')).then_some(TagOpening { name: start..end, quote })
    }

    pub(super) fn tag(&mut self) -> Option<Token> {
        let opening = self.tag_opening(0)?;
        let mut name = self.source.text(opening.name);
        if name.starts_with(char::is_lowercase) {
            self.warning = Some(format!("the tag name {} should start with a capital", quote(&name)));
            name[..1].make_ascii_uppercase();
        }
        self.source.skip(opening.quote + 1);
        let value = self.closed_value().or_else(|| self.value_to_end_of_line(&name));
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

    /// A value with bare quotes in it, or with its end missing.
    fn value_to_end_of_line(&mut self, name: &str) -> Option<String> {
        let mut length = 0;
        while self.source.peek(length).is_some_and(|byte| byte != b'\n') && !self.source.has(length, "\"]") {
            length += 1;
            if length > TEXT_BYTES {
                self.source.skip_while(|byte| byte != b'\n');
                return None;
            }
        }
        let value = self.source.take(length);
        let closed = self.source.has(0, "\"]");
        // A last backslash, as in a Windows path, is within the grammar.
        if !(closed && value.ends_with('\\') && !value.contains('"')) {
            self.warning =
                Some(format!("the tag {} should end in `\"]`, with `\\\"` for a quote", quote(name)));
        }
        self.source.skip(if closed { 2 } else { 0 });
        Some(if closed { value } else { value.trim_end().trim_end_matches([']', '"']).to_owned() })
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
        if depth == 0 || self.source.offset() < self.unbalanced_until {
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
                    self.unbalanced_until = self.source.offset() + at as u64;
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
        let text = self.source.text(1..end).trim().to_owned();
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
