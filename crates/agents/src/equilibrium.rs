//! The agent `equilibrium`, and its built-in strategies.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parlour_core::dominoes::{Dominoes, Lead};
use parlour_core::{Error, Player, Result, Spec};
use parlour_equilibrium::{Equilibrium, LeadRule, Strategy};
use parlour_jobs::Context;

/// The file of the strategy at `path`, which is that file or the folder of a run.
pub fn strategy_file(path: &Path, context: &Context) -> PathBuf {
    // A cluster's worker has the file, but not its folder.
    let in_folder = path.join(Strategy::FILE);
    let is_folder =
        !context.files.contains_key(path) && (path.is_dir() || context.files.contains_key(&in_folder));
    if is_folder { in_folder } else { path.to_owned() }
}

/// The strategy for `game` at `path`, which may also be a weights file, and the file that it is in.
pub fn read_strategy(game: &Dominoes, path: &Path, context: &Context) -> Result<(PathBuf, Strategy)> {
    let file = strategy_file(path, context);
    let strategy = Strategy::from_bytes(&context.read(&file, Strategy::MAX_BYTES)?, game);
    Ok((file.clone(), strategy.map_err(|error| error.at(file.display()))?))
}

pub(crate) fn player(
    game: &Dominoes,
    name: &str,
    spec: &Spec,
    context: &Context,
) -> Result<Player<Dominoes>> {
    spec.allow(&["path", "lead"])?;
    let lead = spec.choice("lead", &[("heaviest", LeadRule::Heaviest), ("count", LeadRule::Count)])?;
    if game.players() != 2 {
        return Err(Error::usage(format!("`equilibrium` plays dominoes for two, not {game}")));
    }
    game.require_block_for_wins("`equilibrium`", crate::names::FOR_ANY_DOMINOES)?;
    let (files, strategy) = match spec.text("path") {
        Some(path) => read_strategy(game, Path::new(path), context)
            .map(|(file, strategy)| (vec![file], strategy.into()))?,
        None => (Vec::new(), built_in(game)?),
    };
    Ok(Player::new(name, move || Equilibrium::new(strategy.clone(), lead)).with_files(files))
}

/// The strategies that `just strategies` makes. A table plays only its own lead rule, and a net either.
pub(crate) fn built_in(game: &Dominoes) -> Result<Arc<Strategy>> {
    // One analysis asks for a strategy many times, and unpacking it takes longer than the games.
    static UNPACKED: [[OnceLock<Result<Arc<Strategy>>>; 2]; 8] =
        [const { [const { OnceLock::new() }; 2] }; 8];
    let file: &[u8] = match (game.hand_size(), game.lead()) {
        (1, Lead::Draw) => include_bytes!("../strategies/1.bin"),
        (2, Lead::Draw) => include_bytes!("../strategies/2.bin"),
        (3, Lead::Draw) => include_bytes!("../strategies/3.bin"),
        (..=4, _) => include_bytes!("../strategies/4.bin"),
        (5, _) => include_bytes!("../strategies/5.bin"),
        (6 | 7, _) => include_bytes!("../strategies/7.bin"),
        (size, _) => {
            return Err(Error::usage(format!(
                "the built-in `equilibrium` is for hands of up to 7 tiles, not {size}"
            )));
        }
    };
    let unpacked = &UNPACKED[game.hand_size()][usize::from(game.lead() == Lead::Double)];
    unpacked.get_or_init(|| Strategy::from_bytes(file, game).map(Arc::new)).clone()
}
