//! The parallel map, and the run folder.

mod map;
mod stored;
