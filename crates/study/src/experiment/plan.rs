//! Spells out each step's variants, sweeps and seeds as single runs of its command.

use std::collections::{BTreeMap, BTreeSet};

use parlour_core::text::{self, quote};
use serde_json::{Map, Value};

use super::file::{Experiment, MAX_RUNS, Step, Variant};
use crate::Command;
use crate::toml_file::{Entry, LineError};

/// The key that vouches for an agent. It is no input of a run.
pub(super) const RESUME: &str = "resume";

/// One way in which the runs of a step differ, and where one run stands in it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Label {
    /// The swept key, or the name of the step whose variant this is.
    pub key: String,
    pub value: Value,
    pub is_variant: bool,
}

/// One call of a command.
#[derive(Clone, Debug, Default)]
pub(super) struct Run {
    /// Its step's name and its labels, as a relative path that no other run has.
    pub id: String,
    pub labels: Vec<Label>,
    pub entries: Vec<Entry>,
    /// The earlier runs that it names.
    pub references: Vec<Reference>,
    /// What sets the file that it writes apart, if other runs name the same one.
    pub file_label: Option<String>,
}

/// An earlier run, which a later one names as `@ID`.
#[derive(Clone, Debug)]
pub(super) struct Reference {
    pub id: String,
    /// The file in its folder that the name stands for.
    pub player_file: &'static str,
}

impl Label {
    pub fn is_seed(&self) -> bool {
        self.key == "seed" && !self.is_variant
    }

    pub fn plain(&self) -> String {
        self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned)
    }

    /// The key without the `settings.` that most have.
    pub fn short_key(&self) -> &str {
        self.key.trim_start_matches("settings.")
    }

    /// For a legend. A variant, an agent or a game names itself.
    pub fn shown(&self) -> String {
        match self.value.as_str() {
            Some(name) => name.to_owned(),
            None => format!("{}={}", self.short_key(), self.value),
        }
    }

    fn is_beside(&self, other: &Self) -> bool {
        self.key == other.key && self.is_variant == other.is_variant
    }
}

impl Run {
    /// The entries as the nested object that the command reads.
    pub fn arguments(&self) -> Map<String, Value> {
        nested(&self.entries)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    /// Every piece of text among its arguments, those in lists too.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let values = self.entries.iter().flat_map(|entry| match &entry.value {
            Value::Array(items) => items.as_slice(),
            value => std::slice::from_ref(value),
        });
        values.filter_map(Value::as_str)
    }

    fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let values = self.entries.iter_mut().flat_map(|entry| match &mut entry.value {
            Value::Array(items) => items.as_mut_slice(),
            value => std::slice::from_mut(value),
        });
        values.filter_map(|value| if let Value::String(text) = value { Some(text) } else { None })
    }

    fn set(&mut self, entry: &Entry) {
        match self.entries.iter_mut().find(|known| known.key == entry.key) {
            Some(known) => *known = entry.clone(),
            None => self.entries.push(entry.clone()),
        }
    }

    /// Puts each label's value where an argument says `{key}`.
    fn fill_in(&mut self) {
        for label in self.labels.clone() {
            let slot = format!("{{{}}}", label.key);
            self.entries.iter_mut().filter(|entry| entry.value == slot).for_each(|entry| {
                entry.value = label.value.clone();
            });
            self.texts_mut().for_each(|text| *text = text.replace(&slot, &label.plain()));
        }
    }
}

fn nested(entries: &[Entry]) -> Map<String, Value> {
    fn put(object: &mut Map<String, Value>, key: &str, value: &Value) {
        let Some((outer, inner)) = key.split_once('.') else {
            object.insert(key.to_owned(), value.clone());
            return;
        };
        if let Value::Object(table) = object.entry(outer).or_insert_with(|| Map::new().into()) {
            put(table, inner, value);
        }
    }
    let mut object = Map::new();
    entries.iter().for_each(|entry| put(&mut object, &entry.key, &entry.value));
    object
}

/// The runs of each step. A step with a mistake has none.
pub(super) fn plan(experiment: &Experiment, mistakes: &mut Vec<LineError>) -> Vec<Vec<Run>> {
    let mut planned: Vec<Vec<Run>> = Vec::new();
    for step in &experiment.steps {
        let makers = experiment.steps.iter().zip(&planned).filter_map(|(earlier, runs)| {
            Some(Maker { name: &earlier.name, player_file: earlier.command.role.player_file?, runs })
        });
        let room = MAX_RUNS - planned.iter().map(Vec::len).sum::<usize>();
        let runs = Planner { step, makers: makers.collect(), room }.runs(experiment.seed);
        planned.push(runs.map_err(|mistake| mistakes.push(mistake)).unwrap_or_default());
    }
    label_shared_files(&experiment.steps, &mut planned);
    planned
}

/// Labels the runs that would write one file: by their own labels, and by their steps' names too if those differ.
fn label_shared_files(steps: &[Step], planned: &mut [Vec<Run>]) {
    let mut writers = BTreeMap::<_, Vec<_>>::new();
    for (step, runs) in steps.iter().zip(planned) {
        for run in runs {
            let file = step.command.role.output_keys.iter().find_map(|key| run.entry(key)?.value.as_str());
            if let Some(file) = file.map(str::to_owned) {
                writers.entry(file).or_default().push((&step.name, run));
            }
        }
    }
    for writers in writers.into_values().filter(|writers| writers.len() > 1) {
        let is_one_step = writers.iter().all(|(step, _)| *step == writers[0].0);
        for (_, run) in writers {
            let parts: Vec<_> = run.id.split('/').skip(usize::from(is_one_step)).collect();
            run.file_label = Some(parts.join("-"));
        }
    }
}

/// An earlier step whose runs make a net or another player.
struct Maker<'a> {
    name: &'a str,
    player_file: &'static str,
    runs: &'a [Run],
}

struct Planner<'a> {
    step: &'a Step,
    makers: Vec<Maker<'a>>,
    room: usize,
}

impl Planner<'_> {
    fn runs(&self, seed: u64) -> Result<Vec<Run>, LineError> {
        let mut runs = Vec::new();
        for mut run in self.combinations()? {
            run.fill_in();
            self.with_nets(run, 0, &mut runs)?;
        }
        let mut taken = BTreeSet::new();
        for run in &mut runs {
            run.fill_in();
            if run.entry("seed").is_none() && (self.step.command.keys)().contains_key("seed") {
                let inherited = run.labels.iter().find(|label| label.is_seed());
                let value = inherited.map_or(seed.into(), |label| label.value.clone());
                run.set(&Entry { key: "seed".into(), value, line: self.step.line });
            }
            let parts = run.labels.iter().map(|label| format!("/{}", slug(&label.shown())));
            let stem = self.step.name.clone() + &parts.collect::<String>();
            let mut names = [stem.clone()].into_iter().chain((2..).map(|copy| format!("{stem}-{copy}")));
            run.id = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        }
        Ok(runs)
    }

    /// Each variant with each value of each sweep.
    fn combinations(&self) -> Result<Vec<Run>, LineError> {
        let step = self.step;
        let base = Run { entries: step.arguments.clone(), ..Run::default() };
        let variant = |Variant { name, changes }: &Variant| {
            let mut run = base.clone();
            changes.iter().for_each(|change| run.set(change));
            run.labels.push(Label { key: step.name.clone(), value: name.as_str().into(), is_variant: true });
            run
        };
        self.allow(step.sweeps.iter().map(Vec::len).fold(step.variants.len().max(1), usize::saturating_mul))?;
        let mut runs: Vec<_> = step.variants.iter().map(variant).collect();
        runs.extend(runs.is_empty().then(|| base.clone()));
        let changes = step.variants.iter().flat_map(|variant| &variant.changes);
        let typed: Vec<_> =
            step.arguments.iter().chain(changes).chain(step.sweeps.iter().flatten()).collect();
        for sweep in &step.sweeps {
            let Entry { key, line, .. } = &sweep[0];
            let slot = format!("{{{key}}}");
            let has_slot = typed.iter().any(|entry| entry.value.to_string().contains(&slot));
            let sets_key = |variant: &&Variant| variant.changes.iter().any(|change| change.key == *key);
            if !has_slot && let Some(Variant { name, .. }) = step.variants.iter().find(sets_key) {
                let message = format!("{} is both swept and set by the variant {}", quote(key), quote(name));
                return Err(LineError::new(*line, message));
            }
            let swept = |run: &Run, entry: &Entry| {
                let mut run = run.clone();
                if !has_slot {
                    run.set(entry);
                }
                run.labels.push(Label { key: key.clone(), value: entry.value.clone(), is_variant: false });
                run
            };
            runs = runs.iter().flat_map(|run| sweep.iter().map(|entry| swept(run, entry))).collect();
        }
        Ok(runs)
    }

    /// Settles each `@name` from the entry at `index` on, and adds the runs that result to `runs`. A list
    /// takes every net of that name at once; any other argument takes them in turn, with their labels.
    fn with_nets(&self, mut run: Run, index: usize, runs: &mut Vec<Run>) -> Result<(), LineError> {
        let Some(Entry { key, value, line }) = run.entries.get(index).cloned() else {
            runs.push(run);
            return self.allow(runs.len());
        };
        if let Value::Array(items) = &value {
            let mut entrants = Vec::new();
            for item in items {
                let nets = self.nets(&key, item, &run.labels, line)?;
                entrants.extend(nets.is_none().then(|| item.clone()));
                for net in nets.into_iter().flatten() {
                    entrants.push(net.value);
                    run.references.push(net.reference);
                }
            }
            run.entries[index].value = entrants.into();
        } else if let Some(nets) = self.nets(&key, &value, &run.labels, line)? {
            return nets.into_iter().try_for_each(|net| {
                let mut run = run.clone();
                run.entries[index].value = net.value;
                run.labels.extend(net.new_labels);
                run.references.push(net.reference);
                self.with_nets(run, index + 1, runs)
            });
        }
        // Skipping ahead keeps the depth of these calls to the number of arguments that name nets.
        let names_a_net = |&next: &usize| run.entries[next].value.to_string().contains('@');
        let next = (index + 1..run.entries.len()).find(names_a_net).unwrap_or(run.entries.len());
        self.with_nets(run, next, runs)
    }

    /// The nets that `value` names and whose labels agree with `labels`, if it names any.
    fn nets(
        &self,
        key: &str,
        value: &Value,
        labels: &[Label],
        line: usize,
    ) -> Result<Option<Vec<NamedNet>>, LineError> {
        let is_whole = self.step.command.role.reference_keys.contains(&key);
        let mention = value.as_str().and_then(|text| Mention::find(text, is_whole));
        let Some(Mention { before, name: typed, after }) = mention else {
            return Ok(None);
        };
        let unknown = |what: &str, typed, choices: &[&str]| LineError {
            line,
            error: text::unknown(what, typed, choices),
        };
        let (name, variant) = typed.split_once('/').map_or((typed, None), |(name, rest)| (name, Some(rest)));
        let Some(maker) = self.makers.iter().find(|maker| maker.name.eq_ignore_ascii_case(name)) else {
            let kinds = Command::steps().filter(|command| command.role.player_file.is_some());
            let kinds: Vec<_> = kinds.map(|command| format!("[[{}]]", command.name)).collect();
            let names: Vec<_> = self.makers.iter().map(|maker| maker.name).collect();
            return Err(unknown(&format!("earlier {} step", kinds.join(" or ")), name, &names));
        };
        let &Maker { name, player_file, runs: trained } = maker;
        let is_pinned = |label: &Label| variant.is_some() && label.is_variant && label.key == name;
        let variant_of =
            |run: &Run| run.labels.iter().find(|label| is_pinned(label)).map(|l| slug(&l.plain()));
        let chosen: Vec<_> = trained.iter().filter(|run| variant_of(run) == variant.map(slug)).collect();
        if let Some(variant) = variant.filter(|_| chosen.is_empty()) {
            let variants: BTreeSet<_> = trained.iter().filter_map(variant_of).collect();
            return Err(unknown(
                "variant",
                variant,
                &variants.iter().map(String::as_str).collect::<Vec<_>>(),
            ));
        }
        let net = |run: &Run| {
            let free = run.labels.iter().filter(|label| !is_pinned(label) && !labels.contains(label));
            let new_labels: Vec<_> = free.cloned().collect();
            let clashes = new_labels.iter().any(|label| labels.iter().any(|own| own.is_beside(label)));
            let value = format!("{before}@{}{after}", run.id).into();
            let reference = Reference { id: run.id.clone(), player_file };
            (!clashes).then_some(NamedNet { reference, value, new_labels })
        };
        let nets: Vec<_> = chosen.iter().filter_map(|run| net(run)).collect();
        if nets.is_empty() && !trained.is_empty() {
            let wanted = text::list(labels.iter().map(Label::shown));
            return Err(LineError::new(line, format!("no run of `@{name}` goes with {}", quote(&wanted))));
        }
        Ok(Some(nets))
    }

    fn allow(&self, runs: usize) -> Result<(), LineError> {
        let message = || format!("this step takes the experiment past the limit of {MAX_RUNS} runs");
        if runs > self.room { Err(LineError::new(self.step.line, message())) } else { Ok(()) }
    }
}

/// One of the nets that an argument names.
struct NamedNet {
    reference: Reference,
    /// The argument, naming this net alone.
    value: Value,
    new_labels: Vec<Label>,
}

/// The `@name` in an agent such as `net:path=@name,sims=0`, with the text on each side of it.
struct Mention<'a> {
    before: &'a str,
    name: &'a str,
    after: &'a str,
}

impl<'a> Mention<'a> {
    /// If `is_whole`, the text must be only the name.
    fn find(text: &'a str, is_whole: bool) -> Option<Self> {
        let (before, rest) = text.split_once('@')?;
        let (name, after) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
        let lead = before.to_lowercase().replace(' ', "");
        let is_reference = if is_whole { lead.is_empty() } else { lead.ends_with("path=") };
        (is_reference && !lead.contains("cmd=")).then_some(Self { before, name: name.trim(), after })
    }
}

/// A label as part of a path and of an agent's name.
fn slug(label: &str) -> String {
    let label = label.to_lowercase();
    let words =
        label.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').map(|word| word.trim_matches('.'));
    let slug: String =
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").chars().take(60).collect();
    if slug.is_empty() { "unnamed".into() } else { slug }
}
