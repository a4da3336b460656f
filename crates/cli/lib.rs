//! The command line of parlour. The jobs themselves are in `parlour-study`.
//!
//! A game in another crate gets the whole program by calling [`main`] with a [`Registry`] that has it. See
//! docs/your-own-game.md.

mod command_line;
mod completions;
mod init;
mod play;
mod program;
mod progress;
mod serve;

pub use command_line::CommandLine;
pub use parlour_agents::Roster;
pub use parlour_jobs::Context;
pub use parlour_study::{Output, Registry};
pub use program::main;
pub use progress::Progress;
