//! The lines that an engine reads and writes.

use std::io::{BufRead, Write};

use parlour_core::{Error, Result};

use crate::engine::next_line;

/// The lines that are not blank. One that is too long is an error, after which the next is read as usual.
pub(super) fn read(mut input: impl BufRead) -> impl Iterator<Item = Result<String>> {
    std::iter::from_fn(move || match next_line(&mut input)? {
        Err(error) if error.is_forfeit() => {
            input.skip_until(b'\n').ok()?;
            Some(Err(Error::usage("a line may be at most 1 MiB long")))
        }
        line => line.ok().map(Ok),
    })
}

pub(super) fn write(output: &mut dyn Write, line: &str) -> Result<()> {
    let written = writeln!(output, "{line}").and_then(|()| output.flush());
    written.map_err(|cause| Error::fatal(format!("cannot write the reply: {cause}")))
}
