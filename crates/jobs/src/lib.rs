//! What every long job needs: an ordered parallel [`map`], and a [`RunFolder`](stored::RunFolder) to resume from.

mod cluster;
mod context;
mod interleave;
pub mod keys;
mod map;
pub mod stored;
mod threads;
mod work;

pub use context::{Callback, Cluster, Context, Reply, Task, Watcher};
pub use interleave::{on_thread_stack, pause};
pub use map::{map, serve};
pub use threads::{with_threads, wrap_threads};
pub use work::{Stop, Work, decode, encode, task};
