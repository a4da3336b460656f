//! Grading an agent against the tables, which needs no opponent.

use std::ops::Add;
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

/// How many answers of one kind were right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The right answers.
    pub right: u64,
    /// All the answers.
    pub asked: u64,
}

/// How often an agent was right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// Its best value gave the true verdict. Only an agent that has values is asked.
    pub values: Marks,
    /// Its move kept the verdict.
    pub moves: Marks,
    /// The same, in the positions where some move spoils the verdict.
    pub critical_moves: Marks,
}

impl Add for Marks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { right: self.right + other.right, asked: self.asked + other.asked }
    }
}

impl Add for Grade {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            values: self.values + other.values,
            moves: self.moves + other.moves,
            critical_moves: self.critical_moves + other.critical_moves,
        }
    }
}

impl Tables {
    /// Asks `player` about so many random `positions` that have just `pieces`, and two or more legal moves.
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
                Ok(grade + marks)
            })
        };
        (0..positions.div_ceil(BATCH)).into_par_iter().map(batch).try_reduce(Grade::default, |a, b| Ok(a + b))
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
        let marks = |is_asked: bool, is_right: bool| Marks {
            right: (is_asked && is_right).into(),
            asked: is_asked.into(),
        };
        Ok(Grade {
            values: marks(claim.is_some(), claim == Some(truth)),
            moves: marks(true, kept),
            critical_moves: marks(critical, kept),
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
