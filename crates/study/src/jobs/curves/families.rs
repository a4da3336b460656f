//! Which runs are seeds of one another, and what to call them.

use std::path::{Component, Path, PathBuf};

use parlour_core::{Error, Result, text};
use parlour_jobs::Context;
use parlour_jobs::stored::{FIRST_RELEASE, MANIFEST, Manifest};
use parlour_net::{LARGEST_FILE, Net};
use parlour_report::metrics::{self, EARLIER_SELF, MetricsRow};
use parlour_selfplay::{LATEST, START};
use parlour_storage::decoding;
use serde_json::{Map, Value};

use crate::grouping::grouped;

/// One run's folder.
pub(super) struct TrainedRun {
    path: PathBuf,
    kind: Kind,
    /// Its scores against fixed opponents.
    rows: Vec<MetricsRow>,
}

/// All that runs must share to be averaged.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Kind {
    /// The parts of the folder's path, without the seed.
    path: Vec<String>,
    pub settings: Map<String, Value>,
    /// The release that trained it, if that is not this one.
    pub release: Option<String>,
}

/// The runs that differ only in their seed.
pub(super) struct Family {
    pub name: String,
    pub kind: Kind,
    pub seeds: Vec<Vec<MetricsRow>>,
}

impl TrainedRun {
    pub fn read(path: &Path, context: &Context) -> Result<Self> {
        if path.is_file() {
            return Err(Error::usage(format!("{} is a file; give the folder of a run", path.display())));
        }
        let file = path.join(metrics::FILE);
        let text = decoding::decode(&context.read(&file, metrics::MAX_BYTES)?);
        let mut rows = metrics::read(&text).map_err(|cause| Error::file("read", &file, cause))?;
        // Each run has its own earlier self, so scores against it cannot be compared.
        rows.retain(|row| row.score.is_some() && !row.opponent.eq_ignore_ascii_case(EARLIER_SELF));
        if rows.is_empty() {
            return Err(Error::file("plot", &file, "it has no `score` against a fixed opponent"));
        }
        Ok(Self { path: path.to_owned(), kind: Kind::of(path, context)?, rows })
    }
}

impl Kind {
    fn of(run: &Path, context: &Context) -> Result<Self> {
        let read = |name: &str| {
            let path = run.join(name);
            let is_there = context.files.contains_key(&path) || path.exists();
            is_there.then(|| context.read(&path, LARGEST_FILE)).transpose()
        };
        let weights = || context.files.get(run).map_or_else(|| read(LATEST), |held| Ok(Some(held.clone())));
        // An experiment's `@ID` is no path on the disk.
        let whole = std::path::absolute(run).ok().filter(|_| !context.files.contains_key(run));
        let mut kind = Self { path: without_seed(whole.as_deref().unwrap_or(run)), ..Self::default() };
        // Another trainer's folder may have files of these names that are not ours.
        if let Some(manifest) =
            read(MANIFEST)?.and_then(|json| serde_json::from_slice::<Manifest>(&json).ok())
        {
            kind.settings.clone_from(manifest.settings());
            kind.release = manifest.earlier_release().map(str::to_owned);
        } else if let Some(net) = weights()?.and_then(|bytes| Net::from_bytes(&bytes).ok()) {
            // The first release wrote no manifest.
            kind.settings = net.origin.settings;
            kind.settings.insert("game".into(), net.origin.game.into());
            kind.release = Some(FIRST_RELEASE.into());
        }
        kind.settings.shift_remove("seed");
        // After its kind comes a checksum, which differs from seed to seed.
        if let Some(Value::String(start)) = kind.settings.get_mut(START) {
            start.truncate(start.find(' ').unwrap_or(start.len()));
        }
        Ok(kind)
    }

    /// The last `parts` of its path. An experiment's run keeps its whole name.
    fn ending(&self, parts: usize) -> String {
        match self.path.first().filter(|first| first.starts_with('@')) {
            Some(_) if parts == 1 => self.path.join("/")[1..].to_owned(),
            Some(_) => self.path.join("/"),
            None => self.path[self.path.len().saturating_sub(parts)..].join("/"),
        }
    }

    /// As much of its path as sets it apart from `all`, and the settings that do so where its path cannot.
    fn name(&self, all: &[Self]) -> String {
        let (alike, others): (Vec<_>, Vec<_>) = all.iter().partition(|other| other.path == self.path);
        let is_enough = |&parts: &usize| others.iter().all(|other| other.ending(parts) != self.ending(parts));
        let name = self.ending((1..=self.path.len()).find(is_enough).unwrap_or(usize::MAX));
        let differs = |(key, value): &(&String, &Value)| {
            alike.iter().any(|other| other.release == self.release && other.settings.get(*key) != Some(value))
        };
        let shown = |(key, value): (&String, &Value)| {
            format!(
                "{}={}",
                key.trim_start_matches("settings."),
                value.as_str().unwrap_or(&value.to_string())
            )
        };
        // The defaults of most settings follow from the game.
        let game = self.settings.iter().filter(differs).find(|(key, _)| *key == "game");
        match game.map_or_else(|| text::list(self.settings.iter().filter(differs).map(shown)), shown) {
            settings if settings.is_empty() => name,
            settings => format!("{name} ({settings})"),
        }
    }
}

/// The parts of a path, without any such as `seed2` and without endings such as `-seed-2`.
fn without_seed(path: &Path) -> Vec<String> {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
    let stem = |name: &str| {
        let before_digits = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let stem = before_digits.trim_end_matches(['-', '_', '=']).strip_suffix("seed");
        let stem = stem.filter(|_| before_digits.len() < name.len());
        stem.map_or(name, |stem| stem.trim_end_matches(['-', '_'])).to_owned()
    };
    names.map(|name| stem(&name.as_os_str().to_string_lossy())).filter(|stem| !stem.is_empty()).collect()
}

pub(super) fn families(runs: Vec<TrainedRun>, context: &Context) -> Vec<Family> {
    let mut distinct: Vec<TrainedRun> = Vec::new();
    for run in runs {
        match distinct.iter().find(|known| known.kind == run.kind && known.rows == run.rows) {
            Some(known) => {
                let (copy, first) = (run.path.display(), known.path.display());
                context.warn(&format!("{copy} holds the same run as {first}, which is counted once"));
            }
            None => distinct.push(run),
        }
    }
    let groups = grouped(distinct.into_iter().map(|run| (run.kind, run.rows)));
    let kinds: Vec<_> = groups.iter().map(|(kind, _)| kind.clone()).collect();
    groups.into_iter().map(|(kind, seeds)| Family { name: kind.name(&kinds), kind, seeds }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_named_by_as_much_of_its_path_as_sets_it_apart() {
        let paths = ["a/big/net-seed-1", "a/small/seed_2/net", "b/linseed", "@linseed/seed-1", "c/ours"];
        let kinds = paths.map(|path| Kind { path: without_seed(path.as_ref()), ..Kind::default() });
        let names = kinds.each_ref().map(|kind| kind.name(&kinds));
        assert_eq!(names, ["big/net", "small/net", "b/linseed", "@linseed", "ours"]);
    }
}
