//! Draughts and dominoes with people: a session that keeps the books' laws, in the terminal or on a page.
//! docs/play.md is the manual, and docs/coach.md that of the coach for a game at a real table.
//!
//! ```
//! use parlour_table::{PlayOptions, Terminal};
//!
//! let options = PlayOptions { against: vec!["greedy".into()], ..PlayOptions::default() };
//! let mut screen = Vec::new();
//! let summary = Terminal::default().play(&options, &b"11-15\n"[..], &mut screen, &Default::default())?;
//! assert_eq!(summary["moves"][0], "11-15");
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod action;
mod agent;
mod coach;
mod evaluation;
mod game;
mod law;
mod round;
mod server;
mod session;
mod snapshot;
mod terminal;

pub use server::{ServeOptions, Server};
pub use terminal::{CoachOptions, PlayOptions, Terminal};
