//! Checkpoints of release 0.1.0, which name neither their run nor their strategy.

use std::path::Path;

use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result};
use parlour_equilibrium::{Solver, Strategy};
use parlour_jobs::stored::Checkpoint;
use parlour_storage::files;

use super::result::Progress;

/// The solver in the checkpoint `file`, if it fits the run that begins as `fresh`, and the strategy beside it.
pub(super) fn restore(
    file: &[u8],
    fresh: &Solver,
    game: &Dominoes,
    folder: &Path,
) -> Result<(Solver, Progress)> {
    let (solver, progress): (_, Progress) = fresh
        .read_older(file, game)
        .map_err(|cause| Error::file("resume from", &folder.join(Checkpoint::FILE), cause))?;
    let path = folder.join(Strategy::FILE);
    if !path.exists() {
        return Ok((solver, progress));
    }
    let stored = Strategy::from_bytes(&files::read(&path, Strategy::MAX_BYTES)?, game);
    // That release wrote the strategy only when it measured.
    let is_measured = progress.measurements.last().is_some_and(|last| last.iterations == solver.iterations());
    match stored {
        Ok(stored) if !is_measured || stored.to_bytes()? == solver.strategy(game).to_bytes()? => {
            Ok((solver, progress))
        }
        _ => Err(Error::failure(format!(
            "{} is damaged, or is not that of {}; move it away, and it will be written again from the checkpoint",
            path.display(),
            Checkpoint::FILE
        ))),
    }
}
