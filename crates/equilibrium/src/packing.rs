//! Bytes under gzip, since most choices are certain and most weights small.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use parlour_core::{Error, Result};
use serde::de::DeserializeOwned;

pub(crate) fn damaged() -> Error {
    Error::failure("it is damaged")
}

/// `bytes` as a gzip file.
pub fn compress(bytes: &[u8], compression: Compression) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), compression);
    let mut packed = encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a vector has room");
    packed.shrink_to_fit();
    packed
}

/// The bytes, if they are at most `limit`.
pub(crate) fn decompress(packed: &[u8], limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    GzDecoder::new(packed).take(limit + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
    if bytes.len() as u64 > limit { Err(damaged()) } else { Ok(bytes) }
}

/// Fills `bytes`, if there are just so many.
pub(crate) fn decompress_into(packed: &[u8], bytes: &mut [u8]) -> Result<()> {
    let mut decoder = GzDecoder::new(packed);
    let rest = decoder.read_exact(bytes).and_then(|()| decoder.read(&mut [0]));
    if matches!(rest, Ok(0)) { Ok(()) } else { Err(damaged()) }
}

/// Fields in postcard, if they unpack to at most `limit` bytes.
pub(crate) fn unpack<T: DeserializeOwned>(packed: &[u8], limit: u64) -> Result<T> {
    postcard::from_bytes(&decompress(packed, limit)?).map_err(|_| damaged())
}
