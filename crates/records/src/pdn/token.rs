//! The words of PDN.

use std::fmt;

use parlour_core::text::DASHES;

use crate::problem::Fault;
use crate::source::Bookmark;

/// A part of a game's body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// `12.`, or `12...` before the second move of a pair.
    Number {
        /// The number of the pair.
        number: u32,
        /// Whether it has three dots.
        second: bool,
    },
    /// Squares joined by `-` or `x`, with no spaces or leading zeros.
    Move(String),
    /// `...` in place of a move.
    Ellipsis,
    /// `!?`, `(!?)` or `$12`.
    Mark(String),
    /// The text between braces.
    Comment(String),
    /// A FEN from which the line goes on.
    Setup(String),
    /// The bracket that starts a variation.
    Open,
    /// The bracket that ends one.
    Close,
}

impl Item {
    pub(super) fn as_move(&self) -> Option<&str> {
        if let Self::Move(written) = self { Some(written) } else { None }
    }

    /// Whether it is written with no space before it.
    pub(super) fn is_attached(&self) -> bool {
        matches!(self, Self::Close) || matches!(self, Self::Mark(mark) if !mark.starts_with('$'))
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number { number, second } => write!(f, "{number}{}", if *second { "..." } else { "." }),
            Self::Move(text) | Self::Mark(text) => f.write_str(text),
            Self::Ellipsis => f.write_str("..."),
            Self::Comment(text) => write!(f, "{{{}}}", without_braces(text)),
            Self::Setup(text) => write!(f, "/FEN \"{}\"/", text.replace(['/', '"'], " ")),
            Self::Open => f.write_str("("),
            Self::Close => f.write_str(")"),
        }
    }
}

/// The text of the items up to the bracket that closes a variation.
pub fn join_items(items: impl Iterator<Item = Item>) -> String {
    let (mut text, mut depth) = (String::new(), 1);
    for item in items {
        depth += i32::from(item == Item::Open) - i32::from(item == Item::Close);
        if depth == 0 {
            break;
        }
        if !(text.is_empty() || text.ends_with('(') || item.is_attached()) {
            text.push(' ');
        }
        text += &item.to_string();
    }
    text
}

/// Whether a word is an evaluation, such as `=`, `+-`, `+/=`, `±` or `-0.35`.
pub(super) fn is_evaluation(word: &str) -> bool {
    let number = word.trim_start_matches(|c| DASHES.contains(&c) || "+=/~∞±∓⩲⩱".contains(c));
    match number {
        "" => !word.trim_matches(DASHES).is_empty(),
        _ => {
            let is_digits = |text: &str| text.parse::<u32>().is_ok();
            let is_decimal =
                number.split_once('.').is_some_and(|(whole, rest)| is_digits(whole) && is_digits(rest));
            is_decimal && number.len() < word.len()
        }
    }
}

/// A comment has no way to escape a brace.
pub(super) fn without_braces(text: &str) -> String {
    text.replace('{', "(").replace('}', ")")
}

/// A tag's value on one line.
pub(super) fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag {
        name: String,
        value: String,
    },
    Item(Item),
    /// A comment that runs to the end of its line. The grammar has only `%`, and takes it for white space.
    LineComment(String),
    /// `*` or a result.
    Terminator(&'static str),
    /// A word that is not PDN.
    Word(String),
    /// Something that makes the game faulty, with the reason.
    Invalid(String),
    /// The same, for a tag.
    InvalidTag(String),
    End,
}

/// A token with its place, and how it strays from the grammar, if it does.
pub(super) struct Lexeme {
    pub token: Token,
    pub line: u64,
    /// The end of the token before, from where this one can be read again.
    pub before: Bookmark,
    /// Whether no space stands before it.
    pub attached: bool,
    /// With its own line, as a stray sign may stand before the token.
    pub warning: Option<Fault>,
    /// Why it may be a mistake, though it fits the grammar.
    pub doubt: Option<&'static str>,
}

impl Lexeme {
    pub fn starts_line(&self) -> bool {
        self.line > self.before.line
    }

    pub fn follows_blank_line(&self) -> bool {
        self.line > self.before.line + 1
    }
}

impl Token {
    /// Whether it is a move, which may be one with no sign between its squares, such as `1115`.
    pub fn is_move(&self) -> bool {
        match self {
            Self::Word(word) => word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_digit()),
            token => matches!(token, Self::Item(Item::Move(_))),
        }
    }
}
