//! Learning from games that others played.

use std::path::Path;

use parlour_agents::Roster;
use parlour_core::{Error, Game, Outcome, Result};
use parlour_jobs::Context;
use parlour_net::{Net, Samples};
use parlour_records::{Entry, Reader, Unchecked};

use crate::{SelfPlay, Trainer};

/// The samples that are gathered between spells of learning.
const SPELL: usize = 8192;
/// Records are few beside games of self-play, so each is learnt from more often.
const REUSE: f32 = 4.0;

/// The warnings about a file of records that are shown one by one.
const LISTED_WARNINGS: usize = 10;

/// A game to learn from.
pub struct Example<G: Game> {
    /// Where it began.
    pub start: G::State,
    /// Its legal moves, in order.
    pub moves: Vec<G::Move>,
    /// How it ended.
    pub outcome: Outcome,
}

/// Teaches `net`, or a new one, to predict the moves and results of `examples`, which are read once, in order, and
/// never all held in memory.
pub fn imitate<G: Roster>(
    selfplay: &SelfPlay<G>,
    net: Option<Net>,
    examples: impl Iterator<Item = Result<Example<G>>>,
    context: &Context,
) -> Result<Net> {
    let mut selfplay = selfplay.at(0);
    selfplay.settings.reuse = REUSE;
    selfplay.settings.policy_weight = 1.0;
    selfplay.settings.temperature = 1.0;
    selfplay.settings.buffer = selfplay.settings.buffer.max(32 * SPELL);
    let (game, mut trainer) = (&selfplay.game, Trainer::new(&selfplay, net));
    let mut examples = examples.peekable();
    let mut samples = Samples::default();
    let mut legal = Vec::new();
    while let Some(example) = examples.next() {
        let Example { start: mut state, moves, outcome } = example?;
        let mut end = state.clone();
        moves.iter().for_each(|&played| game.play(&mut end, played));
        let value = |seat| {
            let verdict = outcome.verdict(seat);
            let is_played_out = game.outcome(&end).is_some_and(|ended| ended.verdict(seat) == verdict);
            if is_played_out {
                game.scaled_payoff(&end, outcome, seat).clamp(-1.0, 1.0)
            } else {
                verdict.value()
            }
        };
        for played in moves {
            game.legal_moves(&state, &mut legal);
            if legal.len() > 1 {
                let policy: Vec<_> = legal.iter().map(|&known| f32::from(known == played)).collect();
                selfplay.add_sample(&mut samples, game, &state, &legal, &policy);
                samples.set_value(samples.len() - 1, value(game.to_move(&state)));
            }
            game.play(&mut state, played);
        }
        if samples.len() >= SPELL || examples.peek().is_none() {
            trainer.add(std::mem::take(&mut samples), &selfplay);
            trainer.round(&selfplay, 0, context)?;
        }
    }
    if trainer.totals().samples == 0 {
        return Err(Error::failure("there is no game with a result and a choice of moves to learn from"));
    }
    Ok(trainer.net(&selfplay))
}

/// A new net that has learnt from the games of a PDN or JSON Lines file.
pub(crate) fn imitate_records<G: Roster>(
    selfplay: &SelfPlay<G>,
    path: &Path,
    context: &Context,
) -> Result<Net> {
    let mut used = 0;
    let mut skipped = 0;
    let mut in_doubt = 0;
    let mut warnings = 0;
    let warn = |message: &str| context.warn(&format!("{}: {message}", path.display()));
    let reader = match context.files.get(path) {
        Some(bytes) => Reader::new(&bytes[..], Unchecked)?,
        None => Reader::from_file(path, Unchecked)?,
    };
    let examples = reader.filter_map(|entry| {
        let listed = entry.warnings.iter().take(LISTED_WARNINGS.saturating_sub(warnings));
        listed.for_each(|warning| warn(&warning.to_string()));
        warnings += entry.warnings.len();
        let example = example(&selfplay.game, &entry).transpose();
        if example.is_some() {
            used += 1;
            in_doubt += usize::from(entry.result_in_doubt);
        } else {
            skipped += 1;
        }
        example
    });
    let net = imitate(selfplay, None, examples, context).map_err(|error| error.at(path.display()))?;
    context.note(&format!("learnt from {used} games of {}", path.display()));
    if warnings > LISTED_WARNINGS {
        warn(&format!("{} more warnings; `parlour replay` lists more", warnings - LISTED_WARNINGS));
    }
    if in_doubt > 0 {
        let reading = "`parlour replay` says how each was read";
        warn(&format!("results in doubt: {in_doubt}; {reading}"));
    }
    if skipped > 0 {
        let causes = "being faulty, without a result, or with a setup among the moves";
        warn(&format!("{skipped} games were left out, {causes}; `parlour replay` lists faults"));
    }
    Ok(net)
}

fn example<G: Roster>(game: &G, entry: &Entry) -> Result<Option<Example<G>>> {
    let Ok(record) = &entry.record else { return Ok(None) };
    let playing = record
        .play(game)
        .map_err(|cause| Error::failure(format!("the game on line {}: {cause}", entry.line)))?;
    // After a setup, the result is that of another position.
    let outcome = record.outcome().filter(|_| record.fault.is_none() && !record.has_setup());
    Ok(outcome.map(|outcome| Example {
        start: playing.start().clone(),
        moves: playing.history().to_vec(),
        outcome,
    }))
}
