//! The library, as its users call it.

mod common;
mod contests;
mod luck;
mod other_games;
mod resuming;
mod statistics;
mod summaries;
