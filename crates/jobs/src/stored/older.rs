//! What release 0.1.0 stored: folders with no manifest, and journals of version 1.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::time::Duration;

use parlour_core::Result;
use parlour_storage::envelope::{Envelope, read_frame};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::change::Change;
use super::manifest::{FIRST_RELEASE, Manifest};
use crate::{Context, keys};

/// Its first frame is the job's own header, and each later one holds the next results in the job's own form.
const JOURNAL: Envelope = Envelope { name: "journal", version: 1 };

/// The file that says whose work a folder of release 0.1.0 holds, even where there is no manifest.
pub struct OlderState {
    /// Its name.
    pub file: &'static str,
    /// Reads from it an object of settings, to compare with the [former](Manifest::formerly) ones of the call.
    pub settings: fn(&Path) -> Result<Value>,
}

impl OlderState {
    pub(super) fn manifest(&self, folder: &Path) -> Result<Manifest> {
        let mut manifest = Manifest::default();
        manifest.release = FIRST_RELEASE.into();
        manifest.settings = keys::of(&(self.settings)(&folder.join(self.file))?);
        Ok(manifest)
    }
}

impl Manifest {
    /// A local file that is newer than `result`. That is all that can be known of a result that has no manifest.
    pub fn change_since(&self, result: &Path, context: &Context) -> Result<Option<Change>> {
        // Files that were copied together may have been written in any order.
        const MARGIN: Duration = Duration::from_secs(2);
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let Some(made) = modified(result) else { return Ok(None) };
        let newer = self.local_files.keys().filter(|path| modified(path.as_ref()) > Some(made + MARGIN));
        let inputs = self.without_outputs(newer.cloned().collect(), context)?;
        Ok(inputs.into_iter().next().map(Change::LocalFile))
    }
}

/// The header of the journal at `path`, if it is of version 1 and can be read.
pub fn older_journal_header<H: DeserializeOwned>(path: &Path) -> Option<H> {
    postcard::from_bytes(&older_journal_frames(path)?.next()?).ok()
}

/// The whole frames of the journal at `path`, if it is of version 1.
pub fn older_journal_frames(path: &Path) -> Option<impl Iterator<Item = Vec<u8>>> {
    let mut file = BufReader::new(File::open(path).ok()?);
    let mut first_line = vec![0; JOURNAL.first_line().len()];
    file.read_exact(&mut first_line).ok()?;
    JOURNAL.begins(&first_line).then(|| std::iter::from_fn(move || read_frame(&mut file).ok()?))
}
