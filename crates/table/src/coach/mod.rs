//! The coach for a game of dominoes at a real table, which the terminal and the page both show.
//!
//! All that it knows of a game is in that game's record, so neither front end keeps anything else.

mod counsel;
mod entry;
mod real_game;
mod scene;
#[cfg(test)]
mod tests;

pub(crate) use counsel::Counsel;
pub(crate) use entry::{Change, ENTRIES};
pub(crate) use real_game::{RealGame, Setup};
pub(crate) use scene::Scene;
