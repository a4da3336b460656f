//! What a set of paired games says about two agents.

mod adjusted;
mod anchor;
mod elo;
mod fit;
mod interval;
mod likelihood;
mod mean;
mod pairs;
mod ratings;
mod shared_luck;
mod sprt;

pub use adjusted::Adjusted;
pub(crate) use adjusted::Adjustment;
pub use anchor::Anchor;
pub use elo::elo_of_score;
pub(crate) use mean::Mean;
pub use pairs::Pairs;
pub(crate) use ratings::ratings;
pub(crate) use shared_luck::SharedLuck;
pub use sprt::{Decision, Sprt, SprtModel};
