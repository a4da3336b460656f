//! A tournament.

use std::path::PathBuf;

use parlour_agents::{Roster, player};
use parlour_core::{Player, Result};
use parlour_eval::{
    Anchor, Format, TournamentResult, check_names, play_tournament, tell_stored_namesakes_apart,
};
use parlour_jobs::Context;

use super::contest::{Shared, entrants, write_report};
use crate::game_job::GameJob;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry, Saved};

/// So many columns of scores fit a terminal.
const WIDEST_CROSS_TABLE: usize = 16;

/// Play several agents against each other, and rate them
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TournamentSpec {
    /// The game, such as draughts or dominoes:players=4
    pub game: String,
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
    /// Fix this agent's rating at ELO, or at 0; give it once for each such agent [default: the mean rating is 0]
    #[arg(long, value_name = "NAME[=ELO]")]
    #[serde(default, with = "one_or_several")]
    pub anchor: Vec<String>,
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
        let shared = Shared {
            games: self.games,
            seed: self.seed,
            openings: self.openings.as_deref(),
            record: self.record.as_deref(),
            adjudicate: self.adjudicate.as_deref(),
            out: self.out.as_deref(),
            resume: self.resume,
        };
        let contest = shared.check(game, &players, context)?;
        let names: Vec<_> = players.iter().map(Player::name).collect();
        let anchors = Anchor::find_all(&self.anchor, &names)?;
        Ok(Prepared::reading(contest.sources.clone(), move |context| {
            let result = contest.play(context, |game, conditions, extras, context| {
                play_tournament(game, &players, format, conditions, extras, context)
            })?;
            let result = if anchors.is_empty() { result } else { result.anchored(anchors, context)? };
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
        let mut players = names.iter().map(|name| player(game, name, context)).collect::<Result<Vec<_>>>()?;
        if let Some(folder) = &self.out {
            players = tell_stored_namesakes_apart(players, folder);
        }
        check_names(&players)?;
        Ok((format, players))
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

/// A key that takes one string, or a list of them.
pub(super) mod one_or_several {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Given {
        One(String),
        Several(Vec<String>),
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
        Ok(match Option::deserialize(deserializer)? {
            None => Vec::new(),
            Some(Given::One(one)) => vec![one],
            Some(Given::Several(several)) => several,
        })
    }

    /// In the shortest form, by which the stored runs of an experiment are known.
    pub fn serialize<S: Serializer>(strings: &[String], serializer: S) -> Result<S::Ok, S::Error> {
        match strings {
            [] | [_] => strings.first().serialize(serializer),
            several => several.serialize(serializer),
        }
    }
}
