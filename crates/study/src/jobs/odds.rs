//! A seat's odds.

use std::path::PathBuf;

use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result};
use parlour_jobs::{Context, Task};
use parlour_odds::{By, Findings, Query, Question};
use parlour_report::{Cell, Figure};

use super::stats::{Numbers, standing};
use crate::output::Headline;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

const EXAMPLES: &str = "\
Examples:
  parlour odds dominoes --agent greedy --games 1000000 --by pips
  parlour odds dominoes:rules=partnership --agent greedy --games 50000 --to 100 --standing 60,85
  parlour odds dominoes --agent open --exact --hand 6-6,6-5,6-4,5-5,3-2,1-0,0-0
  parlour odds dominoes:hand=5 --agent greedy --exact --hand 6-6,6-2,5-4,3-3,1-0 --moves \"6-6 pass\"";

/// Find a seat's chances of winning, exactly or by sampling
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[command(after_help = EXAMPLES)]
pub struct OddsSpec {
    /// The game, such as dominoes:hand=5
    pub game: String,
    /// The agent that plays the seat's side
    #[arg(long, value_name = "A")]
    pub agent: String,
    /// The agent that plays the other seats [default: the same]
    #[arg(long, value_name = "B")]
    pub against: Option<String>,
    /// Go through every deal
    #[arg(long)]
    #[serde(default)]
    pub exact: bool,
    /// Play this many sampled games
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// Play series of dominoes to this score in place of games, and count those
    #[arg(long, value_name = "N")]
    pub to: Option<u32>,
    /// With --to, the sides' scores so far, first that of the side that leads next
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    pub standing: Option<Numbers>,
    /// The seat whose chances are wanted; 0 leads
    #[arg(long, value_name = "K", default_value_t)]
    #[serde(default)]
    pub seat: usize,
    /// Its hand as dealt, such as 6-6,6-2,5-4,3-3,1-0
    #[arg(long, value_name = "TILES")]
    pub hand: Option<String>,
    /// Every move so far, passes and draws included, separated by spaces. The seat's own draws name their tiles, as in
    /// draw:6-4
    #[arg(long)]
    pub moves: Option<String>,
    /// Give a row for each count of pips, doubles or suits in its hand, or length of its longest suit, or with --hand for each lead
    #[arg(long, value_name = "pips|doubles|suits|longest|lead")]
    pub by: Option<By>,
    /// Group by all three counts, say how much they predict, and fit a rule of thumb
    #[arg(long)]
    #[serde(default)]
    pub study: bool,
    /// Write tables, plots and a report here, and keep the solver's work for resuming
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The seed of the sample
    #[arg(long, value_name = "N", default_value_t)]
    #[serde(default)]
    pub seed: u64,
    /// Vouch that an outside agent which does not repeat its moves is the one that the folder was made with
    #[arg(long)]
    #[serde(default)]
    pub resume: bool,
}

impl Job for OddsSpec {
    type Result = Findings;
    const NAME: &str = "odds";
    const TASKS: &[&str] = &["odds", "open-hands"];

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Findings>> {
        let game = games.game(&self.game)?;
        let query = game.query(&self.question()?, context)?;
        // Minutes of solving are kept even when no folder is named, so that an interruption loses little.
        let usual =
            || format!("runs/odds-{}-seat-{}", game.to_string().replace([':', ',', '='], "-"), self.seat);
        let out = self.out.clone().or_else(|| query.is_long().then(|| usual().into()));
        let resume = self.resume;
        Ok(Prepared::reading(query.sources().clone(), move |context| {
            let findings = query.answer(out.as_deref(), &context.resuming(resume))?;
            out.inspect(|out| context.note(&format!("The tables and report.html are in {}", out.display())));
            Ok(findings)
        }))
    }

    fn serve(task: &Task, games: &Registry, context: &Context) -> Result<Vec<u8>> {
        let game = games.game(&task.game)?;
        match game.rules::<Dominoes>() {
            Some(dominoes) if task.kind == "open-hands" => {
                parlour_odds::serve_open_hands(dominoes, task, context)
            }
            _ => Query::serve(task, |question| game.query(question, context), context),
        }
    }
}

impl OddsSpec {
    fn question(&self) -> Result<Question> {
        if self.exact == self.games.is_some() {
            return Err(Error::usage(
                "give either --exact, to go through every deal, or --games N, to sample",
            ));
        }
        Ok(Question {
            against: self.against.as_ref().unwrap_or(&self.agent).clone(),
            seat: self.seat,
            hand: self.hand.clone(),
            moves: self.moves.clone().unwrap_or_default(),
            games: self.games,
            seed: self.seed,
            by: self.by,
            study: self.study,
            to: self.to,
            standing: standing(self.standing.as_ref())?,
            ..Question::new(&self.agent)
        })
    }
}

impl Present for Findings {
    fn output(&self) -> Output {
        let odds = self.overall;
        let [win, draw, loss] = odds.chances;
        let mut columns = vec![
            ("Deals", Cell::count(odds.deals)),
            ("Draw", Cell::percent(draw)),
            ("Loss", Cell::percent(loss)),
        ];
        columns.extend(odds.blocked.map(|share| ("Blocked", Cell::percent(share))));
        columns.extend(odds.points.map(|points| ("Points", Cell::number(points, 2))));
        let headline =
            Headline::share("Chance of winning", Figure::new(odds.estimate(win), &self.qualifications));
        Output::of(self.json(), vec![self.section()]).with_headline(headline).with_columns(columns)
    }
}
