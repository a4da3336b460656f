//! Checkpoints of release 0.1.0, which name neither their run nor their strategy.

use std::path::Path;

use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result};
use parlour_equilibrium::{Strategy, older};
use parlour_jobs::stored::Checkpoint;
use parlour_storage::files;

use super::EquilibriumSpec;
use super::result::Progress;
use super::solver::{Method, Solver};

/// The solver in the checkpoint `file`, if it fits the run of `spec`, and the strategy beside it.
pub(super) fn restore(
    file: &[u8],
    spec: &EquilibriumSpec,
    game: &Dominoes,
    folder: &Path,
) -> Result<(Solver, Progress)> {
    let older::Checkpoint::<Progress> { iterations, method, notes: progress } =
        older::checkpoint(file, game, spec.seed, spec.from.is_some())
            .map_err(|cause| Error::file("resume from", &folder.join(Checkpoint::FILE), cause))?;
    let path = folder.join(Strategy::FILE);
    if path.exists() {
        // That release wrote the strategy only when it measured. A table depends on nothing but its game.
        let is_measured = progress.measurements.last().is_some_and(|last| last.iterations == iterations);
        let stored = Strategy::from_bytes(&files::read(&path, Strategy::MAX_BYTES)?, game);
        let is_own = stored.is_ok_and(|stored| match (&method, stored.net()) {
            (older::Method::Net(own), Some(net)) => !is_measured || own.has_weights_of(net),
            (older::Method::Table(_), net) => net.is_none(),
            (older::Method::Net(_), None) => false,
        });
        if !is_own {
            return Err(Error::failure(format!(
                "{} is damaged, or is not that of {}; move it away, and it will be written again from the checkpoint",
                path.display(),
                Checkpoint::FILE
            )));
        }
    }
    let method = match method {
        older::Method::Table(table) => Method::Table(table),
        older::Method::Net(net) => Method::new(game, spec.seed, Some(*net)),
    };
    Ok((Solver { iterations, method }, progress))
}
