//! The files of a run.

use std::path::{Path, PathBuf};

use parlour_core::files::{self, FolderLock};
use parlour_core::{Encode, Error, Result};
use parlour_net::{LARGEST_FILE, Net};

use crate::checkpoint::{self, Header};
use crate::{Trainer, measure};

const CHECKPOINT: &str = "checkpoint.bin";
const LATEST: &str = "latest.safetensors";
const METRICS: &str = "metrics.csv";
const KEPT_NETS: &str = "checkpoints";

/// A run's folder, locked. The checkpoint is the truth, and the other files are written from it.
pub(crate) struct Folder {
    pub path: PathBuf,
    _lock: FolderLock,
}

/// The checkpoint in `folder`, if there is one.
pub(crate) fn read_checkpoint(folder: &Path) -> Result<Option<(Header, Trainer)>> {
    let path = folder.join(CHECKPOINT);
    path.exists().then(|| checkpoint::load(&path)).transpose()
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let is_in_the_way = |name: &&str| path.join(name).exists() && !path.join(CHECKPOINT).exists();
        if let Some(name) = [LATEST, METRICS, KEPT_NETS, "report.html"].into_iter().find(is_in_the_way) {
            let path = path.display();
            return Err(Error::failure(format!(
                "{path} holds {name} but no {CHECKPOINT} to go on from; choose another folder"
            )));
        }
        Ok(Self { path: path.to_owned(), _lock: FolderLock::acquire(path)? })
    }

    /// Refuses to write over weights that are damaged, or that someone put there from another run.
    pub fn check_latest<G: Encode>(&self, game: &G, header: &Header) -> Result<()> {
        let path = self.path.join(LATEST);
        if !path.exists() {
            return Ok(());
        }
        let checked = Net::from_bytes(&files::read(&path, LARGEST_FILE)?).and_then(|net| {
            net.check_game(game)?;
            let is_ours = net.origin.game == header.game && net.origin.seed == header.seed;
            is_ours.then_some(()).ok_or_else(|| Error::failure("the net is from another run"))
        });
        let advice = "move it away, and it will be written again from the checkpoint";
        checked.map_err(|cause| Error::failure(format!("{}: {cause}; {advice}", path.display())))
    }

    pub fn save(&self, header: &Header, trainer: &Trainer, net: &Net) -> Result<()> {
        checkpoint::save(&self.path.join(CHECKPOINT), header, trainer)?;
        files::write(&self.path.join(LATEST), net.to_bytes())?;
        files::write(&self.path.join(METRICS), measure::csv(&header.measurements))
    }

    pub fn keep(&self, net: &Net) -> Result<()> {
        files::write(&self.kept_path(net.origin.games), net.to_bytes())
    }

    /// A net that was kept, unless the user has cleared it away.
    pub fn kept(&self, games: u64) -> Option<Net> {
        files::read(&self.kept_path(games), LARGEST_FILE).and_then(|bytes| Net::from_bytes(&bytes)).ok()
    }

    fn kept_path(&self, games: u64) -> PathBuf {
        self.path.join(KEPT_NETS).join(format!("games-{games:09}.safetensors"))
    }
}
