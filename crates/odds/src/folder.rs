//! The folder of `--out`: one question, its shards, its tables and its report.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parlour_core::dominoes::TileSet;
use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_jobs::stored::{Layout, Manifest, RunFolder, Sources};
use parlour_report::Report;
use parlour_storage::files::{self, FolderLock, PendingFile};
use serde_json::json;

use crate::tally::Sums;
use crate::{By, Findings, Question, older};

const JOB: &str = "study of odds";
const SHARDS: &str = "shards";
const RANKED_HANDS: usize = 100;
const LAYOUT: Layout =
    Layout { writes: |name| name != SHARDS, refusal: Error::usage, older: Some(older::QUESTION) };

pub(crate) struct OddsFolder {
    folder: RunFolder,
    _shards: Option<FolderLock>,
}

impl OddsFolder {
    /// Takes a folder that is new, or empty, or was used for the same question with the same `sources`.
    pub fn open(path: &Path, question: &Question, sources: &Sources, context: &Context) -> Result<Self> {
        // Exact results may be grouped in any way afterwards.
        let free: &[_] = if question.games.is_some() { &[] } else { &["seed", "by", "study"] };
        let mut manifest = Manifest::of(JOB, question, free).reading(sources, context)?;
        if let Some(target) = question.to {
            // An older folder binds only the keys that it has, and it never holds a series.
            manifest =
                manifest.formerly(&json!({ "game": format!("{}, in series to {target}", question.game) }));
        }
        let folder = RunFolder::open(path, &LAYOUT, manifest, context)?;
        // The lock clears away a shard that a killed process left half written.
        let shards = Some(path.join(SHARDS)).filter(|shards| shards.exists());
        Ok(Self { folder, _shards: shards.map(|shards| FolderLock::acquire(&shards)).transpose()? })
    }

    pub fn shards(&self) -> PathBuf {
        self.folder.path().join(SHARDS)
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
        files::write(&self.folder.path().join("odds.json"), format!("{json:#}\n"))?;
        let settings = format!("{:#}", json!(findings.question));
        Report {
            title: "Odds",
            seed: findings.question.seed,
            settings: &settings,
            sections: &[findings.section()],
        }
        .write(self.folder.path())?;
        let Some((first, _)) = hands.first() else { return Ok(()) };
        let path = |name: &str| self.folder.path().join(format!("{name}-{}.csv", first.len()));
        for by in By::ALL {
            let mut rows = BTreeMap::<u32, Sums>::new();
            hands.iter().for_each(|(hand, sums)| rows.entry(by.of(*hand)).or_default().merge(sums));
            let rows = rows.iter().map(|(key, sums)| ([key.to_string()], sums));
            write_csv(&path(&format!("by-{by}")), [&by.to_string()], rows)?;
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

fn write_hands<'a>(path: &Path, hands: impl Iterator<Item = &'a (TileSet, Sums)>) -> Result<()> {
    let row = |(hand, sums): &'a (TileSet, Sums)| {
        let [pips, doubles, suits] = [By::Pips, By::Doubles, By::Suits].map(|by| by.of(*hand).to_string());
        ([hand.to_string(), pips, doubles, suits], sums)
    };
    write_csv(path, ["hand", "pips", "doubles", "suits"], hands.map(row))
}

/// A row at a time, since a table of every hand has over a million.
fn write_csv<'a, const KEYS: usize>(
    path: &Path,
    headings: [&str; KEYS],
    rows: impl Iterator<Item = ([String; KEYS], &'a Sums)>,
) -> Result<()> {
    let mut file = PendingFile::create(path)?;
    let write = |mut writer: csv::Writer<_>| -> csv::Result<()> {
        writer.write_record(headings.into_iter().chain(["deals", "wins", "draws", "losses"]))?;
        for (keys, sums) in rows {
            let [wins, draws, losses, _] = sums.totals().map(|total| total.to_string());
            writer.write_record(keys.into_iter().chain([sums.deals.to_string(), wins, draws, losses]))?;
        }
        Ok(writer.flush()?)
    };
    write(csv::Writer::from_writer(&mut file)).map_err(|cause| Error::file("write", path, cause))?;
    file.commit()
}
