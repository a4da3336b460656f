//! `parlour play`.

use parlour_core::{Context, Error, Result};

use crate::Output;

#[derive(Clone, Debug, clap::Args, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Args {}

pub(crate) fn run(_args: &Args, _context: &Context) -> Result<Output> {
    Err(Error::failure("this command is not built yet"))
}
