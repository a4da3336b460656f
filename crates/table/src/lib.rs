//! Draughts and dominoes with people: one table that keeps the books' laws, and two ways to sit at it.
//! docs/play.md is the manual.
//!
//! ```
//! use parlour_table::{Sitting, Terminal};
//!
//! let sitting = Sitting { game: Some("draughts".into()), against: vec!["greedy".into()], ..Sitting::default() };
//! let mut screen = Vec::new();
//! let summary = Terminal::default().play(&sitting, &b"11-15\n"[..], &mut screen, &Default::default())?;
//! assert_eq!(summary["moves"][0], "11-15");
//! # Ok::<(), parlour_core::Error>(())
//! ```

// For parlour's own crates, and free to change.
#![doc(hidden)]

mod action;
mod law;
mod mind;
mod round;
mod scene;
mod server;
mod table;
mod terminal;

pub use server::{Server, Service};
pub use terminal::{Sitting, Terminal};
