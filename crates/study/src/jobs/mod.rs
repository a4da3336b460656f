//! Each job's spec, work and result. Those that serve any game are generic, and the registry picks the game.

pub(crate) mod analyse;
pub(crate) mod annotate;
pub(crate) mod bench;
pub(crate) mod contest;
pub(crate) mod curves;
pub(crate) mod endgames;
pub(crate) mod equilibrium;
pub(crate) mod exploit;
pub(crate) mod matches;
pub(crate) mod odds;
pub(crate) mod perft;
pub(crate) mod rate;
mod recording;
pub(crate) mod replay;
pub(crate) mod samples;
pub(crate) mod stats;
pub(crate) mod tournament;
pub(crate) mod train;
