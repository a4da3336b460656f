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
mod hub;
mod huff;
mod names;
mod nets;
mod options;
mod request;
mod roster;
mod scrutiny;
mod searcher;
mod serving;
mod simple;

pub use batched::{BatchedEvaluator, Batcher, MAX_BATCH};
pub use equilibrium::{read_strategy, strategy_file};
pub use names::{check_for_series, player};
pub use nets::{read_net, read_weights};
pub use request::read_turn;
pub use roster::{DepthSearch, Known, Oracle, Roster, Situations, Told};
pub use serving::{Answerer, answerer, serve_hub, serve_json};
