//! Several agents against each other.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use parlour_core::random::mix;
use parlour_core::{Error, Game, Player, Result};
use parlour_jobs::Context;

use crate::contest::{Contest, Extras};
use crate::distinct::Distinct;
use crate::tally::Tally;
use crate::{Anchor, Conditions, Estimate, Openings, pool, stats};

const MAX_AGENTS: usize = 200;

/// Who plays whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Every agent plays every other.
    RoundRobin,
    /// So many agents at the head of the list each play all of the rest.
    Gauntlet(usize),
}

impl Format {
    /// Refuses a number of agents that the format cannot take.
    pub fn check(self, agents: usize) -> Result<()> {
        if !(2..=MAX_AGENTS).contains(&agents) {
            return Err(Error::usage(format!(
                "a tournament takes from 2 to {MAX_AGENTS} agents, not {agents}"
            )));
        }
        match self {
            Self::Gauntlet(runners) if !(1..agents).contains(&runners) => {
                Err(Error::usage("a gauntlet needs an agent to run it, and then at least one opponent"))
            }
            _ => Ok(()),
        }
    }

    fn meetings(self, agents: usize) -> impl Iterator<Item = [usize; 2]> {
        let all = (0..agents).flat_map(move |a| (a + 1..agents).map(move |b| [a, b]));
        all.filter(move |&[a, b]| match self {
            Self::RoundRobin => true,
            Self::Gauntlet(runners) => a < runners && runners <= b,
        })
    }
}

/// What a tournament showed.
#[derive(Clone, Debug)]
pub struct TournamentResult {
    pub(crate) game: String,
    pub(crate) players: Vec<String>,
    pub(crate) sees_all: Vec<bool>,
    pub(crate) seed: u64,
    pub(crate) openings: Openings,
    /// By who was A and who was B.
    pub(crate) tallies: BTreeMap<[usize; 2], Tally>,
    pub(crate) distinct: Distinct,
    pub(crate) anchor: Option<Anchor>,
    ratings: Vec<Estimate>,
}

/// Three agents of which each beat the next, and the last the first.
pub(crate) struct Cycle {
    pub agents: [usize; 3],
    /// The likelihood of superiority of its least certain step.
    pub weakest: f64,
}

/// Plays `conditions.games` between each two agents that meet. A test in `conditions` is refused. If the folder
/// holds a tournament among some of the players, only the other pairings are played.
pub fn play_tournament<G: Game>(
    game: &G,
    players: &[Player<G>],
    format: Format,
    conditions: &Conditions,
    context: &Context,
) -> Result<TournamentResult> {
    play_tournament_with(game, players, format, conditions, context, Extras::default())
}

/// As [`play_tournament`], with extras.
pub fn play_tournament_with<G: Game>(
    game: &G,
    players: &[Player<G>],
    format: Format,
    conditions: &Conditions,
    context: &Context,
    mut extras: Extras<'_, G>,
) -> Result<TournamentResult> {
    format.check(players.len())?;
    if conditions.sprt.is_some() {
        return Err(Error::usage("a sequential test is for a match, not a tournament"));
    }
    // One side against several is not symmetric, so each agent takes its turn alone.
    let turns = if game.sides() > 2 { 2 } else { 1 };
    let rotations = conditions.rotations(turns * game.sides(), context)?;
    let specs: Vec<_> = players.iter().map(Player::spec).collect();
    let (mut tallies, mut distinct) = (BTreeMap::new(), Distinct::default());
    let (mut openings, mut games) = (Openings::Start, 0);
    for stage in pool::stages(&specs, format.meetings(players.len()).collect(), turns, conditions) {
        let entrants = stage.agents.iter().map(|&agent| players[agent].clone()).collect();
        let contest = Contest::new(game, entrants, stage.pairings.clone(), &stage.conditions, &extras)?;
        if openings == Openings::Start {
            openings = contest.schedule.openings.clone();
        }
        let total = rotations * stage.pairings.len() as u64;
        contest.run(total, &stage.conditions, context, |contest, place, pair| {
            extras.record.iter_mut().try_for_each(|record| contest.replay(place, pair, games, *record))?;
            games += pair.games.len() as u64;
            let both = stage.pairings[place.pairing].map(|entrant| stage.agents[entrant]);
            tallies.entry(both).or_insert_with(|| Tally::new(game.sides())).add(pair);
            // The same moves between other agents are news, not a repeat.
            pair.games.iter().for_each(|played| distinct.add(mix(played.fingerprint ^ place.seed)));
            Ok(ControlFlow::Continue(()))
        })?;
    }
    let result = TournamentResult {
        game: game.to_string(),
        players: players.iter().map(|player| player.name().to_owned()).collect(),
        sees_all: players
            .iter()
            .map(|player| game.has_hidden_information() && player.agent().sees_all())
            .collect(),
        seed: conditions.seed,
        openings,
        tallies,
        distinct,
        anchor: None,
        ratings: Vec::new(),
    };
    Ok(result.anchored(None))
}

impl TournamentResult {
    /// The same result, with ratings on the scale that `anchor` fixes, or else with a mean of 0.
    #[doc(hidden)]
    #[must_use]
    pub fn anchored(self, anchor: Option<Anchor>) -> Self {
        let results: Vec<_> = self.tallies.iter().map(|(&both, tally)| (both, &tally.pairs)).collect();
        Self { ratings: stats::ratings(self.players.len(), &results, anchor), anchor, ..self }
    }

    /// The Elo ratings, in the order of the players. Their mean is 0, unless the job had an anchor.
    pub fn ratings(&self) -> &[Estimate] {
        &self.ratings
    }

    /// The number of games played.
    pub fn games(&self) -> u64 {
        self.tallies.values().map(Tally::games).sum()
    }

    /// The agents, best first.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        let mut agents: Vec<_> = (0..self.players.len()).collect();
        agents.sort_by(|&a, &b| self.ratings[b].value.total_cmp(&self.ratings[a].value));
        agents
    }

    /// The tallies that `agent` is in, with its role in each: 0 for A and 1 for B.
    pub(crate) fn appearances(&self, agent: usize) -> impl Iterator<Item = (usize, &Tally)> {
        let role = move |both: &[usize; 2]| both.iter().position(|&other| other == agent);
        self.tallies.iter().filter_map(move |(both, tally)| Some((role(both)?, tally)))
    }

    /// The share that `a` took of the points between it and `b`, if they met.
    pub(crate) fn share(&self, a: usize, b: usize) -> Option<f64> {
        let score = |both| self.tallies.get(&both).map(|tally: &Tally| tally.pairs.mean());
        match (score([a, b]), score([b, a])) {
            (Some(0.0), Some(0.0)) => Some(0.5),
            (Some(of_a), Some(of_b)) => Some(of_a / (of_a + of_b)),
            (of_a, of_b) => of_a.or(of_b.map(|score| 1.0 - score)),
        }
    }

    /// The cycles of three, the surest first. Where all have met and none tied, any longer cycle holds one.
    pub(crate) fn cycles(&self) -> Vec<Cycle> {
        let agents = self.players.len();
        let los = |both| self.tallies.get(&both).map(|tally: &Tally| tally.pairs.los());
        let beats = |a, b| {
            let sureness =
                || los([a, b]).into_iter().chain(los([b, a]).map(|los| 1.0 - los)).fold(1.0, f64::min);
            self.share(a, b).filter(|&share| share > 0.5).map(|_| sureness())
        };
        let steps: Vec<Vec<_>> = (0..agents).map(|a| (0..agents).map(|b| beats(a, b)).collect()).collect();
        let trios =
            (0..agents).flat_map(|a| (a..agents).flat_map(move |b| (a..agents).map(move |c| [a, b, c])));
        let cycle = |[a, b, c]: [usize; 3]| {
            Some(Cycle { agents: [a, b, c], weakest: steps[a][b]?.min(steps[b][c]?).min(steps[c][a]?) })
        };
        let mut cycles: Vec<_> = trios.filter_map(cycle).collect();
        cycles.sort_by(|a, b| b.weakest.total_cmp(&a.weakest));
        cycles
    }
}
