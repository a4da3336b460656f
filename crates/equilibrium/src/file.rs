//! The form of this crate's files: a mark, a version, and fields in postcard under gzip, which has a checksum.

use std::io::{BufReader, BufWriter, Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use parlour_core::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u8 = 1;

/// A kind of file.
pub(crate) struct Format {
    /// The text that it starts with.
    pub mark: &'static str,
    /// The most bytes that its fields may unpack to.
    pub max_unpacked: u64,
    pub compression: Compression,
}

impl Format {
    pub fn write(&self, fields: &impl Serialize) -> Vec<u8> {
        let packer = GzEncoder::new([self.mark.as_bytes(), &[VERSION]].concat(), self.compression);
        let mut writer = postcard::to_io(fields, BufWriter::new(packer)).expect("a vector has room");
        writer.flush().and_then(|()| writer.into_inner()?.finish()).expect("a vector has room")
    }

    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        let marked = bytes.strip_prefix(self.mark.as_bytes()).and_then(<[u8]>::split_first);
        let (&version, packed) =
            marked.ok_or_else(|| Error::failure(format!("it is not a {} file", self.mark)))?;
        if version != VERSION {
            return Err(Error::failure(format!("it has format {version}, and this program reads {VERSION}")));
        }
        let mut fields = Vec::new();
        let unpacked =
            BufReader::new(GzDecoder::new(packed)).take(self.max_unpacked).read_to_end(&mut fields);
        unpacked
            .ok()
            .and_then(|_| postcard::from_bytes(&fields).ok())
            .ok_or_else(|| Error::failure("it is damaged"))
    }
}
