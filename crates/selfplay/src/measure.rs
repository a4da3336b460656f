//! Measuring a net while it trains.

use parlour_core::{Budget, Encode, Player, Result, random};
use parlour_eval::{Conditions, Extras, Openings, play_match};
use parlour_jobs::Context;
use parlour_net::Net;
use parlour_report::{Cell, Estimate, Table};
use serde::{Deserialize, Serialize};

use crate::{SelfPlay, Settings, Totals};

/// What the net of half as many games is called as an opponent.
pub const EARLIER_SELF: &str = "earlier self";
/// The first line of `metrics.csv`.
pub const METRICS_COLUMNS: &str = "games,sims,samples,seconds,cpu_seconds,value_loss,policy_loss,opponent,score,score_low,score_high,measured_games";
/// The games of self-play for each game against an opponent, which keeps measuring to a small part of a run.
const GAMES_PER_MEASURED_GAME: u64 = 48;
const FEWEST_GAMES: u64 = 24;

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
}

/// The games after which the net is next measured and kept. Gaps grow with the run, as learning slows.
pub(crate) fn next_mark(last: u64, settings: &Settings) -> u64 {
    last + (last * 2 / 5).max(16 * settings.round_games)
}

/// Which of the `marks` so far is the earlier self of a net that has had so many `games`.
pub(crate) fn earlier_mark(marks: &[u64], games: u64) -> Option<u64> {
    marks.iter().copied().min_by_key(|mark| mark.abs_diff(games / 2))
}

/// The games against each opponent at this point of a run.
pub(crate) fn games(totals: Totals, settings: &Settings) -> u64 {
    let gap = next_mark(totals.games, settings) - totals.games;
    (gap / GAMES_PER_MEASURED_GAME).max(FEWEST_GAMES).min(settings.measure_games)
}

pub(crate) fn measure<G: Encode>(
    selfplay: &SelfPlay<G>,
    (net, earlier): (&Net, Option<Net>),
    opponents: &[Player<G>],
    totals: Totals,
    context: &Context,
) -> Result<Vec<Measurement>> {
    let (game, settings) = (&selfplay.game, &selfplay.settings);
    let budget = Budget::Count(settings.measure_sims);
    let (player, earlier) =
        (net.player("net", budget), earlier.map(|earlier| earlier.player(EARLIER_SELF, budget)));
    let mut conditions = Conditions::new(games(totals, settings), random::mix(selfplay.seed) ^ totals.games);
    conditions.openings = (!game.has_hidden_information()).then_some(Openings::Varied);
    let quiet = context.silent();
    let against = |opponent: &Player<G>| {
        let result = play_match(game, [&player, opponent], &conditions, Extras::default(), &quiet)?;
        let (opponent, score) = (opponent.name().to_owned(), result.score().estimate);
        Ok(Measurement {
            totals,
            opponent,
            games: result.games(),
            score: score.value,
            score_ci: score.ends(),
            // One pair has no finite interval, which a checkpoint could not hold.
            points: result.points().map(|points| points.estimate).filter(|points| points.high().is_finite()),
        })
    };
    opponents.iter().chain(&earlier).filter(|_| conditions.games > 0).map(against).collect()
}

pub(crate) fn csv(measurements: &[Measurement]) -> String {
    let has_points = measurements.iter().any(|measured| measured.points.is_some());
    let point_columns = ["points", "points_low", "points_high"].into_iter().filter(|_| has_points);
    let mut table = Table::new("metrics", METRICS_COLUMNS.split(',').chain(point_columns));
    for Measurement { totals, opponent, games, score, score_ci: [low, high], points } in measurements {
        let number = |number: f64| Cell::number(number, 4);
        let counts = [totals.games, totals.sims, totals.samples].map(Cell::count);
        let progress =
            [totals.seconds, totals.cpu_seconds, totals.losses.value.into(), totals.losses.policy.into()]
                .map(number);
        let result =
            [opponent.as_str().into(), number(*score), number(*low), number(*high), Cell::count(*games)];
        let points = match points {
            Some(Estimate { value, interval: Some([low, high]) }) => [*value, *low, *high].map(number),
            _ => ["", "", ""].map(Cell::from),
        };
        table.row(
            counts.into_iter().chain(progress).chain(result).chain(points.into_iter().filter(|_| has_points)),
        );
    }
    table.csv()
}
