//! A seat's chances of winning, exact or sampled, and what a hand of dominoes is worth.
//!
//! ```
//! use parlour_odds::{Cast, Question};
//!
//! let cast = Cast { dominoes: parlour_agents::player, draughts: parlour_agents::player };
//! let context = parlour_core::Context::default();
//! let question = Question { hand: Some("6-6,1-0".into()), ..Question::new("dominoes:hand=2", "greedy") };
//! let findings = question.prepare(cast, &context)?.answer(None, &context)?;
//! assert_eq!(findings.overall.deals, 325);
//! # Ok::<(), parlour_core::Error>(())
//! ```

// For parlour's own crates, and free to change.
#![doc(hidden)]

mod all_deals;
mod dealing;
mod findings;
mod folder;
mod grid;
mod inquiry;
mod listing;
mod odds;
mod question;
mod sampling;
mod sections;
mod spread;
mod study;
mod tally;
mod traits;

pub use findings::Findings;
pub use inquiry::Inquiry;
pub use odds::Odds;
pub use question::{Cast, Question};
pub use spread::serve;
pub use traits::By;
