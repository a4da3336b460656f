//! The ordered parallel map.

use std::ops::{ControlFlow, Range};

use parlour_core::Result;

use crate::{Context, Task, Work, cluster, encode, threads};

/// Does the `units` of `work`, on the context's cluster if the work can travel and otherwise on rayon's threads.
/// `merge` gets each batch in order, on the calling thread, until it breaks or a batch fails.
pub fn map<W: Work>(
    work: &W,
    units: Range<u64>,
    context: &Context,
    merge: impl FnMut(Range<u64>, W::Output) -> Result<ControlFlow<()>>,
) -> Result<()> {
    if let Some(workers) = context.cluster.as_deref()
        && let Some(task) = work.task(context)?
    {
        return cluster::map::<W>(&task, units, workers, context, merge);
    }
    threads::map(work, units, context, merge)
}

/// A cluster worker's side of [`map`]: the reply to `task`, from which the worker has made `work` again.
pub fn serve<W: Work>(work: &W, task: &Task, context: &Context) -> Result<Vec<u8>> {
    let mut batches = Vec::new();
    threads::map(work, task.units.clone(), context, |units, output| {
        batches.push((units, output));
        Ok(ControlFlow::Continue(()))
    })?;
    encode(&batches)
}
