//! What a run starts from: another run's weights, or records of games.

use std::path::Path;

use parlour_agents::read_net;
use parlour_core::{Context, Encode, Error, Result};
use parlour_net::Net;
use parlour_records::{Entry, Reader};
use parlour_selfplay::{Example, Plan, SelfPlay, imitate, settings_in};

use super::Args;

fn is_records(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    [".pdn", ".jsonl", ".gz"].iter().any(|ending| name.ends_with(ending))
}

/// The weights that `from` names, unless it names records, which are only checked to open.
pub(super) fn weights<G: Encode>(game: &G, args: &Args, context: &Context) -> Result<Option<Net>> {
    match &args.from {
        Some(path) if is_records(path) => Reader::open(path).map(|_| None),
        path => path.as_ref().map(|path| read_net(game, path, context)).transpose(),
    }
}

/// Gives a new run the weights that the records named by `from` teach.
pub(super) fn learn_from_records<G: Encode>(
    game: &G,
    args: &Args,
    plan: &mut Plan<G>,
    context: &Context,
) -> Result<()> {
    let Some(path) = args.from.as_ref().filter(|path| is_records(path)) else { return Ok(()) };
    if settings_in(game, &args.out)?.is_some() {
        return Ok(());
    }
    let (mut used, mut skipped) = (0, 0);
    let examples = Reader::open(path)?.filter_map(|entry| {
        let example = example(game, entry).transpose();
        *if example.is_some() { &mut used } else { &mut skipped } += 1;
        example
    });
    let selfplay = SelfPlay::new(game, plan.settings.clone(), plan.seed);
    plan.start = Some(imitate(&selfplay, None, examples, context).map_err(|error| error.at(path.display()))?);
    context.note(&format!("learnt from {used} games of {}", path.display()));
    if skipped > 0 {
        context.warn(&format!(
            "{skipped} games were left out, being faulty or without a result; `parlour replay` lists faults"
        ));
    }
    Ok(())
}

fn example<G: Encode>(game: &G, entry: Entry) -> Result<Option<Example<G>>> {
    let Ok(record) = entry.record else { return Ok(None) };
    let playing = record
        .play(game)
        .map_err(|cause| Error::failure(format!("the game on line {}: {cause}", entry.line)))?;
    let outcome = record.outcome().filter(|_| record.fault.is_none());
    Ok(outcome.map(|outcome| Example {
        start: playing.start().clone(),
        moves: playing.history().to_vec(),
        outcome,
    }))
}
