//! Dividing a job among threads, or among the machines of a cluster.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use parlour_core::dominoes::TileSet;
use parlour_core::{Cluster, Context, Error, Result, Task};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::tally::Tally;
use crate::{Cast, Question, all_deals};

/// The tasks in a wave, for each slot of a cluster.
const TASKS_A_SLOT: usize = 4;

/// Work that is done in numbered units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Job {
    /// The games or deals of the question.
    Main,
    /// The games on which a rule of thumb is tested.
    Trial,
}

/// What a worker is asked to do about a question.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Errand {
    /// The reply is a [`Tally`].
    Units(Job, Range<u64>),
    /// The reply is the file of this family's shard.
    Family(u32),
}

/// Does a task that `odds` sent to a cluster, and returns its reply.
pub fn serve(payload: &[u8], cast: Cast, context: &Context) -> Result<Vec<u8>> {
    let (question, errand): (Question, Errand) = postcard::from_bytes(payload).map_err(garbled)?;
    let inquiry = question.prepare(cast, context)?;
    match (errand, inquiry.all_deals()) {
        (Errand::Units(job, units), None) if inquiry.has_units(job, &units) => {
            postcard::to_stdvec(&inquiry.work(job, units, context)?).map_err(garbled)
        }
        (Errand::Family(family), Some(game)) => {
            all_deals::serve(&game, question.seat, TileSet(family), context)
        }
        _ => Err(garbled("it does not fit its question")),
    }
}

pub(crate) fn garbled(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("a task of odds, or its reply, cannot be read: {cause}"))
}

/// Does `units` on this machine's threads, each with a worker of its own from `hire`.
pub(crate) fn on_threads<W: FnMut(u64, &mut Tally) -> Result<()>>(
    label: &str,
    units: Range<u64>,
    context: &Context,
    hire: impl Fn() -> W + Sync,
) -> Result<Tally> {
    // A unit takes from under a microsecond to minutes, so each thread finds its own size of batch.
    const SHORT_BATCH: Duration = Duration::from_millis(10);
    let (next, done) = (AtomicU64::new(units.start), AtomicU64::new(0));
    let thread = |_| {
        let (mut tally, mut size, mut worker) = (Tally::default(), 1, None);
        loop {
            let (first, began) = (next.fetch_add(size, Ordering::Relaxed), Instant::now());
            let batch = first..units.end.min(first + size);
            if batch.is_empty() {
                return Ok(tally);
            }
            let worker = worker.get_or_insert_with(&hire);
            let worked = batch
                .clone()
                .try_for_each(|unit| context.check_stop().and_then(|()| worker(unit, &mut tally)));
            worked.inspect_err(|_| next.store(units.end, Ordering::Relaxed))?;
            let count = batch.end - batch.start;
            context.progress(
                label,
                done.fetch_add(count, Ordering::Relaxed) + count,
                units.end - units.start,
            );
            size = if began.elapsed() < SHORT_BATCH { size * 2 } else { size.div_ceil(2) };
        }
    };
    let threads = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
    threads.map(thread).try_reduce(Tally::default, |mut all, tally| {
        all.merge(tally);
        Ok(all)
    })
}

/// How many times the work of the wave that `began` would give each of a slot's tasks a second.
fn room_to_grow(began: Instant) -> f64 {
    TASKS_A_SLOT as f64 / began.elapsed().as_secs_f64()
}

/// Sends errands about one question to a cluster.
pub(crate) struct Courier<'a> {
    cluster: &'a dyn Cluster,
    question: &'a Question,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl<'a> Courier<'a> {
    /// One for the context's cluster, unless there is none or an agent lives in the calling program.
    pub fn new(question: &'a Question, paths: Vec<PathBuf>, context: &'a Context) -> Result<Option<Self>> {
        const LARGEST_FILE: u64 = 1 << 30;
        let is_callback =
            [&question.agent, &question.against].iter().any(|&name| context.callbacks.contains_key(name));
        let Some(cluster) = context.cluster.as_deref().filter(|_| !is_callback) else { return Ok(None) };
        let read = |path: PathBuf| context.read(&path, LARGEST_FILE).map(|bytes| (path, bytes));
        Ok(Some(Self { cluster, question, files: paths.into_iter().map(read).collect::<Result<_>>()? }))
    }

    /// How many errands to send at once.
    fn wave(&self) -> usize {
        TASKS_A_SLOT * self.cluster.slots().max(1)
    }

    /// The reply to each of `errands`.
    fn send(&self, errands: impl Iterator<Item = Errand>) -> Result<Vec<Vec<u8>>> {
        let task = |errand| {
            let payload = postcard::to_stdvec(&(self.question, errand)).map_err(garbled)?;
            Ok(Task { kind: "odds".into(), payload, files: self.files.clone() })
        };
        let tasks = errands.map(task).collect::<Result<Vec<_>>>()?;
        let sent = tasks.len();
        Some(self.cluster.run(tasks)?)
            .filter(|replies| replies.len() == sent)
            .ok_or_else(|| garbled("a reply is missing"))
    }

    /// Sends one errand for each of `items`, and reads its reply. Workers idle at the end of each wave, so waves grow.
    pub fn each<T, R>(
        &self,
        mut items: &[T],
        context: &Context,
        errand: impl Fn(&T) -> Errand,
        read: impl Fn(&T, &[u8]) -> Result<R>,
    ) -> Result<Vec<R>> {
        let (mut results, mut size) = (Vec::new(), 0);
        while !items.is_empty() {
            context.check_stop()?;
            let (wave, rest) = items.split_at(self.wave().max(size).min(items.len()));
            let began = Instant::now();
            for (item, reply) in wave.iter().zip(self.send(wave.iter().map(&errand))?) {
                results.push(read(item, &reply)?);
            }
            (items, size) = (rest, (wave.len() as f64 * room_to_grow(began)) as usize);
        }
        Ok(results)
    }

    /// Does all the `units` of `job`, in tasks that grow until each takes about a second.
    pub fn gather(&self, label: &str, job: Job, units: u64, context: &Context) -> Result<Tally> {
        const MAX_GROWTH: f64 = 32.0;
        let (mut tally, mut done, mut size) = (Tally::default(), 0, 1);
        while done < units {
            context.check_stop()?;
            size = size.min((units - done).div_ceil(self.wave() as u64));
            let (end, began) = (units.min(done + size * self.wave() as u64), Instant::now());
            let errand = |first: u64| Errand::Units(job, first..end.min(first + size));
            for reply in self.send((done..end).step_by(size as usize).map(errand))? {
                tally.merge(postcard::from_bytes(&reply).map_err(garbled)?);
            }
            let growth = room_to_grow(began).min(MAX_GROWTH);
            (done, size) = (end, ((size as f64 * growth) as u64).max(1));
            context.progress(label, done, units);
        }
        Ok(tally)
    }
}
