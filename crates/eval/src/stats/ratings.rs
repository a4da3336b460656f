//! Maximum-likelihood ratings in the Bradley-Terry model, or Luce's where one side faces several.

use parlour_report::student_95;

use super::estimate::{ELO_PER_LOGIT, Estimate};
use super::pairs::Pairs;

/// Each agent is given about this many drawn games, shared among its opponents, so that one who wins everything
/// still has a finite rating.
const PRIOR_GAMES: f64 = 1.0;
/// The weight, as a sum of squares, of the guess that a pairing's games are as noisy as coin tosses.
const PRIOR_NOISE: f64 = 0.5;

type Matrix = Vec<Vec<f64>>;

/// One pairing, prior included.
struct Evidence {
    agents: [usize; 2],
    games: f64,
    score: f64,
    /// The log of the number of sides that B plays.
    handicap: f64,
    /// The variance of its points over that of as many coin tosses. Draws and pairing both lower it.
    dispersion: f64,
}

impl Evidence {
    fn expected(&self, strengths: &[f64]) -> f64 {
        1.0 / (1.0 + libm::exp(self.handicap + strengths[self.agents[1]] - strengths[self.agents[0]]))
    }
}

/// The Elo ratings of `agents` agents, all linked by `results`. Their mean is 0.
pub(crate) fn ratings(agents: usize, results: &[([usize; 2], &Pairs)]) -> Vec<Estimate> {
    let mut pairings = vec![0; agents];
    results.iter().flat_map(|(both, _)| both).for_each(|&agent| pairings[agent] += 1);
    let weigh = |&([a, b], pairs): &([usize; 2], &Pairs)| {
        let prior = PRIOR_GAMES / f64::from(i32::min(pairings[a], pairings[b]));
        let (sides, mean) = (pairs.sides() as f64, pairs.mean());
        let played = pairs.total() as f64 * sides;
        let (seen, tossed) = (played * sides * pairs.variance(), (played - sides) * mean * (1.0 - mean));
        Evidence {
            agents: [a, b],
            games: played + prior,
            score: (played * mean + prior / sides) / (played + prior),
            handicap: libm::log(pairs.rivals()),
            dispersion: (seen + PRIOR_NOISE) / (tossed + PRIOR_NOISE),
        }
    };
    let evidence: Vec<_> = results.iter().map(weigh).collect();
    let strengths = fit(agents, &evidence);

    // The sandwich estimate, which holds when results are paired, drawish or not transitive.
    let inverse = inverse_information(&evidence, &strengths);
    let widening = student_95(results.iter().map(|(_, pairs)| pairs.total()).sum());
    let rating = |(strength, row): (&f64, &Vec<f64>)| {
        let variance = evidence.iter().map(|pairing| {
            let noise = [pairing.score, pairing.expected(&strengths)].map(|score| score * (1.0 - score));
            let leverage = row[pairing.agents[0]] - row[pairing.agents[1]];
            leverage * leverage * pairing.games * pairing.dispersion * noise[0].max(noise[1])
        });
        let (value, reach) =
            (strength * ELO_PER_LOGIT, widening * variance.sum::<f64>().sqrt() * ELO_PER_LOGIT);
        Estimate { value, low: value - reach, high: value + reach }
    };
    strengths.iter().zip(&inverse).map(rating).collect()
}

/// Newton's method, in steps short enough not to overshoot where the likelihood is flat.
fn fit(agents: usize, evidence: &[Evidence]) -> Vec<f64> {
    const LONGEST_STEP: f64 = 0.5;
    let mut strengths = vec![0.0; agents];
    for _ in 0..500 {
        let mut surplus = vec![0.0; agents];
        for pairing in evidence {
            let points = pairing.games * (pairing.score - pairing.expected(&strengths));
            surplus[pairing.agents[0]] += points;
            surplus[pairing.agents[1]] -= points;
        }
        let weighed = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(a, b)| a * b).sum();
        let step: Vec<f64> = inverse_information(evidence, &strengths).iter().map(weighed).collect();
        let length = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
        if length < 1e-9 {
            break;
        }
        let scale = f64::min(1.0, LONGEST_STEP / length);
        strengths.iter_mut().zip(step).for_each(|(strength, part)| *strength += scale * part);
    }
    strengths
}

/// The information is singular, as only differences count. Adding 1 to every entry holds the mean at 0.
fn inverse_information(evidence: &[Evidence], strengths: &[f64]) -> Matrix {
    let mut matrix = vec![vec![1.0; strengths.len()]; strengths.len()];
    for pairing in evidence {
        let ([a, b], expected) = (pairing.agents, pairing.expected(strengths));
        let information = pairing.games * expected * (1.0 - expected);
        matrix[a][a] += information;
        matrix[b][b] += information;
        matrix[a][b] -= information;
        matrix[b][a] -= information;
    }
    invert(matrix)
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut pivot_row[pivot], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use parlour_core::random::{stream, unit};

    use super::*;

    #[test]
    fn two_agents_differ_by_the_elo_of_their_match() {
        let pairs = Pairs::new([34, 54, 63, 64, 75]).unwrap();
        let [a, b] = ratings(2, &[([0, 1], &pairs)])[..] else { panic!() };
        assert!((a.value - b.value - 55.58).abs() < 0.2 && (a.value + b.value).abs() < 1e-9);
        assert!((2.0 * (a.high - a.low) - 55.3).abs() < 0.6, "{a:?}");
    }

    #[test]
    fn an_agent_that_wins_everything_gets_a_finite_rating_and_a_wide_interval() {
        for pairs in [1, 10, 1_000_000_000] {
            let (sweep, even) =
                (Pairs::new([0, 0, 0, 0, pairs]).unwrap(), Pairs::new([0, 0, pairs, 0, 0]).unwrap());
            let rated = ratings(3, &[([0, 1], &sweep), ([0, 2], &sweep), ([1, 2], &even)]);
            assert!(rated.iter().all(|rating| rating.low.is_finite() && rating.high.is_finite()));
            assert!(
                rated[0].value > rated[1].value + 200.0 && rated[0].high - rated[0].low > 400.0,
                "{rated:?}"
            );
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
                    rated.iter().zip(truth).filter(|(r, truth)| (r.low..=r.high).contains(truth)).count();
            }
            assert!((0.93..=0.98).contains(&(covered as f64 / 1600.0)), "{covered} of 1600 at {size} pairs");
        }
    }
}
