//! Odds, through the public API.

mod answers;
mod calibration;
mod common;
mod running;
