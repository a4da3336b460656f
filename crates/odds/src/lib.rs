//! A seat's chances of winning, exact or sampled, and what a hand of dominoes is worth.
//!
//! ```
//! use parlour_core::dominoes::Dominoes;
//! use parlour_jobs::Context;
//! use parlour_odds::{Query, Question};
//!
//! let hand = Some("6-6,6-5,6-4,5-5,3-2,1-0,0-0".into());
//! let question = Question { hand, games: Some(100), ..Question::new("open") };
//! let context = Context::default();
//! let findings = Query::of_hands(&Dominoes::default(), &question, &context)?.answer(None, &context)?;
//! assert_eq!(findings.overall.deals, 100);
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod advice;
mod all_deals;
mod dealing;
mod evidence;
mod findings;
mod folder;
mod grid;
mod hedging;
mod leading;
mod listing;
mod odds;
mod older;
mod outlook;
mod query;
mod question;
mod rule;
mod sampling;
mod sections;
mod study;
mod tally;
mod traits;

pub use advice::{Advice, Prospect};
pub use all_deals::serve as serve_open_hands;
pub use findings::{Findings, Inference};
pub use odds::Odds;
pub use query::Query;
pub use question::Question;
pub use rule::{HandScore, rule_for_scores};
pub use traits::By;
