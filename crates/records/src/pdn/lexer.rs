//! Cuts a stream into tokens. It reads more than the grammar allows, and says when it does.

use parlour_core::text::quote;

use super::token::{Item, Lexeme, RESULTS, Token, without_braces};
use crate::limits;
use crate::source::Source;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Punctuation, and the spaces of word processors and of DOS, which mean nothing between moves.
const STRAYS: [&str; 6] = [".", ",", ";", "\x0c", "\x1a", "\u{a0}"];
/// Signs between squares that the grammar lacks, with what they stand for.
const ODD_SIGNS: [(&str, char); 3] = [("X", 'x'), ("×", 'x'), ("–", '-')];
const ODD_DRAWS: [&str; 2] = ["½-½", "1/2"];
/// The most bytes of a word, or of a gap within a token.
pub(super) const WORD: usize = 256;

pub(super) struct Lexer<'a> {
    pub source: Source<'a>,
    pub warning: Option<String>,
    /// Up to this offset, braces are known not to balance. It keeps the search for them linear.
    pub unbalanced_until: u64,
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n')
}

fn is_strength(byte: u8) -> bool {
    matches!(byte, b'!' | b'?')
}

impl<'a> Lexer<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { source, warning: None, unbalanced_until: 0 }
    }

    pub fn next(&mut self) -> Lexeme {
        let previous_line = self.source.line();
        self.skip_space();
        let first_line = self.source.line();
        let (line, token) = loop {
            let line = self.source.line();
            match self.token() {
                Some(token) => break (line, token),
                None => self.skip_space(),
            }
        };
        let warning = self.warning.take().map(|warning| (first_line, warning));
        Lexeme { token, line, after_blank_line: line > previous_line + 1, warning }
    }

    /// The rest of the line, cut at the limit of a comment.
    pub fn rest_of_line(&mut self) -> String {
        let length = self.source.run(0, limits::TEXT_BYTES - 2 * WORD, |byte| byte != b'\n');
        let text = self.source.take(length);
        self.source.skip_while(|byte| byte != b'\n');
        without_braces(text.trim_end())
    }

    /// Whether the next line with anything on it starts with a tag.
    pub fn tag_follows_line(&mut self) -> bool {
        let end = self.source.run(0, WORD, |byte| byte != b'\n');
        let next = self.source.run(end, WORD, is_space);
        self.source.peek(end) == Some(b'\n') && self.tag_opening(next).is_some()
    }

    fn skip_space(&mut self) {
        self.source.skip_while(is_space);
        // Files that were joined have a mark at the head of each.
        while self.source.has(0, BYTE_ORDER_MARK) {
            self.source.skip(BYTE_ORDER_MARK.len());
            self.source.skip_while(is_space);
        }
    }

    /// The next token, or `None` after passing over a stray sign.
    fn token(&mut self) -> Option<Token> {
        let Some(first) = self.source.peek(0) else { return Some(Token::End) };
        let known = match first {
            b'0'..=b'9' => self.number().or_else(|| self.result()).or_else(|| self.squares()),
            b'a'..=b'h' | b'A'..=b'H' => self.squares(),
            b'[' => self.tag(),
            b'{' => Some(self.comment()),
            b'/' if !self.source.has(0, "//") => self.setup(),
            b'%' => {
                self.source.skip(1);
                Some(Token::LineComment(self.rest_of_line().trim_start().to_owned()))
            }
            b'*' => Some(self.pass(1, Token::Terminator("*"))),
            b'!' | b'?' => {
                let end = self.source.run(0, WORD, is_strength);
                Some(self.mark(end))
            }
            b'$' => match self.source.run(1, WORD, |byte| byte.is_ascii_digit()) {
                1 => None,
                end => Some(self.mark(end)),
            },
            b'(' => Some(match self.source.run(1, WORD, is_strength) {
                end @ 2.. if self.source.peek(end) == Some(b')') => self.mark(end + 1),
                _ => self.pass(1, Token::Item(Item::Open)),
            }),
            b')' => Some(self.pass(1, Token::Item(Item::Close))),
            b'.' if self.source.has(0, "...") => Some(self.pass(3, Token::Item(Item::Ellipsis))),
            _ => self.result(),
        };
        known.or_else(|| self.stray_or_word())
    }

    pub fn pass(&mut self, count: usize, token: Token) -> Token {
        self.source.skip(count);
        token
    }

    fn mark(&mut self, length: usize) -> Token {
        Token::Item(Item::Mark(self.source.take(length)))
    }

    fn stray_or_word(&mut self) -> Option<Token> {
        if let Some(stray) = STRAYS.iter().find(|stray| self.source.has(0, stray)) {
            self.warning.get_or_insert_with(|| format!("a stray {}", quote(stray)));
            self.source.skip(stray.len());
            return None;
        }
        let length = self.source.run(1, WORD, |byte| !is_space(byte) && !b"[{()".contains(&byte));
        Some(Token::Word(self.source.take(length)))
    }

    fn number(&mut self) -> Option<Token> {
        let digits = self.source.run(0, WORD, |byte| byte.is_ascii_digit());
        if self.source.peek(digits) != Some(b'.') {
            return None;
        }
        let append =
            |number: u32, digit: &u8| number.saturating_mul(10).saturating_add((digit - b'0').into());
        let number = self.source.ahead(digits).iter().fold(0, append);
        // Four dots are a number's own and an ellipsis.
        let second = self.source.run(digits, 5, |byte| byte == b'.') == digits + 3;
        Some(self.pass(digits + if second { 3 } else { 1 }, Token::Item(Item::Number { number, second })))
    }

    fn result(&mut self) -> Option<Token> {
        let source = &mut self.source;
        // `1-1` is a result, and `1-10` is not.
        let mut stands =
            |text: &str| source.has(0, text) && !matches!(source.peek(text.len()), Some(b'0'..=b'9'));
        if let Some((result, _)) = RESULTS.iter().find(|(result, _)| stands(result)) {
            return Some(self.pass(result.len(), Token::Terminator(result)));
        }
        let draw = ODD_DRAWS.iter().find(|draw| stands(draw))?;
        self.warning = Some(format!("{} should be `1/2-1/2`", quote(draw)));
        Some(self.pass(draw.len(), Token::Terminator("1/2-1/2")))
    }

    /// A move. The grammar allows white space around its signs, and old files use it to align columns.
    fn squares(&mut self) -> Option<Token> {
        let mut text = String::new();
        let mut end = self.square(0, &mut text)?;
        let (mut count, mut steps, mut odd) = (1, false, false);
        if text.starts_with(char::is_alphabetic) && self.source.peek(end).is_some_and(|byte| byte > b'9') {
            let mut joined = text.clone() + "-";
            if let Some(after) = self.square(end, &mut joined) {
                (text, end, count) = (joined, after, 2);
            }
        }
        while count <= limits::SQUARES {
            let sign_at = self.source.run(end, WORD, is_space);
            let Some((sign, length)) = self.sign(sign_at) else { break };
            let square_at = self.source.run(sign_at + length, WORD, is_space);
            text.push(sign);
            end = self.square(square_at, &mut text)?;
            odd |= !matches!(self.source.peek(sign_at), Some(b'-' | b'x' | b':'));
            steps |= sign == '-';
            count += 1;
        }
        if count == 1 {
            return None;
        } else if count > limits::SQUARES {
            let message = format!("a move is {}", limits::exceeded("squares", limits::SQUARES));
            return Some(self.pass(end, Token::Invalid(message)));
        }
        if count > 2 && steps {
            (text, odd) = (text.replace('-', "x"), true);
        }
        if odd || self.source.ahead(end).iter().any(u8::is_ascii_uppercase) {
            self.warning = Some(format!("{} should be `{text}`", quote(&self.source.text(0..end))));
        }
        Some(self.pass(end, Token::Item(Item::Move(text))))
    }

    fn sign(&mut self, at: usize) -> Option<(char, usize)> {
        match self.source.peek(at)? {
            b'-' => Some(('-', 1)),
            b'x' | b':' => Some(('x', 1)),
            b'0'..=b'9' => None,
            _ => ODD_SIGNS
                .iter()
                .find(|(odd, _)| self.source.has(at, odd))
                .map(|(odd, sign)| (*sign, odd.len())),
        }
    }

    /// Adds the square that stands `at` bytes on to `text`, and returns where it ends.
    fn square(&mut self, at: usize, text: &mut String) -> Option<usize> {
        let first = self.source.peek(at)?.to_ascii_lowercase();
        let second = self.source.peek(at + 1).unwrap_or(b' ');
        let (written, length): (&[u8], _) = match (first, second) {
            (b'a'..=b'h', b'1'..=b'8') | (b'1'..=b'9', b'0'..=b'9') => (&[first, second], 2),
            (b'0', b'1'..=b'9') => (&[second], 2),
            (b'1'..=b'9', _) => (&[first], 1),
            _ => return None,
        };
        text.extend(written.iter().map(|&byte| char::from(byte)));
        (!self.source.peek(at + length).is_some_and(|byte| byte.is_ascii_digit())).then_some(at + length)
    }
}
