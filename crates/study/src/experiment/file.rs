//! What an experiment file says, before its sweeps are spelt out.

use parlour_core::text::{self, quote};
use serde_json::Value;

use crate::commands::Command;
use crate::toml_file::{self, Content, Document, Entry, LineError, Node, normal};

/// The version of experiment files and of `results.json`.
pub(super) const FORMAT: u64 = 1;
/// The keys of a step that are the experiment's and not its command's.
pub(super) const STEP_KEYS: [&str; 6] = ["name", "title", "about", "sweep", "variants", "seeds"];
/// The key for a file of games, which goes in the experiment's folder.
pub(super) const RECORD: &str = "record";
pub(super) const MAX_RUNS: usize = 10_000;
const TOP_KEYS: [&str; 4] = ["format", "title", "about", "seed"];
const MAX_STEPS: usize = 200;

#[derive(Debug, Default)]
pub(super) struct Experiment {
    pub title: Option<String>,
    pub about: Option<String>,
    pub seed: u64,
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub(super) struct Step {
    pub command: Command,
    pub line: usize,
    pub name: String,
    pub title: Option<String>,
    pub about: Option<String>,
    pub arguments: Vec<Entry>,
    pub variants: Vec<Variant>,
    /// For each swept key, one entry for each of its values.
    pub sweeps: Vec<Vec<Entry>>,
}

/// Named changes to a step's arguments.
#[derive(Debug)]
pub(super) struct Variant {
    pub name: String,
    pub changes: Vec<Entry>,
}

impl Experiment {
    /// Reads what it can, and adds to `mistakes` what it cannot.
    pub fn read(text: &str, mistakes: &mut Vec<LineError>) -> Self {
        let mut experiment = Self::default();
        if let Err(mistake) = experiment.fill(text, mistakes) {
            mistakes.push(mistake);
        }
        experiment
    }

    fn fill(&mut self, text: &str, mistakes: &mut Vec<LineError>) -> Result<(), LineError> {
        let Document { heading, keys: top } =
            toml_file::parse(text, |key| ["format", "seed"].contains(&key))?;
        // A later format may mean anything by its other keys.
        if let Some((_, node)) =
            top.iter().find(|(key, node)| normal(key) == "format" && node.value() != FORMAT)
        {
            let message =
                format!("this parlour reads format {FORMAT}, not {}", quote(&node.value().to_string()));
            return Err(LineError::new(node.line, message));
        }
        self.title = heading;
        let mut tables = Vec::new();
        for (key, node) in &top {
            let read = match (normal(key).as_str(), &node.content) {
                ("format", _) => Ok(()),
                ("title", _) => words(key, node).map(|title| self.title = Some(title)),
                ("about", _) => words(key, node).map(|about| self.about = Some(about)),
                ("seed", _) => whole(key, node).map(|seed| self.seed = seed),
                (name, content) => step_command(name, node).map(|command| match content {
                    Content::List(items) => tables.extend(items.iter().map(|item| (command, item))),
                    _ => tables.push((command, node)),
                }),
            };
            mistakes.extend(read.err());
        }
        tables.sort_by_key(|(_, node)| node.line);
        if let Some((_, node)) = tables.get(MAX_STEPS) {
            return Err(LineError::new(node.line, format!("an experiment has at most {MAX_STEPS} steps")));
        }
        if tables.is_empty() && mistakes.is_empty() {
            let steps = text::list(Command::steps().map(|command| format!("[[{}]]", command.name)));
            return Err(LineError::new(1, format!("there is nothing to do; add one of {steps}")));
        }
        for (command, node) in tables {
            let step = self.step(command, node, mistakes)?;
            if let Some(Step { line, .. }) = self.steps.iter().find(|earlier| earlier.name == step.name) {
                let message = format!("the step on line {line} is also named {}", quote(&step.name));
                mistakes.push(LineError::new(step.line, message));
            }
            self.steps.push(step);
        }
        Ok(())
    }

    fn step(&self, command: Command, table: &Node, mistakes: &mut Vec<LineError>) -> Result<Step, LineError> {
        let Content::Table(keys) = &table.content else {
            return Err(LineError::new(
                table.line,
                format!("a step begins with the line [[{}]]", command.name),
            ));
        };
        let number = self.steps.iter().filter(|step| step.command.name == command.name).count() + 1;
        let mut step = Step {
            command,
            line: table.line,
            name: format!("{}-{number}", command.name),
            title: None,
            about: None,
            arguments: Vec::new(),
            variants: Vec::new(),
            sweeps: Vec::new(),
        };
        for (key, node) in keys {
            let read = match normal(key).as_str() {
                "name" => step_name(node).map(|name| step.name = name),
                "title" => words(key, node).map(|title| step.title = Some(title)),
                "about" => words(key, node).map(|about| step.about = Some(about)),
                "variants" => variants(node).map(|variants| step.variants = variants),
                "sweep" => node.entries("").into_iter().try_for_each(|list| step.sweep(list)),
                "seeds" => step.sweep(seeds(node, self.seed)),
                argument => {
                    step.arguments.extend(node.entries(argument));
                    Ok(())
                }
            };
            mistakes.extend(read.err());
        }
        Ok(step)
    }
}

impl Step {
    /// The keys that name files for its runs to write.
    pub fn output_keys(&self) -> impl Iterator<Item = &'static str> {
        [RECORD].into_iter().chain(self.command.role.output_keys.iter().copied())
    }

    fn sweep(&mut self, Entry { key, value, line }: Entry) -> Result<(), LineError> {
        let values = value.as_array().filter(|values| !values.is_empty() && !key.is_empty());
        let problem = match values {
            None if key == "seed" => format!("`seeds` is a list of seeds, or a count from 1 to {MAX_RUNS}"),
            None => "a sweep is a key and a list of values, as in sweep.games = [100, 1000]".into(),
            Some(values) if values.len() > MAX_RUNS => format!("a sweep has at most {MAX_RUNS} values"),
            Some(values) if (1..values.len()).any(|at| values[..at].contains(&values[at])) => {
                format!("the sweep of {} has a value twice", quote(&key))
            }
            Some(_) if self.sweeps.iter().any(|sweep| sweep[0].key == key) => {
                format!("{} is swept twice", quote(&key))
            }
            Some(values) => {
                let entry = |value: &Value| Entry { key: key.clone(), value: value.clone(), line };
                self.sweeps.push(values.iter().map(entry).collect());
                return Ok(());
            }
        };
        Err(LineError::new(line, problem))
    }
}

fn step_command(name: &str, node: &Node) -> Result<Command, LineError> {
    Command::steps().find(|command| command.name == name).ok_or_else(|| {
        let choices: Vec<_> =
            TOP_KEYS.into_iter().chain(Command::steps().map(|command| command.name)).collect();
        LineError { line: node.line, error: text::unknown("key or step", name, &choices) }
    })
}

fn words(key: &str, node: &Node) -> Result<String, LineError> {
    let refusal = || LineError::new(node.line, format!("{} must be text in quotes", quote(key)));
    node.value().as_str().map(|text| text.trim().to_owned()).ok_or_else(refusal)
}

fn whole(key: &str, node: &Node) -> Result<u64, LineError> {
    let refusal = || LineError::new(node.line, format!("{} must be a whole number from 0", quote(key)));
    node.value().as_u64().ok_or_else(refusal)
}

/// A step's name is also a folder's name and part of an agent's.
fn step_name(node: &Node) -> Result<String, LineError> {
    let name = words("name", node)?.to_lowercase();
    if (1..=40).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
        return Ok(name);
    }
    let rule = "a `name` is 1 to 40 letters, digits, - and _; a heading goes under `title`";
    Err(LineError::new(node.line, format!("{} cannot name a step: {rule}", quote(&name))))
}

fn variants(node: &Node) -> Result<Vec<Variant>, LineError> {
    let refusal = |line| {
        LineError::new(line, "a variant is a name and a table, as in variants.short = { games = 100 }")
    };
    let Content::Table(named) = &node.content else { return Err(refusal(node.line)) };
    let variant = |(name, changes): &(String, Node)| match changes.content {
        Content::Table(_) => Ok(Variant { name: name.clone(), changes: changes.entries("") }),
        _ => Err(refusal(changes.line)),
    };
    named.iter().map(variant).collect()
}

/// `seeds` as a sweep of `seed`. A count stands for so many seeds from the experiment's own.
fn seeds(node: &Node, first: u64) -> Entry {
    let value = match node.value().as_u64().filter(|&count| count <= MAX_RUNS as u64) {
        Some(count) => (0..count).map(|offset| first.wrapping_add(offset)).collect(),
        None => node.value(),
    };
    Entry { key: "seed".into(), value, line: node.line }
}
