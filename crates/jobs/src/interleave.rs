//! Many workers on one thread, which take turns.
//!
//! A net outside parlour is fast only on large batches, and a search asks about one position at a time, from deep
//! within its loops. As coroutines, the same searches that the built-in net uses can each stop at a question until the
//! others have asked theirs. bench/batched_net.py measures the gain.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::{io, ptr};

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, Yielder};

/// Only the pages that are touched take memory.
const STACK: usize = 1 << 20;

thread_local! {
    /// That of the coroutine whose stack is in use, or null.
    static RUNNING: Cell<*const Yielder<(), ()>> = const { Cell::new(ptr::null()) };
}

/// Restores `RUNNING`, even in a panic.
struct Restore(*const Yielder<(), ()>);

impl Restore {
    fn after_setting(yielder: *const Yielder<(), ()>) -> Self {
        Self(RUNNING.replace(yielder))
    }

    fn earlier(&self) -> Option<&Yielder<(), ()>> {
        // SAFETY: `RUNNING` is non-null only while code runs on that coroutine's stack, where its yielder lives, and
        // this guard is on the same stack.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for Restore {
    fn drop(&mut self) {
        RUNNING.set(self.0);
    }
}

/// Lets every other worker of this thread run until it pauses too. A worker that is alone just continues.
pub fn pause() {
    Restore::after_setting(ptr::null()).earlier().inspect(|yielder| yielder.suspend(()));
}

/// Calls `foreign` on the thread's own stack, which Python and the libraries behind it take for granted.
pub fn on_thread_stack<T>(foreign: impl FnOnce() -> T + Send) -> T {
    match Restore::after_setting(ptr::null()).earlier() {
        Some(yielder) => yielder.on_parent_stack(foreign),
        None => foreign(),
    }
}

/// Runs `worker` so many times over in turns, and calls `between` after each round of turns.
pub(crate) fn interleave(count: u64, worker: &dyn Fn(), mut between: impl FnMut()) -> io::Result<()> {
    let start = |stack| {
        let body = |yielder: &Yielder<(), ()>, ()| {
            RUNNING.set(yielder);
            worker();
        };
        // SAFETY: the coroutine is dropped, and so unwound, before this function returns and `worker` may end.
        unsafe { Coroutine::with_stack_unchecked(stack, body) }
    };
    let _outer = Restore::after_setting(ptr::null());
    let stacks = (0..count).map(|_| DefaultStack::new(STACK)).collect::<io::Result<Vec<_>>>()?;
    let mut workers: Vec<_> = stacks.into_iter().map(start).collect();
    while !workers.is_empty() {
        workers.retain_mut(|worker| worker.resume(()).as_yield().is_some());
        RUNNING.set(ptr::null());
        between();
    }
    Ok(())
}
