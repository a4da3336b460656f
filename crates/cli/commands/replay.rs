//! `parlour replay`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use parlour_core::text::thousands;
use parlour_core::{Context, Error, Result};
use parlour_records::{Entry, Problem, Reader, Writer};
use serde_json::json;

use crate::Output;

/// Past these, problems are counted and not listed, so that memory does not grow with the file.
const LISTED_ERRORS: usize = 50_000;
const LISTED_WARNINGS: usize = 100;

#[derive(Clone, Debug, clap::Args, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Args {
    /// A PDN or JSON Lines file, gzipped or not, or - for standard input
    file: PathBuf,
    /// Hold PDN to the reading grammar of version 3.0, and make every warning an error
    #[arg(long)]
    #[serde(default)]
    strict: bool,
    /// Check the syntax and not the moves, which suits any variant
    #[arg(long)]
    #[serde(default)]
    syntax_only: bool,
    /// Write the legal games to this file: .pdn or .jsonl, and then .gz to compress it
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
}

#[derive(Default)]
struct Tally {
    games: u64,
    legal: u64,
    plies: u64,
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
    warning_count: u64,
}

pub(crate) fn check(args: &Args, _context: &Context) -> Result<()> {
    let Some(to) = &args.to else { return Ok(()) };
    if args.syntax_only {
        return Err(Error::usage("--to writes checked games, so it cannot go with --syntax-only"));
    }
    if to.canonicalize().is_ok_and(|to| args.file.canonicalize().is_ok_and(|file| file == to)) {
        return Err(Error::usage(format!("--to {} would replace the file being read", to.display())));
    }
    Ok(())
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    check(args, context)?;
    let mut reader = open(args)?;
    let mut writer = args.to.as_deref().map(Writer::create).transpose()?;
    let size = args.file.metadata().map_or(0, |file| file.len());
    let mut tally = Tally::default();
    while let Some(entry) = reader.next() {
        if let (Some(writer), Ok(record)) = (&mut writer, &entry.record) {
            writer.write(record)?;
        }
        tally.add(entry, context);
        context.check_stop()?;
        if tally.games % 256 == 0 && reader.bytes_read() < size {
            context.progress("replay", reader.bytes_read(), size);
        }
    }
    context.progress("replay", size, size);
    if tally.games == 0 {
        return Err(Error::failure(format!("{} holds no games in PDN or JSON Lines", args.file.display())));
    }
    if let unlisted @ 1.. = tally.warning_count - tally.warnings.len() as u64 {
        context.warn(&format!("and {} more; --strict lists the first of every game", thousands(unlisted)));
    }
    // An empty file must not replace a good one.
    let written = writer.filter(|_| tally.legal > 0).map(Writer::finish).transpose()?.and(args.to.as_deref());
    let json = json!({
        "games": tally.games,
        "legal": tally.legal,
        "plies": tally.plies,
        "errors": tally.errors,
        "warnings": tally.warnings,
        "warning_count": tally.warning_count,
    });
    Ok(Output { failed: tally.legal < tally.games, ..Output::new(json, tally.text(args, written)) })
}

fn open(args: &Args) -> Result<Reader<'static>> {
    let from_input = args.file == Path::new("-");
    let reader = if from_input { Reader::from_stream(std::io::stdin()) } else { Reader::open(&args.file) }?;
    let reader = if args.strict { reader.strict() } else { reader };
    Ok(if args.syntax_only { reader.syntax_only() } else { reader })
}

impl Tally {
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

    fn text(&self, args: &Args, written: Option<&Path>) -> String {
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
            if args.syntax_only { "well formed" } else { "legal" },
            counted(self.plies, "ply", "plies"),
            thousands(faulty),
        );
        let _ = match (written, &args.to) {
            (Some(to), _) => {
                write!(text, "\nWrote {} to {}", counted(self.legal, "game", "games"), to.display())
            }
            (None, Some(to)) => write!(text, "\nWrote nothing to {}", to.display()),
            (None, None) => Ok(()),
        };
        text
    }
}
