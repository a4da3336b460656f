//! All that a job's result depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use parlour_core::{Error, Result};
use parlour_storage::files;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::change::Change;
use super::sources::{Sources, fingerprint, fingerprint_file};
use crate::{Context, keys};

/// The version of this release, as stored work records it.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// The version of the releases that recorded none.
pub const FIRST_RELEASE: &str = "0.1.0";
pub(super) const FORMAT: u64 = 2;
const MAX_FILE: u64 = 64 << 20;
/// The games that an outside agent plays to be known by, in a job that stores no games of its own.
const TRIAL_GAMES: usize = 6;

type Fingerprints = BTreeMap<String, String>;

/// A job's inputs: every key of its spec that it has not named as free, its files, and its agents.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    pub(super) format: u64,
    #[serde(default = "first_release")]
    pub(super) release: String,
    pub(super) job: String,
    pub(super) settings: Map<String, Value>,
    pub(super) files: Fingerprints,
    pub(super) local_files: Fingerprints,
    #[serde(default)]
    agents: Vec<KnownAgent>,
    #[serde(skip)]
    sources: Sources,
    #[serde(skip)]
    former_settings: Option<Map<String, Value>>,
    #[serde(skip)]
    inherited: Vec<String>,
    #[serde(skip)]
    stores_games: bool,
    /// Why the spec could not be serialised. It would then bind nothing.
    #[serde(skip)]
    fault: Option<Error>,
}

#[derive(Clone, Serialize, Deserialize)]
struct KnownAgent {
    spec: String,
    /// The digests of an outside agent's trial games.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    trials: Vec<u64>,
}

fn first_release() -> String {
    FIRST_RELEASE.to_owned()
}

impl Manifest {
    /// The manifest of a `job`, which is a noun such as "training run". Every key of `spec` binds except the `free`
    /// ones, which may change when the job resumes. A key within another is written `settings.games`.
    pub fn of(job: &str, spec: &impl Serialize, free: &[&str]) -> Self {
        let mut settings = Map::new();
        flatten("", keys::of(spec), free, &mut settings);
        let fault = serde_json::to_value(spec).err();
        let fault = fault.map(|cause| Error::usage(format!("the {job} cannot be stored: {cause}")));
        Self { format: FORMAT, release: RELEASE.into(), job: job.into(), settings, fault, ..Self::default() }
    }

    /// Adds the fingerprints of the job's files and scripts, and its agents.
    pub fn reading(mut self, sources: &Sources, context: &Context) -> Result<Self> {
        let lists = [(&mut self.files, &sources.files), (&mut self.local_files, &sources.local_files)];
        for (known, paths) in lists {
            for path in BTreeSet::from_iter(paths) {
                known.insert(path.to_string_lossy().into_owned(), fingerprint_file(path, context)?);
            }
        }
        self.files.extend(
            sources.scripts.iter().map(|(name, script)| (format!("the game {name}"), script.clone())),
        );
        for agent in &sources.agents {
            if let Some(net) = agent.net() {
                self.files.insert(format!("the net in {}", agent.spec()), net?);
            }
            self.agents.push(KnownAgent { spec: agent.spec().to_owned(), trials: Vec::new() });
            self.sources.agents.push(agent.clone());
        }
        Ok(self)
    }

    /// Notes that this call leaves `key` as the stored work has it, whatever that is.
    #[must_use]
    pub fn inheriting(mut self, key: &str) -> Self {
        self.inherited.push(key.to_owned());
        self
    }

    /// Gives the settings as release 0.1.0 wrote them, where those had other keys or values than the spec has.
    #[must_use]
    pub fn formerly(self, settings: &impl Serialize) -> Self {
        Self { former_settings: Some(keys::of(settings)), ..self }
    }

    /// Notes that the job [compares](super::compare) its agents with its own stored games, so they play no trials.
    #[must_use]
    pub fn storing_games(self) -> Self {
        Self { stores_games: true, ..self }
    }

    /// The keys that bind, with their values.
    pub fn settings(&self) -> &Map<String, Value> {
        &self.settings
    }

    /// The release that began the work, if it is not this one.
    pub fn earlier_release(&self) -> Option<&str> {
        (self.release != RELEASE).then_some(&self.release)
    }

    /// The first way in which this job differs from the `stored` one. Outside agents are made to play.
    pub fn change_from(&self, stored: &Self, context: &Context) -> Result<Option<Change>> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let is_older = stored.format < FORMAT;
        let settings = self.former_settings.as_ref().filter(|_| is_older).unwrap_or(&self.settings);
        let mut keys = stored.settings.keys().chain(settings.keys());
        // Format 1 left out what a call inherited, so it binds only what both name.
        let binds = |key: &String| {
            !self.inherited.contains(key)
                && (!is_older || stored.settings.contains_key(key) && settings.contains_key(key))
        };
        let setting = keys.find_map(|key| {
            let [old, new] = [&stored.settings, settings].map(|keys| keys.get(key).unwrap_or(&Value::Null));
            (binds(key) && old != new).then(|| Change::setting(key, old, new))
        });
        let [old_agents, agents] = [stored, self].map(Self::agent_specs);
        // A file that both name comes first, since a setting may only be its checksum.
        let edited = differing(&stored.files, &self.files, true).first().cloned();
        if let Some(change) = edited.map(Change::File).or(setting) {
            return Ok(Some(change));
        } else if !is_older && old_agents != agents {
            return Ok(Some(Change::setting("agents", &old_agents, &agents)));
        } else if let Some(path) = differing(&stored.files, &self.files, is_older).into_iter().next() {
            return Ok(Some(Change::File(path)));
        }
        let local_files = differing(&stored.local_files, &self.local_files, is_older);
        if let Some(path) = self.without_outputs(local_files, context)?.into_iter().next() {
            return Ok(Some(Change::LocalFile(path)));
        }
        for (agent, known) in self.sources.agents.iter().zip(&stored.agents) {
            if let Some(change) = agent.compare(&known.trials, context)?.change(agent.name(), context) {
                return Ok(Some(change));
            }
        }
        Ok(None)
    }

    /// Those of `paths` that no outside agent writes to while it plays a game. The others are logs, and no inputs.
    pub(super) fn without_outputs(&self, paths: Vec<String>, context: &Context) -> Result<Vec<String>> {
        let stamp = |path: &String| {
            let file = Path::new(path).metadata().ok()?;
            Some((file.len(), file.modified().ok()))
        };
        let before: Vec<_> = paths.iter().map(stamp).collect();
        for agent in self.sources.agents.iter().filter(|agent| !paths.is_empty() && agent.is_outside(context))
        {
            agent.play(1, context)?;
        }
        let untouched = paths.into_iter().zip(before).filter(|(path, before)| stamp(path) == *before);
        Ok(untouched.map(|(path, _)| path).collect())
    }

    fn agent_specs(&self) -> Value {
        self.agents.iter().map(|agent| agent.spec.as_str()).collect()
    }

    /// A digest of the inputs, which ties a journal or a checkpoint to them.
    pub(super) fn identity(&self) -> String {
        let inputs = json!([self.job, self.settings, self.files, self.local_files, self.agents]);
        fingerprint(inputs.to_string().as_bytes())
    }

    /// The manifest in the file at `path`, if there is one.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        match serde_json::from_str::<Self>(&files::read_text(path, MAX_FILE)?) {
            Ok(manifest) if (1..=FORMAT).contains(&manifest.format) => Ok(Some(manifest)),
            _ => Err(Error::file("read", path, format_args!("it is damaged, or of a format after {FORMAT}"))),
        }
    }

    /// Writes it as JSON, for work that is about to begin. First its outside agents play their trial games.
    pub fn write(&mut self, path: &Path, context: &Context) -> Result<()> {
        self.fault.clone().map_or(Ok(()), Err)?;
        for (agent, known) in self.sources.agents.iter().zip(&mut self.agents) {
            if !self.stores_games && agent.is_outside(context) {
                known.trials = agent.play(TRIAL_GAMES, context)?;
            }
        }
        files::write(path, format!("{:#}\n", json!(self)))
    }

    /// Makes this the manifest of work that release 0.1.0 began, and that `stored` describes.
    pub(super) fn succeed(&mut self, stored: &Self) {
        self.release.clone_from(&stored.release);
        let inherited = stored.settings.iter().filter(|(key, _)| self.inherited.contains(key));
        self.settings.extend(inherited.map(|(key, value)| (key.clone(), value.clone())));
    }
}

fn flatten(prefix: &str, keys: Map<String, Value>, free: &[&str], flat: &mut Map<String, Value>) {
    for (key, value) in keys {
        let key = format!("{prefix}{key}");
        match value {
            _ if free.contains(&key.as_str()) => {}
            Value::Object(inner) => flatten(&format!("{key}."), inner, free, flat),
            value => drop(flat.insert(key, value)),
        }
    }
}

/// The paths whose fingerprints differ. Unless `only_common`, so does a path that one side lacks.
fn differing(old: &Fingerprints, new: &Fingerprints, only_common: bool) -> Vec<String> {
    let counts = |path: &String| !only_common || old.contains_key(path) && new.contains_key(path);
    let paths = BTreeSet::from_iter(old.keys().chain(new.keys()));
    paths.into_iter().filter(|&path| counts(path) && old.get(path) != new.get(path)).cloned().collect()
}
