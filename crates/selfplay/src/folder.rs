//! The files of a run.

use std::path::{Path, PathBuf};

use parlour_core::{Error, Game, Result};
use parlour_jobs::{Layout, Manifest, RunFolder};
use parlour_net::{LARGEST_FILE, Net};
use parlour_storage::files;
use serde_json::json;

use crate::checkpoint::{self, Header};
use crate::{Settings, Trainer, measure};

const CHECKPOINT: &str = "checkpoint.bin";
const LATEST: &str = "latest.safetensors";
const METRICS: &str = "metrics.csv";
const KEPT_NETS: &str = "checkpoints";
/// The setting of a manifest that says what the run started from.
pub const START: &str = "a start from";
const LAYOUT: Layout = Layout {
    state: CHECKPOINT,
    writes: |name| [LATEST, METRICS, KEPT_NETS, "report.html"].contains(&name),
    refusal: Error::failure,
};

/// The checkpoint is the truth, and the other files are written from it.
pub(crate) struct TrainingFolder {
    folder: RunFolder,
    /// The checksum of the weights file as it now is.
    latest: Option<u32>,
}

/// The seed and settings of the run in `folder`, if there is one and it is of `game`.
pub fn settings_in(game: &impl Game, folder: &Path) -> Result<Option<(u64, Settings)>> {
    let path = folder.join(CHECKPOINT);
    let header = path.exists().then(|| checkpoint::load(&path)).transpose()?.map(|(header, _)| header);
    Ok(header.filter(|header| header.game == game.to_string()).map(|header| (header.seed, header.settings)))
}

/// The inputs of the run that `header` describes, but for its files.
pub(crate) fn manifest(header: &Header) -> Manifest {
    let mut manifest = Manifest::new("training run", json!({ "game": header.game, "seed": header.seed }));
    manifest.settings.extend(header.settings.binding());
    let start = header.start.map_or("random weights".into(), |sum| format!("weights {sum:08x}"));
    manifest.settings.insert(START.into(), start.into());
    manifest
}

impl TrainingFolder {
    /// Takes the folder for the run that `asked` describes, and returns it with its checkpoint if it has one. A
    /// run is resumed whatever it started from, unless `names_start`.
    pub fn open(
        path: &Path,
        mut asked: Manifest,
        names_start: bool,
    ) -> Result<(Self, Option<(Header, Trainer)>)> {
        if !names_start && path.join(CHECKPOINT).exists() {
            asked.settings.remove(START);
        }
        let mut stored = None;
        let folder = RunFolder::open(path, &LAYOUT, &asked, |state| {
            let (header, _) = stored.insert(checkpoint::load(state)?);
            let mut kept = manifest(header);
            // A checkpoint knows the weights that records taught, and only the manifest knows the records.
            let is_from_records =
                asked.settings.get(START).is_some_and(|start| start.to_string().contains("records"));
            kept.settings.retain(|name, _| !(name == START && is_from_records && header.start.is_some()));
            Ok(kept)
        })?;
        Ok((Self { folder, latest: None }, stored))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Refuses to write over weights that are damaged, or that are not those of the checkpoint with `header` and `net`.
    pub fn check_latest(&mut self, stored: Option<(&Header, Net)>) -> Result<()> {
        let path = self.path().join(LATEST);
        if !path.exists() {
            return Ok(());
        }
        let Some((header, net)) = stored else {
            let folder = self.path().display();
            return Err(Error::failure(format!(
                "{folder} holds {LATEST} but no {CHECKPOINT}; choose another folder"
            )));
        };
        let bytes = files::read(&path, LARGEST_FILE)?;
        self.latest = Some(crc32fast::hash(&bytes));
        let checked = Net::from_bytes(&bytes).and_then(|mut found| {
            // A later release may record more settings.
            found.origin.settings.clone_from(&net.origin.settings);
            let is_ours = found == net || self.latest == header.replaces;
            is_ours
                .then_some(())
                .ok_or_else(|| Error::failure(format!("the net and {CHECKPOINT} are from different runs")))
        });
        let advice = "move it away, and it will be written again from the checkpoint";
        checked.map_err(|cause| Error::failure(format!("{}: {cause}; {advice}", path.display())))
    }

    pub fn save(&mut self, header: &mut Header, trainer: &Trainer, net: &Net) -> Result<()> {
        let weights = net.to_bytes();
        header.replaces = self.latest;
        checkpoint::save(&self.path().join(CHECKPOINT), header, trainer)?;
        files::write(&self.path().join(LATEST), &weights)?;
        self.latest = Some(crc32fast::hash(&weights));
        files::write(&self.path().join(METRICS), measure::csv(&header.measurements))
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
