//! The tree search of parlour, for any game and any evaluator.
//!
//! A simulation gathers a path down to a leaf, has the leaf evaluated, and applies its value on the way back. The game
//! and the evaluator decide the kind of tree. When two sides see everything it holds the choices of both, and with a
//! net it is a graph. Otherwise it holds those of the searching seat alone, and each simulation draws a state that fits
//! that seat's view.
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

mod arena;
mod averaging;
mod beliefs;
mod choice;
mod evaluator;
mod exponential;
mod graph;
mod gumbel;
mod one_seat;
mod policy;
mod proofs;
mod searcher;
mod selection;
mod tree;
mod tuning;
mod two_sides;
mod walk;

pub use evaluator::{Evaluator, Playouts};
pub use exponential::{exp, softmax};
pub use gumbel::{Gumbel, Target};
pub use policy::Policy;
pub use searcher::Searcher;
pub use tree::Tree;
pub use tuning::Tuning;
pub use walk::is_open;
