//! `parlour run`.

use std::path::PathBuf;

use parlour_core::{Context, Result};

use crate::Output;
use crate::experiment::Study;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    /// The experiment file; `parlour init` writes some examples
    #[arg(value_name = "EXPERIMENT.toml")]
    experiment: PathBuf,
    /// The folder for the results [default: results/scratch/EXPERIMENT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A seed to use in place of the file's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Check the file and list its runs, but do none
    #[arg(long)]
    check: bool,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    let study = Study::read(&args.experiment, args.out.as_deref(), args.seed, context)?;
    if args.check { Ok(study.outline()) } else { study.run(context) }
}

pub(crate) fn serve(payload: &[u8], context: &Context) -> Result<Vec<u8>> {
    crate::experiment::serve(payload, context)
}
