//! A match.

use parlour_agents::{Roster, player};
use parlour_core::Result;
use parlour_eval::{MatchResult, check_names, play_match};
use parlour_jobs::{Context, Task};
use parlour_report::Cell;

use super::contest::{adjudicator, contest_spec, write_report};
use super::stats::{Numbers, sequential_test};
use crate::game_job::GameJob;
use crate::output::Headline;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry, Saved};

contest_spec! {
    /// Play one agent against another, in pairs with the sides swapped
    pub struct MatchSpec {
        /// The agent from whose point of view the results are given
        pub a: String,
        /// Its opponent, which takes every other side
        pub b: String,
        /// The number of games, rounded up to whole pairs; with --sprt, the maximum
        #[arg(long, value_name = "N")]
        pub games: u64,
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
    }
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
        let mut shared = self.shared();
        shared.conditions.sprt = sequential_test(self.sprt.as_ref(), self.sprt_model.as_deref())?;
        shared.conditions.adjust = !self.plain;
        let (mut contest, files) = shared.check(game, &players, context)?;
        Ok(Prepared::new(files, move |context| {
            let result = contest.play(context, |game, conditions, extras| {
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
