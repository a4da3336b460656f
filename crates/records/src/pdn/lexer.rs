//! Cuts a stream into tokens. It reads more than the grammar allows, and says when it does.

use std::ops::Range;

use parlour_core::text::{DASHES, quote};

use super::results::{RESULTS, standard_result};
use super::token::{Item, Lexeme, Token, is_evaluation, without_braces};
use crate::limits;
use crate::problem::Fault;
use crate::source::Source;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const HARD_SPACE: &str = "\u{a0}";
/// Punctuation, and the spaces of word processors and of DOS, which mean nothing between moves.
const STRAYS: [&str; 6] = [".", ",", ";", "\x0c", "\x1a", HARD_SPACE];
/// The most bytes of a word, or of a gap within a token.
pub(super) const WORD: usize = 256;

pub(super) struct Lexer<'a> {
    pub source: Source<'a>,
    pub warning: Option<String>,
    pub doubt: Option<&'static str>,
    /// Within these offsets, braces are known not to balance. It keeps the search for them linear.
    pub unbalanced: Range<u64>,
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n')
}

fn is_strength(byte: u8) -> bool {
    matches!(byte, b'!' | b'?')
}

impl<'a> Lexer<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { source, warning: None, doubt: None, unbalanced: 0..0 }
    }

    pub fn next(&mut self) -> Lexeme {
        let before = self.source.bookmark();
        self.skip_space();
        let first_line = self.source.line();
        let (line, token, attached) = loop {
            let line = self.source.line();
            let attached = before.offset > 0 && before.offset == self.source.offset();
            match self.token(attached) {
                Some(token) => break (line, token, attached),
                None => self.skip_space(),
            }
        };
        let warning = self.warning.take().map(|warning| Fault::new(first_line, warning));
        Lexeme { token, line, before, attached, warning, doubt: self.doubt.take() }
    }

    /// The next lexeme, which is left to be read again.
    pub fn peek(&mut self) -> Lexeme {
        let lexeme = self.next();
        self.source.rewind(lexeme.before);
        lexeme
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
    fn token(&mut self, attached: bool) -> Option<Token> {
        let Some(first) = self.source.peek(0) else { return Some(Token::End) };
        let known = match first {
            b'0'..=b'9' => self.number().or_else(|| self.result()).or_else(|| self.squares()),
            b'a'..=b'h' | b'A'..=b'H' => self.squares(),
            b'[' => self.tag(),
            b'{' => Some(self.comment()),
            b'/' if !self.source.has(0, "//") => self.setup(),
            b'%' => Some(self.line_comment(first)),
            b';' | b'#' | b'/' if self.opens_line_comment(first, attached) => Some(self.line_comment(first)),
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
            _ => None,
        };
        known.or_else(|| self.stray_or_word())
    }

    pub fn pass(&mut self, count: usize, token: Token) -> Token {
        self.source.skip(count);
        token
    }

    /// Comments of PGN and of programming languages. `11-15; 23-19` and `Game #3` have none.
    fn opens_line_comment(&mut self, sign: u8, attached: bool) -> bool {
        match sign {
            b';' if attached => {
                let end = self.source.run(1, WORD, |byte| !b"\n;{([".contains(&byte));
                self.source.ahead(end).windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic))
            }
            b'#' => !attached && !self.source.peek(1).is_some_and(|byte| byte.is_ascii_digit()),
            _ => true,
        }
    }

    fn line_comment(&mut self, sign: u8) -> Token {
        let line = self.rest_of_line();
        if sign != b'%' {
            self.warning = Some(format!("{} is read as a comment to the end of its line", quote(&line)));
        }
        Token::LineComment(line[if sign == b'/' { 2 } else { 1 }..].trim_start().to_owned())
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
        // A number or a result leaves its punctuation to the next token.
        let is_number =
            self.source.peek(0).is_some_and(|byte| byte.is_ascii_digit()) || self.source.has(0, "½");
        let ends: &[u8] = if is_number { b"[{()!?*,;." } else { b"[{()" };
        let length = self.source.run(1, WORD, |byte| !is_space(byte) && !ends.contains(&byte));
        let length = (1..length).find(|&at| self.source.has(at, HARD_SPACE)).unwrap_or(length);
        let word = self.source.take(length);
        let Some(result) = standard_result(&word) else { return Some(Token::Word(word)) };
        self.warning = Some(format!("{} should be `{result}`", quote(&word)));
        Some(Token::Terminator(result))
    }

    fn number(&mut self) -> Option<Token> {
        let digits = self.source.run(0, WORD, |byte| byte.is_ascii_digit());
        if self.source.peek(digits) != Some(b'.') && !self.source.has(digits, "…") {
            return None;
        }
        let append =
            |number: u32, digit: &u8| number.saturating_mul(10).saturating_add((digit - b'0').into());
        let number = self.source.ahead(digits).iter().fold(0, append);
        // Four dots are a number's own and an ellipsis.
        let dots = self.source.run(digits, 5, |byte| byte == b'.') - digits;
        if dots == 0 {
            self.warning = Some("`…` should be `...`".into());
        }
        // `…` has three bytes too.
        let second = matches!(dots, 0 | 3);
        Some(self.pass(digits + if second { 3 } else { 1 }, Token::Item(Item::Number { number, second })))
    }

    fn result(&mut self) -> Option<Token> {
        let source = &mut self.source;
        source.peek(1).filter(|sign| b"-/".contains(sign))?;
        // `1-1` is a result, and `1-10` is not.
        let mut stands =
            |text: &str| source.has(0, text) && !matches!(source.peek(text.len()), Some(b'0'..=b'9'));
        let (result, _) = RESULTS.iter().find(|(result, _)| stands(result))?;
        Some(self.pass(result.len(), Token::Terminator(result)))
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
            if count > 1 && self.starts_evaluation(sign_at) {
                break;
            }
            let square_at = self.source.run(sign_at + length, WORD, is_space);
            let whole = text.len();
            text.push(sign);
            match self.square(square_at, &mut text) {
                Some(after) => end = after,
                // The sign belongs to what follows, as in `11-15 - the best`.
                None if sign_at > end
                    && !self.source.peek(square_at).is_some_and(|byte| byte.is_ascii_digit()) =>
                {
                    text.truncate(whole);
                    break;
                }
                None => return None,
            }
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

    /// Whether the dash after a move is that of `-+`, `-/+` or `-1.5`.
    fn starts_evaluation(&mut self, at: usize) -> bool {
        self.source.peek(at) == Some(b'-') && {
            let end = self.source.run(at, WORD, |byte| !is_space(byte) && !b"{()".contains(&byte));
            is_evaluation(&self.source.text(at..end))
        }
    }

    fn sign(&mut self, at: usize) -> Option<(char, usize)> {
        match self.source.peek(at)? {
            b'-' => Some(('-', 1)),
            b'x' | b'X' | b':' => Some(('x', 1)),
            ..0x80 => None,
            _ if self.source.has(at, "×") => Some(('x', "×".len())),
            _ => self.source.one_of(at, &DASHES).map(|dash| ('-', dash.len_utf8())),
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
