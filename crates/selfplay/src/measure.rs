//! Measuring a net while it trains.

use std::fmt;

use parlour_agents::Roster;
use parlour_core::{Budget, Player, Result, random};
use parlour_eval::{Conditions, Extras, Openings, play_match};
use parlour_jobs::Context;
use parlour_net::Net;
use parlour_report::metrics::{EARLIER_SELF, MetricsRow};
use parlour_report::{Estimate, Figure, Qualification, Qualifications};
use serde::{Deserialize, Serialize};

use crate::{Plan, SelfPlay, Settings, Totals};

/// The games of self-play for each game against an opponent, which keeps measuring to a small part of a run.
const GAMES_PER_MEASURED_GAME: u64 = 48;
const FEWEST_GAMES: u64 = 24;
const SHORTEST_GAP: u64 = 4096;
/// However short a run is, its curve has so many points, if it has as many rounds.
const FEWEST_MARKS: f64 = 10.0;

/// The net's score against one opponent at one point of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measurement {
    /// The work done by then.
    pub totals: Totals,
    /// The opponent's name.
    pub opponent: String,
    /// The games played against it.
    pub games: u64,
    /// The net's score: 1 for a win and ½ for a draw, a game.
    pub score: f64,
    /// The 95% interval of the score.
    pub score_ci: [f64; 2],
    /// In a game for points, the mean that the net wins a game, less what it gives away.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<Estimate>,
    /// What must be said of the score and the points.
    #[serde(default)]
    pub qualifications: Qualifications,
}

impl Measurement {
    /// The score as a figure.
    pub fn score_figure(&self) -> Figure {
        Figure::new((self.score, self.score_ci), &self.qualifications)
    }

    /// The points as a figure, in a game for points.
    pub fn points_figure(&self) -> Option<Figure> {
        self.points.map(|points| Figure::new(points, &self.qualifications))
    }

    /// Notes the net's simulations a move, when a run goes on with another number. An earlier note stands.
    pub(crate) fn note_sims(&mut self, sims: u32) {
        const UNIT: &str = "simulations a move";
        if !self.qualifications.iter().any(|noted| noted.to_string().ends_with(UNIT)) {
            self.qualifications.add(Qualification::Other(format!("at {sims} {UNIT}")));
        }
    }

    pub(crate) fn row(&self) -> MetricsRow {
        MetricsRow {
            games: self.totals.games,
            sims: Some(self.totals.sims),
            samples: Some(self.totals.samples),
            seconds: Some(self.totals.seconds),
            cpu_seconds: Some(self.totals.cpu_seconds),
            value_loss: Some(self.totals.losses.value.into()),
            policy_loss: Some(self.totals.losses.policy.into()),
            opponent: self.opponent.clone(),
            score: Some(self.score),
            score_low: Some(self.score_ci[0]),
            score_high: Some(self.score_ci[1]),
            measured_games: Some(self.games),
            points: self.points.map(|points| points.value),
            points_low: self.points.map(|points| points.low()),
            points_high: self.points.map(|points| points.high()),
            qualifications: self.qualifications.clone(),
        }
    }
}

/// As a run prints it.
impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points = self.points.map_or(String::new(), |points| format!(", {:+.2} points", points.value));
        write!(f, "{:5.1}%{points} against {}", 100.0 * self.score, self.qualifications.after(&self.opponent))
    }
}

/// The games from one measurement to the next. Gaps grow with the run, as learning slows.
fn gap_after(games: u64) -> u64 {
    (games * 2 / 5).max(SHORTEST_GAP)
}

/// Whether to measure and keep the net after so many `games`, when this `share` of the budget is spent.
pub(crate) fn is_due(marks: &[u64], games: u64, share: f64) -> bool {
    let is_sparse = marks.len() as f64 <= share * FEWEST_MARKS;
    marks.last().is_none_or(|&last| games >= last + gap_after(last) || games > last && is_sparse)
}

/// Which of the `marks` so far is the earlier self of a net that has had so many `games`.
pub(crate) fn earlier_mark(marks: &[u64], games: u64) -> Option<u64> {
    marks.iter().copied().min_by_key(|mark| mark.abs_diff(games / 2))
}

/// The games against each opponent at this point of a run.
pub(crate) fn games(totals: Totals, settings: &Settings) -> u64 {
    (gap_after(totals.games) / GAMES_PER_MEASURED_GAME).max(FEWEST_GAMES).min(settings.measure_games)
}

pub(crate) fn measure<G: Roster>(
    plan: &Plan<G>,
    net: &Net,
    earlier: Option<Net>,
    totals: Totals,
    context: &Context,
) -> Result<Vec<Measurement>> {
    let SelfPlay { game, settings, seed, .. } = &plan.selfplay;
    let budget = Budget::Count(settings.measure_sims);
    let player = net.player("net", budget);
    let earlier = earlier.map(|earlier| earlier.player(EARLIER_SELF, budget));
    let mut conditions = Conditions::new(games(totals, settings), random::mix(*seed) ^ totals.games);
    conditions.openings = (!game.has_hidden_information()).then_some(Openings::Varied);
    let quiet = context.silent();
    let against = |opponent: &Player<G>| {
        let result = play_match(game, [&player, opponent], &conditions, Extras::default(), &quiet)?;
        let Figure { estimate: score, qualifications } = result.score();
        Ok(Measurement {
            totals,
            opponent: opponent.name().into(),
            qualifications,
            games: result.games(),
            score: score.value,
            score_ci: score.ends(),
            // One pair has no finite interval, which a checkpoint could not hold.
            points: result.points().map(|points| points.estimate).filter(|points| points.high().is_finite()),
        })
    };
    plan.opponents.iter().chain(&earlier).filter(|_| conditions.games > 0).map(against).collect()
}
