//! Marking the mistakes in recorded games.

mod file;
mod hand;
mod notes;
mod result;

use std::collections::BTreeMap;
use std::fs;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use parlour_agents::{Roster, player};
use parlour_core::dominoes::Dominoes;
use parlour_core::text::thousands;
use parlour_core::{Error, Result, Seat};
pub use parlour_eval::Mistake;
use parlour_eval::{Judgement, Review};
use parlour_jobs::stored::{self, Journal, Layout, Manifest, RunFolder, Sources};
use parlour_jobs::{Context, Stop, Work};
use parlour_records::{Format, Record, Writer};
use parlour_report::Qualifications;

use self::file::{GameFile, NumberedGame};
pub use self::notes::{annotated, without_our_notes};
pub use self::result::{AnnotateResult, JudgedGame};
use super::replay::finish;
use crate::game_job::GameJob;
use crate::prepared::Prepared;
use crate::{Job, Registry, StepRole};

const JOURNAL: &str = "mistakes.journal";
const LAYOUT: Layout = Layout {
    writes: |name| name == JOURNAL,
    refusal: |cause| Error::usage(cause + " with --out"),
    older: None,
};

/// Find the mistakes in recorded games, and write them as marks, comments and variations
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AnnotateSpec {
    /// A PDN or JSON Lines file, gzipped or not, or - for standard input. With --hand, the game, such as dominoes
    pub file: PathBuf,
    /// Only this game of the file, counted from 1
    #[arg(long, value_name = "N")]
    pub game: Option<u64>,
    /// Dominoes: review one seat's moves from the tiles that it was dealt, with no file
    #[arg(long, value_name = "TILES")]
    pub hand: Option<String>,
    /// With --hand: every move, passes and draws included. The seat's own draws name their tiles, as in draw:6-4
    #[arg(long)]
    pub moves: Option<String>,
    /// With --hand: the seat that holds it; 0 leads [default: the one that the moves show]
    #[arg(long, value_name = "K")]
    pub seat: Option<Seat>,
    /// The agent that judges the moves [default: net:nodes=200000 for draughts, net:sims=20000 for dominoes]
    #[arg(long, value_name = "A")]
    pub agent: Option<String>,
    /// Write the games with their annotations to this file: .pdn or .jsonl, and then .gz to compress it
    #[arg(long, value_name = "FILE")]
    pub to: Option<PathBuf>,
    /// Changes no mark, since a game's marks depend on the game alone
    #[arg(long, value_name = "N", default_value_t = 0, hide = true)]
    #[serde(default)]
    pub seed: u64,
    /// Keep the work in this folder, and resume from it [default: FILE.unfinished beside --to, until that is written]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Vouch that an outside agent which does not repeat its moves is the one that did the stored work
    #[arg(long)]
    #[serde(default)]
    pub resume: bool,
}

/// The positions of a game from the last to the first, each judged when it is asked for.
pub type Judgements = Box<dyn Iterator<Item = Result<Judgement>> + Send>;

/// Reviews the records of one game.
pub(crate) struct Annotator {
    review: Box<Reviewer>,
    sources: Sources,
    qualifications: Qualifications,
}

type Reviewer = dyn Fn(&Record) -> Result<Judgements> + Sync;

/// Its games are those that its file names.
impl GameJob for AnnotateSpec {
    type Part = Annotator;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Annotator> {
        let name = self.agent.as_deref().unwrap_or(game.annotator());
        let player = player(game, name, context).map_err(|error| error.about("agent"))?;
        let sources = Sources::of(game, [&player]);
        let qualifications = Qualifications::of_players(game, [&player]);
        let game = game.clone();
        let review = move |record: &Record| {
            let review = |record: &Record| Review::new(&game, &record.play_in_parts(&game)?, &player);
            let review = match record.has_unknown_hands().then(|| record.one_hand()).transpose()? {
                Some(seen) => review(&hand::with_any_deal(&seen))?.only_of(seen.seat()),
                None => review(record)?,
            };
            Ok(Box::new(review) as Judgements)
        };
        Ok(Annotator { review: Box::new(review), sources, qualifications })
    }
}

impl Job for AnnotateSpec {
    type Result = AnnotateResult;
    const NAME: &str = "annotate";
    const STEP: StepRole = StepRole { output_keys: &["to"], ..StepRole::PLAIN };

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<AnnotateResult>> {
        let file = self.games(games, context)?;
        let mut annotators = BTreeMap::new();
        let mut sources = Sources::default();
        for NumberedGame { record, .. } in &file.chosen {
            if !annotators.contains_key(&record.game) {
                if let Some(to) = &self.to {
                    Format::for_file(to, &record.game).map_err(|error| error.about("to"))?;
                }
                let annotator = games.game(&record.game)?.prepare(self, context)?;
                sources = sources.and(annotator.sources.clone());
                annotators.insert(record.game.clone(), annotator);
            }
        }
        let all_sources = sources.clone().and_files(self.hand.is_none().then_some(&self.file));
        let annotating = Annotating { spec: self.clone(), file, annotators, sources };
        Ok(Prepared::reading(all_sources, move |context| annotating.run(context)))
    }
}

impl AnnotateSpec {
    /// What the job would find in `record`.
    pub fn review(&self, record: &Record, games: &Registry, context: &Context) -> Result<Judgements> {
        (games.game(&record.game)?.prepare(self, context)?.review)(record)
    }

    /// Those of the file, or the one that the hand and the moves tell.
    fn games(&self, games: &Registry, context: &Context) -> Result<GameFile> {
        let Some(hand) = &self.hand else {
            let for_hands = [("moves", self.moves.is_some()), ("seat", self.seat.is_some())];
            refuse_given(&for_hands, "dominoes with --hand")?;
            return GameFile::read(&self.file, self.game, self.to.as_deref(), games, context);
        };
        refuse_given(&[("game", self.game.is_some())], "a file of games, and takes no --hand")?;
        let named = games.game(&self.file.to_string_lossy());
        let named = named
            .map_err(|error| error.at("with --hand, a game stands in place of the file").about("file"))?;
        let not_dominoes = || Error::usage(format!("--hand is for dominoes, not for {named}")).about("hand");
        let game = named.rules::<Dominoes>().ok_or_else(not_dominoes)?;
        let record = hand::record(game, hand, self.moves.as_deref().unwrap_or_default(), self.seat)?;
        Ok(GameFile { chosen: vec![NumberedGame { number: 1, record }], ..GameFile::default() })
    }
}

/// Refuses the first of `keys` that is given, since it is for another `purpose`.
fn refuse_given(keys: &[(&str, bool)], purpose: &str) -> Result<()> {
    match keys.iter().find(|(_, is_given)| *is_given) {
        Some((key, _)) => Err(Error::usage(format!("--{key} is for {purpose}")).about(key)),
        None => Ok(()),
    }
}

/// A unit is one of the chosen games.
struct Annotating {
    spec: AnnotateSpec,
    file: GameFile,
    /// By the name of their game.
    annotators: BTreeMap<String, Annotator>,
    /// Those of the annotators.
    sources: Sources,
}

impl Work for Annotating {
    type Output = Vec<Vec<Mistake>>;
    const MAX_BATCH: u64 = 1;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Self::Output> {
        |units, stop| {
            let games = &self.file.chosen[units.start as usize..units.end as usize];
            let judge = |game: &NumberedGame| {
                self.mistakes(&game.record, stop)
                    .map_err(|error| error.at(format_args!("game {}", game.number)))
            };
            games.iter().map(judge).collect()
        }
    }
}

impl Annotating {
    fn mistakes(&self, record: &Record, stop: &Stop<'_>) -> Result<Vec<Mistake>> {
        let mut mistakes = Vec::new();
        for judgement in (self.annotators[&record.game].review)(record)? {
            // A search that was stopped has judged too early.
            stop.check()?;
            mistakes.extend(judgement?.mistake);
        }
        mistakes.reverse();
        Ok(mistakes)
    }

    fn run(self, context: &Context) -> Result<AnnotateResult> {
        self.file.warnings.iter().for_each(|warning| context.warn(&warning.to_string()));
        // Made first, so that a name which cannot be written costs no work.
        self.spec.to.as_deref().map(Writer::create).transpose()?;
        let temporary = self.spec.to.as_ref().filter(|_| self.spec.out.is_none()).map(|to| {
            let mut name = to.clone().into_os_string();
            name.push(".unfinished");
            PathBuf::from(name)
        });
        let place = self.spec.out.as_deref().or(temporary.as_deref());
        let folder = place.map(|place| self.open(place, context)).transpose()?;
        let mut journal = folder.as_ref().map(|folder| Journal::open(folder, JOURNAL)).transpose()?;
        let result = self.judge(journal.as_mut(), context);
        let result = result.and_then(|result| self.write(&result, context).map(|()| result));
        let kept = journal.map_or(0, |journal| journal.done());
        drop(folder);
        if let Some(place) = place.filter(|_| result.is_err() && kept > 0) {
            let (kept, place) = (thousands(kept), place.display());
            context.note(&format!(
                "games that are done: {kept}, kept in {place}; the same call goes on from there"
            ));
        } else if let Some(temporary) = temporary {
            // By name, so that nothing of the user's goes with it.
            for name in [JOURNAL, stored::MANIFEST, ".lock"] {
                fs::remove_file(temporary.join(name)).ok();
            }
            fs::remove_dir(temporary).ok();
        }
        result
    }

    fn open(&self, place: &Path, context: &Context) -> Result<RunFolder> {
        let mut inputs = parlour_jobs::keys::of(&self.spec);
        inputs.insert("games".into(), self.file.summary().into());
        let manifest = Manifest::of(
            "annotation",
            &inputs,
            &["file", "hand", "moves", "seat", "to", "seed", "out", "resume"],
        );
        let manifest = manifest.reading(&self.sources, context)?;
        RunFolder::open(place, &LAYOUT, manifest, &context.resuming(self.spec.resume))
    }

    fn judge(
        &self,
        mut journal: Option<&mut Journal<Vec<Mistake>>>,
        context: &Context,
    ) -> Result<AnnotateResult> {
        let mut result = AnnotateResult { errors: self.file.errors.clone(), ..AnnotateResult::default() };
        let total = self.file.chosen.len() as u64;
        stored::resume(journal.as_deref_mut(), self, total, context, |unit, mistakes| {
            let NumberedGame { number, record } = &self.file.chosen[unit as usize];
            let remarks = match record.has_unknown_hands() {
                true => hand::remarks(&record.one_hand()?, &mistakes)?,
                false => Vec::new(),
            };
            result.games.push(JudgedGame { number: *number, mistakes, remarks });
            context.progress("annotating", unit + 1, total);
            Ok(ControlFlow::Continue(()))
        })?;
        self.annotators.values().for_each(|annotator| result.qualifications.merge(&annotator.qualifications));
        let release = journal.as_deref().and_then(Journal::earlier_release);
        result.qualifications.merge(&Qualifications::of_release(release));
        Ok(result)
    }

    fn write(&self, result: &AnnotateResult, context: &Context) -> Result<()> {
        let Some(to) = &self.spec.to else { return Ok(()) };
        context.check_stop()?;
        let mut writer = Writer::create(to)?;
        let mut others = self.file.others.iter().peekable();
        for (game, judged) in self.file.chosen.iter().zip(&result.games) {
            while let Some(other) = others.next_if(|other| other.number < game.number) {
                writer.write(&other.record)?;
            }
            writer.write(&annotated(&game.record, &judged.mistakes))?;
        }
        others.try_for_each(|other| writer.write(&other.record))?;
        finish(writer, to, context)
    }
}
