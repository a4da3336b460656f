//! The [`Game`] and [`Agent`] traits of parlour, and the rules of draughts and dominoes.
//!
//! ```
//! use parlour_core::Game;
//! use parlour_core::draughts::{Draughts, State};
//!
//! let mut state = State::default();
//! Draughts::English.play_written(&mut state, "11-15 22-18")?;
//! assert_eq!(Draughts::English.moves(&state)[0].to_string(), "15x22");
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod agent;
mod any_game;
mod batch;
mod bits;
mod check;
mod clock;
mod context;
pub mod dominoes;
pub mod draughts;
mod encode;
mod error;
#[doc(hidden)]
pub mod files;
mod game;
#[doc(hidden)]
pub mod keys;
mod outcome;
mod playing;
pub mod random;
mod spec;
#[doc(hidden)]
pub mod text;

pub use agent::{Agent, Analysis, Budget, Opinion, Player};
pub use any_game::AnyGame;
pub use batch::{Batch, BatchNet};
pub use bits::ones;
pub use check::check_rules;
pub use context::{Context, Watcher};
pub use encode::{Encode, Inputs};
pub use error::{Error, ErrorKind, Result};
pub use game::{Game, Turn};
pub use outcome::{MAX_SEATS, Outcome, Seat, Verdict};
pub use playing::Playing;
pub use spec::Spec;

// For parlour's own crates, and free to change.
#[doc(hidden)]
pub use {
    agent::{Batching, MoveInfo},
    clock::{Clock, TimeControl},
    context::{Callback, Cluster, Task},
};
