//! Grading an agent against the tables, which needs no opponent.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parlour_core::draughts::{Draughts, State};
use parlour_core::random::{Rng, stream};
use parlour_core::{Agent, Player, Playing, Result, Verdict};
use parlour_jobs::Context;
use rayon::prelude::*;

use crate::Tables;

/// A value nearer to 0 than this is a claim of a draw.
const DRAWN_WITHIN: f32 = 1.0 / 3.0;
/// The positions that one agent is given, since making one may start a process.
const BATCH: u64 = 250;

/// How often an agent was right. Each pair is the number of right answers and the number asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// Its best value gave the true verdict. Only an agent that has values is asked.
    pub values: [u64; 2],
    /// Its move kept the verdict.
    pub moves: [u64; 2],
    /// The same, in the positions where some move spoils the verdict.
    pub critical_moves: [u64; 2],
}

impl Grade {
    fn plus(self, other: Self) -> Self {
        let sum = |a: [u64; 2], b: [u64; 2]| [a[0] + b[0], a[1] + b[1]];
        Self {
            values: sum(self.values, other.values),
            moves: sum(self.moves, other.moves),
            critical_moves: sum(self.critical_moves, other.critical_moves),
        }
    }
}

impl Tables {
    /// Asks `player` about so many random `positions` that have just `pieces`, and two or more legal moves.
    #[doc(hidden)]
    pub fn grade(
        &self,
        player: &Player<Draughts>,
        pieces: u32,
        positions: u64,
        seed: u64,
        context: &Context,
    ) -> Result<Grade> {
        let (job, done) = (format!("{pieces} pieces"), AtomicU64::new(0));
        let batch = |number: u64| {
            let mut agent = player.agent();
            (number * BATCH..positions).take(BATCH as usize).try_fold(Grade::default(), |grade, index| {
                context.check_stop()?;
                let marks = self.ask(agent.as_mut(), pieces, &mut stream(seed, index, pieces.into()))?;
                context.progress(&job, done.fetch_add(1, Relaxed) + 1, positions);
                Ok(grade.plus(marks))
            })
        };
        (0..positions.div_ceil(BATCH))
            .into_par_iter()
            .map(batch)
            .try_reduce(Grade::default, |a, b| Ok(a.plus(b)))
    }

    fn ask(&self, agent: &mut dyn Agent<Draughts>, pieces: u32, rng: &mut Rng) -> Result<Grade> {
        let drawn = std::iter::from_fn(|| self.sample(pieces, rng));
        let mut choices = drawn.filter_map(|position| Some((position, self.moves(&position)?)));
        let (position, moves) =
            choices.find(|(_, moves)| moves.len() > 1).ok_or_else(|| self.lacking(pieces))?;
        agent.reset();
        let playing = Playing::new(&Draughts::English, State::new(position));
        let analysis =
            playing.with_turn(false, |turn| agent.analyse(turn, rng)).map_err(|error| error.at(position))?;

        let truth = moves[0].1.verdict;
        let claim =
            analysis.moves.iter().filter_map(|opinion| opinion.value).reduce(f32::max).map(verdict_of);
        let kept = moves.iter().any(|(ply, value)| *ply == analysis.best && value.verdict == truth);
        let critical = moves.iter().any(|(_, value)| value.verdict != truth);
        Ok(Grade {
            values: [claim == Some(truth), claim.is_some()].map(u64::from),
            moves: [kept, true].map(u64::from),
            critical_moves: [kept && critical, critical].map(u64::from),
        })
    }
}

fn verdict_of(value: f32) -> Verdict {
    match value {
        _ if value >= DRAWN_WITHIN => Verdict::Win,
        _ if value <= -DRAWN_WITHIN => Verdict::Loss,
        _ => Verdict::Draw,
    }
}
