//! A match.

use std::path::PathBuf;

use parlour_agents::{Roster, player};
use parlour_core::{Context, Result};
use parlour_eval::{Conditions, MatchResult, play_match_with};
use parlour_report::Cell;

use super::contest::{adjudicator, complete, write_report};
use super::recording::{self, play_recorded};
use super::stats::{Numbers, sequential_test};
use crate::prepared::Prepared;
use crate::{Output, Present, Saved};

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
    /// A file of FENs, move lists or PDN, or three-move, start or varied [default: varied, unless there is a deal or
    /// an agent moves at random]
    #[arg(long, value_name = "FILE|three-move")]
    pub openings: Option<String>,
    /// Write the games to a .pdn or .jsonl file, with .gz after it to compress them
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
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
}

impl MatchSpec {
    pub(crate) fn prepare_for<G: Roster>(
        &self,
        game: &G,
        context: &Context,
    ) -> Result<Prepared<Saved<MatchResult>>> {
        let named = |name, key| player(game, name, context).map_err(|error| error.about(key));
        let players = [named(&self.a, "a")?, named(&self.b, "b")?];
        let mut conditions = Conditions::new(self.games, self.seed);
        conditions.sprt = sequential_test(self.sprt.as_ref(), self.sprt_model.as_deref())?;
        (conditions.adjust, conditions.folder) = (!self.plain, self.out.clone());
        let mut files = complete(&mut conditions, game, &players, self.openings.as_deref(), context)?;
        let (game, record) = (game.clone(), self.record.clone());
        recording::check(record.as_deref(), &game)?;
        let adjudicator = self.adjudicate.clone().map(|folder| adjudicator(&game, folder)).transpose()?;
        files[1].extend(self.adjudicate.clone());
        Ok(Prepared::new(files, move |context| {
            let result =
                play_recorded(&game, (record.as_deref(), conditions.seed), adjudicator, context, |extras| {
                    play_match_with(&game, players.each_ref(), &conditions, context, extras)
                })?;
            let report =
                write_report("A match", result.section().table(result.times()), &result.json(), &conditions)?;
            Ok(Saved { result, report })
        }))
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
        let columns = [("Elo", Cell::number(self.pairs().elo(), 1))]
            .into_iter()
            .chain(counts.map(|(name, count)| (name, Cell::count(count))))
            .chain(self.points().map(|points| ("Points", Cell::number(points, 2))));
        let output = Output::of(self.json(), vec![self.section()]);
        self.pointing_to_report(output.compared_by(Some(("Score".into(), self.score().into())), columns))
    }
}
