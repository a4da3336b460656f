//! The tree search of parlour, for any game and any evaluator.
//!
//! When two sides see everything, the tree holds both sides' choices. Otherwise it holds those of the searching
//! seat alone: each simulation draws a state that fits its view, and the other seats answer from the evaluator's
//! policy on their own views. So the search never sees a hidden tile, nor credits anyone with seeing its own.
//!
//! ```
//! use parlour_core::draughts::{Draughts, State};
//! use parlour_core::{Budget, Playing, random};
//! use parlour_mcts::{Playouts, Searcher, Tuning};
//!
//! let playing = Playing::new(&Draughts::English, State::new("B:W14:B5,9".parse()?));
//! let mut agent = Searcher::new(Playouts, Tuning::PLAYOUTS, Budget::Count(100));
//! assert_eq!(playing.ask(&mut agent, &mut random::stream(1, 0, 0))?.to_string(), "9x18");
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod beliefs;
mod evaluator;
mod graph;
mod gumbel;
mod searcher;
mod tree;
mod tuning;

pub use evaluator::{Evaluator, Playouts};
pub use gumbel::{Gumbel, Target};
pub use searcher::Searcher;
pub use tree::Tree;
pub use tuning::Tuning;

// For parlour's own crates, and free to change.
#[doc(hidden)]
pub use {
    evaluator::{Policy, softmax},
    tree::is_open,
};
