//! Writing games one at a time, to a file that appears only when it is whole.

use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use parlour_core::files::PendingFile;
use parlour_core::{AnyGame, Error, Result};

use crate::{Reader, Record, json_lines, limits, pdn};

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
        if format == Self::Pdn && !matches!(game.parse(), Ok(AnyGame::Draughts(_))) {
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

    fn required(path: &Path) -> Result<Self> {
        let endings = ".pdn, .jsonl, .pdn.gz or .jsonl.gz";
        Self::named(path)
            .ok_or_else(|| Error::usage(format!("the name {} must end in {endings}", path.display())))
    }
}

fn not_draughts(game: &str) -> Error {
    Error::usage(format!("PDN holds only draughts, not {game}; use a name that ends in .jsonl"))
}

impl Record {
    /// The game as it stands in a file, to which the next can be appended.
    pub fn to_text(&self, format: Format) -> Result<String> {
        let text = match (format, self.any_game()) {
            (Format::Pdn, Ok(AnyGame::Draughts(rules))) => pdn::export(self, rules),
            (Format::Pdn, _) => return Err(not_draughts(&self.game)),
            (Format::JsonLines, _) => {
                json_lines::write(self).map_err(|cause| Error::failure(cause.to_string()))?
            }
        };
        if text.len() > limits::GAME_BYTES {
            return Err(Error::failure(limits::game_exceeds("bytes", limits::GAME_BYTES)));
        }
        // PDN adds tags, escapes and move numbers, which can take a large game past a reader's limit.
        if format == Format::Pdn && (text.len() > limits::TEXT_BYTES || self.tags.len() > limits::TAGS / 2) {
            let mut games = Reader::from_bytes(text.as_bytes())?.syntax_only();
            if let Some(problem) = games.find_map(|entry| entry.record.err()) {
                return Err(Error::failure(format!("as PDN, {}", problem.message)));
            }
        }
        Ok(text)
    }
}

enum Sink {
    Plain(PendingFile),
    Gzip(Box<GzEncoder<PendingFile>>),
}

/// A file of records. Until [`finish`](Writer::finish), any file of the same name is left as it was.
pub struct Writer {
    sink: Sink,
    format: Format,
    path: PathBuf,
}

impl Writer {
    /// Starts a file whose name ends in `.pdn` or `.jsonl`, and then in `.gz` to be gzipped.
    pub fn create(path: &Path) -> Result<Self> {
        let format = Format::required(path)?;
        if path.is_dir() {
            return Err(Error::file("write", path, "it is a folder"));
        }
        let file = PendingFile::create(path)?;
        let sink = match path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz")) {
            true => Sink::Gzip(GzEncoder::new(file, Compression::default()).into()),
            false => Sink::Plain(file),
        };
        Ok(Self { sink, format, path: path.to_owned() })
    }

    /// Adds a game.
    pub fn write(&mut self, record: &Record) -> Result<()> {
        let text = record.to_text(self.format).map_err(|error| error.at(self.path.display()))?;
        let file: &mut dyn Write = match &mut self.sink {
            Sink::Plain(file) => file,
            Sink::Gzip(file) => file,
        };
        file.write_all(text.as_bytes()).map_err(|cause| Error::file("write", &self.path, cause))
    }

    /// Gives the file its name.
    pub fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Plain(file) => file.commit(),
            Sink::Gzip(file) => {
                file.finish().map_err(|cause| Error::file("write", &self.path, cause))?.commit()
            }
        }
    }
}
