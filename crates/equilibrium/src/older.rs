//! Files of version 1: a mark, a version byte, and then the same packed fields as now.

use parlour_core::{Error, Result};

/// The packed fields in `bytes`, if those are a strategy of version 1.
pub(crate) fn packed_strategy(bytes: &[u8]) -> Option<&[u8]> {
    bytes.strip_prefix(b"parlour-strategy\x01")
}

/// The state in a checkpoint of version 1.
pub(crate) fn solver_state(bytes: &[u8]) -> Result<&[u8]> {
    bytes.strip_prefix(b"parlour-solver\x01").ok_or_else(|| Error::failure("it is no checkpoint of a solver"))
}
