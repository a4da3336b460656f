//! A tournament.

use parlour_agents::{Roster, player};
use parlour_core::{Player, Result};
use parlour_eval::{Anchor, Format, TournamentResult, play_tournament_with};
use parlour_jobs::Context;

use super::contest::{contest_spec, entrants, write_report};
use crate::game_job::GameJob;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry, Saved};

/// So many columns of scores fit a terminal.
const WIDEST_CROSS_TABLE: usize = 16;

contest_spec! {
    /// Play several agents against each other, and rate them
    pub struct TournamentSpec {
        /// The agents. With more of them and the same --out, only the new pairings are played.
        /// checkpoints:path=DIR,most=8,sims=N enters a training run's checkpoints as nets
        #[arg(required = true, value_name = "AGENT")]
        pub agents: Vec<String>,
        /// The number of games between every two agents, rounded up to whole pairs
        #[arg(long, value_name = "N")]
        pub games: u64,
        /// Play only the first agent, or group of checkpoints, against each of the rest
        #[arg(long)]
        #[serde(default)]
        pub gauntlet: bool,
        /// Fix this agent's rating at ELO, or at 0 [default: the mean rating is 0]
        #[arg(long, value_name = "NAME[=ELO]")]
        pub anchor: Option<String>,
    }
}

impl Job for TournamentSpec {
    type Result = Saved<TournamentResult>;
    const NAME: &str = "tournament";

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Self::Result>> {
        games.game(&self.game)?.prepare(self, context)
    }
}

impl GameJob for TournamentSpec {
    type Part = Prepared<Saved<TournamentResult>>;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Self::Part> {
        let (format, players) = self.field(game, context).map_err(|error| error.about("agents"))?;
        let (mut contest, files) = self.shared().check(game, &players, context)?;
        let names: Vec<_> = players.iter().map(Player::name).collect();
        let anchor = self.anchor.as_deref().map(|typed| Anchor::find(typed, &names)).transpose()?;
        Ok(Prepared::new(files, move |context| {
            let result = contest.play(context, |game, conditions, extras| {
                play_tournament_with(game, &players, format, conditions, context, extras)
            })?;
            let result = if anchor.is_some() { result.anchored(anchor) } else { result };
            Ok(Saved {
                report: write_report("A tournament", result.section(), &result.json(), &contest.conditions)?,
                result,
            })
        }))
    }
}

impl TournamentSpec {
    fn field<G: Roster>(&self, game: &G, context: &Context) -> Result<(Format, Vec<Player<G>>)> {
        let groups = self.agents.iter().map(|typed| entrants(typed, context)).collect::<Result<Vec<_>>>()?;
        let format = if self.gauntlet {
            Format::Gauntlet(groups.first().map_or(0, Vec::len))
        } else {
            Format::RoundRobin
        };
        let names = groups.concat();
        format.check(names.len())?;
        Ok((format, names.iter().map(|name| player(game, name, context)).collect::<Result<_>>()?))
    }
}

impl Present for Saved<TournamentResult> {
    fn output(&self) -> Output {
        let mut output = Output::of(self.json(), vec![self.section()]);
        if self.ratings().len() <= WIDEST_CROSS_TABLE {
            output.text += &format!("\n{}", self.cross_table());
        }
        self.pointing_to_report(output)
    }
}
