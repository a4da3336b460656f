//! Writing games one at a time, to a file that appears only when it is whole.

use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use parlour_core::{Error, Result};
use parlour_storage::files::PendingFile;

use crate::format::{Format, not_draughts};
use crate::{Reader, Record, Unchecked, check, json_lines, limits, pdn};

impl Record {
    /// The game as it stands in a file, to which the next can be appended.
    pub fn to_text(&self, format: Format) -> Result<String> {
        let text = match (format, self.draughts()) {
            (Format::Pdn, Some(rules)) => pdn::export(&check::renumbered(rules, self), rules),
            (Format::Pdn, None) => return Err(not_draughts(&self.game)),
            (Format::JsonLines, _) => {
                json_lines::write(self).map_err(|cause| Error::failure(cause.to_string()))?
            }
        };
        if text.len() > limits::GAME_BYTES {
            return Err(Error::failure(limits::game_exceeds("bytes", limits::GAME_BYTES)));
        }
        // PDN adds tags, escapes and move numbers, which can take a large game past a reader's limit.
        if format == Format::Pdn && (text.len() > limits::TEXT_BYTES || self.tags.len() > limits::TAGS / 2) {
            let mut games = Reader::new(text.as_bytes(), Unchecked)?.syntax_only();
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

/// A file of records. Until it is finished, any file of the same name is left as it was.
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

    /// Gives the file its name. An older file of that name is kept beside it, under a numbered name, which
    /// is returned.
    pub fn finish_keeping_old(self) -> Result<Option<PathBuf>> {
        self.into_file()?.commit_keeping_old()
    }

    /// Gives the file its name, in place of an earlier version that the caller wrote.
    pub fn finish_replacing(self) -> Result<()> {
        self.into_file()?.commit()
    }

    fn into_file(self) -> Result<PendingFile> {
        match self.sink {
            Sink::Plain(file) => Ok(file),
            Sink::Gzip(file) => file.finish().map_err(|cause| Error::file("write", &self.path, cause)),
        }
    }
}
