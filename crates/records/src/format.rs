//! The formats of record files, and the names that ask for them.

use std::path::Path;

use parlour_core::{Error, Result};

use crate::record::draughts_named;

/// A way to write records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Portable Draughts Notation.
    Pdn,
    /// One JSON object a line, for any game.
    JsonLines,
}

impl Format {
    /// The format that a file's name asks for, if it can hold `game`. Nothing is created.
    pub fn for_file(path: &Path, game: &str) -> Result<Self> {
        let format = Self::required(path)?;
        if format == Self::Pdn && draughts_named(game).is_none() {
            return Err(not_draughts(game).at(path.display()));
        }
        Ok(format)
    }

    pub(crate) fn named(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?.1 {
            "pdn" => Some(Self::Pdn),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            _ => None,
        }
    }

    pub(crate) fn required(path: &Path) -> Result<Self> {
        let endings = ".pdn, .jsonl, .pdn.gz or .jsonl.gz";
        Self::named(path)
            .ok_or_else(|| Error::usage(format!("the name {} must end in {endings}", path.display())))
    }
}

pub(crate) fn not_draughts(game: &str) -> Error {
    Error::usage(format!("PDN holds only draughts, not {game}; use a name that ends in .jsonl"))
}
