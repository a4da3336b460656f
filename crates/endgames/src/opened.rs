//! What the readers of present and of older tables both give.

use std::ops::Range;

/// A table's file whose checksum matches.
pub(crate) struct Opened {
    /// Which table it holds.
    pub label: u32,
    /// Where that is among its bytes.
    pub contents: Range<usize>,
}
