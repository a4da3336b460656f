//! Checking and converting records.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use parlour_core::text::thousands;
use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_records::{Entry, Problem, Reader, Writer};
use serde_json::json;

use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

/// Past these, problems are counted and not listed, so that memory does not grow with the file.
const LISTED_ERRORS: usize = 50_000;
const LISTED_WARNINGS: usize = 100;

/// Check the games of a PDN file or a record, and convert them
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ReplaySpec {
    /// A PDN or JSON Lines file, gzipped or not, or - for standard input
    pub file: PathBuf,
    /// Require the reading grammar of PDN 3.0, and treat every warning as an error
    #[arg(long)]
    #[serde(default)]
    pub strict: bool,
    /// Check only the syntax, not the moves; this works for any variant of draughts
    #[arg(long)]
    #[serde(default)]
    pub syntax_only: bool,
    /// Write the legal games to this file: .pdn or .jsonl, and then .gz to compress it
    #[arg(long, value_name = "FILE")]
    pub to: Option<PathBuf>,
}

/// What a file holds.
#[derive(Default)]
#[non_exhaustive]
pub struct ReplayResult {
    /// Its games.
    pub games: u64,
    /// Those that have no fault.
    pub legal: u64,
    /// The plies of those.
    pub plies: u64,
    /// The faults of the others, up to a limit.
    pub errors: Vec<Problem>,
    /// The first doubts about how the games were read.
    pub warnings: Vec<Problem>,
    /// The number of all such doubts.
    pub warning_count: u64,
    spec: ReplaySpec,
}

impl Job for ReplaySpec {
    type Result = ReplayResult;
    const NAME: &str = "replay";

    fn prepare(&self, games: &Registry, _context: &Context) -> Result<Prepared<ReplayResult>> {
        if self.to.is_some() && self.syntax_only {
            return Err(Error::usage("--to writes checked games, so it cannot go with --syntax-only"));
        }
        let (spec, games) = (self.clone(), games.clone());
        Ok(Prepared::reading(Sources::default().and_files([&self.file]), move |context| {
            replay(&spec, &games, context)
        }))
    }
}

/// Gives a record its name, and says where any older file of that name has gone.
pub(super) fn finish(writer: Writer, path: &Path, context: &Context) -> Result<()> {
    let kept = writer.finish_keeping_old()?;
    kept.inspect(|kept| context.note(&format!("the old {} is kept as {}", path.display(), kept.display())));
    Ok(())
}

fn replay(spec: &ReplaySpec, games: &Registry, context: &Context) -> Result<ReplayResult> {
    let mut reader = open(spec, games)?;
    let mut writer = spec.to.as_deref().map(Writer::create).transpose()?;
    let size = spec.file.metadata().map_or(0, |file| file.len());
    let mut result = ReplayResult { spec: spec.clone(), ..ReplayResult::default() };
    while let Some(entry) = reader.next() {
        if let (Some(writer), Ok(record)) = (&mut writer, &entry.record) {
            writer.write(record)?;
        }
        result.add(entry, context);
        context.check_stop()?;
        if result.games.is_multiple_of(256) && reader.bytes_read() < size {
            context.progress("replay", reader.bytes_read(), size);
        }
    }
    context.progress("replay", size, size);
    if result.games == 0 {
        return Err(Error::failure(format!("{} holds no games in PDN or JSON Lines", spec.file.display())));
    }
    if let unlisted @ 1.. = result.warning_count - result.warnings.len() as u64 {
        context.warn(&format!("and {} more; --strict lists the first of every game", thousands(unlisted)));
    }
    // An empty file must not replace a good one.
    drop(reader);
    if let Some((writer, to)) = writer.filter(|_| result.legal > 0).zip(spec.to.as_deref()) {
        finish(writer, to, context)?;
    }
    Ok(result)
}

impl Present for ReplayResult {
    fn output(&self) -> Output {
        let Self { games, legal, plies, errors, warnings, warning_count, .. } = self;
        let json = json!({
            "games": games, "legal": legal, "plies": plies, "errors": errors, "warnings": warnings, "warning_count": warning_count,
        });
        Output { failed: legal < games, ..Output::new(json, self.text()) }
    }
}

/// The games of the file at `path`, or of standard input if that is `-`.
pub(super) fn read_games<'a>(path: &Path, games: &'a Registry) -> Result<Reader<'a>> {
    match path == Path::new("-") {
        true => Reader::new(std::io::stdin(), games),
        false => Reader::from_file(path, games),
    }
}

fn open<'a>(spec: &ReplaySpec, games: &'a Registry) -> Result<Reader<'a>> {
    let reader = read_games(&spec.file, games)?;
    let reader = if spec.strict { reader.strict() } else { reader };
    Ok(if spec.syntax_only { reader.syntax_only() } else { reader })
}

impl ReplayResult {
    fn add(&mut self, entry: Entry, context: &Context) {
        self.games += 1;
        self.warning_count += entry.warnings.len() as u64;
        for warning in entry.warnings.into_iter().take(LISTED_WARNINGS - self.warnings.len()) {
            context.warn(&warning.to_string());
            self.warnings.push(warning);
        }
        match entry.record {
            Ok(record) => {
                self.legal += 1;
                self.plies += record.moves.len() as u64;
            }
            Err(problem) if self.errors.len() < LISTED_ERRORS => self.errors.push(problem),
            Err(_) => {}
        }
    }

    fn text(&self) -> String {
        let counted = |count: u64, one: &str, many: &str| {
            format!("{} {}", thousands(count), if count == 1 { one } else { many })
        };
        let mut text: String = self.errors.iter().map(|problem| problem.to_string() + "\n").collect();
        let faulty = self.games - self.legal;
        if let unlisted @ 1.. = faulty - self.errors.len() as u64 {
            let _ = writeln!(text, "and {} more", thousands(unlisted));
        }
        let _ = write!(
            text,
            "{}: {} {} with {}, {} faulty",
            counted(self.games, "game", "games"),
            thousands(self.legal),
            if self.spec.syntax_only { "well formed" } else { "legal" },
            counted(self.plies, "ply", "plies"),
            thousands(faulty),
        );
        if let Some(to) = &self.spec.to {
            let games = if self.legal == 0 { "nothing".into() } else { counted(self.legal, "game", "games") };
            let _ = write!(text, "\nWrote {games} to {}", to.display());
        }
        text
    }
}
