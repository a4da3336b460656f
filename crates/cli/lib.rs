//! The command line of parlour. The jobs themselves are in `parlour-study`.
//!
//! A game in another crate gets the whole program by calling [`main`] with a [`Registry`] that has it. See
//! docs/your-own-game.md.
//!
//! ```
//! use clap::Parser;
//!
//! let call = parlour::Call::try_parse_from(["parlour", "perft", "draughts", "--depth", "3"])?;
//! assert_eq!(call.run(&Default::default())?.json["nodes"], 302);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod call;
mod completions;
mod init;
mod play;
mod program;
mod progress;
mod serve;

pub use call::Call;
pub use parlour_agents::Roster;
pub use parlour_study::{Output, Registry};
pub use program::main;
