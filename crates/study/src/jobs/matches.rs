//! A match.

use std::path::PathBuf;

use parlour_agents::{Roster, check_for_series, player};
use parlour_core::{Error, Result, Series};
use parlour_eval::{MatchResult, check_names, play_match};
use parlour_jobs::{Context, Task};
use parlour_report::Cell;

use super::contest::{Shared, adjudicator, write_report};
use super::stats::{Numbers, sequential_test, standing};
use crate::game_job::GameJob;
use crate::output::Headline;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry, Saved};

/// Play one agent against another, in pairs with the sides swapped
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchSpec {
    /// The game, such as draughts or dominoes:players=4
    pub game: String,
    /// The agent from whose point of view the results are given
    pub a: String,
    /// Its opponent, which takes every other side
    pub b: String,
    /// The number of games, rounded up to whole pairs; with --sprt, the maximum
    #[arg(long, value_name = "N")]
    pub games: u64,
    /// Play series of dominoes to this score in place of games, and count those
    #[arg(long, value_name = "N")]
    pub to: Option<u32>,
    /// With --to, the sides' scores so far, first that of the side that leads next
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    pub standing: Option<Numbers>,
    /// Stop as soon as a sequential test decides whether A is ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub sprt: Option<Numbers>,
    /// The unit of --sprt's bounds; fastchess's default is normalised [default: logistic]
    #[arg(long, value_name = "logistic|normalised")]
    pub sprt_model: Option<String>,
    /// Do not compute the score adjusted for luck in dominoes
    #[arg(long)]
    #[serde(default)]
    pub plain: bool,
    /// A file of FENs, move lists or PDN, or three-move, start or varied [default: varied, unless there is a
    /// deal or an agent moves at random]
    #[arg(long, value_name = "FILE|three-move")]
    pub openings: Option<String>,
    /// Write the games to a .pdn or .jsonl file, with .gz after it to compress them
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// End a game as soon as it reaches the endgame tables in this folder
    #[arg(long, value_name = "DIR")]
    pub adjudicate: Option<PathBuf>,
    /// Keep the games and a report with plots in this folder; the same command resumes from them
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The seed of the deals, the openings and the agents
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub seed: u64,
    /// Vouch that an agent which does not repeat its moves is the one that played the games in --out
    #[arg(long)]
    #[serde(default)]
    pub resume: bool,
}

impl Job for MatchSpec {
    type Result = Saved<MatchResult>;
    const NAME: &str = "match";
    const TASKS: &[&str] = &["match"];

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Self::Result>> {
        games.game(&self.game)?.prepare(self, context)
    }

    fn serve(task: &Task, games: &Registry, context: &Context) -> Result<Vec<u8>> {
        games.game(&task.game)?.serve::<Self>(task, context)
    }
}

impl GameJob for MatchSpec {
    type Part = Prepared<Saved<MatchResult>>;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Self::Part> {
        let named = |name, key| player(game, name, context).map_err(|error| error.about(key));
        let players = [named(&self.a, "a")?, named(&self.b, "b")?];
        // A match knows its agents by their places, but a record only by their names.
        if self.record.is_some() {
            check_names(&players).map_err(|error| error.about("b"))?;
        }
        let sprt = sequential_test(self.sprt.as_ref(), self.sprt_model.as_deref())?;
        let series = self.series(game, context)?;
        let shared = Shared {
            games: self.games,
            seed: self.seed,
            openings: self.openings.as_deref(),
            record: self.record.as_deref(),
            adjudicate: self.adjudicate.as_deref(),
            out: self.out.as_deref(),
            resume: self.resume,
        };
        let mut contest = shared.check(game, &players, context)?;
        contest.conditions.sprt = sprt;
        contest.conditions.series = series;
        contest.conditions.adjust = !self.plain;
        Ok(Prepared::reading(contest.sources.clone(), move |context| {
            let result = contest.play(context, |game, conditions, extras, context| {
                play_match(game, players.each_ref(), conditions, extras, context)
            })?;
            let section = result.section().table(result.times());
            let report = write_report("A match", section, &result.json(), &contest.conditions)?;
            Ok(Saved { result, report })
        }))
    }

    fn serve_for<G: Roster>(game: &G, task: &Task, context: &Context) -> Result<Vec<u8>> {
        let player = |name: &str| player(game, name, context);
        parlour_eval::serve(game, task, player, |folder| adjudicator(game, folder), context)
    }
}

impl MatchSpec {
    /// The series that it asks for, if any.
    fn series<G: Roster>(&self, game: &G, context: &Context) -> Result<Option<Series>> {
        let standing = standing(self.standing.as_ref())?;
        let Some(series) = Series::asked(game, self.to, standing.as_deref())? else { return Ok(None) };
        for (key, is_given) in [("openings", self.openings.is_some()), ("record", self.record.is_some())] {
            if is_given {
                return Err(
                    Error::usage(format!("--{key} is for single games, and takes no --to")).about(key)
                );
            }
        }
        check_for_series(game, [&self.a, &self.b], context)?;
        Ok(Some(series))
    }
}

impl Present for Saved<MatchResult> {
    fn output(&self) -> Output {
        let [wins, draws, losses] = self.verdicts();
        let counts = [
            ("Games", self.games()),
            ("Wins", wins),
            ("Draws", draws),
            ("Losses", losses),
            ("Faults", self.forfeits()),
        ];
        let columns = [("Elo", Cell::number(self.elo(), 1))]
            .into_iter()
            .chain(counts.map(|(name, count)| (name, Cell::count(count))))
            .chain(self.points().map(|points| ("Points", Cell::number(points, 2))));
        let output = Output::of(self.json(), vec![self.section()]);
        self.pointing_to_report(
            output.with_headline(Headline::score("Score", self.score())).with_columns(columns),
        )
    }
}
