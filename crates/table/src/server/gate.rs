//! A queue for heavy work, so that searches take turns and light requests never wait behind them.

use std::sync::{Condvar, Mutex};

use super::http::{Reply, Response};
use super::lock;

/// Fewer than the server's connections, so that some are always free for light requests.
const LONGEST_QUEUE: u64 = 64;

pub(super) struct Gate {
    width: u64,
    counts: Mutex<Counts>,
    moved: Condvar,
}

#[derive(Default)]
struct Counts {
    arrived: u64,
    left: u64,
}

/// The right to work, until it is dropped.
pub(super) struct Pass<'a>(&'a Gate);

impl Gate {
    pub fn new(width: usize) -> Self {
        Self { width: width.clamp(1, 32) as u64, counts: Mutex::default(), moved: Condvar::new() }
    }

    /// Waits for a turn, in order of arrival.
    pub fn enter(&self) -> Reply<Pass<'_>> {
        let mut counts = lock(&self.counts);
        let ticket = counts.arrived;
        if ticket - counts.left >= self.width + LONGEST_QUEUE {
            return Err(Response::refusal(503, "too many searches are waiting; try again in a moment"));
        }
        counts.arrived += 1;
        drop(self.moved.wait_while(counts, |counts| ticket >= counts.left + self.width));
        Ok(Pass(self))
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        lock(&self.0.counts).left += 1;
        self.0.moved.notify_all();
    }
}
