//! What every long job needs: an ordered parallel [`map`], and a [`RunFolder`] to resume from.

mod cluster;
mod context;
mod folder;
mod interleave;
mod journal;
pub mod keys;
mod manifest;
mod map;
pub mod stored;
mod threads;
mod work;

pub use context::{Callback, Cluster, Context, Task, Watcher};
pub use folder::{Layout, RunFolder};
pub use interleave::{on_thread_stack, pause};
pub use journal::Journal;
pub use manifest::{Change, Manifest, fingerprint};
pub use map::{map, serve};
pub use threads::with_threads;
pub use work::{Stop, Work, decode, encode, task};
