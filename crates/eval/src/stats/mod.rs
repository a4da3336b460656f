//! What a set of paired games says about two agents.

mod adjusted;
mod anchor;
mod estimate;
mod interval;
mod likelihood;
mod mean;
mod pairs;
mod ratings;
mod sprt;

pub use adjusted::Adjusted;
pub(crate) use adjusted::Adjustment;
pub use anchor::Anchor;
pub use estimate::{Estimate, elo_of_score};
pub(crate) use mean::Mean;
pub use pairs::Pairs;
pub(crate) use ratings::ratings;
pub use sprt::{Decision, Sprt, SprtModel};
