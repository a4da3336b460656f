//! The map that goes on from a journal.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, MutexGuard, PoisonError};

use parlour_core::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::journal::Journal;
use crate::{Context, Stop, Task, Work, map};

/// Gives `take` the results of the first `total` units of `work` in order, until it breaks: first those that the
/// journal holds, and then new ones, which it keeps. The work must give one result for each unit.
///
/// Workers that [take turns](Work::workers_a_thread) finish far ahead of each other. If such work fails, the units
/// that are finished beyond the gap are kept too, and are the last that `take` gets.
pub fn resume<T: Send + Serialize + DeserializeOwned>(
    mut journal: Option<&mut Journal<T>>,
    work: &impl Work<Output = Vec<T>>,
    total: u64,
    context: &Context,
    mut take: impl FnMut(u64, T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (mut done, mut ahead) = (0, BTreeMap::new());
    if let Some(journal) = &journal {
        for batch in journal.batches(total) {
            context.check_stop()?;
            for (number, unit) in batch? {
                if number > done {
                    ahead.insert(number, unit);
                } else if number == done {
                    done += 1;
                    if take(number, unit)?.is_break() {
                        return Ok(());
                    }
                }
            }
        }
        if done < total {
            journal.check_extension(work, context)?;
        }
    }
    let mut keep = |first: u64, units: Vec<T>| {
        if let Some(journal) = &mut journal {
            journal.append(first, &units)?;
        }
        for (number, unit) in (first..).zip(units) {
            if take(number, unit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    };
    let remainder = Remainder { work, ahead: Mutex::new(ahead) };
    let ended = map(&remainder, done..total, context, |units, results| keep(units.start, results));
    if ended.is_err() {
        for (number, unit) in std::mem::take(&mut *remainder.ahead()) {
            // There is nothing left to stop.
            let _ = keep(number, vec![unit])?;
        }
    }
    ended
}

/// Work of which some units are already finished.
struct Remainder<'a, W, T> {
    work: &'a W,
    ahead: Mutex<BTreeMap<u64, T>>,
}

impl<W, T> Remainder<'_, W, T> {
    fn ahead(&self) -> MutexGuard<'_, BTreeMap<u64, T>> {
        self.ahead.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<W: Work<Output = Vec<T>>, T: Send + Serialize + DeserializeOwned> Work for Remainder<'_, W, T> {
    type Output = Vec<T>;
    const MAX_BATCH: u64 = W::MAX_BATCH;
    const ONE_WAVE: bool = W::ONE_WAVE;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Vec<T>> {
        let mut worker = self.work.worker();
        move |units, stop| {
            if self.ahead().range(units.clone()).next().is_none() {
                return worker(units, stop);
            }
            let mut results = Vec::new();
            for number in units {
                let finished = self.ahead().remove(&number);
                match finished {
                    Some(unit) => results.push(unit),
                    None => results.extend(worker(number..number + 1, stop)?),
                }
            }
            Ok(results)
        }
    }

    fn workers_a_thread(&self) -> usize {
        self.work.workers_a_thread()
    }

    fn salvage(&self, units: Range<u64>, results: Vec<T>) {
        self.ahead().extend(units.zip(results));
    }

    fn task(&self, context: &Context) -> Result<Option<Task>> {
        self.work.task(context)
    }
}
