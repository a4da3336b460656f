//! The commands that can be steps, and the reading of their arguments.

use parlour_core::text::{self, quote};
use parlour_core::{Context, Error, Result};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::plan::nested;
use crate::commands::{Command, exploit, matches, odds, tournament, train};
use crate::typed_toml::{Entry, Mistake};
use crate::{Call, Output};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Train,
    Match,
    Tournament,
    Odds,
    Exploit,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Train, Self::Match, Self::Tournament, Self::Odds, Self::Exploit];

    pub fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Match => "match",
            Self::Tournament => "tournament",
            Self::Odds => "odds",
            Self::Exploit => "exploit",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

/// A command with its arguments.
pub(super) enum Job {
    Train(train::Args),
    Match(matches::Args),
    Tournament(tournament::Args),
    Odds(odds::Args),
    Exploit(exploit::Args),
}

impl Job {
    /// `line` is blamed for what no entry is to blame for. `other_keys` may also be suggested for a wrong key.
    pub fn read(
        kind: Kind,
        entries: &[Entry],
        line: usize,
        other_keys: &[&str],
    ) -> Result<Self, Vec<Mistake>> {
        let reader = Reader { kind, entries, line, other_keys };
        Ok(match kind {
            Kind::Train => Self::Train(reader.arguments()?),
            Kind::Match => Self::Match(reader.arguments()?),
            Kind::Tournament => Self::Tournament(reader.arguments()?),
            Kind::Odds => Self::Odds(reader.arguments()?),
            Kind::Exploit => Self::Exploit(reader.arguments()?),
        })
    }

    /// From arguments that come from a program, and so have no lines.
    pub fn from_arguments(kind: Kind, arguments: Map<String, Value>) -> Result<Self> {
        let entries: Vec<_> =
            arguments.into_iter().map(|(key, value)| Entry { key, value, line: 0 }).collect();
        Self::read(kind, &entries, 0, &[]).map_err(|mut mistakes| mistakes.remove(0).error)
    }

    pub fn check(&self, context: &Context) -> Result<()> {
        match self {
            Self::Train(args) => train::check(args, context),
            Self::Match(args) => matches::check(args, context),
            Self::Tournament(args) => tournament::check(args, context),
            Self::Odds(args) => odds::check(args, context),
            Self::Exploit(args) => exploit::check(args, context),
        }
    }

    pub fn run(&self, context: &Context) -> Result<Output> {
        match self {
            Self::Train(args) => train::run(args, context),
            Self::Match(args) => matches::run(args, context),
            Self::Tournament(args) => tournament::run(args, context),
            Self::Odds(args) => odds::run(args, context),
            Self::Exploit(args) => exploit::run(args, context),
        }
    }
}

impl Call {
    /// A call of `train`, `match`, `tournament`, `odds` or `exploit`, with the arguments that a step of an
    /// experiment would have, and `threads`.
    pub fn from_arguments(command: &str, mut arguments: Map<String, Value>) -> Result<Self> {
        let unknown = || text::unknown("command", command, &Kind::ALL.map(Kind::name));
        let count = |threads: Value| {
            let count = threads.as_u64().filter(|count| (1..=1024).contains(count)).map(|count| count as u16);
            count.ok_or_else(|| Error::usage(format!("`threads` must be from 1 to 1024, not {threads}")))
        };
        let threads = arguments.remove("threads").map(count).transpose()?;
        let command = match Job::from_arguments(Kind::named(command).ok_or_else(unknown)?, arguments)? {
            Job::Train(args) => Command::Train(args),
            Job::Match(args) => Command::Match(args),
            Job::Tournament(args) => Command::Tournament(args),
            Job::Odds(args) => Command::Odds(args),
            Job::Exploit(args) => Command::Exploit(args),
        };
        Ok(Self { command, json: true, threads })
    }
}

struct Reader<'a> {
    kind: Kind,
    entries: &'a [Entry],
    line: usize,
    other_keys: &'a [&'a str],
}

impl Reader<'_> {
    /// serde stops at the first mistake and does not say whose it is, so each entry is first read alone.
    fn arguments<A: DeserializeOwned>(&self) -> Result<A, Vec<Mistake>> {
        let read = |entries: &[Entry]| {
            serde_json::from_value::<A>(nested(entries).into()).map_err(|e| e.to_string())
        };
        let complaint = |entry: &Entry| {
            read(std::slice::from_ref(entry)).err().filter(|why| !why.starts_with("missing field"))
        };
        let (mut entries, mut mistakes) = (self.entries.to_vec(), Vec::new());
        for entry in &mut entries {
            let Some(why) = complaint(entry) else { continue };
            if let Value::String(choice) = &mut entry.value {
                *choice = choice.trim().to_lowercase();
            }
            if complaint(entry).is_some() {
                mistakes.push(Mistake { line: entry.line, error: self.explain(&entry.key, &why) });
            }
        }
        if !mistakes.is_empty() {
            return Err(mistakes);
        }
        read(&entries).map_err(|why| {
            let needs = format!("{} needs", self.kind.name());
            vec![Mistake::new(self.line, why.replace("missing field", &needs))]
        })
    }

    /// serde's complaint about `key`, in a user's words.
    fn explain(&self, key: &str, why: &str) -> Error {
        let (found, expected) = why.rsplit_once(", expected ").unwrap_or((why, ""));
        let typed = found.split_once('`').map_or("", |(_, rest)| rest.trim_end_matches('`'));
        let mut choices: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
        if why.starts_with("unknown variant") {
            return text::unknown(&format!("`{key}` value"), typed, &choices);
        }
        if why.starts_with("unknown field") && key.starts_with(typed) {
            choices.extend(self.other_keys);
            choices.retain(|&choice| choice != "out" || self.other_keys.is_empty());
            return text::unknown(&format!("{} key", self.kind.name()), typed, &choices);
        }
        if why.starts_with("unknown field") {
            return text::unknown("setting", typed, &choices);
        }
        let expected = match expected {
            "" => return Error::usage(why).at(quote(key)),
            "u8" => "a whole number from 0 to 255",
            "u16" => "a whole number from 0 to 65535",
            "u32" => "a whole number from 0 to 4294967295",
            "u64" | "usize" => "a whole number from 0",
            "f32" | "f64" => "a number",
            "a string" | "path string" => "text in quotes",
            "a boolean" => "true or false",
            "a sequence" => "a list in square brackets",
            "string or map" => "text in quotes",
            other => other,
        };
        let value = self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value.to_string());
        Error::usage(format!("{} must be {expected}, not {}", quote(key), quote(&value.unwrap_or_default())))
    }
}

/// The line of the entry that a command's refusal speaks of: by a path that it names, a whole value that it
/// quotes, the first key that it names, or else any text that it quotes.
pub(super) fn blame(entries: &[Entry], error: &Error) -> Option<usize> {
    let message = error.to_string().to_lowercase();
    let quoted: Vec<_> =
        message.split('`').skip(1).step_by(2).map(|text| text.trim_end_matches('…')).collect();
    let texts = |entry: &Entry| {
        let values = entry.value.as_array().map_or(std::slice::from_ref(&entry.value), Vec::as_slice);
        values.iter().filter_map(Value::as_str).map(str::to_lowercase).collect::<Vec<_>>()
    };
    let names_key = |entry: &Entry| {
        let key = entry.key.rsplit('.').next().unwrap_or_default();
        let flag = || message.find(&format!("--{}", key.replace('_', "-")));
        let opening = message.starts_with(&format!("{key} must ")).then_some(0);
        opening.or(message.find(&format!("`{key}`"))).or_else(flag)
    };
    let by_value =
        entries.iter().find(|entry| texts(entry).iter().any(|text| quoted.first() == Some(&&**text)));
    let by_key =
        || entries.iter().filter_map(|entry| Some((names_key(entry)?, entry))).min_by_key(|found| found.0);
    let holding =
        |part: &str| entries.iter().find(|entry| texts(entry).iter().any(|text| text.contains(part)));
    let by_part = || quoted.iter().find_map(|part| holding(part));
    let by_path = || {
        message
            .split([' ', ':'])
            .filter(|word| word.len() > 3 && word.contains(['.', '/', '@']))
            .find_map(holding)
    };
    by_path().or(by_value).or_else(|| Some(by_key()?.1)).or_else(by_part).map(|entry| entry.line)
}
