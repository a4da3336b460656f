//! Output whose reader may go away.

use std::io::{ErrorKind, Write};

use parlour_core::{Error, Result};

pub(super) struct Screen<W> {
    output: W,
    /// Whether the reader has gone.
    pub is_closed: bool,
}

impl<W: Write> Screen<W> {
    pub fn new(output: W) -> Self {
        Self { output, is_closed: false }
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        match self.output.write_all(text.as_bytes()).and_then(|()| self.output.flush()) {
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => self.is_closed = true,
            written => written.map_err(|cause| Error::failure(format!("cannot write: {cause}")))?,
        }
        Ok(())
    }
}
