//! Reading a finished run of version 1, which has no manifest and no figures of its own.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use parlour_core::Spec;
use parlour_jobs::Context;
use parlour_report::older::OlderSection;
use parlour_report::{Cell, Estimate};
use parlour_selfplay::EARLIER_SELF;
use parlour_storage::files;
use serde_json::Value;

use super::plan::Run;
use crate::Output;

/// The run's output, and whether the user's files that it names are as they were.
pub(super) fn load(path: &Path, run: &Run, context: &Context) -> Option<(Output, bool)> {
    let bytes = files::read(path, 1 << 30).ok()?;
    let (_version, inputs, json, sections): (String, u64, String, Vec<OlderSection>) =
        postcard::from_bytes(&bytes).ok()?;
    let json: Value = serde_json::from_str(&json).ok()?;
    let is_current = hash_of_files(run, context).is_none_or(|hash| hash == inputs);
    Some((
        with_figures(Output::of(json.clone(), sections.into_iter().map(Into::into).collect()), &json),
        is_current,
    ))
}

/// Rust may change this hash. A run that names files is then done again, which is the safe mistake.
fn hash_of_files(run: &Run, context: &Context) -> Option<u64> {
    let direct = ["config", "from", "openings"].iter().filter_map(|key| run.entry(key)?.value.as_str());
    let mut copy = run.clone();
    let of_agents = copy.texts().filter_map(|text| Some(text.parse::<Spec>().ok()?.text("path")?.into()));
    let paths: Vec<_> = direct.map(PathBuf::from).chain(of_agents).filter(|path| path.exists()).collect();
    let mut hash = DefaultHasher::new();
    (run.arguments(), &context.files).hash(&mut hash);
    for path in &paths {
        files::read(path, 1 << 28)
            .map_err(|_| path.metadata().and_then(|file| file.modified()).ok())
            .hash(&mut hash);
    }
    (!paths.is_empty()).then(|| hash.finish())
}

fn with_figures(output: Output, json: &Value) -> Output {
    if json.get("ratings").is_some() {
        return output;
    }
    let estimate = |result: &Value, key: &str| {
        let interval = serde_json::from_value::<[f64; 2]>(result[format!("{key}_ci")].clone()).ok();
        Some(Estimate::from((result[key].as_f64()?, interval)))
    };
    let last = json["scores"]
        .as_array()
        .and_then(|scores| scores.iter().rfind(|score| score["opponent"] != EARLIER_SELF));
    let main = last
        .and_then(|last| {
            Some((format!("Score against {}", last["opponent"].as_str()?), estimate(last, "score")?))
        })
        .or_else(|| Some(("Score".into(), estimate(json, "score")?)))
        .or_else(|| Some(("Chance of winning".into(), estimate(json, "win")?)));
    let headings: &[&str] = match json.get("deals") {
        Some(_) => &["Deals", "Draw", "Loss", "Blocked"],
        None => &["Elo", "Games", "Seconds", "Wins", "Draws", "Losses", "Faults"],
    };
    let column = |heading: &&'static str| {
        let figure = estimate(json, &heading.to_lowercase())?;
        Some((
            *heading,
            match *heading {
                "Draw" | "Loss" | "Blocked" => Cell::percent(figure.value),
                "Elo" | "Seconds" => Cell::number(figure, 1),
                _ => Cell::count(figure.value as u64),
            },
        ))
    };
    output.compared_by(main, headings.iter().filter_map(column))
}
