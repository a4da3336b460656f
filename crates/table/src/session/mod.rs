//! The session that both front ends share: a series of games, its players and its score.

mod actions;
mod config;
mod display;
mod keeping;
mod saving;
mod score;
mod search;
mod seating;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use config::{Participant, SessionConfig, game_named, usual_target};
pub(crate) use keeping::KeptSession;
pub(crate) use saving::{LastGame, last_game, left_out, saved_config};
pub(crate) use seating::fresh_seed;
pub(crate) use state::Session;
