//! Rating a run's nets by each other. A fixed opponent is soon outgrown, but the earlier self improves as the net does.

use parlour_eval::elo_of_score;
use parlour_report::Figure;
use parlour_report::metrics::EARLIER_SELF;

use crate::measure::earlier_mark;
use crate::{Measurement, Totals};

/// A net that others can be rated by.
struct Rung {
    games: u64,
    elo: f64,
    squared_margin: f64,
    /// Its rating, after those of the rungs that it stands on.
    ladder: Vec<(Totals, Figure)>,
}

/// The Elo above the run's first net of the last net, and of those that it stands on. Their errors add up, so a net on
/// another ladder has other errors, and a curve through both would zigzag.
pub(crate) fn ratings(sides: usize, marks: &[u64], measurements: &[Measurement]) -> Vec<(Totals, Figure)> {
    let elo_of = |score: f64| elo_of_score(score, (sides - 1) as f64);
    let mut rungs = vec![Rung { games: 0, elo: 0.0, squared_margin: 0.0, ladder: Vec::new() }];
    for at in measurements.iter().filter(|at| at.opponent == EARLIER_SELF) {
        let before = &marks[..marks.partition_point(|&games| games < at.totals.games)];
        let earlier = earlier_mark(before, at.totals.games);
        let Some(base) = rungs.iter().find(|rung| Some(rung.games) == earlier) else { continue };
        // A clean sweep counts as if one more game had been drawn, and only one end of its interval is finite.
        let least = 0.5 / (at.games + 1) as f64;
        let gain = elo_of(at.score.clamp(least, 1.0 - least));
        let margins = at.score_ci.iter().map(|&end| (elo_of(end) - gain).abs());
        let Some(margin) = margins.filter(|margin| margin.is_finite()).reduce(f64::max) else { continue };
        let elo = base.elo + gain;
        let squared_margin = base.squared_margin + margin * margin;
        let interval = [elo - squared_margin.sqrt(), elo + squared_margin.sqrt()];
        let mut ladder = base.ladder.clone();
        ladder.push((at.totals, Figure::new((elo, interval), &at.qualifications)));
        rungs.push(Rung { games: at.totals.games, elo, squared_margin, ladder });
    }
    rungs.pop().map(|top| top.ladder).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measured((games, score): (u64, f64)) -> Measurement {
        Measurement {
            totals: Totals { games, ..Totals::default() },
            opponent: EARLIER_SELF.into(),
            games: 99,
            score,
            score_ci: [score - 0.05, (score + 0.05).min(1.0)],
            points: None,
            qualifications: Default::default(),
        }
    }

    #[test]
    fn an_equal_share_of_the_points_is_no_gain_with_any_number_of_sides() {
        for sides in 2..=4 {
            let rated = ratings(sides, &[0, 100], &[measured((100, 1.0 / sides as f64))]);
            assert!(rated[0].1.estimate.value.abs() < 1e-6, "{sides}");
        }
    }

    #[test]
    fn each_net_stands_on_the_one_of_half_its_games() {
        let measurements = [(100, 1.0), (200, 0.75), (300, 0.5), (400, 0.75)].map(measured);
        let rated = ratings(2, &[0, 100, 200, 300, 400], &measurements);
        let elo: Vec<_> = rated.iter().map(|(_, rating)| rating.estimate.value.round()).collect();
        assert_eq!(elo, [920.0, 1110.0, 1301.0]);
        let width = |at: usize| rated[at].1.estimate.interval.map(|[low, high]| high - low);
        assert!(width(0) < width(1) && width(1) < width(2));
    }

    #[test]
    fn two_wins_in_two_games_show_no_gain() {
        let sweep = Measurement { games: 2, score_ci: [0.025, 1.0], ..measured((100, 1.0)) };
        assert!(ratings(2, &[0, 100], &[sweep])[0].1.estimate.low() < -600.0);
    }
}
