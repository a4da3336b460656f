//! Tables as release 0.1.0 wrote them. Only their header differs.

use parlour_core::{Error, Result};

use crate::opened::Opened;

/// What a table of distances and one of verdicts began with.
const MAGICS: [&[u8]; 2] = [b"parlour endgames\x01\0\0\0", b"parlour verdicts\x01\0\0\0"];

/// Opens the `bytes` of a file, if it is of that release.
pub(crate) fn open(bytes: &[u8]) -> Option<Result<Opened>> {
    let rest = MAGICS.iter().find_map(|magic| bytes.strip_prefix(*magic))?;
    let (label, rest) = rest.split_first_chunk()?;
    let (checksum, contents) = rest.split_first_chunk()?;
    Some(match u32::from_le_bytes(*checksum) == crc32fast::hash(contents) {
        true => Ok(Opened {
            label: u32::from_le_bytes(*label),
            contents: bytes.len() - contents.len()..bytes.len(),
        }),
        false => Err(Error::failure("it is damaged: its length or its checksum does not match")),
    })
}
