//! Block dominoes for two with the hands hidden: exact best responses, and the strategies that they cannot beat.
//!
//! Games of up to five tiles are solved as a [`Table`], and a net plays the larger ones. A score counts a win as 1 and
//! a draw as ½. docs/equilibrium.md gives the methods.

mod agent;
mod corrections;
mod node;
pub mod older;
mod opinion;
mod packing;
mod range;
pub mod response;
mod strategy;
mod table;
mod teaching;
#[cfg(test)]
mod tests;

pub use agent::{Equilibrium, LeadRule};
pub use packing::compress;
pub use parlour_openhand::hands_from;
pub use strategy::Strategy;
pub use table::{Play, SeatScores, TASK, Table, serve};
pub use teaching::{Taught, teach};
