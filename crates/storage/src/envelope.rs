//! What every binary file of parlour is wrapped in.
//!
//! The first line is `parlour NAME VERSION`. Frames follow it, each a length and a CRC-32 as little-endian `u32`, and
//! then that many bytes. A journal has many frames, and any other file has one.

use std::io::{self, Read, Write};
use std::path::Path;

use parlour_core::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{self, PendingFile};

const FRAME_HEADER: usize = 8;

/// One version of one kind of file.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    /// What the file is, as a noun in lower case, such as `checkpoint`.
    pub name: &'static str,
    /// It goes up whenever the contents are laid out in a new way.
    pub version: u32,
}

impl Envelope {
    /// The line that such a file starts with.
    pub fn first_line(&self) -> String {
        format!("parlour {} {}\n", self.name, self.version)
    }

    /// Whether `bytes` begin a file of this kind and version.
    pub fn begins(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.first_line().as_bytes())
    }

    /// The bytes of a file that holds `body`.
    pub fn seal(&self, body: &[u8]) -> Result<Vec<u8>> {
        Ok([self.first_line().as_bytes(), &frame_header(body)?, body].concat())
    }

    /// The same for a body in `pieces`. Each is freed as it is copied, so a large body is never held twice.
    pub fn seal_pieces(&self, pieces: Vec<Vec<u8>>) -> Result<Vec<u8>> {
        let start = self.first_line().len() + FRAME_HEADER;
        let mut bytes = Vec::with_capacity(start + pieces.iter().map(Vec::len).sum::<usize>());
        bytes.extend(self.first_line().bytes().chain([0; FRAME_HEADER]));
        pieces.into_iter().for_each(|piece| bytes.extend(piece));
        let header = frame_header(&bytes[start..])?;
        bytes[start - FRAME_HEADER..start].copy_from_slice(&header);
        Ok(bytes)
    }

    /// Writes a file that holds `body`, which is not copied.
    pub fn write(&self, path: &Path, body: &[u8]) -> Result<()> {
        let mut file = PendingFile::create(path)?;
        for part in [self.first_line().as_bytes(), &frame_header(body)?, body] {
            file.write_all(part).map_err(|cause| Error::file("write", path, cause))?;
        }
        file.commit()
    }

    /// The body in the `bytes` of a file. The error says what is wrong, and leaves the file for the caller to name.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let Some(frame) = bytes.strip_prefix(self.first_line().as_bytes()) else {
            return Err(Error::failure(self.why_foreign(bytes)));
        };
        match frame.split_at_checked(FRAME_HEADER) {
            Some((header, body)) if header == frame_header(body)? => Ok(body),
            _ => Err(Error::failure("it is damaged: its length or its checksum does not match")),
        }
    }

    /// Writes a file that holds `value` in postcard's encoding.
    pub fn save(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        let body = postcard::to_stdvec(value).map_err(|cause| Error::file("write", path, cause))?;
        self.write(path, &body)
    }

    /// The value in the `bytes` of a file that [`save`](Self::save) wrote.
    pub fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        postcard::from_bytes(self.open(bytes)?)
            .map_err(|cause| Error::failure(format!("it is damaged: {cause}")))
    }

    /// Reads what [`save`](Self::save) wrote, from a file of at most `limit` bytes.
    pub fn load<T: DeserializeOwned>(&self, path: &Path, limit: u64) -> Result<T> {
        self.decode(&files::read(path, limit)?).map_err(|cause| Error::file("read", path, cause))
    }

    fn why_foreign(&self, bytes: &[u8]) -> String {
        let Self { name, version } = self;
        let found = bytes.strip_prefix(format!("parlour {name} ").as_bytes()).and_then(|rest| {
            let digits = rest.split(|&byte| byte == b'\n').next()?;
            str::from_utf8(digits).ok()?.parse::<u32>().ok()
        });
        match found {
            Some(found) => format!("it is of version {found}, and this release writes version {version}"),
            None => format!("it is no {name} of parlour"),
        }
    }
}

/// `body` as a frame.
pub fn frame(body: &[u8]) -> Result<Vec<u8>> {
    Ok([&frame_header(body)?, body].concat())
}

/// The body of the next frame. `None` if the file ends, or the frame is not whole.
pub fn read_frame(mut reader: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut next = |length: u64| {
        let mut bytes = Vec::new();
        reader.by_ref().take(length).read_to_end(&mut bytes).map(|_| bytes)
    };
    let header = next(FRAME_HEADER as u64)?;
    let Some(&length) = header.first_chunk() else { return Ok(None) };
    let body = next(u32::from_le_bytes(length).into())?;
    Ok(frame_header(&body).is_ok_and(|found| found[..] == header).then_some(body))
}

fn frame_header(body: &[u8]) -> Result<[u8; FRAME_HEADER]> {
    let length = u32::try_from(body.len()).map_err(|_| Error::failure("it is over the limit of 4 GiB"))?;
    let checksum = crc32fast::hash(body);
    Ok((u64::from(length) | u64::from(checksum) << 32).to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: Envelope = Envelope { name: "note", version: 2 };

    #[test]
    fn the_layout_is_a_line_a_length_a_checksum_and_the_body() {
        // The CRC-32 of these nine digits is the algorithm's published check value, 0xcbf43926.
        let sealed = NOTE.seal(b"123456789").unwrap();
        assert_eq!(sealed, b"parlour note 2\n\x09\0\0\0\x26\x39\xf4\xcb123456789");
        assert_eq!(NOTE.open(&sealed).unwrap(), b"123456789");
        assert_eq!(NOTE.seal_pieces(vec![b"1234".into(), b"56789".into()]).unwrap(), sealed);
    }

    #[test]
    fn any_changed_bit_or_lost_ending_is_noticed() {
        let sealed = NOTE.seal(b"131 wins").unwrap();
        for bit in 0..8 * sealed.len() {
            let mut damaged = sealed.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(NOTE.open(&damaged).is_err(), "bit {bit}");
            assert!(NOTE.open(&sealed[..bit / 8]).is_err(), "{} bytes", bit / 8);
        }
    }

    #[test]
    fn another_kind_or_version_is_named() {
        let refusal = |other: Envelope| NOTE.open(&other.seal(b"").unwrap()).unwrap_err().to_string();
        assert!(refusal(Envelope { version: 3, ..NOTE }).contains("version 3"));
        assert!(refusal(Envelope { name: "journal", ..NOTE }).contains("no note"));
    }

    #[test]
    fn frames_are_read_up_to_one_that_is_not_whole() {
        let bytes = [frame(b"first").unwrap(), frame(b"second").unwrap()].concat();
        let mut reader = &bytes[..bytes.len() - 1];
        assert_eq!(read_frame(&mut reader).unwrap().unwrap(), b"first");
        assert_eq!(read_frame(&mut reader).unwrap(), None);
    }
}
