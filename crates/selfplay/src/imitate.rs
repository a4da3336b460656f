//! Learning from games that others played.

use std::path::Path;

use parlour_core::{Context, Encode, Error, Game, Outcome, Result};
use parlour_net::{Net, Samples};
use parlour_records::{Entry, Reader};

use crate::{SelfPlay, Trainer};

/// The samples that are gathered between spells of learning.
const SPELL: usize = 8192;
/// Records are few beside games of self-play, so each is learnt from more often.
const REUSE: f32 = 4.0;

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
pub fn imitate<G: Encode>(
    selfplay: &SelfPlay<G>,
    net: Option<Net>,
    examples: impl Iterator<Item = Result<Example<G>>>,
    context: &Context,
) -> Result<Net> {
    let mut selfplay = selfplay.clone();
    (selfplay.settings.reuse, selfplay.settings.policy_weight) = (REUSE, 1.0);
    selfplay.settings.buffer = selfplay.settings.buffer.max(32 * SPELL);
    let (game, mut trainer) = (&selfplay.game, Trainer::new(&selfplay, net));
    let (mut examples, mut samples, mut legal) = (examples.peekable(), Samples::default(), Vec::new());
    while let Some(example) = examples.next() {
        let Example { start: mut state, moves, outcome } = example?;
        for played in moves {
            game.legal_moves(&state, &mut legal);
            if legal.len() > 1 {
                let seat = game.to_move(&state);
                let policy: Vec<_> = legal.iter().map(|&known| f32::from(known == played)).collect();
                samples.push(game, &game.view(&state, seat), &legal, &policy, outcome.verdict(seat).value());
            }
            game.play(&mut state, played);
        }
        if samples.len() >= SPELL || examples.peek().is_none() {
            trainer.add(std::mem::take(&mut samples), selfplay.settings.buffer);
            trainer.round(&selfplay, 0, context)?;
        }
    }
    if trainer.totals().samples == 0 {
        return Err(Error::failure("there is no game with a result and a choice of moves to learn from"));
    }
    Ok(trainer.net(&selfplay))
}

/// A new net that has learnt from the games of a PDN or JSON Lines file.
pub(crate) fn imitate_records<G: Encode>(
    selfplay: &SelfPlay<G>,
    path: &Path,
    context: &Context,
) -> Result<Net> {
    let (mut used, mut skipped) = (0, 0);
    let reader =
        context.files.get(path).map_or_else(|| Reader::open(path), |bytes| Reader::from_bytes(bytes))?;
    let examples = reader.filter_map(|entry| {
        let example = example(&selfplay.game, entry).transpose();
        *if example.is_some() { &mut used } else { &mut skipped } += 1;
        example
    });
    let net = imitate(selfplay, None, examples, context).map_err(|error| error.at(path.display()))?;
    context.note(&format!("learnt from {used} games of {}", path.display()));
    if skipped > 0 {
        context.warn(&format!(
            "{skipped} games were left out, being faulty or without a result; `parlour replay` lists faults"
        ));
    }
    Ok(net)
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
