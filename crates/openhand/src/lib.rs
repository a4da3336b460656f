//! Block dominoes solved with all hands shown, and the agents `open` and `pimc` that rest on it.
//!
//! ```
//! use parlour_core::dominoes::Dominoes;
//! use parlour_core::{Game, Verdict};
//!
//! let game = Dominoes::default();
//! let deal = game.read_start("0-0,1-0,1-1,2-0,2-1,2-2,3-0/4-4,5-4,5-5,6-4,6-5,6-6,4-3")?;
//! assert_eq!(parlour_openhand::Solver::default().solve(&game, &deal).verdict(0), Verdict::Win);
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod agents;
pub mod all_deals;
mod hands;
mod ordering;
mod position;
mod random_play;
mod solver;

pub use agents::{Open, Pimc};
pub use hands::hands_from;
pub use random_play::RandomPlay;
pub use solver::Solver;
