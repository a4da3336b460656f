//! The agent `searcher`: the tree search over a net in the calling program.

use std::sync::Arc;

use parlour_core::{BatchNet, Batching, Budget, Error, Player, Result, Spec, text};
use parlour_jobs::Context;
use parlour_mcts::{Searcher, Tuning};
use parlour_net::{BatchedEvaluator, Batcher};

use crate::nets::DEFAULT_SIMS;
use crate::{Roster, options};

/// The most games that a thread may keep in progress.
pub const MAX_BATCH: usize = 8192;

/// The context's net called `name`.
pub fn host_net(name: &str, context: &Context) -> Result<Arc<dyn BatchNet>> {
    let known = || context.nets.keys().map(String::as_str).collect::<Vec<_>>();
    context.nets.get(name).cloned().ok_or_else(|| text::unknown("net of the calling program", name, &known()))
}

pub(crate) fn player<G: Roster>(game: &G, name: &str, spec: &Spec, context: &Context) -> Result<Player<G>> {
    spec.allow(&[&["net", "sims", "batch"][..], &options::TUNING].concat())?;
    let no_net =
        || Error::usage("searcher needs a net in the calling program, as from parlour.searcher in Python");
    let batcher = Batcher::new(host_net(spec.text("net").ok_or_else(no_net)?, context)?);
    let sims = spec.number("sims", 0..=options::MAX_SIMS)?.unwrap_or(DEFAULT_SIMS);
    let (tuning, stop) = (options::tuning(game, spec, Tuning::NET, context)?, context.stop.clone());
    let (probed, game) = (batcher.clone(), game.clone());
    let games = spec.number("batch", 1..=MAX_BATCH)?.unwrap_or(256);
    let player = Player::new(name, move || {
        Searcher::new(BatchedEvaluator::new(batcher.clone(), sims), tuning, Budget::Count(sims))
            .stopped_by(stop.clone())
    });
    Ok(player.with_batching(Batching { games, fingerprint: Box::new(move || probed.fingerprint(&game)) }))
}
