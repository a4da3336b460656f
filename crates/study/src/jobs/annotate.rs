//! Marking the mistakes in recorded games.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

use parlour_agents::{Roster, player};
use parlour_core::random::stream;
use parlour_core::text::thousands;
use parlour_core::{Error, Player, Result};
use parlour_eval::{Judgement, Mistake, Review};
use parlour_jobs::{Context, Stop, Work};
use parlour_records::{Format, Note, NoteKind, Problem, Reader, Record, Writer};
use parlour_report::{Cell, Section, Table};
use serde_json::{Value, json};

use super::replay::finish;
use crate::game_job::GameJob;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry, StepRole};

/// The games that are held in memory at once.
const GAMES_AT_ONCE: usize = 1024;

/// Find the mistakes in recorded games, and write them as marks, comments and variations
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AnnotateSpec {
    /// A PDN or JSON Lines file, gzipped or not
    pub file: PathBuf,
    /// Only this game of the file, counted from 1
    #[arg(long, value_name = "N")]
    pub game: Option<u64>,
    /// The agent that judges the moves [default: net:nodes=200000 for draughts, net:sims=20000 for dominoes]
    #[arg(long, value_name = "A")]
    pub agent: Option<String>,
    /// Write the games with their annotations to this file: .pdn or .jsonl, and then .gz to compress it
    #[arg(long, value_name = "FILE")]
    pub to: Option<PathBuf>,
    /// The seed of the agent
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub seed: u64,
}

/// The mistakes that were found in a file.
#[derive(Default)]
#[non_exhaustive]
pub struct AnnotateResult {
    /// Each game's number in the file, with its mistakes.
    pub games: Vec<(u64, Vec<Mistake>)>,
    /// The games that could not be read, and were left out.
    pub errors: Vec<Problem>,
}

/// Reviews the numbered records of one game, and knows the files that it reads.
pub(crate) struct Annotator {
    pub review: Reviewer,
    files: [Vec<PathBuf>; 2],
}

type Reviewer = Box<dyn Fn(u64, &Record) -> Result<Judgements> + Sync>;

/// The positions of a game from the last to the first, each judged when it is asked for.
pub type Judgements = Box<dyn Iterator<Item = Result<Judgement>> + Send>;

/// A unit is a record.
struct Annotating<'a>(&'a [(u64, Record)], &'a BTreeMap<String, Annotator>);

impl Work for Annotating<'_> {
    type Output = Vec<Mistake>;
    const MAX_BATCH: u64 = 1;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Vec<Mistake>> {
        |unit, _| {
            let (number, record) = &self.0[unit.start as usize];
            let judgements = (self.1[&record.game].review)(*number, record).and_then(Iterator::collect);
            let judgements: Vec<_> = judgements.map_err(|error| error.at(format_args!("game {number}")))?;
            Ok(judgements.into_iter().rev().filter_map(|judgement| judgement.mistake).collect())
        }
    }
}

impl Job for AnnotateSpec {
    type Result = AnnotateResult;
    const NAME: &str = "annotate";
    const STEP: StepRole = StepRole { output_keys: &["to"], ..StepRole::PLAIN };

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<AnnotateResult>> {
        self.prepare_with(|game| games.game(game)?.prepare(self, context), context)
    }
}

/// Its games are those that its file names.
impl GameJob for AnnotateSpec {
    type Part = Annotator;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Annotator> {
        let player = player(game, self.agent.as_deref().unwrap_or(game.annotator()), context)
            .map_err(|error| error.about("agent"))?;
        let (game, seed, files) = (game.clone(), self.seed, Player::all_files(std::slice::from_ref(&player)));
        let review = move |number, record: &Record| {
            let review =
                Review::new(&game, &record.play_in_parts(&game)?, player.agent(), stream(seed, number, 0))?;
            Ok(Box::new(review) as Judgements)
        };
        Ok(Annotator { review: Box::new(review), files })
    }
}

impl AnnotateSpec {
    /// What the job would find in `record`, as game `number` of its file.
    pub fn review(
        &self,
        number: u64,
        record: &Record,
        games: &Registry,
        context: &Context,
    ) -> Result<Judgements> {
        (games.game(&record.game)?.prepare(self, context)?.review)(number, record)
    }

    /// The chosen games with their numbers. A doubt about how one was read gets a warning.
    fn read<'a>(
        &self,
        context: &'a Context,
    ) -> Result<impl Iterator<Item = (u64, Result<Record, Problem>)> + use<'a>> {
        let (first, count) = self.game.map_or((1, usize::MAX), |number| (number, usize::from(number > 0)));
        let entries = (1..).zip(Reader::open(&self.file).map_err(|error| error.about("file"))?);
        Ok(entries.skip_while(move |(number, _)| *number < first).take(count).map(|(number, entry)| {
            entry.warnings.iter().for_each(|warning| context.warn(&warning.to_string()));
            (number, entry.record)
        }))
    }

    /// `annotator` makes the annotator of the game that it is given the name of.
    fn prepare_with(
        &self,
        annotator: impl Fn(&str) -> Result<Annotator>,
        context: &Context,
    ) -> Result<Prepared<AnnotateResult>> {
        let (mut annotators, mut total, mut fault) = (BTreeMap::new(), 0, None);
        for (_, record) in self.read(&context.silent())? {
            match record {
                Ok(record) if !annotators.contains_key(&record.game) => {
                    self.to.iter().try_for_each(|to| Format::for_file(to, &record.game).map(drop))?;
                    annotators.insert(record.game.clone(), annotator(&record.game)?);
                }
                other => fault = fault.or(other.err()),
            }
            total += 1;
        }
        if annotators.is_empty() {
            return Err(match (fault, self.game) {
                (Some(fault), _) => Error::failure(fault.to_string()),
                (None, Some(number)) => Error::usage(format!(
                    "there is no game {number}; `parlour replay` counts the games, from 1"
                ))
                .about("game"),
                (None, None) => Error::failure("there are no games in PDN or JSON Lines"),
            }
            .at(self.file.display()));
        }
        let [mut files, local_files] = [0, 1]
            .map(|kind| annotators.values().flat_map(|each| each.files[kind].clone()).collect::<Vec<_>>());
        files.push(self.file.clone());
        let spec = self.clone();
        Ok(Prepared::new([files, local_files], move |context| spec.annotate(&annotators, total, context)))
    }

    fn annotate(
        &self,
        annotators: &BTreeMap<String, Annotator>,
        total: u64,
        context: &Context,
    ) -> Result<AnnotateResult> {
        let (mut result, mut writer) =
            (AnnotateResult::default(), self.to.as_deref().map(Writer::create).transpose()?);
        let (mut entries, mut ended) = (self.read(context)?.peekable(), Ok(()));
        while ended.is_ok() && entries.peek().is_some() {
            let mut records = Vec::new();
            for (number, record) in entries.by_ref().take(GAMES_AT_ONCE) {
                match record {
                    Ok(record) if annotators.contains_key(&record.game) => records.push((number, record)),
                    Ok(_) => return Err(Error::file("read", &self.file, "it changed meanwhile")),
                    Err(problem) => result.errors.push(problem),
                }
            }
            ended = parlour_jobs::map(
                &Annotating(&records, annotators),
                0..records.len() as u64,
                context,
                |unit, mistakes| {
                    let (number, record) = &records[unit.start as usize];
                    writer.iter_mut().try_for_each(|writer| writer.write(&annotated(record, &mistakes)))?;
                    result.games.push((*number, mistakes));
                    context.progress("annotating", (result.games.len() + result.errors.len()) as u64, total);
                    Ok(ControlFlow::Continue(()))
                },
            );
        }
        drop(entries);
        // The games before an interruption are worth keeping.
        if let Some((writer, to)) = writer.filter(|_| !result.games.is_empty()).zip(self.to.as_deref()) {
            finish(writer, to, context)?;
        }
        ended.map(|()| result)
    }
}

/// `record` with a mark, a comment and a variation for each of its `mistakes`, beside the notes that it has.
pub fn annotated<'a>(record: &Record, mistakes: impl IntoIterator<Item = &'a Mistake>) -> Record {
    let mut record = record.clone();
    for mistake @ Mistake { ply, best, loss, value, line, .. } in mistakes {
        let note = |kind, text| Note { ply: *ply, kind, text };
        let own = record.notes.partition_point(|note| note.ply < *ply)
            ..record.notes.partition_point(|note| note.ply <= *ply);
        let comment = format!("Loses {loss:.2}, from {:+.2} to {value:+.2}. Better is {best}.", value + loss);
        record.notes.splice(
            own.end..own.end,
            [note(NoteKind::Comment, comment), note(NoteKind::Variation, line.join(" "))],
        );
        if !record.notes[own.clone()].iter().any(|note| note.kind == NoteKind::Mark) {
            record.notes.insert(own.start, note(NoteKind::Mark, mistake.mark().into()));
        }
    }
    record
}

impl Present for AnnotateResult {
    fn output(&self) -> Output {
        const PLIES_SHOWN: usize = 8;
        let mut table = Table::new(
            "Values run from -1, the worst, to +1, the best",
            ["Game", "Ply", "Seat", "Move", "Loss", "Value after", "Better"],
        );
        for (game, mistake) in
            self.games.iter().flat_map(|(game, mistakes)| mistakes.iter().map(move |mistake| (game, mistake)))
        {
            let Mistake { ply, seat, played, loss, value, line, .. } = mistake;
            let texts =
                [format!("{played}{}", mistake.mark()), line[..line.len().min(PLIES_SHOWN)].join(" ")];
            let ([played, line], [loss, value]) =
                (texts.map(Cell::from), [loss, value].map(|&figure| Cell::number(f64::from(figure), 2)));
            table.row([
                Cell::count(*game),
                Cell::count(*ply as u64),
                Cell::count(*seat as u64),
                played,
                loss,
                value,
                line,
            ]);
        }
        let marked = self.games.iter().filter(|(_, mistakes)| !mistakes.is_empty()).count() as u64;
        let found = format!("{} of {}", thousands(marked), thousands(self.games.len() as u64));
        let mut section = Section::new("Mistakes").figure("Games with a mistake", found);
        section = if marked > 0 { section.table(table) } else { section };
        section = self
            .errors
            .iter()
            .fold(section, |section, problem| section.paragraph(format!("Left out: {problem}")));
        let games: Value = self.games.iter().map(|(game, mistakes)| json!({ "game": game, "mistakes": mistakes.iter().map(parlour_jobs::keys::of).collect::<Value>() })).collect();
        Output {
            failed: !self.errors.is_empty(),
            ..Output::of(json!({ "games": games, "errors": self.errors }), vec![section])
        }
    }
}
