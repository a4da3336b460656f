//! Hints that hide the time it takes to reach a large table, which is otherwise a third of a search's.

use aligned_vec::{AVec, RuntimeAlign};

const HUGE_PAGE: usize = 2 << 20;

/// So many defaults, on huge pages if there are enough of them and the system has those.
pub(crate) fn table<T: Default>(count: usize) -> AVec<T, RuntimeAlign> {
    let is_large = count * size_of::<T>() >= HUGE_PAGE;
    let mut table = AVec::<T, RuntimeAlign>::with_capacity(if is_large { HUGE_PAGE } else { 64 }, count);
    // Safety: the range is this allocation's, and the advice does not change what it holds.
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    if is_large {
        unsafe { libc::madvise(table.as_mut_ptr().cast(), count * size_of::<T>(), libc::MADV_HUGEPAGE) };
    }
    (0..count).for_each(|_| table.push(T::default()));
    table
}

/// Starts to bring `item` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    // Safety: every x86-64 processor has the instruction, and it cannot fault.
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, unused_unsafe)]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    let _ = item;
}
