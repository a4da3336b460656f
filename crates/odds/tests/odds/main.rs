//! Odds, through the public API.

mod answers;
mod common;
mod running;
