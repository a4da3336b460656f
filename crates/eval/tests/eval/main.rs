//! The library, as its users call it.

mod common;
mod contests;
mod luck;
mod other_games;
mod rating;
mod repeats;
mod resuming;
mod same_agent;
mod statistics;
mod summaries;
