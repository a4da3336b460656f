//! Alpha-beta search for draughts, judged by a classical evaluation or by a net.

mod agent;
mod classical;
mod judge;
mod search;
mod table;

pub use agent::AlphaBeta;
pub use classical::Classical;
pub use judge::{Judge, NetJudge};
