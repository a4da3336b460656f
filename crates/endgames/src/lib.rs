//! Draughts endgame tables: the result and its distance, and whether it holds under the draw rules. See docs/endgames.md.
//!
//! ```
//! use parlour_core::Verdict;
//! use parlour_jobs::Context;
//! use parlour_endgames::Tables;
//!
//! let tables = Tables::solve(2, &Context::default())?;
//! let value = tables.probe(&"B:WK14:BK9".parse()?).expect("two pieces");
//! assert_eq!((value.verdict, value.plies), (Verdict::Win, Some(1)));
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod build;
mod draw_rules;
mod file;
mod finish;
mod grade;
mod index;
mod older;
mod opened;
mod retrograde;
mod tables;
mod value;
mod verdicts;

pub use grade::{Grade, Marks};
pub use tables::{Summary, Tables};
pub use value::Value;

/// The most pieces for which tables give the distance to the end. Six would take 20 times the memory.
pub const MAX_PIECES: u32 = 5;
/// The most pieces for which they give the verdict.
pub const MAX_VERDICT_PIECES: u32 = 6;
