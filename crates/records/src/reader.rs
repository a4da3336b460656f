//! Reading the games of a file one at a time, in the memory of one game.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parlour_core::{Error, Result};

use crate::check::Inspector;
use crate::problem::Diagnostics;
use crate::record::Draft;
use crate::rules::Games;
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
    /// Whether the result may mean either side's win, as `2-0` may, and the board does not settle it. A warning says so too.
    pub result_in_doubt: bool,
    before_fault: Option<Box<Record>>,
}

impl Entry {
    /// A faulty game up to its fault, with no result. There is none if not even its start could be read.
    pub fn before_fault(&self) -> Option<Record> {
        self.before_fault.as_deref().cloned()
    }
}

enum Text<'a> {
    Pdn(Box<pdn::Parser<'a>>),
    JsonLines(Box<Source<'a>>),
}

/// The games of a PDN or JSON Lines file, gzipped or not. The contents tell which it is.
///
/// A faulty game does not end the iteration. A damaged file ends it with a faulty game that says so.
pub struct Reader<'a> {
    text: Text<'a>,
    inspector: Inspector<'a>,
    count: u64,
    /// A problem on a 10×10 board may use no square above 32, and then only its neighbours betray it.
    large_board: bool,
    strict: bool,
    syntax_only: bool,
    bytes_read: Arc<AtomicU64>,
}

struct Counted<R> {
    input: R,
    bytes_read: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.bytes_read.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

impl<'a> Reader<'a> {
    /// Reads the contents of a file, or a stream such as standard input, whose records are of `games`.
    pub fn new(input: impl Read + Send + 'a, games: impl Games + 'a) -> Result<Self> {
        let reader = Self::begin(input, None, Inspector::new(games));
        reader.map_err(|cause| Error::failure(format!("cannot read the games: {cause}")))
    }

    /// Opens the file at `path`, whose records are of `games`.
    pub fn from_file(path: &Path, games: impl Games + 'a) -> Result<Self> {
        let reader =
            File::open(path).and_then(|file| Self::begin(file, Format::named(path), Inspector::new(games)));
        reader.map_err(|cause| Error::file("read", path, cause))
    }

    fn begin(
        input: impl Read + Send + 'a,
        named: Option<Format>,
        inspector: Inspector<'a>,
    ) -> io::Result<Self> {
        let bytes_read = Arc::default();
        let mut source = Source::new(Counted { input, bytes_read: Arc::clone(&bytes_read) })?;
        let head = source.ahead(HEAD);
        // A damaged first line hides the format, and then the name is the better guide.
        let is_json = json_lines::starts_in(head) || named == Some(Format::JsonLines) && head.contains(&b'{');
        let text = match is_json {
            true => Text::JsonLines(source.into()),
            false => Text::Pdn(pdn::Parser::new(source).into()),
        };
        Ok(Self {
            text,
            inspector,
            count: 0,
            large_board: false,
            strict: false,
            syntax_only: false,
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

    /// How far into the file it has read, before any unpacking.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Ordering::Relaxed)
    }

    /// The games without their warnings. A faulty one is an error that names its place.
    pub fn records(self) -> impl Iterator<Item = Result<Record>> + 'a {
        self.map(|entry| entry.record.map_err(|problem| Error::failure(problem.to_string())))
    }

    fn next_draft(&mut self) -> Option<(Draft, Diagnostics)> {
        match &mut self.text {
            Text::JsonLines(source) => json_lines::read(source, self.count == 0),
            Text::Pdn(parser) => {
                let mut parsed = parser.next_game()?;
                let mut diagnostics = std::mem::take(&mut parsed.diagnostics);
                let mut meaning = Diagnostics::default();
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
        if diagnostics.error.is_none() && !self.syntax_only {
            draft.follows_large_board = self.large_board;
            if let Err(fault) = self.inspector.check(&mut draft, &mut diagnostics) {
                diagnostics.fail(fault.line, fault.message);
            }
            if draft.record.agents.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
                diagnostics
                    .warn(draft.line, "a player's name is garbled; is the file in more than one encoding?");
            }
            self.large_board = draft.large_board;
        }
        self.count += 1;
        let Diagnostics { mut error, mut warnings } = diagnostics;
        error.iter_mut().chain(&mut warnings).for_each(|problem| problem.game = self.count);
        warnings.sort_by_key(|warning| warning.line);
        if self.strict {
            error = error.into_iter().chain(warnings.drain(..)).min_by_key(|problem| problem.line);
        }
        let Draft { line, record, doubt, .. } = draft;
        let (record, before_fault) = match error {
            Some(problem) => (Err(problem), self.inspector.sound_part(record).map(Box::new)),
            None => (Ok(record), None),
        };
        Some(Entry { line, record, warnings, result_in_doubt: doubt.is_some(), before_fault })
    }
}
