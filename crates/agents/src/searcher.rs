//! The agent `searcher`: the tree search over a net in the calling program.

use parlour_core::{Batching, Budget, Error, Player, Result, Spec};
use parlour_jobs::Context;
use parlour_mcts::{Searcher, Tuning};

use crate::nets::DEFAULT_SIMS;
use crate::{BatchedEvaluator, Batcher, MAX_BATCH, Roster, options};

pub(crate) fn player<G: Roster>(game: &G, name: &str, spec: &Spec, context: &Context) -> Result<Player<G>> {
    spec.allow(&[&["net", "sims", "batch"][..], &options::TUNING].concat())?;
    let no_net =
        || Error::usage("searcher needs a net in the calling program, as from parlour.searcher in Python");
    let batcher = Batcher::new(game, spec.text("net").ok_or_else(no_net)?, context)?;
    let sims = spec.number("sims", 0..=options::MAX_SIMS)?.unwrap_or(DEFAULT_SIMS);
    let tuning = options::tuning(game, spec, Tuning::NET, context)?;
    let stop = context.stop.clone();
    let (probed, game) = (batcher.clone(), game.clone());
    let games = spec.number("batch", 1..=MAX_BATCH)?.unwrap_or(256);
    let player = Player::new(name, move || {
        Searcher::new(BatchedEvaluator::new(batcher.clone(), sims), tuning, Budget::Count(sims))
            .stopped_by(stop.clone())
    });
    Ok(player.with_batching(Batching { games, fingerprint: Box::new(move || probed.fingerprint(&game)) }))
}
