//! Block dominoes for two with the hands hidden: exact best responses, and the strategies that they cannot beat.
//!
//! Small games are solved by counterfactual regret minimisation, and a net learns the large ones. A score counts a
//! win as 1 and a draw as ½. docs/equilibrium.md gives the methods.

mod agent;
mod net;
mod node;
mod older;
mod packing;
mod public_tree;
mod range;
pub mod response;
mod solver;
mod strategy;
mod tabular;
#[cfg(test)]
mod tests;

pub use agent::{Equilibrium, LeadRule};
pub use parlour_openhand::hands_from;
pub use solver::Solver;
pub use strategy::Strategy;
