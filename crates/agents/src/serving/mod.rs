//! parlour as an engine: one of its agents, asked by another program.

mod hub;
mod json;
mod lines;
mod thinker;

pub use hub::serve_hub;
pub use json::{Answerer, answerer, serve_json};
