//! One agent against another.

use std::ops::ControlFlow;

use parlour_core::text::thousands;
use parlour_core::{Error, ErrorKind, Game, Player, Result, Series};
use parlour_jobs::Context;
use parlour_report::{Cell, Figure, Qualification, Qualifications};

use crate::audit::Provenance;
use crate::contest::{Contest, Extras};
use crate::distinct::Distinct;
use crate::pair::Pair;
use crate::repeats::Repeats;
use crate::stats::Adjustment;
use crate::tally::Tally;
use crate::{Adjusted, Conditions, Decision, Openings, Pairs, Sprt};

/// The ratio's path is thinned to between this many points and twice as many.
const PATH_POINTS: usize = 250;

/// What a match showed, from A's side.
#[derive(Clone, Debug)]
pub struct MatchResult {
    pub(crate) game: String,
    pub(crate) players: [String; 2],
    pub(crate) sees_all: [bool; 2],
    pub(crate) searches: [Option<&'static str>; 2],
    pub(crate) seed: u64,
    pub(crate) openings: Openings,
    /// What was played in place of each game.
    pub(crate) series: Option<Series>,
    /// Those that come from who played, and not from how the games went.
    of_players: Qualifications,
    pub(crate) tally: Tally,
    pub(crate) distinct: Distinct,
    adjustment: Option<Adjustment>,
    pub(crate) sprt: Option<Sprt>,
    /// Games, and the ratio after them.
    pub(crate) path: Vec<(u64, f64)>,
}

impl MatchResult {
    /// The number of games that count.
    pub fn games(&self) -> u64 {
        self.tally.games()
    }

    /// A's wins, draws and losses.
    pub fn verdicts(&self) -> [u64; 3] {
        self.tally.verdicts
    }

    /// The games that either agent forfeited.
    pub fn forfeits(&self) -> u64 {
        self.tally.forfeits()
    }

    /// The pairs, by A's points in them.
    pub fn pairs(&self) -> &Pairs {
        &self.tally.pairs
    }

    /// A's score: 1 for a win and ½ for a draw, a game.
    pub fn score(&self) -> Figure {
        Figure::new(self.pairs().score(), &self.qualifications())
    }

    /// A's lead in Elo points.
    pub fn elo(&self) -> Figure {
        Figure::new(self.pairs().elo(), &self.qualifications())
    }

    /// In a game for points, the mean that A wins a game, less what it gives away.
    pub fn points(&self) -> Option<Figure> {
        self.tally.points().map(|points| Figure::new(points, &self.qualifications()))
    }

    /// What holds of all its figures.
    pub fn qualifications(&self) -> Qualifications {
        let mut qualifications = self.tally.qualifications();
        qualifications.merge(&self.of_players);
        // A test stops when luck has helped it, so the score leans its way by more than the interval allows for.
        if self.sprt.is_some_and(|test| Decision::at(self.pairs().llr(test)) != Decision::Continue) {
            qualifications.add(Qualification::Other("leans toward the test's decision".into()));
        }
        qualifications
    }

    /// The score with some of the luck taken out, if that was asked for and the game has hidden states.
    pub fn adjusted(&self) -> Option<Adjusted> {
        self.adjustment.as_ref().map(|adjustment| adjustment.apply(self.pairs(), self.tally.game_variance()))
    }

    fn add(&mut self, pair: &Pair) -> ControlFlow<()> {
        let score = self.tally.add(pair);
        self.adjustment.iter_mut().for_each(|adjustment| adjustment.add(score, pair.luck));
        pair.games.iter().for_each(|played| self.distinct.add(played.fingerprint));
        let Some(test) = self.sprt else { return ControlFlow::Continue(()) };
        let (games, llr) = (self.games(), self.pairs().llr(test));
        if self.path.len() == 2 * PATH_POINTS {
            self.path = self.path.iter().copied().step_by(2).collect();
        }
        // The path starts at no games, so its second point gives its step.
        if self.path.get(1).is_none_or(|&(step, _)| games.is_multiple_of(step)) {
            self.path.push((games, llr));
        }
        if Decision::at(llr) == Decision::Continue {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

/// Plays A against B. Each opening or deal is played once with A on each side, and B on all the others. The match ends
/// early if its test decides, or if the openings come round again and the agents repeat their games.
pub fn play_match<G: Game>(
    game: &G,
    players: [&Player<G>; 2],
    conditions: &Conditions,
    mut extras: Extras<'_, G>,
    context: &Context,
) -> Result<MatchResult> {
    let total = conditions.rotations(game.sides(), context)?;
    let contest = Contest::new(game, players.map(Player::clone).to_vec(), vec![[0, 1]], conditions, &extras)?;
    let mut result = MatchResult {
        game: game.to_string(),
        players: players.map(|player| player.name().to_owned()),
        sees_all: players.map(|player| game.has_hidden_information() && player.agent().sees_all()),
        searches: players.map(Player::search),
        seed: conditions.seed,
        openings: contest.schedule.openings.clone(),
        of_players: Qualifications::of_players(game, players),
        series: conditions.series.clone(),
        tally: if conditions.series.is_some() { Tally::of_series(game) } else { Tally::new(game) },
        distinct: Distinct::default(),
        adjustment: (!contest.schedule.plain).then(Adjustment::default),
        sprt: conditions.sprt,
        path: vec![(0, 0.0)],
    };
    let mut repeats = Repeats::new(game, players, &result.openings);
    let mut provenance = Provenance::default();
    let ended = contest.run(total, conditions, &mut provenance, context, |contest, place, pair| {
        repeats.admit(&contest.schedule.openings, place, pair, |place, pair| {
            if let Some(record) = &mut extras.record {
                contest.replay(place, pair, result.games(), *record)?;
            }
            Ok(result.add(pair))
        })
    });
    result.of_players.merge(&provenance.qualifications());
    repeats.report_to(&mut result.tally);
    match ended {
        Err(error) if error.kind() == ErrorKind::Interrupted && result.games() > 0 => {
            let (games, score) = (thousands(result.games()), Cell::percent(result.score()));
            Err(Error::interrupted(format!("{error}. After {games} games the score was {score}")))
        }
        Ok(()) if conditions.sprt.is_some() && result.forfeits() == result.games() => {
            let first = &result.tally.reasons[0];
            Err(Error::failure(format!(
                "the test cannot decide, since all {} games were forfeits. {} lost the first: {}",
                thousands(result.games()),
                result.players[first.role],
                first.reason
            )))
        }
        ended => ended.map(|()| result),
    }
}
