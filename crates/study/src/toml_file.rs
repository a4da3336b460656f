//! The TOML of an experiment or of settings, with the line of every value.

use std::collections::BTreeMap;

use parlour_core::{Error, text};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Something wrong with a line of the file.
#[derive(Debug)]
pub(crate) struct LineError {
    pub line: usize,
    pub error: Error,
}

impl LineError {
    pub fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, error: Error::usage(message) }
    }
}

/// In the order of the file, with keys as they were typed.
type Keys = Vec<(String, Node)>;

#[derive(Debug)]
pub(crate) struct Node {
    pub line: usize,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Table(Keys),
    List(Vec<Node>),
    Plain(Value),
}

/// A value under its whole dotted key, such as `settings.sims`.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub value: Value,
    pub line: usize,
}

/// A key as the commands spell it, from any letter case and from a flag's hyphens.
pub(crate) fn normal(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}

impl Node {
    pub fn value(&self) -> Value {
        match &self.content {
            Content::Table(table) => table.iter().map(|(key, node)| (normal(key), node.value())).collect(),
            Content::List(items) => items.iter().map(Self::value).collect(),
            Content::Plain(value) => value.clone(),
        }
    }

    /// Every value in this one that is not a table, with `key` in front of its own.
    pub fn entries(&self, key: &str) -> Vec<Entry> {
        let Content::Table(table) = &self.content else {
            return vec![Entry { key: key.to_owned(), value: self.value(), line: self.line }];
        };
        let dot = if key.is_empty() { "" } else { "." };
        table.iter().flat_map(|(inner, node)| node.entries(&format!("{key}{dot}{}", normal(inner)))).collect()
    }
}

/// A whole file.
pub(crate) struct Document {
    /// The line of plain words that may stand above its keys.
    pub heading: Option<String>,
    pub keys: Keys,
}

/// `is_key` knows the keys of the top table.
pub(crate) fn parse(text: &str, is_key: impl Fn(&str) -> bool) -> Result<Document, LineError> {
    let (heading, text) = split_heading(text, is_key);
    let lines = LineEnds(text.match_indices('\n').map(|(offset, _)| offset).collect());
    let table = DeTable::parse(&text).map_err(|error| {
        let line = lines.of(error.span().map_or(0, |span| span.start));
        let typed = text.lines().nth(line - 1).unwrap_or_default().trim();
        LineError::new(line, format!("{} is not valid TOML: {}", text::quote(typed), error.message()))
    })?;
    Ok(Document { heading, keys: lines.table(table.get_ref())? })
}

/// Takes out a first line of plain words, and keeps the other lines' numbers.
fn split_heading(text: &str, is_key: impl Fn(&str) -> bool) -> (Option<String>, String) {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    // `seed: 5` and `seed 5` are mistakes, which must not be dropped in silence as titles.
    let (word, rest) = first.split_at(first.find([' ', '\t', ':']).unwrap_or(first.len()));
    let value = rest.split('#').next().unwrap_or_default().trim_matches([' ', '\t', ':', ',', ';']);
    let is_setting = match (is_key(&normal(word)), rest.trim_start().starts_with(':')) {
        (false, false) => false,
        (true, true) if !value.contains(' ') => true,
        _ => DeValue::parse(value).is_ok(),
    };
    if first.is_empty() || first.starts_with(['#', '[', '`', '~']) || first.contains('=') || is_setting {
        return (None, text.to_owned());
    }
    (Some(first.to_owned()), text.replacen(first, "", 1))
}

/// The offset at which each line ends.
struct LineEnds(Vec<usize>);

impl LineEnds {
    fn of(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }

    fn table(&self, table: &DeTable<'_>) -> Result<Keys, LineError> {
        let mut typed: Vec<_> = table.iter().collect();
        typed.sort_by_key(|(key, _)| key.span().start);
        let (mut nodes, mut seen) = (Vec::new(), BTreeMap::new());
        for (key, value) in typed {
            let node = self.node(value)?;
            // `[[Match]]` and `[[match]]` are two steps, not one key twice.
            let is_step = matches!(&node.content, Content::List(items)
                if matches!(items.first(), Some(Node { content: Content::Table(_), .. })));
            if let Some(first) = seen.insert(normal(key.get_ref()), node.line).filter(|_| !is_step) {
                let key = text::quote(key.get_ref());
                return Err(LineError::new(node.line, format!("{key} was already given on line {first}")));
            }
            nodes.push((key.get_ref().to_string(), node));
        }
        Ok(nodes)
    }

    fn node(&self, value: &Spanned<DeValue<'_>>) -> Result<Node, LineError> {
        let line = self.of(value.span().start);
        let content = match value.get_ref() {
            DeValue::Table(table) => Content::Table(self.table(table)?),
            DeValue::Array(items) => {
                Content::List(items.iter().map(|item| self.node(item)).collect::<Result<_, _>>()?)
            }
            DeValue::Datetime(date) => Content::Plain(date.to_string().into()),
            _ => match Value::deserialize(value.clone().into_deserializer()) {
                // JSON has only null for an infinity or a NaN.
                Ok(Value::Null) | Err(_) => {
                    let typed = match value.get_ref() {
                        DeValue::Float(number) => number.as_str(),
                        DeValue::Integer(number) => number.as_str(),
                        other => other.type_str(),
                    };
                    return Err(LineError::new(line, format!("`{typed}` is too large or not a number")));
                }
                Ok(plain) => Content::Plain(whole(&plain).unwrap_or(plain)),
            },
        };
        Ok(Node { line, content })
    }
}

/// The whole number that a value is, so that `games = 1e6` works.
fn whole(value: &Value) -> Option<Value> {
    value.as_f64().filter(|real| real.fract() == 0.0 && real.abs() < 1e15).map(|real| (real as i64).into())
}
