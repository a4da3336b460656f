//! Rating a run's nets by each other. A fixed opponent is soon outgrown, but the earlier self improves as the net does.

use parlour_eval::elo_of_score;
use parlour_report::Estimate;
use parlour_report::metrics::EARLIER_SELF;

use crate::measure::earlier_mark;
use crate::{Measurement, Totals};

/// For each measurement against the earlier self, the net's Elo above the run's first net. Each rung stands on an earlier
/// one, so their errors add up.
pub(crate) fn ratings(sides: usize, marks: &[u64], measurements: &[Measurement]) -> Vec<(Totals, Estimate)> {
    // The games, the Elo and the squared margin of each rung.
    let (mut rungs, mut rated) = (vec![(0, 0.0, 0.0)], Vec::new());
    for at in measurements.iter().filter(|at| at.opponent == EARLIER_SELF) {
        let before = &marks[..marks.partition_point(|&games| games < at.totals.games)];
        let earlier = earlier_mark(before, at.totals.games);
        let Some(&(_, base, base_error)) = rungs.iter().find(|rung| Some(rung.0) == earlier) else {
            continue;
        };
        // A clean sweep counts as if one more game had been drawn.
        let least = 0.5 / (at.games + 1) as f64;
        let elo = |score: f64| elo_of_score(score.clamp(least, 1.0 - least), (sides - 1) as f64);
        let margin = (elo(at.score_ci[1]) - elo(at.score_ci[0])) / 2.0;
        let (rating, error) = (base + elo(at.score), base_error + margin * margin);
        rungs.push((at.totals.games, rating, error));
        rated.push((at.totals, (rating, [rating - error.sqrt(), rating + error.sqrt()]).into()));
    }
    rated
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
            score_ci: [score - 0.05, score + 0.05],
            points: None,
            qualifications: Default::default(),
        }
    }

    #[test]
    fn an_equal_share_of_the_points_is_no_gain_with_any_number_of_sides() {
        for sides in 2..=4 {
            let rated = ratings(sides, &[0, 100], &[measured((100, 1.0 / sides as f64))]);
            assert!(rated[0].1.value.abs() < 1e-6, "{sides}");
        }
    }

    #[test]
    fn each_net_stands_on_the_one_of_half_its_games() {
        let measurements = [(100, 1.0), (200, 0.75), (300, 0.5), (400, 0.75)].map(measured);
        let rated = ratings(2, &[0, 100, 200, 300, 400], &measurements);
        let elo: Vec<_> = rated.iter().map(|(_, rating)| rating.value.round()).collect();
        assert_eq!(elo, [920.0, 1110.0, 920.0, 1301.0]);
        let width = |at: usize| rated[at].1.interval.map(|[low, high]| high - low);
        assert!(width(0) < width(1) && width(1) < width(3));
    }
}
