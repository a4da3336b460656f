//! What every long job needs: an ordered parallel [`map`], and a [`RunFolder`] to resume from.

// For parlour's own crates, and free to change.
#![doc(hidden)]

mod cluster;
mod folder;
mod interleave;
mod journal;
mod manifest;
mod map;
mod threads;
mod work;

pub use folder::{Layout, RunFolder};
pub use interleave::{on_thread_stack, pause};
pub use journal::Journal;
pub use manifest::{Change, Manifest, fingerprint};
pub use map::{map, serve};
pub use threads::with_threads;
pub use work::{Stop, Work, decode, encode, task};
