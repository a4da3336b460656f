//! Finished runs as release 0.1.0 wrote them, in postcard with no checksum. They are read, and never rewritten.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use parlour_core::Spec;
use parlour_jobs::Context;
use parlour_jobs::stored::FIRST_RELEASE;
use parlour_report::metrics::EARLIER_SELF;
use parlour_report::older::{OlderCell, OlderSection};
use parlour_report::{Cell, Estimate, Figure, Qualification, Qualifications};
use parlour_storage::files;
use serde::Deserialize;
use serde_json::Value;

use super::plan::Run;
use crate::Output;
use crate::output::Headline;

const VERSION_2: &[u8] = b"parlour finished run 2\n";

#[derive(Deserialize)]
struct Version1 {
    release: String,
    inputs: u64,
    json: String,
    sections: Vec<OlderSection>,
}

#[derive(Deserialize)]
struct Version2 {
    json: String,
    sections: Vec<OlderSection>,
    main: Option<(String, Estimate)>,
    columns: Vec<(String, OlderCell)>,
}

pub(super) struct OlderRun {
    pub output: Output,
    /// In version 1, which had no manifest, a hash of the run's inputs.
    inputs: Option<u64>,
}

impl OlderRun {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        if let Some(body) = bytes.strip_prefix(VERSION_2) {
            let stored: Version2 = postcard::from_bytes(body).ok()?;
            let mut output = output(&stored.json, stored.sections, |_| stored.main)?;
            output.figures.columns =
                stored.columns.into_iter().map(|(name, cell)| (name, cell.into())).collect();
            return Some(Self { output, inputs: None });
        }
        let stored =
            postcard::from_bytes(bytes).ok().filter(|stored: &Version1| stored.release == FIRST_RELEASE)?;
        let output = output(&stored.json, stored.sections, main_in)?;
        let columns = columns_in(&output.json);
        Some(Self { output: output.with_columns(columns), inputs: Some(stored.inputs) })
    }

    /// Whether its figures are the `published` ones of `results.json`, which stand in for a checksum.
    pub fn agrees_with(&self, published: &Value) -> bool {
        let mut keys = self.output.json.as_object().into_iter().flatten();
        keys.all(|(key, value)| {
            key == "qualifications" || published.get(key).is_none_or(|same| same == value)
        })
    }

    /// Whether the user's files that a run of version 1 names have changed. Rust may change the hash, and such a
    /// run is then done again, which is the safe mistake.
    pub fn has_other_files(&self, run: &Run, context: &Context) -> bool {
        let direct = ["config", "from", "openings"].iter().filter_map(|key| run.entry(key)?.value.as_str());
        let of_agents = run.texts().filter_map(|text| Some(text.parse::<Spec>().ok()?.text("path")?.into()));
        let paths: Vec<_> = direct.map(PathBuf::from).chain(of_agents).filter(|path| path.exists()).collect();
        let mut hash = DefaultHasher::new();
        (run.arguments(), &context.files).hash(&mut hash);
        for path in &paths {
            let modified = |_| path.metadata().and_then(|file| file.modified()).ok();
            files::read(path, 1 << 28).map_err(modified).hash(&mut hash);
        }
        !paths.is_empty() && self.inputs.is_some_and(|inputs| inputs != hash.finish())
    }
}

fn output(
    json: &str,
    sections: Vec<OlderSection>,
    main: impl FnOnce(&Value) -> Option<(String, Estimate)>,
) -> Option<Output> {
    let json: Value = serde_json::from_str(json).ok()?;
    let (main, qualifications) = (main(&json), qualifications_in(&json));
    let mut output = Output::of(json, sections.into_iter().map(Into::into).collect());
    output.figures.main = main.map(|(measure, estimate)| Headline {
        is_score: measure.starts_with("Score"),
        measure,
        figure: Figure::from(estimate),
    });
    output.qualify(&qualifications);
    Some(output)
}

/// The figures had no qualifications, but their JSON told of most.
fn qualifications_in(json: &Value) -> Qualifications {
    let mut found = Qualifications::from(Qualification::Forfeits(json["faults"].as_u64().unwrap_or(0)));
    found.extend((json["lower_bound"] == true).then_some(Qualification::LowerBound));
    let of_match = [0, 1].map(|role| (&json["sees_all"][role], &json["agents"][role]));
    for (sees_all, agent) in of_match.into_iter().chain([(&json["sees_all"], &json["agent"])]) {
        if *sees_all == true {
            found.add(Qualification::AllHandsSeen(agent.as_str().unwrap_or("an agent").into()));
        }
    }
    found
}

fn estimate_in(json: &Value, key: &str) -> Option<Estimate> {
    let interval = serde_json::from_value(json[format!("{key}_ci")].clone()).ok();
    Some(Estimate { value: json[key].as_f64()?, interval })
}

/// Version 1 kept no figures of its own.
fn main_in(json: &Value) -> Option<(String, Estimate)> {
    let mut scores = json["scores"].as_array().into_iter().flatten();
    match scores.rfind(|score| score["opponent"] != EARLIER_SELF) {
        Some(last) => {
            Some((format!("Score against {}", last["opponent"].as_str()?), estimate_in(last, "score")?))
        }
        None if json.get("win").is_some() => Some(("Chance of winning".into(), estimate_in(json, "win")?)),
        None => Some(("Score".into(), estimate_in(json, "score")?)),
    }
}

fn columns_in(json: &Value) -> Vec<(&'static str, Cell)> {
    let headings: &[&str] = match (json.get("ratings"), json.get("deals")) {
        (Some(_), _) => &[],
        (_, Some(_)) => &["Deals", "Draw", "Loss", "Blocked"],
        _ => &["Elo", "Games", "Seconds", "Wins", "Draws", "Losses", "Faults"],
    };
    let column = |&heading: &&'static str| {
        let estimate = estimate_in(json, &heading.to_lowercase())?;
        let cell = match heading {
            "Draw" | "Loss" | "Blocked" => Cell::percent(estimate.value),
            "Elo" | "Seconds" => Cell::number(estimate, 1),
            _ => Cell::count(estimate.value as u64),
        };
        Some((heading, cell))
    };
    headings.iter().filter_map(column).collect()
}
