//! The files of a run.

use std::path::{Path, PathBuf};

use parlour_agents::Roster;
use parlour_core::{Error, Game, Result, text};
use parlour_jobs::Context;
use parlour_jobs::stored::{self, Checkpoint, Layout, Manifest, OlderState, Restored, RunFolder, Sources};
use parlour_net::{LARGEST_FILE, Net};
use parlour_report::metrics;
use parlour_storage::files;
use serde_json::{Map, Value, json};

use crate::checkpoint::{self, ENVELOPE, Header};
use crate::older::OlderCheckpoint;
use crate::{Measurement, Plan, SelfPlay, Settings, Start, Trainer};

/// The weights file of a run.
pub const LATEST: &str = "latest.safetensors";
/// The key of a manifest, and of its errors, that says what the run started from.
pub const START: &str = "a start from";
const KEPT_NETS: &str = "checkpoints";
const OPPONENTS: &str = "opponents";
const LAYOUT: Layout = Layout {
    writes: |name| [LATEST, metrics::FILE, KEPT_NETS, OPPONENTS, "report.html"].contains(&name),
    refusal: Error::failure,
    older: Some(OlderState { file: Checkpoint::FILE, settings: inputs_in_checkpoint }),
};

/// The checkpoint is the truth, and the other files are written from it.
pub(crate) struct TrainingFolder {
    folder: RunFolder,
    checkpoint: Checkpoint,
    /// The net in the weights file. Matches know it by that file's bytes, so only another net may replace it.
    published: Option<Net>,
}

/// A run as its checkpoint has it.
pub(crate) struct Progress {
    pub header: Header,
    pub trainer: Trainer,
}

/// The seed and settings of the run in `folder`, if there is one and it is of `game`.
pub fn settings_in(game: &impl Game, folder: &Path) -> Result<Option<(u64, Settings)>> {
    let header = header_in(folder)?.filter(|header| header.game == game.to_string());
    Ok(header.map(|header| (header.seed, header.settings)))
}

fn header_in(folder: &Path) -> Result<Option<Header>> {
    let header = Checkpoint::peek(folder, ENVELOPE).and_then(|restored| {
        let header = match restored {
            Restored::Nothing => return Ok(None),
            Restored::State(state) => checkpoint::header(&state),
            Restored::Older(bytes) => OlderCheckpoint::open(&bytes).map(|older| older.header),
        };
        header.map(Some).map_err(|cause| unreadable(folder, cause))
    });
    let advice = "to continue from the run's weights, start a new run with --from";
    header.map_err(|cause| Error::failure(format!("{cause}; {advice}")))
}

fn unreadable(folder: &Path, cause: Error) -> Error {
    Error::file("read", &folder.join(Checkpoint::FILE), cause)
}

/// All that decides a run's weights, but for its tables.
fn inputs(game: &str, seed: u64, settings: &Settings, start: Option<String>) -> Map<String, Value> {
    let mut inputs = Map::from_iter([("game".into(), json!(game)), ("seed".into(), json!(seed))]);
    inputs.extend(settings.binding());
    inputs.extend(start.map(|start| (START.into(), json!(start))));
    inputs
}

fn weights_named(checksum: Option<u32>) -> String {
    checksum.map_or("random weights".into(), |sum| format!("weights {sum:08x}"))
}

/// The settings that the checkpoint at `path` gives a folder with no manifest of the present format.
fn inputs_in_checkpoint(path: &Path) -> Result<Value> {
    let folder = path.parent().unwrap_or(path);
    let Some(header) = header_in(folder)? else { return Ok(json!({})) };
    // A checkpoint knows the weights that records taught, and only a manifest knows the records.
    let is_named =
        RunFolder::manifest_in(folder)?.is_some_and(|stored| stored.settings().contains_key(START));
    let start = (!is_named).then(|| weights_named(header.start));
    Ok(inputs(&header.game, header.seed, &header.settings, start).into())
}

/// Whether the run in `folder` has no manifest, so that all that is known of its start is that it was not random.
fn has_unknown_start(folder: &Path) -> Result<bool> {
    Ok(RunFolder::manifest_in(folder)?.is_none()
        && header_in(folder)?.is_some_and(|header| header.start.is_some()))
}

fn manifest<G: Roster>(plan: &Plan<G>, context: &Context) -> Result<Manifest> {
    let SelfPlay { game, seed, settings, .. } = &plan.selfplay;
    let start = match &plan.start {
        None => weights_named(None),
        Some(Start::Weights { checksum, .. }) => weights_named(Some(*checksum)),
        Some(Start::Records(path)) => {
            format!("records {:.8}", stored::fingerprint_file(path, context)?)
        }
    };
    let inputs = |start| inputs(&game.to_string(), *seed, settings, start);
    let sources = Sources::of(game, []).and_local_files(settings.tables());
    let manifest = Manifest::of("training run", &inputs(Some(start)), &[]).reading(&sources, context)?;
    Ok(match plan.start {
        None if plan.folder.join(Checkpoint::FILE).exists() => manifest.inheriting(START),
        Some(Start::Records(_)) if has_unknown_start(&plan.folder)? => manifest.formerly(&inputs(None)),
        _ => manifest,
    })
}

impl TrainingFolder {
    /// Takes the folder for the run of `plan`, and returns it with what that has done so far.
    pub fn open<G: Roster>(plan: &Plan<G>, context: &Context) -> Result<(Self, Option<Progress>)> {
        let folder = RunFolder::open(&plan.folder, &LAYOUT, manifest(plan, context)?, context)?;
        let (checkpoint, restored) = Checkpoint::open(&folder, ENVELOPE, &[LATEST])?;
        let latest = plan.folder.join(LATEST);
        let unreadable = |cause| unreadable(&plan.folder, cause);
        let weights = latest.exists().then(|| files::read(&latest, LARGEST_FILE)).transpose()?;
        let published = weights.as_deref().and_then(|bytes| Net::from_bytes(bytes).ok());
        let progress = match restored {
            Restored::Nothing => None,
            Restored::State(state) => Some(Progress {
                header: checkpoint::header(&state).map_err(unreadable)?,
                trainer: checkpoint::trainer(&state).map_err(unreadable)?,
            }),
            Restored::Older(bytes) => {
                let older = OlderCheckpoint::open(&bytes).map_err(unreadable)?;
                let trainer = older.trainer().map_err(unreadable)?;
                if !published.as_ref().is_some_and(|net| net.is_same_as(&trainer.net(&plan.selfplay))) {
                    older.check_replaces(&latest, weights.as_deref())?;
                }
                Some(Progress { header: older.header, trainer })
            }
        };
        let measured = progress.as_ref().map_or(&[][..], |progress| &progress.header.measurements);
        check_opponents(plan, measured, context)?;
        Ok((Self { folder, checkpoint, published }, progress))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn save(&mut self, Progress { header, trainer }: &Progress, net: Net) -> Result<()> {
        let is_new = !self.published.as_ref().is_some_and(|published| published.is_same_as(&net));
        let weights = is_new.then(|| net.to_bytes());
        let products = Vec::from_iter(weights.as_deref().map(|bytes| (LATEST, bytes)));
        self.checkpoint.save(checkpoint::encode(header, trainer)?, &products)?;
        self.published = Some(net);
        self.write_metrics(header)
    }

    /// The curves need not wait for a checkpoint, since a run that resumes writes them again from its own.
    pub fn write_metrics(&self, header: &Header) -> Result<()> {
        let rows: Vec<_> = header.measurements.iter().map(Measurement::row).collect();
        files::write(&self.path().join(metrics::FILE), metrics::csv(&rows))
    }

    pub fn keep(&self, net: &Net) -> Result<()> {
        files::write(&self.kept_path(net.origin.games), net.to_bytes())
    }

    /// A net that was kept, unless the user has cleared it away.
    pub fn kept(&self, games: u64) -> Option<Net> {
        files::read(&self.kept_path(games), LARGEST_FILE).and_then(|bytes| Net::from_bytes(&bytes)).ok()
    }

    fn kept_path(&self, games: u64) -> PathBuf {
        self.path().join(KEPT_NETS).join(format!("games-{games:09}.safetensors"))
    }
}

/// Opponents may come and go, so each has a manifest of its own. One that has changed must not go on with its curve.
fn check_opponents<G: Roster>(plan: &Plan<G>, measured: &[Measurement], context: &Context) -> Result<()> {
    for opponent in &plan.opponents {
        let name = opponent.name();
        let path =
            plan.folder.join(OPPONENTS).join(format!("{:.16}.json", stored::fingerprint(name.as_bytes())));
        let sources = Sources::of(&plan.selfplay.game, std::slice::from_ref(opponent));
        let mut manifest =
            Manifest::of("opponent", &json!({ "name": name }), &[]).reading(&sources, context)?;
        let has_curve = measured.iter().any(|measured| measured.opponent == name);
        let Some(known) = Manifest::read(&path)?.filter(|_| has_curve) else {
            manifest.write(&path, context)?;
            continue;
        };
        if let Some(change) = manifest.change_from(&known, context)? {
            let name = text::quote(name);
            let folder = plan.folder.display();
            let remedy = change.remedy();
            return Err(Error::failure(format!(
                "the curve against {name} in {folder} was {change}; {remedy}, or give the opponent another `name`"
            )));
        }
    }
    Ok(())
}
