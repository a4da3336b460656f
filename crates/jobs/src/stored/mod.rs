//! The one way in which a job keeps its work.
//!
//! A [`Manifest`] follows from the job's spec and its [`Sources`]. A [`RunFolder`] is refused unless its work has
//! the same manifest. The work itself is a [`Journal`] of numbered units, or a [`Checkpoint`].

mod change;
mod checkpoint;
mod folder;
mod journal;
mod likeness;
mod manifest;
mod older;
mod resuming;
mod sources;

pub use change::Change;
pub use checkpoint::{Checkpoint, Restored};
pub use folder::{Layout, MANIFEST, RunFolder};
pub use journal::Journal;
pub use likeness::{Likeness, compare, spread};
pub use manifest::{FIRST_RELEASE, Manifest, RELEASE};
pub use older::{OlderState, older_journal_frames, older_journal_header};
pub use resuming::resume;
pub use sources::{Origin, Sources, fingerprint, fingerprint_file};
