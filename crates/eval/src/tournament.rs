//! Several agents against each other.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;

use parlour_core::random::mix;
use parlour_core::{Error, Game, Player, Result};
use parlour_jobs::Context;
use parlour_report::{Estimate, Figure, Qualifications};

use crate::audit::Provenance;
use crate::contest::{Contest, Extras};
use crate::distinct::Distinct;
use crate::pair::{Fingerprint, Pair};
use crate::repeats::Repeats;
use crate::schedule::Place;
use crate::stats::SharedLuck;
use crate::tally::Tally;
use crate::{Anchor, Conditions, Openings, check_names, pool, stats};

const MAX_AGENTS: usize = 200;
/// A win in a pairing is sure if its 95% interval leaves out an even score.
pub(crate) const SURE: f64 = 0.975;

/// Who plays whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Every agent plays every other.
    RoundRobin,
    /// So many agents at the head of the list each play all of the rest, all from the same openings and deals.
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
    games: u64,
    /// Where the games began, with their number. A pool that grew may have several.
    pub(crate) openings: Vec<(Openings, u64)>,
    /// Of each player, those that come from who it is and not from how its games went.
    of_players: Vec<Qualifications>,
    /// By who was A and who was B.
    pub(crate) tallies: BTreeMap<[usize; 2], Tally>,
    pub(crate) distinct: Distinct,
    shared_luck: SharedLuck,
    pub(crate) anchors: Vec<Anchor>,
    ratings: Vec<Estimate>,
}

/// Three agents of which each beat the next, and the last the first.
pub(crate) struct Cycle {
    pub agents: [usize; 3],
    /// The likelihood of superiority of its least certain step.
    pub weakest: f64,
    /// Whether chance cannot explain it, though so many trios were looked at.
    pub is_sure: bool,
}

/// Plays `conditions.games` between each two agents that meet, or fewer where they only repeat their games. A test in
/// `conditions` is refused. If the folder holds a tournament among some of the players, only the other pairings are
/// played.
pub fn play_tournament<G: Game>(
    game: &G,
    players: &[Player<G>],
    format: Format,
    conditions: &Conditions,
    mut extras: Extras<'_, G>,
    context: &Context,
) -> Result<TournamentResult> {
    format.check(players.len())?;
    check_names(players)?;
    if conditions.sprt.is_some() {
        return Err(Error::usage("a sequential test is for a match, not a tournament"));
    }
    // One side against several is not symmetric, so each agent takes its turn alone.
    let turns = if game.sides() > 2 { 2 } else { 1 };
    let rotations = conditions.rotations(turns * game.sides(), context)?;
    let specs: Vec<_> = players.iter().map(Player::spec).collect();
    let mut result = TournamentResult::new(game, players, conditions.seed);
    let conditions = Conditions { gauntlet: format != Format::RoundRobin, ..conditions.clone() };
    let mut provenance = Provenance::default();
    for stage in pool::stages(&specs, format.meetings(players.len()).collect(), turns, &conditions) {
        let entrants = stage.agents.iter().map(|&agent| players[agent].clone()).collect();
        let contest = Contest::new(game, entrants, stage.pairings.clone(), &stage.conditions, &extras)?;
        let openings = contest.schedule.openings.clone();
        let meetings: Vec<_> =
            stage.pairings.iter().map(|both| both.map(|entrant| stage.agents[entrant])).collect();
        let judge = |both: &[usize; 2]| Repeats::new(game, both.map(|agent| &players[agent]), &openings);
        let mut judges: Vec<_> = meetings.iter().map(judge).collect();
        let mut ended = BTreeSet::new();
        let earlier_games = result.games;
        let total = rotations * meetings.len() as u64;
        contest.run(total, &stage.conditions, &mut provenance, context, |contest, place, pair| {
            let flow = judges[place.pairing].admit(&openings, place, pair, |place, pair| {
                if let Some(record) = &mut extras.record {
                    contest.replay(place, pair, result.games, *record)?;
                }
                result.add(contest, meetings[place.pairing], place, pair).map(ControlFlow::Continue)
            })?;
            if flow.is_break() {
                ended.insert(place.pairing);
            }
            Ok(if ended.len() == meetings.len() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        for (both, judge) in meetings.iter().zip(&judges) {
            if let Some(tally) = result.tallies.get_mut(both) {
                judge.report_to(tally);
            }
        }
        result.add_openings(openings, result.games - earlier_games);
    }
    result.of_players.iter_mut().for_each(|of_player| of_player.merge(&provenance.qualifications()));
    result.anchored(Vec::new(), context)
}

/// A hash of where a pair begins, and of how often the openings had come round by then.
fn start_of<G: Game>(contest: &Contest<G>, place: Place) -> Result<u64> {
    let Contest { game, schedule, .. } = contest;
    let playing = schedule.begin(game, place)?;
    let round = schedule.openings.cycle(game).map(|cycle| place.index / cycle);
    let mut start = Fingerprint::default();
    (game.write_start(playing.start()), playing.history(), round).hash(&mut start);
    Ok(start.finish())
}

impl TournamentResult {
    fn new<G: Game>(game: &G, players: &[Player<G>], seed: u64) -> Self {
        let sees_all = |player: &Player<G>| game.has_hidden_information() && player.agent().sees_all();
        Self {
            game: game.to_string(),
            players: players.iter().map(|player| player.name().to_owned()).collect(),
            sees_all: players.iter().map(sees_all).collect(),
            seed,
            games: 0,
            openings: Vec::new(),
            of_players: players.iter().map(|player| Qualifications::of_players(game, [player])).collect(),
            tallies: BTreeMap::new(),
            distinct: Distinct::default(),
            shared_luck: SharedLuck::default(),
            anchors: Vec::new(),
            ratings: Vec::new(),
        }
    }

    fn add<G: Game>(
        &mut self,
        contest: &Contest<G>,
        both: [usize; 2],
        place: Place,
        pair: &Pair,
    ) -> Result<()> {
        self.games += pair.games.len() as u64;
        let score = self.tallies.entry(both).or_insert_with(|| Tally::new(&contest.game)).add(pair);
        if SharedLuck::measures(place.index) {
            self.shared_luck.add(both, start_of(contest, place)?, score);
        }
        // The same moves between other agents are news, not a repeat.
        let agents = mix(mix(both[0] as u64) ^ both[1] as u64);
        pair.games.iter().for_each(|played| self.distinct.add(mix(played.fingerprint ^ agents)));
        Ok(())
    }

    fn add_openings(&mut self, openings: Openings, games: u64) {
        match self.openings.iter_mut().find(|(known, _)| *known == openings) {
            Some((_, count)) => *count += games,
            None => self.openings.push((openings, games)),
        }
    }

    /// The same result, with ratings on the scale that the `anchors` fix, or else with a mean of 0.
    pub fn anchored(self, anchors: Vec<Anchor>, context: &Context) -> Result<Self> {
        let results: Vec<_> = self.tallies.iter().map(|(&both, tally)| (both, &tally.pairs)).collect();
        let ratings = stats::ratings(self.players.len(), &results, &anchors, context)?;
        let ratings = ratings
            .into_iter()
            .enumerate()
            .map(|(agent, rating)| self.shared_luck.widen(agent, rating))
            .collect();
        Ok(Self { ratings, anchors, ..self })
    }

    /// The Elo ratings, in the order of the players. Their mean is 0, unless there are anchors.
    pub fn ratings(&self) -> Vec<Figure> {
        let figure = |(agent, &rating): (usize, &Estimate)| {
            let of_games: Vec<_> = self.appearances(agent).map(|(_, tally)| tally.qualifications()).collect();
            Figure::new(rating, &Qualifications::pooled(of_games.iter().chain([&self.of_players[agent]])))
        };
        self.ratings.iter().enumerate().map(figure).collect()
    }

    /// What holds of the result as a whole.
    pub fn qualifications(&self) -> Qualifications {
        let of_games: Vec<_> = self.tallies.values().map(Tally::qualifications).collect();
        Qualifications::pooled(of_games.iter().chain(&self.of_players))
    }

    /// What holds of the figures of one pairing.
    pub(crate) fn qualifications_of(&self, [a, b]: [usize; 2]) -> Qualifications {
        let of_games = self.tallies[&[a, b]].qualifications();
        Qualifications::pooled([&of_games, &self.of_players[a], &self.of_players[b]])
    }

    /// The number of games that count.
    pub fn games(&self) -> u64 {
        self.games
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
        // Among equal agents, some trio has three steps as sure as this in 1 tournament of 40 at most.
        let possible = (agents * (agents - 1) * (agents - 2) / 3) as f64;
        let sure = f64::max(SURE, 1.0 - libm::cbrt((1.0 - SURE) / possible));
        let cycle = |[a, b, c]: [usize; 3]| {
            let weakest = steps[a][b]?.min(steps[b][c]?).min(steps[c][a]?);
            Some(Cycle { agents: [a, b, c], weakest, is_sure: weakest >= sure })
        };
        let mut cycles: Vec<_> = trios.filter_map(cycle).collect();
        cycles.sort_by(|a, b| b.weakest.total_cmp(&a.weakest));
        cycles
    }
}
