//! Playing pairs on this machine's threads, with the results in order.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use parlour_core::{Context, Error, Game, Result};

use crate::contest::Contest;
use crate::pair::{Pair, Referee};

/// Quick pairs go in batches of about this long, so that passing them on costs nothing.
const BATCH_TIME: Duration = Duration::from_millis(4);
const LARGEST_BATCH: u64 = 2048;
/// Deep searches recurse, and a spawned thread's stack is small.
const STACK: usize = 8 << 20;

/// A batch with the number of its first pair.
type Batch = (u64, Result<Vec<Pair>>);

/// Gives `take` the pairs of `numbers` in order, until it breaks.
///
/// There are as many threads as rayon's pool has, but they are not the pool's. Waves of a parallel iterator
/// would each wait for their longest game, and a test could not stop within one.
pub(crate) fn play<G: Game>(
    contest: &Contest<G>,
    numbers: Range<u64>,
    context: &Context,
    mut take: impl FnMut(Vec<Pair>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let threads = (numbers.end - numbers.start).min(rayon::current_num_threads() as u64);
    let (unclaimed, over) = (AtomicU64::new(numbers.start), AtomicBool::new(false));
    let stopped = || over.load(Ordering::Relaxed) || context.stopped();
    thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel(4 * threads as usize);
        let started = (0..threads).try_for_each(|_| {
            let (sender, unclaimed, stopped) = (sender.clone(), &unclaimed, &stopped);
            let work = move || work(Referee::new(contest, stopped), unclaimed, numbers.end, &sender);
            let worker = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
            worker.map(drop).map_err(|cause| Error::failure(format!("cannot start a thread: {cause}")))
        });
        drop(sender);
        let merged = started.and_then(|()| {
            let (mut early, mut next) = (BTreeMap::new(), numbers.start);
            for (first, batch) in batches {
                early.insert(first, batch);
                while let Some(batch) = early.remove(&next) {
                    let pairs = batch?;
                    next += pairs.len() as u64;
                    if take(pairs)?.is_break() {
                        return Ok(());
                    }
                }
            }
            Ok(())
        });
        over.store(true, Ordering::Relaxed);
        merged
    })
}

fn work<G: Game>(mut referee: Referee<'_, G>, unclaimed: &AtomicU64, end: u64, sender: &SyncSender<Batch>) {
    let mut size = 1;
    loop {
        let first = unclaimed.fetch_add(size, Ordering::Relaxed);
        if first >= end {
            return;
        }
        let began = Instant::now();
        let batch: Result<_> = (first..end.min(first + size)).map(|number| referee.play(number)).collect();
        size = if began.elapsed() < BATCH_TIME { LARGEST_BATCH.min(2 * size) } else { size.div_ceil(2) };
        let failed = batch.is_err();
        if sender.send((first, batch)).is_err() || failed {
            return;
        }
    }
}
