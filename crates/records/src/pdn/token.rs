//! The words of PDN.

use std::fmt;

use parlour_core::Verdict::{self, Draw, Loss, Win};

/// Each result and what it means for Black and White. The first spelling of a meaning is the one written.
pub(crate) const RESULTS: [(&str, [Verdict; 2]); 7] = [
    ("1-0", [Win, Loss]),
    ("0-1", [Loss, Win]),
    ("1/2-1/2", [Draw, Draw]),
    ("0-0", [Loss, Loss]),
    ("2-0", [Win, Loss]),
    ("0-2", [Loss, Win]),
    ("1-1", [Draw, Draw]),
];

/// A part of a game's body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// `12.`, or `12...` before the second move of a pair.
    Number {
        number: u32,
        second: bool,
    },
    /// Squares joined by `-` or `x`, with no spaces or leading zeros.
    Move(String),
    /// `...` in place of a move.
    Ellipsis,
    /// `!?`, `(!?)` or `$12`.
    Mark(String),
    Comment(String),
    Setup(String),
    Open,
    Close,
}

impl Item {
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
            Self::Setup(text) => write!(f, "/{}/", text.replace('/', " ")),
            Self::Open => f.write_str("("),
            Self::Close => f.write_str(")"),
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
    /// `%` to the end of the line, which the grammar takes for white space.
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
    pub after_blank_line: bool,
    /// With its own line, as a stray sign may stand before the token.
    pub warning: Option<(u64, String)>,
}
