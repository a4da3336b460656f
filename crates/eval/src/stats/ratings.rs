//! Elo ratings with their intervals.

use nalgebra::{DMatrix, DVector};
use parlour_core::Result;
use parlour_jobs::Context;
use parlour_report::{Estimate, student_95};

use super::anchor::Anchor;
use super::elo::ELO_PER_LOGIT;
use super::fit::{Model, Pairing, Strengths};
use super::interval::{bound, evidence};
use super::pairs::Pairs;

/// Each agent is given about this many drawn games, shared among its opponents, so that one who wins everything
/// still has a finite rating.
const PRIOR_GAMES: f64 = 1.0;
/// In log odds. No interval is this wide on either side.
const LONGEST_REACH: f64 = 32.0;

/// The Elo ratings of `agents` agents, whom `results` link to the `anchors`. With no anchors, the results link them
/// all, and their mean is 0.
pub(crate) fn ratings(
    agents: usize,
    results: &[([usize; 2], &Pairs)],
    anchors: &[Anchor],
    context: &Context,
) -> Result<Vec<Estimate>> {
    let mut met = vec![0; agents];
    results.iter().flat_map(|(both, _)| both).for_each(|&agent| met[agent] += 1);
    let pairing = |&([a, b], pairs): &([usize; 2], _)| {
        Pairing::new([a, b], pairs, PRIOR_GAMES / f64::from(i32::min(met[a], met[b])))
    };
    let is_anchored = !anchors.is_empty();
    let model = Model {
        pairings: results.iter().map(pairing).collect(),
        fixed: if is_anchored { anchors.iter().map(|anchor| anchor.agent).collect() } else { vec![0] },
    };
    let origin = anchors.first().map_or(0.0, |anchor| anchor.elo);
    let mut guess = Strengths::zeros(agents);
    anchors.iter().for_each(|anchor| guess[anchor.agent] = (anchor.elo - origin) / ELO_PER_LOGIT);
    let strengths = model.fit(guess, context)?;
    let centre = if is_anchored { 0.0 } else { strengths.mean() };

    let sensitivity = model.sensitivity(&strengths, context)?;
    let uncertainty = Uncertainty {
        pairings: &model.pairings,
        strengths: &strengths,
        of_centre: if is_anchored { DVector::zeros(agents) } else { sensitivity.column_mean() },
        sensitivity,
        noise: model.pairings.iter().map(|pairing| pairing.noise(&strengths)).collect(),
        from_centre: if is_anchored { 1.0 } else { 1.0 - 1.0 / agents as f64 },
        deviations: student_95(results.iter().map(|(_, pairs)| pairs.total()).sum()),
    };
    let rating = |agent: usize| {
        context.check_stop()?;
        if let Some(&Anchor { elo, .. }) = anchors.iter().find(|anchor| anchor.agent == agent) {
            return Ok(Estimate::new(elo, elo, elo));
        }
        let value = strengths[agent] - centre;
        let [down, up] = uncertainty.reach(agent);
        Ok(Estimate::new(value, value - down, value + up).map(|strength| origin + strength * ELO_PER_LOGIT))
    };
    (0..agents).map(rating).collect()
}

/// What the intervals of all the agents have in common.
struct Uncertainty<'a> {
    pairings: &'a [Pairing<'a>],
    strengths: &'a Strengths,
    sensitivity: DMatrix<f64>,
    /// The sensitivity of the point from which ratings are measured.
    of_centre: DVector<f64>,
    /// The variance of each pairing's points.
    noise: Vec<f64>,
    /// An agent that moves takes the mean a little way with it, and this share of its move is left.
    from_centre: f64,
    /// The standard errors on either side of an interval.
    deviations: f64,
}

impl Uncertainty<'_> {
    /// How much weaker and how much stronger `agent` may be. That has two parts. The first is how far its own games
    /// let it move while the others stand still, by the same test as a match's score. The second is the doubt about
    /// where the others stand.
    fn reach(&self, agent: usize) -> [f64; 2] {
        let own: Vec<_> = self.pairings.iter().filter(|pairing| pairing.agents.contains(&agent)).collect();
        let information: f64 = own.iter().map(|pairing| pairing.information(self.strengths)).sum();
        let others_reach = self.others_reach(agent, self.from_centre / information);
        // How much stronger an agent may be is how much weaker its opponents may be.
        [1.0, -1.0].map(|side| {
            let own_reach = bound(0.0, LONGEST_REACH, |weaker| {
                let groups = own
                    .iter()
                    .flat_map(|pairing| pairing.groups(side * pairing.sign(agent), self.strengths, weaker));
                evidence(groups.collect::<Vec<_>>().iter().copied())
            });
            libm::hypot(self.from_centre * own_reach, others_reach)
        })
    }

    /// By the sandwich estimate, which holds when results are paired, drawish or not transitive.
    fn others_reach(&self, agent: usize, own_leverage: f64) -> f64 {
        let mut leverage = self.sensitivity.column(agent) - &self.of_centre;
        leverage[agent] -= own_leverage;
        let leverage = leverage.as_slice();
        let pairings = self.pairings.iter().zip(&self.noise);
        let variances = pairings
            .map(|(&Pairing { agents: [a, b], .. }, noise)| (leverage[a] - leverage[b]).powi(2) * noise);
        self.deviations * variances.sum::<f64>().sqrt()
    }
}

#[cfg(test)]
mod tests {
    use parlour_core::random::{stream, unit};

    use super::*;

    fn ratings(agents: usize, results: &[([usize; 2], &Pairs)]) -> Vec<Estimate> {
        super::ratings(agents, results, &[], &Context::default()).unwrap()
    }

    #[test]
    fn anchored_intervals_of_single_games_cover_true_ratings() {
        anchored_intervals_cover(&[0]);
        anchored_intervals_cover(&[3, 0]);
    }

    fn anchored_intervals_cover(anchored: &[usize]) {
        let truth = [1000.0, 1120.0, 1200.0, 1450.0];
        let anchors: Vec<_> = anchored.iter().map(|&agent| Anchor { agent, elo: truth[agent] }).collect();
        let free: Vec<_> = (0..4).filter(|agent| !anchored.contains(agent)).collect();
        let (pairings, mut covered) = ([[0, 1], [1, 2], [1, 3], [2, 3]], 0);
        for trial in 0..400 {
            let mut rng = stream(2, trial, 0);
            let played = pairings.map(|[a, b]| {
                let mut games = Pairs::unpaired(2);
                let score = games.score_at(truth[a] - truth[b]) as f32;
                (0..60).for_each(|_| games.add(2 * usize::from(unit(&mut rng) < score)));
                games
            });
            let results: Vec<_> = pairings.into_iter().zip(&played).collect();
            let rated = super::ratings(4, &results, &anchors, &Context::default()).unwrap();
            let is_covered =
                |&&agent: &&usize| (rated[agent].low()..=rated[agent].high()).contains(&truth[agent]);
            covered += free.iter().filter(is_covered).count();
        }
        let share = covered as f64 / (400 * free.len()) as f64;
        println!("{} anchors: {share:.3}", anchors.len());
        assert!((0.93..=0.99).contains(&share), "{share}");
    }

    #[test]
    fn two_agents_differ_by_the_elo_of_their_match() {
        let pairs = Pairs::new([34, 54, 63, 64, 75]).unwrap();
        let [a, b] = ratings(2, &[([0, 1], &pairs)])[..] else { panic!() };
        assert!((a.value - b.value - 55.58).abs() < 0.2 && (a.value + b.value).abs() < 1e-9);
        assert!((2.0 * (a.high() - a.low()) - 55.3).abs() < 0.6, "{a:?}");
    }

    #[test]
    fn an_agent_that_wins_everything_gets_a_finite_rating_and_a_wide_interval() {
        for pairs in [1, 10, 1_000_000_000] {
            let (sweep, even) =
                (Pairs::new([0, 0, 0, 0, pairs]).unwrap(), Pairs::new([0, 0, pairs, 0, 0]).unwrap());
            let rated = ratings(3, &[([0, 1], &sweep), ([0, 2], &sweep), ([1, 2], &even)]);
            assert!(rated.iter().all(|rating| rating.low().is_finite() && rating.high().is_finite()));
            assert!(
                rated[0].value > rated[1].value + 200.0 && rated[0].high() - rated[0].low() > 400.0,
                "{rated:?}"
            );
        }
    }

    /// Every result of `size` pairs, with each result that is half a point better.
    fn improvements(size: u64) -> impl Iterator<Item = [Pairs; 2]> {
        let counts = (0..(size + 1).pow(5))
            .map(move |code| [0, 1, 2, 3, 4].map(|at| code / (size + 1).pow(at) % (size + 1)));
        counts.filter(move |counts| counts.iter().sum::<u64>() == size).flat_map(|counts| {
            (0..4).filter(move |&from| counts[from] > 0).map(move |from| {
                let mut better = counts;
                better[from] -= 1;
                better[from + 1] += 1;
                [counts, better].map(|counts| Pairs::new(counts).unwrap())
            })
        })
    }

    #[test]
    fn a_worse_result_never_gives_a_higher_bound() {
        let field = [[1, 1, 1, 1, 1], [0, 0, 0, 0, 5]].map(|counts| Pairs::new(counts).unwrap());
        for results in improvements(5) {
            let [worse, better] = results.each_ref().map(|pairs| ratings(2, &[([0, 1], pairs)])[0]);
            assert!(worse.low() < better.low() && worse.high() < better.high(), "{results:?}");
        }
        for others in [[&field[0]; 2], [&field[1]; 2], [&field[1], &field[0]]] {
            for results in improvements(5) {
                let [worse, better] = results
                    .each_ref()
                    .map(|pairs| ratings(3, &[([0, 1], pairs), ([0, 2], others[0]), ([1, 2], others[1])])[0]);
                assert!(worse.low() < better.low(), "{results:?} beside {others:?}");
            }
        }
    }

    #[test]
    fn intervals_cover_true_ratings_nineteen_times_in_twenty() {
        let truth = [-250.0, -30.0, 60.0, 220.0];
        let pairings = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
        for (sides, size) in [(2, 20), (2, 200), (3, 50)] {
            let mut covered = 0;
            for trial in 0..400 {
                let mut rng = stream(1, trial, size);
                let played = pairings.map(|[a, b]| {
                    let mut pairs = Pairs::empty(sides);
                    let score = pairs.score_at(truth[a] - truth[b]) as f32;
                    let draws = 0.8 * score.min(1.0 - score);
                    let half_points =
                        |lot| usize::from(lot < score - draws / 2.0) + usize::from(lot < score + draws / 2.0);
                    (0..size).for_each(|_| pairs.add((0..sides).map(|_| half_points(unit(&mut rng))).sum()));
                    pairs
                });
                let rated = ratings(4, &pairings.into_iter().zip(&played).collect::<Vec<_>>());
                covered +=
                    rated.iter().zip(truth).filter(|(r, truth)| (r.low()..=r.high()).contains(truth)).count();
            }
            println!("{sides} sides, {size} pairs: {:.3}", covered as f64 / 1600.0);
            assert!((0.94..=0.98).contains(&(covered as f64 / 1600.0)), "{covered} of 1600 at {size} pairs");
        }
    }
}
