//! The map gives every unit once and in order, however it is spread.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use parlour_core::{Error, Result};
use parlour_jobs::{Cluster, Context, Stop, Task, Work, map, serve, with_threads};

/// Gives each unit's number, and fails at one.
struct Counting(u64);

impl Work for Counting {
    type Output = Vec<u64>;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Vec<u64>> {
        |units, _| {
            units.map(|unit| if unit == self.0 { Err(Error::failure("unlucky")) } else { Ok(unit) }).collect()
        }
    }

    fn task(&self, context: &Context) -> Result<Option<Task>> {
        parlour_jobs::task(("counting", ""), &self.0, [], context).map(Some)
    }
}

/// Loses the last reply of each wave if told to.
struct InProcess(bool);

impl Cluster for InProcess {
    fn slots(&self) -> usize {
        3
    }

    fn run(&self, mut tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        tasks.truncate(tasks.len() - usize::from(self.0));
        tasks
            .iter()
            .map(|task| serve(&Counting(parlour_jobs::decode(&task.payload)?), task, &Context::default()))
            .collect()
    }
}

fn on_cluster(is_lossy: bool) -> Context {
    let mut context = Context::default();
    context.cluster = Some(Arc::new(InProcess(is_lossy)));
    context
}

fn merged(
    work: &Counting,
    units: Range<u64>,
    enough: usize,
    threads: u16,
    context: &Context,
) -> (Vec<u64>, Result<()>) {
    let mut all = Vec::new();
    let ended = with_threads(Some(threads), || {
        map(work, units, context, |batch, output| {
            assert_eq!(Vec::from_iter(batch), output);
            all.extend(output);
            Ok(if all.len() >= enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })
    });
    (all, ended)
}

#[test]
fn units_are_merged_in_order_until_the_end_a_break_or_a_failure() {
    for (threads, context) in [(1, Context::default()), (5, Context::default()), (2, on_cluster(false))] {
        for units in [0..0, 3..4, 7..20_000] {
            assert_eq!(
                merged(&Counting(u64::MAX), units.clone(), usize::MAX, threads, &context),
                (units.collect(), Ok(()))
            );
        }
        let (some, ended) = merged(&Counting(u64::MAX), 0..1 << 40, 100, threads, &context);
        assert!(ended.is_ok() && some.len() >= 100 && some.iter().copied().eq(0..some.len() as u64));
        let (some, ended) = merged(&Counting(5000), 0..1 << 40, usize::MAX, threads, &context);
        assert!(
            ended == Err(Error::failure("unlucky"))
                && !some.is_empty()
                && some.iter().copied().eq(0..some.len() as u64)
        );
    }
}

#[test]
fn a_lost_reply_is_an_error() {
    let (_, ended) = merged(&Counting(u64::MAX), 0..100, usize::MAX, 1, &on_cluster(true));
    assert!(ended.unwrap_err().to_string().contains("missing"));
}
