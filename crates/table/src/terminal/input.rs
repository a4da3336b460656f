//! The lines that a person types, or that a pipe brings.

use std::io::BufRead;

use parlour_core::{Error, Result};
use parlour_storage::decoding::Decoder;

const MAX_LINE_BYTES: usize = 4096;

pub(super) struct Input<R> {
    reader: R,
    decoder: Decoder,
    unread: String,
}

impl<R: BufRead> Input<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, decoder: Decoder::default(), unread: String::new() }
    }

    /// Whether the next line has come already, so that there is no wait for it.
    pub fn has_line(&self) -> bool {
        self.unread.contains('\n')
    }

    /// The next line, or `None` at the end of the input.
    pub fn line(&mut self) -> Result<Option<String>> {
        while !self.has_line() && self.unread.len() <= MAX_LINE_BYTES {
            let unreadable = |cause| Error::failure(format!("cannot read the input: {cause}"));
            let piece = self.reader.fill_buf().map_err(unreadable)?;
            let length = piece.len();
            if length == 0 {
                break;
            }
            self.unread += &self.decoder.decode(piece, false);
            self.reader.consume(length);
        }
        let length = self.unread.find('\n').map_or(self.unread.len(), |end| end + 1);
        let line: String = self.unread.drain(..length).collect();
        if line.trim_end_matches('\n').len() > MAX_LINE_BYTES {
            return Err(Error::failure(format!("a line of the input is over {MAX_LINE_BYTES} bytes")));
        }
        Ok((length > 0).then(|| line.trim().to_owned()))
    }
}
