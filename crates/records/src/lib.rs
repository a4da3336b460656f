//! Game records in PDN and JSON Lines, and lists of openings. docs/records.md describes the formats.
//!
//! ```
//! use parlour_core::draughts::Draughts;
//! use parlour_records::{Format, Reader, Unchecked};
//!
//! let pdn = "1. 11-15 22-18 2. 15-22 {forced} *";
//! let record = Reader::new(pdn.as_bytes(), Unchecked)?.records().next().expect("one game")?;
//! assert_eq!(record.moves, ["11-15", "22-18", "15x22"]);
//! assert_eq!(record.play(&Draughts::English)?.legal().len(), 2);
//! assert!(record.to_text(Format::JsonLines)?.starts_with(r#"{"version":1,"game":"draughts""#));
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod check;
mod format;
mod json_lines;
mod limits;
mod one_hand;
mod openings;
mod pdn;
mod problem;
mod reader;
mod record;
mod rules;
mod source;
mod writer;

pub use format::Format;
pub use one_hand::OneHand;
pub use openings::{ListedOpening, OpeningList};
pub use pdn::{Item, answer_as_comment, join_items, parse_variation, split_answer};
pub use problem::Problem;
pub use reader::{Entry, Reader};
pub use record::{Note, NoteKind, Record};
pub use rules::{Games, RecordRules, Unchecked};
pub use writer::Writer;
