//! The processes that wait for a turn. They are bounded, since each holds three or four open files and two threads.

use std::collections::VecDeque;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::process::Process;

/// With the number of each one's agent, least lately used first.
static IDLE: Mutex<VecDeque<(u64, Process)>> = Mutex::new(VecDeque::new());
/// They get at most two thirds of the open files that we are allowed.
static MAX_IDLE: LazyLock<u64> =
    LazyLock::new(|| (rlimit::increase_nofile_limit(4096).unwrap_or(256) / 6).min(512));

fn idle() -> MutexGuard<'static, VecDeque<(u64, Process)>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn put(agent: u64, process: Process) {
    idle().push_back((agent, process));
    if idle().len() as u64 > *MAX_IDLE {
        drop(take_oldest());
    }
}

pub(super) fn take(agent: u64) -> Option<Process> {
    let mut idle = idle();
    let place = idle.iter().rposition(|&(owner, _)| owner == agent)?;
    idle.remove(place).map(|(_, process)| process)
}

pub(super) fn take_oldest() -> Option<Process> {
    idle().pop_front().map(|(_, process)| process)
}
