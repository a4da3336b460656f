//! Records as JSON Lines: one object a line, each with the format's version.

use parlour_core::Verdict;
use parlour_core::text::quote;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::problem::Diagnostics;
use crate::record::Draft;
use crate::source::Source;
use crate::{Note, Record, limits};

const VERSION: u64 = 1;
const NO_RECORD: &str = "not a record on one line";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u64,
    game: String,
    start: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    agents: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    moves: Vec<String>,
    result: Option<Vec<Verdict>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    tags: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Note>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Versioned {
    version: u64,
}

pub(crate) fn write(record: &Record) -> serde_json::Result<String> {
    let Record { game, start, moves, agents, seed, result, fault, tags, notes } = record.clone();
    let tags = tags.into_iter().map(|(name, value)| (name, value.into())).collect();
    let stored = Stored { version: VERSION, game, start, agents, seed, moves, result, fault, tags, notes };
    serde_json::to_string(&stored).map(|line| line + "\n")
}

/// Whether the first line of `head` that is no title starts as a JSON object does: a brace, a quoted word and a colon.
pub(crate) fn starts_in(head: &[u8]) -> bool {
    let opens_object = |line: &str| {
        let (key, rest) = bare(line).strip_prefix('{')?.trim_start().strip_prefix('"')?.split_once('"')?;
        Some(key.bytes().all(|byte| byte.is_ascii_lowercase()) && rest.trim_start().starts_with(':'))
    };
    let text = String::from_utf8_lossy(head);
    text.lines().find(|line| bare(line).starts_with(['{', '['])).and_then(opens_object) == Some(true)
}

fn bare(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

/// The next record. `first` allows a title before it.
pub(crate) fn read(source: &mut Source<'_>, first: bool) -> Option<(Draft, Diagnostics)> {
    let mut diagnostics = Diagnostics::default();
    source.begin_game();
    loop {
        source.skip_while(|byte| byte.is_ascii_whitespace());
        let line = source.line();
        let length = source.run(0, limits::GAME_BYTES + 1, |byte| byte != b'\n');
        if length > limits::GAME_BYTES {
            source.refuse_game();
        }
        let text = source.take(length);
        let at_end = source.peek(0).is_none();
        let mut draft = Draft { line, ..Draft::default() };
        if at_end && let Some(failure) = source.take_failure() {
            diagnostics.fail(line, failure);
        } else if at_end && bare(&text).is_empty() {
            return None;
        } else if bare(&text).is_empty() || bare(&text).starts_with("```") {
            continue;
        } else if first && !bare(&text).starts_with(['{', '[']) {
            diagnostics.warn(line, format!("{} is not a record, and is taken for a title", quote(&text)));
            continue;
        } else if first && matches!(bare(&text), "[" | "{") {
            // Every later line would be a fault of its own.
            source.abandon();
            diagnostics.fail(line, "this is indented JSON; JSON Lines has one whole object on each line");
        } else {
            match parse(bare(&text)) {
                Ok(record) => draft.record = record,
                Err(message) => diagnostics.fail(line, message),
            }
        }
        return Some((draft, diagnostics));
    }
}

fn parse(text: &str) -> Result<Record, String> {
    if text.starts_with('[') {
        return Err("this is a JSON array; JSON Lines has one object on each line".into());
    }
    // Each string and number takes more memory than text, so a line is weighed before it is built.
    if text.bytes().filter(|byte| b",[{".contains(byte)).count() > 4 * limits::ITEMS {
        return Err(limits::game_exceeds("moves and notes", limits::ITEMS));
    }
    let Versioned { version } = from_json(text)?;
    if version != VERSION {
        return Err(format!("the record is of version {version}, and this program reads version {VERSION}"));
    }
    let Stored { game, start, agents, seed, moves, result, fault, tags, notes, .. } = from_json(text)?;
    let as_text = |(name, value): (String, Value)| match value {
        Value::String(value) => Ok((name, value)),
        _ => Err(format!("the value of the tag {} must be a string", quote(&name))),
    };
    let tags = tags.into_iter().map(as_text).collect::<Result<_, _>>()?;
    Ok(Record { game, start, moves, agents, seed, result, fault, tags, notes })
}

/// An error names the key at fault.
fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        let has_key = error.inner().is_data() && error.path().iter().next().is_some();
        let place =
            if has_key { format!("the key {}", quote(&error.path().to_string())) } else { NO_RECORD.into() };
        explain(&place, error.inner())
    })?;
    json.end().map(|()| value).map_err(|error| explain(NO_RECORD, &error))
}

fn explain(place: &str, error: &serde_json::Error) -> String {
    const MAX_CHARS: usize = 300;
    let cause = error.to_string();
    let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
    let cause: String = cause.chars().take(MAX_CHARS).filter(|letter| !letter.is_control()).collect();
    format!(
        "{place}: {}, at column {}",
        cause
            .replace("expected u64", "expected a whole number")
            .replace("expected usize", "expected a whole number"),
        error.column()
    )
}
