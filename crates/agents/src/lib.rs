//! The agents of parlour, by name. docs/agents.md lists them with their options.
//!
//! ```
//! use parlour_core::draughts::Draughts;
//! use parlour_jobs::Context;
//!
//! let player = parlour_agents::player(&Draughts::English, "mcts:sims=200", &Context::default())?;
//! assert_eq!(player.name(), "mcts:sims=200");
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod callback;
mod dominoes;
mod draughts;
mod engine;
mod equilibrium;
mod huff;
mod names;
mod nets;
mod options;
mod roster;
mod searcher;
mod simple;

pub use names::player;
pub use roster::Roster;

// For parlour's own crates, and free to change.
#[doc(hidden)]
pub use {
    equilibrium::read_strategy,
    nets::read_net,
    roster::{DepthSearch, Known, Oracle, Situations},
    searcher::{MAX_BATCH, host_net},
};
