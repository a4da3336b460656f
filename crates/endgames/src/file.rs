//! A table on the disk: an envelope with its bytes as they are in memory, and then a byte that says which it is.

use std::ops::Range;
use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_storage::envelope::Envelope;
use parlour_storage::files;

use crate::index::table_len;
use crate::older;
use crate::opened::Opened;

const ENVELOPE: Envelope = Envelope { name: "endgame table", version: 2 };

/// Which table a file holds.
#[derive(Clone, Copy)]
pub(crate) enum TableFile {
    Distances {
        pieces: u32,
    },
    /// Black has no fewer pieces than White.
    Verdicts {
        black: u32,
        white: u32,
    },
}

impl TableFile {
    pub fn path(self, folder: &Path) -> PathBuf {
        folder.join(match self {
            Self::Distances { pieces } => format!("pieces-{pieces}.table"),
            Self::Verdicts { black, white } => format!("pieces-{}-{black}v{white}.table", black + white),
        })
    }

    fn label(self) -> u32 {
        match self {
            Self::Distances { pieces } => pieces,
            Self::Verdicts { black, white } => 10 * black + white,
        }
    }

    /// What `read` makes of it, unless it is missing or damaged, and so has to be built.
    pub fn if_sound<T>(
        self,
        folder: &Path,
        read: impl FnOnce() -> Result<T>,
        context: &Context,
    ) -> Option<T> {
        let found = self.path(folder).exists().then(read)?;
        found.inspect_err(|error| context.warn(&format!("{error}; building it again"))).ok()
    }

    /// Leaves `contents` as they were. They are too large to copy.
    pub fn write(self, folder: &Path, contents: &mut Vec<u8>) -> Result<()> {
        contents.reserve_exact(1);
        contents.push(self.label() as u8);
        let written = ENVELOPE.write(&self.path(folder), contents);
        contents.pop();
        written
    }

    /// Where the contents are in the `bytes` of its file.
    pub fn contents(self, folder: &Path, bytes: &[u8]) -> Result<Range<usize>> {
        let fault = match older::open(bytes).unwrap_or_else(|| open(bytes)) {
            Ok(Opened { label, contents }) if label == self.label() => return Ok(contents),
            Ok(Opened { label: pieces @ ..10, .. }) => format!("it is the table for {pieces} pieces"),
            Ok(Opened { label, .. }) => {
                format!("it is the table for {} pieces against {}", label / 10, label % 10)
            }
            Err(cause) => cause.to_string(),
        };
        Err(Error::file("read", &self.path(folder), fault))
    }
}

fn open(bytes: &[u8]) -> Result<Opened> {
    let body = ENVELOPE.open(bytes)?;
    let label = body.last().map_or(0, |&label| label.into());
    Ok(Opened { label, contents: bytes.len() - body.len()..bytes.len() - 1 })
}

/// The table of distances for so many `pieces`.
pub(crate) fn read(folder: &Path, pieces: u32) -> Result<Vec<u8>> {
    let (file, size) = (TableFile::Distances { pieces }, table_len(pieces));
    let mut bytes = files::read(&file.path(folder), 2 * size as u64)?;
    let contents = file.contents(folder, &bytes)?;
    if contents.len() != size {
        let fault = format!("it has {} positions, and should have {size}", contents.len());
        return Err(Error::file("read", &file.path(folder), fault));
    }
    bytes.truncate(contents.end);
    bytes.drain(..contents.start);
    Ok(bytes)
}
