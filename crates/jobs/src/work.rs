//! Work that is cut into numbered units.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use parlour_core::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Context, Task};

/// Numbered units, each a function of its number alone. They are done in batches whose size depends on timing, so
/// the merged outputs must not depend on where the batches end.
pub trait Work: Sync {
    /// What a batch gives.
    type Output: Send + Serialize + DeserializeOwned;

    /// The most units in a batch.
    const MAX_BATCH: u64 = 1 << 20;
    /// Whether a cluster gets all the units at once, split evenly, instead of in waves that grow.
    const ONE_WAVE: bool = false;

    /// A function that does batches on one thread, and may keep agents and buffers between them.
    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Self::Output>;

    /// The workers that each thread runs in turns. With more than one, they must [`pause`](crate::pause).
    fn workers_a_thread(&self) -> usize {
        1
    }

    /// Is given each batch that had finished beyond the first that failed, and so could not be merged.
    fn salvage(&self, _units: Range<u64>, _output: Self::Output) {}

    /// The [`task`] from which another machine can make this work again. `None` keeps it on this machine.
    fn task(&self, _context: &Context) -> Result<Option<Task>> {
        Ok(None)
    }
}

/// Tells a worker that its result is no longer wanted.
pub struct Stop<'a> {
    context: &'a Context,
    pub(crate) has_enough: AtomicBool,
}

impl<'a> Stop<'a> {
    pub(crate) fn new(context: &'a Context) -> Self {
        Self { context, has_enough: false.into() }
    }

    /// An interruption, if the user has asked to stop or the job has all that it needs.
    #[inline]
    pub fn check(&self) -> Result<()> {
        match self.has_enough.load(Ordering::Relaxed) {
            true => Err(Error::interrupted("interrupted")),
            false => self.context.check_stop(),
        }
    }
}

/// A task of `kind` for `game`, with the contents of the `files` that it reads.
pub fn task<'a>(
    (kind, game): (&str, &str),
    payload: &impl Serialize,
    files: impl IntoIterator<Item = &'a PathBuf>,
    context: &Context,
) -> Result<Task> {
    const MAX_FILE: u64 = 1 << 30;
    let files = files.into_iter().map(|path| Ok((path.clone(), context.read(path, MAX_FILE)?)));
    let files = files.collect::<Result<_>>()?;
    Ok(Task { kind: kind.into(), game: game.into(), payload: encode(payload)?, units: 0..0, files })
}

/// The bytes of a payload or a reply.
pub fn encode(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(|cause| Error::failure(format!("cannot encode a task: {cause}")))
}

/// Reads what [`encode`] wrote.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|cause| {
        Error::failure(format!(
            "a task or its reply cannot be read ({cause}); is parlour the same everywhere?"
        ))
    })
}
