//! The map on this machine's threads.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use parlour_core::{Error, Result};

use crate::interleave::interleave;
use crate::{Context, Stop, Work};

/// A unit takes from under a microsecond to minutes, so each thread sizes its batches to take about this long.
const BATCH_TIME: Duration = Duration::from_millis(4);
/// The finished batches that may wait for the merging thread, for each thread.
const BACKLOG: usize = 256;
/// Deep searches recurse, and a spawned thread's stack is small.
const STACK: usize = 8 << 20;

/// A function that is given the whole work of a thread to do.
type Wrapper = fn(Box<dyn FnOnce() + Send>);

static WRAPPER: OnceLock<Wrapper> = OnceLock::new();

/// Has every later thread of a job run within `wrapper`, with which a calling program can prepare it for calls back.
pub fn wrap_threads(wrapper: Wrapper) {
    WRAPPER.get_or_init(|| wrapper);
}

/// Does `job` with so many threads for its maps, or with one for each core.
pub fn with_threads<T: Send>(threads: Option<u16>, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).stack_size(STACK);
    let wrapper = WRAPPER.get().copied().unwrap_or(|work| work());
    let done = pool.build_scoped(|thread| wrapper(Box::new(|| thread.run())), |pool| pool.install(job));
    done.map_err(|cause| Error::failure(format!("cannot start threads: {cause}")))?
}

/// Threads claim batches one by one, since the waves of a parallel iterator would each wait for their longest unit.
/// A caller in rayon's pool is one of them, and merges between its own batches. Any other caller only merges.
pub(crate) fn map<W: Work>(
    work: &W,
    units: Range<u64>,
    context: &Context,
    mut merge: impl FnMut(Range<u64>, W::Output) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let count = units.end.saturating_sub(units.start);
    let together = work.workers_a_thread() as u64;
    let most = if context.maps_on_one_thread { 1 } else { rayon::current_num_threads() as u64 };
    // Workers that take turns do so to fill batches, which more threads would only thin.
    let threads = count.div_ceil(together.div_ceil(2)).min(most);
    let together = together.min(count.div_ceil(threads.max(1)));
    let unclaimed = AtomicU64::new(units.start);
    let stop = Stop::new(context);
    let work_through = |deliver: &mut dyn FnMut(Range<u64>, Result<W::Output>)| {
        let (mut worker, mut size) = (None, 1);
        while let first = unclaimed.fetch_add(size, Ordering::Relaxed)
            && first < units.end
            && !stop.has_enough.load(Ordering::Relaxed)
        {
            let (batch, began) = (first..units.end.min(first + size), Instant::now());
            let worker = worker.get_or_insert_with(|| work.worker());
            let output = stop.check().and_then(|()| worker(batch.clone(), &stop));
            if output.is_err() {
                unclaimed.fetch_max(units.end, Ordering::Relaxed);
            }
            size = if began.elapsed() < BATCH_TIME { W::MAX_BATCH.min(2 * size) } else { size.div_ceil(2) };
            // Batches shrink toward the end, so that the threads finish together.
            size = size.min((units.end - batch.end) / (4 * threads * together) + 1);
            deliver(batch, output);
        }
    };
    let do_batches = |deliver: &mut dyn FnMut(Range<u64>, Result<W::Output>)| {
        let finished = RefCell::new(Vec::new());
        let worker = || work_through(&mut |batch, output| finished.borrow_mut().push((batch, output)));
        let pass_on = || finished.take().into_iter().for_each(|(batch, output)| deliver(batch, output));
        // Without the memory to take turns, one worker gives the same results.
        if together <= 1 || interleave(together, &worker, pass_on).is_err() {
            work_through(deliver);
        }
    };

    // The batches that have finished ahead of the one that begins at `next`.
    let mut early = BTreeMap::new();
    let mut next = units.start;
    let mut ended = Ok(());
    // Returns whether more batches are wanted.
    let mut accept = |batch: Range<u64>, output: Result<W::Output>| {
        early.insert(batch.start, (batch, output));
        while !stop.has_enough.load(Ordering::Relaxed)
            && let Some((batch, output)) = early.remove(&next)
        {
            next = batch.end;
            let flow = output.and_then(|output| merge(batch, output));
            let has_enough = next == units.end || !matches!(flow, Ok(ControlFlow::Continue(())));
            stop.has_enough.store(has_enough, Ordering::Relaxed);
            ended = flow.map(drop);
        }
        !stop.has_enough.load(Ordering::Relaxed)
    };
    let (caller, is_in_pool) = (thread::current().id(), rayon::current_thread_index().is_some());
    rayon::in_place_scope(|scope| {
        let (sender, finished) = mpsc::sync_channel(BACKLOG * threads as usize);
        for _ in u64::from(is_in_pool)..threads {
            let (sender, do_batches) = (sender.clone(), &do_batches);
            scope.spawn(move |_| {
                // On the merging thread, a full backlog would never clear.
                if thread::current().id() != caller {
                    do_batches(&mut |batch, output| drop(sender.send((batch, output))));
                }
            });
        }
        drop(sender);
        let mut wants_more = !units.is_empty();
        if is_in_pool {
            do_batches(&mut |batch, output| {
                wants_more = accept(batch, output);
                finished.try_iter().for_each(|(batch, output)| wants_more = accept(batch, output));
            });
        }
        while wants_more && let Ok((batch, output)) = finished.recv() {
            wants_more = accept(batch, output);
        }
        if together > 1 {
            finished.iter().for_each(|(batch, output)| _ = accept(batch, output));
        }
    });
    if ended.is_err() && together > 1 {
        for (batch, output) in early.into_values() {
            if let Ok(output) = output {
                work.salvage(batch, output);
            }
        }
    }
    ended
}
