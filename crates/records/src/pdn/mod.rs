//! Portable Draughts Notation: bytes to tokens, tokens to games, games to records, and records to text.

mod answers;
mod enclosed;
mod export;
mod import;
mod lexer;
mod parser;
mod token;

pub(crate) use answers::split_answer;
pub(crate) use export::export;
pub(crate) use import::import;
pub(crate) use parser::{Parser, parse_variation};
pub(crate) use token::Item;
