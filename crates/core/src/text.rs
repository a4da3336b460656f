//! Text as people save and type it, and the wording of errors about it.

use std::fmt::Display;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, or else Latin-1. Every line ends in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let text = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding.decode(bytes).0,
        (None, [1..=255, 0, ..]) => UTF_16LE.decode(bytes).0,
        (None, [0, 1..=255, ..]) => UTF_16BE.decode(bytes).0,
        _ => std::str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode(bytes).0, Into::into),
    };
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A user's text for a message: in backquotes, on one line, and cut if it is long.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// The items with commas between them.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A whole number with commas between its thousands.
pub fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// The error for a name that is none of `choices`, which suggests the nearest. `what` is a noun: "agent".
pub fn unknown(what: &str, typed: &str, choices: &[&str]) -> Error {
    let start: String = typed.chars().take(40).flat_map(char::to_lowercase).collect();
    let likeness = |choice: &str| strsim::jaro_winkler(&start, choice);
    let nearest = choices.iter().filter(|choice| likeness(choice) > 0.6);
    let nearest = nearest.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = nearest.map_or(String::from("."), |name| format!("; did you mean `{name}`?"));
    let choices = if choices.is_empty() {
        "There are none".into()
    } else {
        format!("The choices are {}", list(choices))
    };
    Error::usage(format!("unknown {what} {}{hint} {choices}", quote(typed)))
}
