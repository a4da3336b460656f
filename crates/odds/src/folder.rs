//! The folder of `--out`: one question, its shards, its tables and its report.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parlour_core::dominoes::TileSet;
use parlour_core::files::{self, FolderLock, PendingFile};
use parlour_core::{Error, Result};
use parlour_report::Report;
use serde_json::{Value, json};

use crate::tally::Sums;
use crate::{By, Findings, Question};

const VERSION: u64 = 1;
const QUESTION_FILE: &str = "question.json";
const SHARDS: &str = "shards";
const RANKED_HANDS: usize = 100;

pub(crate) struct Folder {
    path: PathBuf,
    _locks: Vec<FolderLock>,
}

impl Folder {
    /// Takes a folder that is new, or empty, or was used for the same question.
    pub fn open(path: &Path, question: &Question) -> Result<Self> {
        let (asked, file) = (identity(question), path.join(QUESTION_FILE));
        let is_foreign = |name: &str| !name.starts_with('.') && name != SHARDS;
        let mut entries = path.read_dir().into_iter().flatten().flatten();
        if !file.exists() && entries.any(|entry| is_foreign(&entry.file_name().to_string_lossy())) {
            return Err(Error::usage(format!(
                "{} holds other files: choose a new or empty folder",
                path.display()
            )));
        }
        let mut locks = vec![FolderLock::acquire(path)?];
        if file.exists() {
            check_same(&asked, &file)?;
        } else {
            files::write(&file, format!("{asked:#}\n"))?;
        }
        // The lock also clears away a shard that a killed process left half written.
        let shards = Some(path.join(SHARDS)).filter(|shards| shards.exists());
        locks.extend(shards.map(|shards| FolderLock::acquire(&shards)).transpose()?);
        Ok(Self { path: path.to_owned(), _locks: locks })
    }

    pub fn shards(&self) -> PathBuf {
        self.path.join(SHARDS)
    }

    /// Writes the findings, and the tables of `hands` if every hand's odds are known.
    pub fn write(
        &self,
        findings: &Findings,
        hands: &[(TileSet, Sums)],
        solving: Option<Duration>,
    ) -> Result<()> {
        let mut json = findings.json();
        solving.inspect(|time| json["cpu_seconds"] = json!(time.as_secs_f64()));
        files::write(&self.path.join("odds.json"), format!("{json:#}\n"))?;
        let settings = format!("{:#}", json!(findings.question));
        Report {
            title: "Odds",
            seed: findings.question.seed,
            settings: &settings,
            sections: &[findings.section()],
        }
        .write(&self.path)?;
        let Some((first, _)) = hands.first() else { return Ok(()) };
        let path = |name: &str| self.path.join(format!("{name}-{}.csv", first.len()));
        for by in By::ALL {
            let mut rows = BTreeMap::<u32, Sums>::new();
            hands.iter().for_each(|(hand, sums)| rows.entry(by.of(*hand)).or_default().merge(sums));
            write_csv(
                &path(&format!("by-{by}")),
                &by.to_string(),
                rows.iter().map(|(key, sums)| (key.to_string(), sums)),
            )?;
        }
        let mut ranked: Vec<_> = hands.iter().collect();
        write_hands(&path("by-hand"), ranked.iter().copied())?;
        // The bits of numbers that are not negative rise with them.
        ranked.sort_by_cached_key(|(_, sums)| {
            [0, 1].map(|verdict| (sums.totals()[verdict] / sums.deals as f64).to_bits())
        });
        write_hands(&path("worst"), ranked.iter().copied().take(RANKED_HANDS))?;
        write_hands(&path("best"), ranked.iter().copied().rev().take(RANKED_HANDS))
    }
}

/// What must be the same for results to share a folder. Exact results may be grouped in any way afterwards.
fn identity(question: &Question) -> Value {
    let exact = || Question { seed: 0, by: None, study: false, ..question.clone() };
    let mut identity = json!(if question.games.is_some() { question.clone() } else { exact() });
    identity["version"] = json!(VERSION);
    identity
}

fn check_same(asked: &Value, file: &Path) -> Result<()> {
    const MAX_BYTES: u64 = 1 << 20;
    let kept: Value = serde_json::from_str(&files::read_text(file, MAX_BYTES)?)
        .map_err(|cause| Error::file("read", file, cause))?;
    match asked.as_object().into_iter().flatten().find(|&(key, value)| &kept[key] != value) {
        None => Ok(()),
        Some((key, value)) => Err(Error::usage(format!(
            "{} has {key} {}, not {value}: choose another folder for another question",
            file.display(),
            kept[key]
        ))),
    }
}

fn write_hands<'a>(path: &Path, hands: impl Iterator<Item = &'a (TileSet, Sums)>) -> Result<()> {
    let row = |(hand, sums): &'a (TileSet, Sums)| {
        let [pips, doubles, suits] = By::ALL.map(|by| by.of(*hand));
        (format!("\"{hand}\",{pips},{doubles},{suits}"), sums)
    };
    write_csv(path, "hand,pips,doubles,suits", hands.map(row))
}

fn write_csv<'a>(
    path: &Path,
    heading: &str,
    mut rows: impl Iterator<Item = (String, &'a Sums)>,
) -> Result<()> {
    let mut file = PendingFile::create(path)?;
    let written = writeln!(file, "{heading},deals,wins,draws,losses").and_then(|()| {
        rows.try_for_each(|(key, sums)| {
            let [wins, draws, losses, _] = sums.totals();
            writeln!(file, "{key},{},{wins},{draws},{losses}", sums.deals)
        })
    });
    written.map_err(|cause| Error::file("write", path, cause))?;
    file.commit()
}
