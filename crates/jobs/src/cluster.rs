//! The map on other machines.

use std::ops::{ControlFlow, Range};
use std::time::Instant;

use parlour_core::{Error, Result};

use crate::{Cluster, Context, Task, Work, decode};

/// Workers idle at the end of a wave, so each gets several tasks in one.
const TASKS_A_SLOT: u64 = 4;
/// Long enough to repay a task's round trip, and short enough that an interruption loses little.
const TASK_SECONDS: f64 = 1.0;
const MAX_GROWTH: f64 = 32.0;
/// Bounds the memory of a wave.
const MAX_BATCHES_A_WAVE: u64 = 1024;

pub(crate) fn map<W: Work>(
    task: &Task,
    mut units: Range<u64>,
    cluster: &dyn Cluster,
    context: &Context,
    mut merge: impl FnMut(Range<u64>, W::Output) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut size = if W::ONE_WAVE { u64::MAX } else { 1 };
    while !units.is_empty() {
        context.check_stop()?;
        let max_tasks = cluster.slots().max(1) as u64 * if W::ONE_WAVE { 1 } else { TASKS_A_SLOT };
        size = size.min((units.end - units.start).min(MAX_BATCHES_A_WAVE * W::MAX_BATCH).div_ceil(max_tasks));
        let end = units.end.min(units.start + size * max_tasks);
        let began = Instant::now();
        let starts = (units.start..end).step_by(size as usize);
        let tasks = starts.map(|first| Task { units: first..end.min(first + size), ..task.clone() });
        let replies = cluster.run(tasks.collect())?;
        let growth = TASK_SECONDS * TASKS_A_SLOT as f64 / began.elapsed().as_secs_f64();
        size = (size as f64 * growth.min(MAX_GROWTH)).ceil().max(1.0) as u64;
        for reply in replies {
            for (batch, output) in decode::<Vec<(Range<u64>, W::Output)>>(&reply)? {
                if batch.start != units.start {
                    return Err(Error::failure("a worker's reply is for other work"));
                }
                units.start = batch.end;
                if merge(batch, output)?.is_break() {
                    return Ok(());
                }
            }
        }
        if units.start != end {
            return Err(Error::failure("a worker's reply is missing"));
        }
    }
    Ok(())
}
