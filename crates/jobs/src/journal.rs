//! A file of finished work, from which a job resumes.
//!
//! After a line with the format's version come frames: a length and a CRC-32, both little-endian `u32`, and that
//! many bytes of postcard. The first frame is a header, and each later one holds the next results.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parlour_core::{Error, Result};
use parlour_storage::files;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::encode;

const FIRST_LINE: &[u8] = b"parlour journal 1\n";
/// A killed process loses nothing that was written. This bounds what a power cut loses.
const SYNC_EVERY: Duration = Duration::from_secs(10);

/// A journal in a locked folder. Read it to its end before appending.
pub struct Journal {
    file: File,
    path: PathBuf,
    synced: Instant,
}

impl Journal {
    /// Opens the journal at `path`, or starts one with `header`. Returns it with the header that it holds.
    pub fn open<H: Serialize + DeserializeOwned>(path: &Path, header: &H) -> Result<(Self, H)> {
        if !path.exists() {
            files::write(path, [FIRST_LINE, &frame(header)?].concat())?;
        }
        let file = File::options().read(true).write(true).open(path);
        let file = file.map_err(|cause| Error::file("open", path, cause))?;
        let damaged = || Error::file("resume from", path, "it is damaged, or of another version of parlour");
        let header = read_header(&file).ok_or_else(damaged)?;
        Ok((Self { file, path: path.to_owned(), synced: Instant::now() }, header))
    }

    /// The header of the journal at `path`, if it can be read. That needs no lock, since a header never changes.
    pub fn header<H: DeserializeOwned>(path: &Path) -> Option<H> {
        read_header(&File::open(path).ok()?)
    }

    /// The next results. At the end, cuts off what a killed process left half written.
    pub fn read<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let read = |file: &mut File| {
            let (whole, results) = (file.stream_position()?, read_frame(file)?);
            if results.is_none() {
                file.set_len(whole)?;
                file.seek(SeekFrom::Start(whole))?;
            }
            Ok(results)
        };
        read(&mut self.file).map_err(|cause: io::Error| Error::file("read", &self.path, cause))
    }

    /// Adds results.
    pub fn append(&mut self, results: &impl Serialize) -> Result<()> {
        let unwritable = |cause| Error::file("write", &self.path, cause);
        self.file.write_all(&frame(results)?).map_err(unwritable)?;
        if self.synced.elapsed() > SYNC_EVERY {
            self.file.sync_data().map_err(unwritable)?;
            self.synced = Instant::now();
        }
        Ok(())
    }
}

fn frame(value: &impl Serialize) -> Result<Vec<u8>> {
    let bytes = encode(value)?;
    Ok([&(bytes.len() as u32).to_le_bytes(), &crc32fast::hash(&bytes).to_le_bytes(), &bytes[..]].concat())
}

fn read_header<H: DeserializeOwned>(mut file: &File) -> Option<H> {
    let mut first_line = [0; FIRST_LINE.len()];
    file.read_exact(&mut first_line).ok().filter(|()| first_line == FIRST_LINE)?;
    read_frame(file).ok()?
}

/// `None` if the file ends, or the frame is not whole.
fn read_frame<T: DeserializeOwned>(file: &File) -> io::Result<Option<T>> {
    let next = |length: u32| {
        let mut bytes = Vec::new();
        Read::take(file, length.into()).read_to_end(&mut bytes).map(|_| bytes)
    };
    let (Ok(length), Ok(check)) = (next(4)?.try_into(), next(4)?.try_into()) else { return Ok(None) };
    let bytes = next(u32::from_le_bytes(length))?;
    Ok(postcard::from_bytes(&bytes).ok().filter(|_| crc32fast::hash(&bytes) == u32::from_le_bytes(check)))
}
