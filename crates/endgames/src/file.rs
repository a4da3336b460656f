//! A table on the disk: a header, and then its bytes as they are in memory.

use std::io::Write;
use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_storage::files::{self, PendingFile};

use crate::index::table_len;

const DISTANCES: Kind = Kind { magic: b"parlour endgames", version: 1 };
/// The magic, and then the version, the pieces and the CRC-32 of the rest, each in four bytes.
const HEADER: usize = 16 + 12;

/// A kind of table.
pub(crate) struct Kind {
    pub magic: &'static [u8; 16],
    pub version: u32,
}

impl Kind {
    pub fn write(&self, path: &Path, pieces: u32, body: &[u8]) -> Result<()> {
        let numbers = [self.version, pieces, crc32fast::hash(body)].map(u32::to_le_bytes);
        let mut file = PendingFile::create(path)?;
        let written =
            [self.magic, numbers.as_flattened(), body].into_iter().try_for_each(|part| file.write_all(part));
        written.map_err(|cause| Error::file("write", path, cause))?;
        file.commit()
    }

    /// What follows the header in the `bytes` of a file, whose `size` may be known.
    pub fn body<'a>(
        &self,
        path: &Path,
        bytes: &'a [u8],
        pieces: u32,
        size: Option<usize>,
    ) -> Result<&'a [u8]> {
        let number = |index: usize| u32::from_le_bytes(bytes[self.magic.len()..].as_chunks().0[index]);
        let fault = if !bytes.starts_with(self.magic) || bytes.len() < HEADER {
            "it is not an endgame table of parlour".into()
        } else if number(0) != self.version {
            format!("it is of version {}, and this program reads version {}", number(0), self.version)
        } else if number(1) != pieces {
            match number(1) {
                pieces @ ..10 => format!("it is the table for {pieces} pieces"),
                sides => format!("it is the table for {} pieces against {}", sides / 10, sides % 10),
            }
        } else if let Some(size) = size.filter(|&size| size != bytes.len()) {
            format!("it has {} bytes, and should have {size}", bytes.len())
        } else if number(2) != crc32fast::hash(&bytes[HEADER..]) {
            "it is damaged: its checksum does not match".into()
        } else {
            return Ok(&bytes[HEADER..]);
        };
        Err(Error::file("read", path, fault))
    }
}

pub(crate) fn path(folder: &Path, pieces: u32) -> PathBuf {
    folder.join(format!("pieces-{pieces}.table"))
}

pub(crate) fn write(folder: &Path, pieces: u32, table: &[u8]) -> Result<()> {
    DISTANCES.write(&path(folder, pieces), pieces, table)
}

pub(crate) fn read(folder: &Path, pieces: u32) -> Result<Vec<u8>> {
    let (path, size) = (path(folder, pieces), HEADER + table_len(pieces));
    let mut bytes = files::read(&path, 2 * size as u64)?;
    DISTANCES.body(&path, &bytes, pieces, Some(size))?;
    bytes.drain(..HEADER);
    Ok(bytes)
}
