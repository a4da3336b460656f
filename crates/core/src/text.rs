//! Text as people type it, and the wording of errors about it.

use std::fmt::Display;

use crate::Error;

/// The quotation marks of programs and of word processors.
pub const QUOTES: [char; 9] = ['"', '\'', '“', '”', '„', '‘', '’', '«', '»'];

/// The hyphen, and what word processors put in its place.
pub const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];

/// A user's text for a message: in backquotes, on one line, and cut if it is long.
pub fn quote(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    let shown: String =
        text.chars().take(MAX_CHARS).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(MAX_CHARS).is_some() { "…" } else { "" })
}

/// What a value should have been, in plain words, if the `complaint` of a serde deserialiser says so.
pub fn expected_value(complaint: &str) -> Option<&str> {
    let (_, expected) = complaint.rsplit_once(", expected ")?;
    Some(match expected {
        "u64" | "usize" => "a whole number from 0",
        "u32" => "a whole number from 0 to 4294967295",
        "f32" | "f64" => "a number",
        "a string" | "path string" | "string or map" => "text in quotes",
        "a boolean" => "true or false",
        "a sequence" => "a list in square brackets",
        other => other,
    })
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
