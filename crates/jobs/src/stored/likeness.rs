//! Whether an agent is the one that played some stored games.
//!
//! Files cannot say, since a script imports others and a function closes over anything. So the games are played
//! again, whole, and the moves are compared.

use std::ops::{ControlFlow, Range};

use parlour_core::Result;

use super::change::Change;
use crate::{Context, Stop, Work, threads};

/// How an agent's play compares with stored games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// It made every stored move.
    Same,
    /// It makes other moves, and the same ones each time.
    Changed,
    /// It does not repeat itself, as when it is timed or has random numbers of its own.
    Unsteady,
}

impl Likeness {
    /// What stands against using the stored work of the agent called `name`.
    pub fn change(self, name: &str, context: &Context) -> Option<Change> {
        match self {
            Self::Changed => Some(Change::Agent(name.to_owned())),
            Self::Unsteady if !context.resume => Some(Change::Unvouched(name.to_owned())),
            _ => None,
        }
    }
}

/// Which of so many stored units to do again: 1.5% of them, but at least `least` and at most 1,000, from the first
/// to the last.
pub fn spread(stored: u64, least: u64) -> Vec<u64> {
    let count = (stored / 200 * 3).min(1000).max(least).min(stored);
    let place = |index: u64| u128::from(index) * u128::from(stored - 1) / u128::from((count - 1).max(1));
    (0..count).map(|index| place(index) as u64).collect()
}

/// Compares the digests of `stored` games with those of the same games played now. Each worker calls `replayer` once,
/// for a function from a game's place in `stored` to its digest, and a thread runs `games_at_once` workers in turns.
pub fn compare<R: FnMut(usize, &Stop<'_>) -> Result<u64>>(
    stored: &[u64],
    replayer: impl Fn() -> R + Sync,
    games_at_once: usize,
    context: &Context,
) -> Result<Likeness> {
    let digests = digests(stored.len(), &replayer, games_at_once, context)?;
    let differing = digests.iter().zip(stored).filter(|(now, then)| now != then).count();
    if differing == 0 {
        return Ok(Likeness::Same);
    }
    // One game in many is what a stall does to a timed agent that otherwise repeats itself.
    if stored.len() >= 8 && differing <= (stored.len() / 32).max(1) {
        return Ok(Likeness::Unsteady);
    }
    // In another order, since an agent that seeds its own random numbers repeats a whole sequence of games.
    let order = (0..stored.len()).rev().chain(0..stored.len()).collect();
    let replays = Replays { order, replayer, games_at_once };
    let repeats = replays.run(context, |place, digest| digest == digests[place])?;
    Ok(if repeats { Likeness::Changed } else { Likeness::Unsteady })
}

/// The digests of the first `count` games that `replayer` plays.
pub(super) fn digests<R: FnMut(usize, &Stop<'_>) -> Result<u64>>(
    count: usize,
    replayer: impl Fn() -> R + Sync,
    games_at_once: usize,
    context: &Context,
) -> Result<Vec<u64>> {
    let mut digests = Vec::new();
    Replays { order: (0..count).collect(), replayer, games_at_once }.run(context, |_, digest| {
        digests.push(digest);
        true
    })?;
    Ok(digests)
}

struct Replays<F> {
    order: Vec<usize>,
    replayer: F,
    games_at_once: usize,
}

impl<R: FnMut(usize, &Stop<'_>) -> Result<u64>, F: Fn() -> R + Sync> Replays<F> {
    /// Whether `accepts` takes each game's place and digest. It ends at the first that is not accepted.
    fn run(&self, context: &Context, mut accepts: impl FnMut(usize, u64) -> bool) -> Result<bool> {
        let mut all = true;
        threads::map(self, 0..self.order.len() as u64, context, |units, digests| {
            all = units.zip(digests).all(|(unit, digest)| accepts(self.order[unit as usize], digest));
            Ok(if all { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(all)
    }
}

impl<R: FnMut(usize, &Stop<'_>) -> Result<u64>, F: Fn() -> R + Sync> Work for Replays<F> {
    type Output = Vec<u64>;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Vec<u64>> {
        let mut replay = (self.replayer)();
        move |units, stop| units.map(|unit| replay(self.order[unit as usize], stop)).collect()
    }

    fn workers_a_thread(&self) -> usize {
        self.games_at_once
    }
}
