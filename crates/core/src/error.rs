//! The one error type of the workbench.

use std::fmt;
use std::path::Path;

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose mistake an [`Error`] is, which decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The call was wrong: an unknown name, a bad position, a number out of range.
    Usage,
    /// The call was right and the work failed: a damaged file, a full disk.
    Failure,
    /// The user asked to stop.
    Interrupted,
    /// Work failed during an agent's turn, and the agent is not to blame, as when no more processes can start.
    Fatal,
}

/// One message for a person, naming the cause, its place and the valid choices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    key: Option<Box<str>>,
}

impl Error {
    /// A wrong call.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Usage, message: message.into(), key: None }
    }

    /// Work that failed.
    pub fn failure(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failure, message: message.into(), key: None }
    }

    /// Work that the user stopped.
    pub fn interrupted(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Interrupted, message: message.into(), key: None }
    }

    /// A failure that ends the whole job, instead of costing an agent its game.
    pub fn fatal(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Fatal, message: message.into(), key: None }
    }

    /// A failure to `verb` (read, write, create) the file at `path`.
    pub fn file(verb: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::failure(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// The same error, with its place in front.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// The same error, blamed on one key of a job's spec, so that an experiment file can give that key's line.
    #[must_use]
    pub fn about(self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// The key that it is [about](Self::about).
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// Whose mistake it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether an agent that returns it forfeits the game. Any other error ends the job.
    pub fn is_forfeit(&self) -> bool {
        matches!(self.kind, ErrorKind::Usage | ErrorKind::Failure)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
