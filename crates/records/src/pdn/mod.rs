//! Portable Draughts Notation: bytes to tokens, tokens to games, games to records, and records to text.

mod answers;
mod enclosed;
mod export;
mod game_type;
mod import;
mod lexer;
mod normalise;
mod numbering;
mod parsed;
mod parser;
mod prose;
mod results;
mod token;

pub(crate) use answers::{is_answer, split_answer};
pub(crate) use export::{export, first_ply};
pub(crate) use import::{USUAL_START, import};
pub(crate) use parser::{Parser, parse_variation};
pub(crate) use results::standard_result;
pub(crate) use token::{Item, join_items};
