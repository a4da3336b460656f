//! Text as people save and type it, and the wording of errors about it.

use std::fmt::Display;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

/// Decodes UTF-8, Latin-1 or UTF-16, with or without a byte order mark. Every line ends in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    Decoder::new(bytes).decode(bytes, true).trim_start_matches('\u{feff}').to_owned()
}

/// [`decode`] for a stream that is read in pieces.
pub struct Decoder {
    utf16: Option<encoding_rs::Decoder>,
    /// The end of the last piece, which may be part of a character or of a line end.
    pending: Vec<u8>,
}

impl Decoder {
    /// A decoder for a stream that starts with `head`, of which two bytes are enough.
    pub fn new(head: &[u8]) -> Self {
        let encoding = match head {
            [1..=255, 0, ..] => UTF_16LE,
            [0, 1..=255, ..] => UTF_16BE,
            _ => Encoding::for_bom(head).map_or(UTF_8, |(encoding, _)| encoding),
        };
        Self { utf16: (encoding != UTF_8).then(|| encoding.new_decoder()), pending: Vec::new() }
    }

    /// The text of the next piece. A few bytes may be held back, unless it is the `last`.
    pub fn decode(&mut self, piece: &[u8], last: bool) -> String {
        if let Some(decoder) = &mut self.utf16 {
            let mut text = String::with_capacity(2 * piece.len() + 16);
            let _ = decoder.decode_to_string(piece, &mut text, last);
            self.pending.extend(text.as_bytes());
        } else {
            self.pending.extend(piece);
        }
        let held = self.pending.iter().rev().take(4).position(|byte| matches!(byte, b'\r' | 0xc0..));
        let held = held.filter(|_| !last).map_or(0, |place| place + 1);
        let (ready, rest) = self.pending.split_at(self.pending.len() - held);
        // Line by line, since collections are joined from files of both kinds.
        let lines = ready.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')).map(|line| {
            str::from_utf8(line).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Into::into)
        });
        let text = lines.collect::<String>().replace("\r\n", "\n").replace('\r', "\n");
        self.pending = rest.to_vec();
        text
    }
}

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
