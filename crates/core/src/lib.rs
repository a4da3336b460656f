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
mod batch;
mod bits;
mod check;
mod clock;
pub mod dominoes;
pub mod draughts;
mod encode;
mod error;
mod game;
mod outcome;
mod playing;
pub mod random;
mod series;
mod spec;
pub mod text;

pub use agent::{Agent, Analysis, Batching, Budget, MoveInfo, Opinion, Player};
pub use batch::{Answers, Batch, BatchNet};
pub use bits::ones;
pub use check::check_rules;
pub use clock::{Clock, TimeControl};
pub use encode::{Afterstate, Encode, Encoded, Encoding, InputSet, Inputs, Symmetry};
pub use error::{Error, ErrorKind, Result};
pub use game::{Game, Turn};
pub use outcome::{MAX_SEATS, Outcome, Seat, Verdict};
pub use playing::Playing;
pub use series::{Scoreboard, Series};
pub use spec::Spec;
