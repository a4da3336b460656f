//! Reading the games of a file one at a time, in the memory of one game.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parlour_core::{AnyGame, Error, Game, Result};

use crate::check::{check, sound_part};
use crate::problem::Diagnostics;
use crate::record::{Draft, kind_of};
use crate::source::Source;
use crate::{Format, Problem, Record, json_lines, pdn};

/// How much of a file is looked at to tell its format.
const HEAD: usize = 8 << 10;

/// One game of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The line on which it starts.
    pub line: u64,
    /// The game, or the first thing that is wrong with it.
    pub record: Result<Record, Problem>,
    /// What had to be forgiven.
    pub warnings: Vec<Problem>,
    /// Whether the result is `2-0` or `0-2`, which programs write both ways round, and the board does not settle it.
    /// A warning says so too.
    pub result_in_doubt: bool,
    /// As much of a faulty game as could be parsed.
    unchecked: Option<Box<Record>>,
}

impl Entry {
    /// A faulty game up to its fault, with no result. There is none if not even its start could be read.
    pub fn before_fault(&self) -> Option<Record> {
        sound_part(Record::clone(self.unchecked.as_ref()?))
    }
}

enum Games<'a> {
    Pdn(Box<pdn::Parser<'a>>),
    JsonLines(Box<Source<'a>>),
}

/// The games of a PDN or JSON Lines file, gzipped or not. The contents tell which it is.
///
/// A faulty game does not end the iteration. A damaged file ends it with a faulty game that says so.
pub struct Reader<'a> {
    games: Games<'a>,
    count: u64,
    /// A problem on a 10×10 board may use no square above 32, and then only its neighbours betray it.
    large_board: bool,
    strict: bool,
    syntax_only: bool,
    other_game: Option<String>,
    bytes_read: Arc<AtomicU64>,
}

struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Ordering::Relaxed))
    }
}

impl<'a> Reader<'a> {
    /// Opens the file at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        let reader = File::open(path).and_then(|file| Self::new(file, Format::named(path)));
        reader.map_err(|cause| Error::file("read", path, cause))
    }

    /// Reads the contents of a file.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        Self::from_stream(bytes)
    }

    /// Reads a stream, such as standard input.
    pub fn from_stream(input: impl Read + Send + 'a) -> Result<Self> {
        Self::new(input, None).map_err(|cause| Error::failure(format!("cannot read the games: {cause}")))
    }

    fn new(input: impl Read + Send + 'a, named: Option<Format>) -> io::Result<Self> {
        let bytes_read = Arc::default();
        let mut source = Source::new(Counted(input, Arc::clone(&bytes_read)))?;
        let head = source.ahead(HEAD);
        // A damaged first line hides the format, and then the name is the better guide.
        let is_json = json_lines::starts_in(head) || named == Some(Format::JsonLines) && head.contains(&b'{');
        let games = match is_json {
            true => Games::JsonLines(source.into()),
            false => Games::Pdn(pdn::Parser::new(source).into()),
        };
        Ok(Self {
            games,
            count: 0,
            large_board: false,
            strict: false,
            syntax_only: false,
            other_game: None,
            bytes_read,
        })
    }

    /// Makes every warning an error, which holds PDN to the reading grammar of version 3.0.
    #[must_use]
    pub fn strict(self) -> Self {
        Self { strict: true, ..self }
    }

    /// Checks no moves. The records are then as written, and may be of any variant.
    #[must_use]
    pub fn syntax_only(self) -> Self {
        Self { syntax_only: true, ..self }
    }

    /// Also reads records of `game`, which may be another crate's. [`Record::play`] checks the moves of those.
    #[must_use]
    pub fn allowing(self, game: &impl Game) -> Self {
        let name = game.to_string();
        Self { other_game: name.parse::<AnyGame>().is_err().then(|| kind_of(&name).into()), ..self }
    }

    /// How far into the file it has read, before any unpacking.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Ordering::Relaxed)
    }

    /// The games without their warnings. A faulty one is an error that names its place.
    pub fn records(self) -> impl Iterator<Item = Result<Record>> + 'a {
        self.map(|entry| entry.record.map_err(|problem| Error::failure(problem.to_string())))
    }

    fn next_draft(&mut self) -> Option<(Draft, Diagnostics)> {
        match &mut self.games {
            Games::JsonLines(source) => json_lines::read(source, self.count == 0),
            Games::Pdn(parser) => {
                let mut parsed = parser.next_game()?;
                let (mut diagnostics, mut meaning) =
                    (std::mem::take(&mut parsed.diagnostics), Diagnostics::default());
                let draft = pdn::import(parsed, self.syntax_only, &mut meaning);
                if !self.syntax_only {
                    diagnostics.absorb(meaning);
                }
                Some((draft, diagnostics))
            }
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let (mut draft, mut diagnostics) = self.next_draft()?;
        let is_other = self.other_game.as_deref() == Some(kind_of(&draft.record.game));
        if diagnostics.error.is_none() && !self.syntax_only && !is_other {
            draft.follows_large_board = self.large_board;
            check(&mut draft, &mut diagnostics);
            self.large_board = draft.large_board;
        }
        self.count += 1;
        let Diagnostics { mut error, mut warnings } = diagnostics;
        error.iter_mut().chain(&mut warnings).for_each(|problem| problem.game = self.count);
        warnings.sort_by_key(|warning| warning.line);
        if self.strict {
            error = error.into_iter().chain(warnings.drain(..)).min_by_key(|problem| problem.line);
        }
        let Draft { line, record, result_in_doubt, .. } = draft;
        let (record, unchecked) = match error {
            Some(problem) => (Err(problem), Some(record.into())),
            None => (Ok(record), None),
        };
        Some(Entry { line, record, warnings, result_in_doubt, unchecked })
    }
}
