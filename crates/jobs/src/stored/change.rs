//! Why stored work cannot be used.

use std::fmt;

use serde_json::Value;

const MAX_SHOWN: usize = 400;

/// How a job differs from the one that made stored work. It is written as what follows "the work was".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// A key of the spec has another value.
    Setting {
        /// The key, with a dot before each key within another.
        key: String,
        /// Its stored value.
        old: String,
        /// Its value now.
        new: String,
    },
    /// A file such as weights or openings was changed, added or taken away.
    File(String),
    /// So was an engine's file, or a folder of tables.
    LocalFile(String),
    /// The agent of this name repeats its own moves, and they are not the stored ones.
    Agent(String),
    /// The agent of this name does not repeat its moves, and the user has not vouched for it.
    Unvouched(String),
}

impl Change {
    pub(super) fn setting(key: &str, old: &Value, new: &Value) -> Self {
        Self::Setting { key: key.to_owned(), old: shown(old), new: shown(new) }
    }

    /// What lets the stored work be used.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Unvouched(_) => "if it is the same agent, give --resume (resume=True in Python)",
            _ => "undo that",
        }
    }
}

fn shown(value: &Value) -> String {
    let text = match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    // The pairings of a large tournament would fill the screen.
    if text.chars().count() > MAX_SHOWN { format!("{text:.MAX_SHOWN$}…") } else { text }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting { key, old, new } => write!(f, "made with {key} {old}, not {new}"),
            Self::File(path) | Self::LocalFile(path) => write!(f, "made before {path} changed"),
            Self::Agent(name) => write!(f, "made before the agent {name} changed how it plays"),
            Self::Unvouched(name) => {
                write!(
                    f,
                    "made by the agent {name}, which does not repeat the stored moves, as a timed or random one cannot"
                )
            }
        }
    }
}
