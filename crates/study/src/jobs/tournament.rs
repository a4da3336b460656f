//! A tournament.

use std::path::PathBuf;

use parlour_agents::{Roster, player};
use parlour_core::{Context, Player, Result};
use parlour_eval::{Anchor, Conditions, Format, TournamentResult, play_tournament_with};

use super::contest::{adjudicator, complete, entrants, write_report};
use super::recording::{self, play_recorded};
use crate::prepared::Prepared;
use crate::{Output, Present, Saved};

/// So many columns of scores fit a terminal.
const WIDEST_CROSS_TABLE: usize = 16;

/// Play several agents against each other, and rate them
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TournamentSpec {
    /// The game, such as draughts or dominoes:players=4
    pub game: String,
    /// The agents. checkpoints:path=DIR,most=8,sims=N enters a training run's checkpoints as nets
    #[arg(required = true, value_name = "AGENT")]
    pub agents: Vec<String>,
    /// The number of games between every two agents, rounded up to whole pairs
    #[arg(long, value_name = "N")]
    pub games: u64,
    /// Play only the first agent, or group of checkpoints, against each of the rest
    #[arg(long)]
    #[serde(default)]
    pub gauntlet: bool,
    /// A file of FENs, move lists or PDN, or three-move, start or varied [default: varied, unless there is a deal or
    /// the agents move at random]
    #[arg(long, value_name = "FILE|three-move")]
    pub openings: Option<String>,
    /// Write the games to a .pdn or .jsonl file, with .gz after it to compress them
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Fix this agent's rating at ELO, or at 0 [default: the mean rating is 0]
    #[arg(long, value_name = "NAME[=ELO]")]
    pub anchor: Option<String>,
    /// End a game as soon as it reaches the endgame tables in this folder
    #[arg(long, value_name = "DIR")]
    pub adjudicate: Option<PathBuf>,
    /// Keep the games and a report with plots in this folder; the same command resumes, and one with more agents
    /// plays only the new pairings
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The seed of the deals, the openings and the agents
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub seed: u64,
}

impl TournamentSpec {
    pub(crate) fn prepare_for<G: Roster>(
        &self,
        game: &G,
        context: &Context,
    ) -> Result<Prepared<Saved<TournamentResult>>> {
        let (format, players) = self.field(game, context).map_err(|error| error.about("agents"))?;
        let (game, mut conditions) = (game.clone(), Conditions::new(self.games, self.seed));
        conditions.folder = self.out.clone();
        let mut files = complete(&mut conditions, &game, &players, self.openings.as_deref(), context)?;
        let names: Vec<_> = players.iter().map(Player::name).collect();
        let anchor = self.anchor.as_deref().map(|typed| Anchor::find(typed, &names)).transpose()?;
        let record = self.record.clone();
        recording::check(record.as_deref(), &game)?;
        let adjudicator = self.adjudicate.clone().map(|folder| adjudicator(&game, folder)).transpose()?;
        files[1].extend(self.adjudicate.clone());
        Ok(Prepared::new(files, move |context| {
            let result =
                play_recorded(&game, (record.as_deref(), conditions.seed), adjudicator, context, |extras| {
                    play_tournament_with(&game, &players, format, &conditions, context, extras)
                })?;
            let result = if anchor.is_some() { result.anchored(anchor) } else { result };
            Ok(Saved {
                report: write_report("A tournament", result.section(), &result.json(), &conditions)?,
                result,
            })
        }))
    }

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
