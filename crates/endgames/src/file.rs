//! A table on the disk: a header, and then its bytes as they are in memory.

use std::io::Write;
use std::path::{Path, PathBuf};

use parlour_core::files::{self, PendingFile};
use parlour_core::{Error, Result};

use crate::index::table_len;

const MAGIC: &[u8; 16] = b"parlour endgames";
const VERSION: u32 = 1;
/// The magic, and then the version, the number of pieces and the CRC-32 of the rest, each in four bytes.
const HEADER: usize = MAGIC.len() + 12;

pub(crate) fn path(folder: &Path, pieces: u32) -> PathBuf {
    folder.join(format!("pieces-{pieces}.table"))
}

pub(crate) fn write(folder: &Path, pieces: u32, table: &[u8]) -> Result<()> {
    let path = path(folder, pieces);
    let numbers = [VERSION, pieces, crc32fast::hash(table)].map(u32::to_le_bytes);
    let mut file = PendingFile::create(&path)?;
    let written =
        [MAGIC, numbers.as_flattened(), table].into_iter().try_for_each(|part| file.write_all(part));
    written.map_err(|cause| Error::file("write", &path, cause))?;
    file.commit()
}

pub(crate) fn read(folder: &Path, pieces: u32) -> Result<Vec<u8>> {
    let (path, size) = (path(folder, pieces), HEADER + table_len(pieces));
    let mut bytes = files::read(&path, 2 * size as u64)?;
    let number =
        |index: usize| bytes[MAGIC.len() + 4 * index..].first_chunk().map_or(0, |le| u32::from_le_bytes(*le));
    let fault = if !bytes.starts_with(MAGIC) || bytes.len() < HEADER {
        "it is not an endgame table of parlour".into()
    } else if number(0) != VERSION {
        format!("it is of version {}, and this program reads version {VERSION}", number(0))
    } else if number(1) != pieces {
        format!("it is the table for {} pieces", number(1))
    } else if bytes.len() != size {
        format!("it has {} bytes, and should have {size}", bytes.len())
    } else if number(2) != crc32fast::hash(&bytes[HEADER..]) {
        "it is damaged: its checksum does not match".into()
    } else {
        bytes.drain(..HEADER);
        return Ok(bytes);
    };
    Err(Error::file("read", &path, fault))
}
