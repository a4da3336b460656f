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

mod batched;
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
mod scrutiny;
mod searcher;
mod simple;

pub use batched::{BatchedEvaluator, Batcher, MAX_BATCH};
pub use equilibrium::read_strategy;
pub use names::{check_for_series, player};
pub use nets::{read_net, read_weights};
pub use roster::{DepthSearch, Known, Oracle, Roster, Situations};
