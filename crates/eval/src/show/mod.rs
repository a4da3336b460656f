//! Results as JSON and as sections of a report.

mod common;
mod families;
mod matches;
mod pairs;
mod tournament;

pub use common::search_note;
