//! Portable Draughts Notation: bytes to tokens, tokens to games, games to records, and records to text.

mod answers;
mod enclosed;
mod export;
mod import;
mod lexer;
mod normalise;
mod notation;
mod numbering;
mod parsed;
mod parser;
mod prose;
mod results;
mod tags;
mod token;
mod variant;

pub(crate) use answers::is_answer;
pub use answers::{answer_as_comment, split_answer};
pub(crate) use export::{export, first_ply};
pub(crate) use import::{USUAL_START, import};
pub(crate) use parser::Parser;
pub use parser::parse_variation;
pub(crate) use results::standard_result;
pub use token::{Item, join_items};
