//! What is wrong or doubtful in a game, and where.

use std::fmt;

use serde::Serialize;

use crate::limits;

/// An error or a warning, with its place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The game's number in the file, from 1.
    pub game: u64,
    /// The line, from 1.
    pub line: u64,
    /// The cause.
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}, line {}: {}", self.game, self.line, self.message)
    }
}

/// Something wrong or doubtful in the game that is being read.
pub(crate) struct Fault {
    pub line: u64,
    pub message: String,
}

impl Fault {
    pub fn new(line: u64, message: impl ToString) -> Self {
        Self { line, message: message.to_string() }
    }
}

/// The first error of one game, and its first warnings. The reader fills in the game's number.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    pub error: Option<Problem>,
    pub warnings: Vec<Problem>,
}

impl Diagnostics {
    pub fn fail(&mut self, line: u64, message: impl Into<String>) {
        self.error.get_or_insert_with(|| Problem { game: 0, line, message: message.into() });
    }

    /// What follows an error is mostly its echo, and is dropped. Repeats leave room for other warnings.
    pub fn warn(&mut self, line: u64, message: impl Into<String>) {
        let message = message.into();
        let is_repeat = self.warnings.iter().any(|known| known.message == message);
        if self.error.is_none() && self.warnings.len() < limits::WARNINGS / if is_repeat { 2 } else { 1 } {
            self.warnings.push(Problem { game: 0, line, message });
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.warnings.into_iter().for_each(|warning| self.warn(warning.line, warning.message));
        self.error = self.error.take().or(other.error);
    }
}
