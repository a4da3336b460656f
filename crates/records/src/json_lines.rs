//! Records as JSON Lines: one object a line, each with the format's version.

use parlour_core::Verdict;
use parlour_core::text::{expected_value, quote};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::problem::Diagnostics;
use crate::record::Draft;
use crate::source::Source;
use crate::{Note, Record, limits};

/// Version 2 adds unknown hands. A record that has none is written as version 1, which every release reads.
const VERSION: u64 = 2;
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
struct Versioned {
    version: u64,
}

pub(crate) fn write(record: &Record) -> serde_json::Result<String> {
    let Record { game, start, moves, agents, seed, result, fault, tags, notes } = record.clone();
    let tags = tags.into_iter().map(|(name, value)| (name, value.into())).collect();
    let version = if record.has_unknown_hands() { VERSION } else { 1 };
    let stored = Stored { version, game, start, agents, seed, moves, result, fault, tags, notes };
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
    if !(1..=VERSION).contains(&version) {
        return Err(format!("the record is of version {version}, and this program reads up to {VERSION}"));
    }
    let Stored { game, start, agents, seed, moves, result, fault, tags, notes, .. } = from_json(text)?;
    let as_text = |(name, value): (String, Value)| match value {
        Value::String(value) => Ok((name, value)),
        _ => Err(format!("the value of the tag {} must be a string", quote(&name))),
    };
    let tags = tags.into_iter().map(as_text).collect::<Result<_, _>>()?;
    Ok(Record { game, start, moves, agents, seed, result, fault, tags, notes })
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        // A value of the wrong kind may be reported as bad syntax, so the syntax is tried alone.
        match serde_json::from_str::<IgnoredAny>(text) {
            Ok(_) => explain_key(&error),
            Err(broken) => explain_syntax(&broken),
        }
    })?;
    json.end().map(|()| value).map_err(|broken| explain_syntax(&broken))
}

fn explain_syntax(error: &serde_json::Error) -> String {
    match error.is_eof() {
        true => format!("{NO_RECORD}: its JSON ends before its quotes and brackets are closed"),
        false => format!("{NO_RECORD}: it stops being JSON at column {}", error.column()),
    }
}

/// Names the key at fault in sound JSON, and says what is wrong with it.
fn explain_key(error: &serde_path_to_error::Error<serde_json::Error>) -> String {
    let complaint = error.inner().to_string();
    let complaint = complaint.rsplit_once(" at line ").map_or(complaint.as_str(), |(cause, _)| cause);
    let key = error.path().iter().next().map(|_| quote(&error.path().to_string()));
    if let Some(missing) = complaint.strip_prefix("missing field ") {
        return match key {
            Some(key) => format!("{key} lacks the key {missing}"),
            None => format!("this is not a whole record of a game: it lacks the key {missing}"),
        };
    }
    if let Some(repeated) = complaint.strip_prefix("duplicate field ") {
        return format!("the key {repeated} is given twice");
    }
    let Some(key) = key else { return format!("{NO_RECORD}: a record is an object in braces") };
    match expected_value(complaint) {
        Some(known) if complaint.starts_with("unknown field") => {
            format!("the key {key} is unknown; a key here is {known}")
        }
        Some("a map" | "struct Note") => format!("the key {key} must be an object in braces"),
        Some(expected) => format!("the key {key} must be {expected}"),
        None => format!("the key {key} cannot have the value that it is given"),
    }
}
