//! Fields in postcard under gzip, since most of a table is zeros.

use std::io::{BufWriter, Read};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use parlour_core::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn pack(fields: &impl Serialize, compression: Compression) -> Vec<u8> {
    let writer = BufWriter::new(GzEncoder::new(Vec::new(), compression));
    let writer = postcard::to_io(fields, writer).expect("a vector has room");
    writer.into_inner().map_err(Into::into).and_then(GzEncoder::finish).expect("a vector has room")
}

/// The fields, if they unpack to at most `limit` bytes.
pub(crate) fn unpack<T: DeserializeOwned>(packed: &[u8], limit: u64) -> Result<T> {
    let damaged = || Error::failure("it is damaged");
    let mut fields = Vec::new();
    GzDecoder::new(packed).take(limit).read_to_end(&mut fields).map_err(|_| damaged())?;
    postcard::from_bytes(&fields).map_err(|_| damaged())
}
