//! Maximum-likelihood ratings in the Bradley-Terry model, or Luce's where one side faces several.

use parlour_report::student_95;

use super::anchor::Anchor;
use super::estimate::{ELO_PER_LOGIT, Estimate};
use super::interval::{Group, bound, evidence};
use super::pairs::Pairs;

/// Each agent is given about this many drawn games, shared among its opponents, so that one who wins everything
/// still has a finite rating.
const PRIOR_GAMES: f64 = 1.0;
/// The weight, as a sum of squares, of the guess that a pairing's games are as noisy as coin tosses.
const PRIOR_NOISE: f64 = 0.5;
/// In log odds. No interval is this wide on either side.
const LONGEST_REACH: f64 = 32.0;

type Matrix = Vec<Vec<f64>>;

/// One pairing. Its games and its score include the prior.
struct Pairing<'a> {
    agents: [usize; 2],
    pairs: &'a Pairs,
    prior_games: f64,
    games: f64,
    score: f64,
    /// The log of the number of sides that B plays.
    handicap: f64,
    /// The variance of its points over that of as many coin tosses. Draws and pairing both lower it.
    dispersion: f64,
}

impl<'a> Pairing<'a> {
    fn new(agents: [usize; 2], pairs: &'a Pairs, prior_games: f64) -> Self {
        let (sides, size, mean) = (pairs.sides() as f64, pairs.size() as f64, pairs.mean());
        let played = pairs.total() as f64 * size;
        let (seen, tossed) = (played * size * pairs.variance(), (played - size) * mean * (1.0 - mean));
        Self {
            agents,
            pairs,
            prior_games,
            games: played + prior_games,
            score: (played * mean + prior_games / sides) / (played + prior_games),
            handicap: libm::log(pairs.rivals()),
            dispersion: (seen + PRIOR_NOISE) / (tossed + PRIOR_NOISE),
        }
    }

    fn log_odds(&self, strengths: &[f64]) -> f64 {
        strengths[self.agents[0]] - strengths[self.agents[1]] - self.handicap
    }

    fn expected(&self, strengths: &[f64]) -> f64 {
        logistic(self.log_odds(strengths))
    }

    fn information(&self, strengths: &[f64]) -> f64 {
        self.games * self.expected(strengths) * (1.0 - self.expected(strengths))
    }

    /// The variance of its points.
    fn noise(&self, strengths: &[f64]) -> f64 {
        self.dispersion * self.information(strengths).max(self.games * self.score * (1.0 - self.score))
    }

    /// 1 if `agent` is A, -1 if it is B, and otherwise 0.
    fn sign(&self, agent: usize) -> f64 {
        f64::from(i8::from(self.agents[0] == agent) - i8::from(self.agents[1] == agent))
    }

    /// Its pairs and its prior, for A if `sign` is 1 and for B if it is -1, as if that side were `weaker`.
    fn groups(&self, sign: f64, strengths: &[f64], weaker: f64) -> impl Iterator<Item = Group> + use<'a> {
        let (supposed, sides) =
            (logistic(sign * self.log_odds(strengths) - weaker), self.pairs.sides() as f64);
        let prior =
            Group { score: 1.0 / sides, supposed, pairs: self.prior_games / self.pairs.size() as f64 };
        let groups = self.pairs.groups(supposed).chain([prior]).filter(|group| group.pairs > 0.0);
        groups.map(move |group| if sign > 0.0 { group } else { Group { score: 1.0 - group.score, ..group } })
    }
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

/// The Elo ratings of `agents` agents, all linked by `results`. Their mean is 0, unless an anchor fixes one.
///
/// An interval has two parts. The first is how far the agent's own games let it move while the others stand still,
/// by the same test as a match's score. The second is the doubt about where the others stand.
pub(crate) fn ratings(
    agents: usize,
    results: &[([usize; 2], &Pairs)],
    anchor: Option<Anchor>,
) -> Vec<Estimate> {
    let mut met = vec![0; agents];
    results.iter().flat_map(|(both, _)| both).for_each(|&agent| met[agent] += 1);
    let pairing = |&([a, b], pairs): &([usize; 2], _)| {
        Pairing::new([a, b], pairs, PRIOR_GAMES / f64::from(i32::min(met[a], met[b])))
    };
    let pairings: Vec<_> = results.iter().map(pairing).collect();
    let strengths = fit(agents, &pairings);
    let inverse = inverse_information(&pairings, &strengths);
    let noise: Vec<_> = pairings.iter().map(|pairing| pairing.noise(&strengths)).collect();
    let widening = student_95(results.iter().map(|(_, pairs)| pairs.total()).sum());
    // An agent that moves takes the mean a little way with it.
    let from_mean = if anchor.is_some() { 1.0 } else { 1.0 - 1.0 / agents as f64 };
    let (origin, origin_elo) = anchor.map_or((0.0, 0.0), |anchor| (strengths[anchor.agent], anchor.elo));
    let leverage = |agent: usize, [a, b]: [usize; 2]| inverse[agent][a] - inverse[agent][b];

    let rating = |agent: usize| {
        if anchor.is_some_and(|anchor| anchor.agent == agent) {
            return Estimate { value: origin_elo, low: origin_elo, high: origin_elo };
        }
        let own: Vec<_> = pairings.iter().filter(|pairing| pairing.agents.contains(&agent)).collect();
        let own_leverage = from_mean / own.iter().map(|pairing| pairing.information(&strengths)).sum::<f64>();
        // The sandwich estimate, which holds when results are paired, drawish or not transitive.
        let others_variance = pairings.iter().zip(&noise).map(|(pairing, noise)| {
            let of_anchor = anchor.map_or(0.0, |anchor| leverage(anchor.agent, pairing.agents));
            (leverage(agent, pairing.agents) - of_anchor - own_leverage * pairing.sign(agent)).powi(2) * noise
        });
        let others_reach = widening * others_variance.sum::<f64>().sqrt();
        // How much stronger an agent may be is how much weaker its opponents may be.
        let [down, up] = [1.0, -1.0].map(|side| {
            let own_reach = bound(0.0, LONGEST_REACH, |weaker| {
                let groups = own
                    .iter()
                    .flat_map(|pairing| pairing.groups(side * pairing.sign(agent), &strengths, weaker));
                evidence(groups.collect::<Vec<_>>().iter().copied())
            });
            libm::hypot(from_mean * own_reach, others_reach)
        });
        let value = strengths[agent] - origin;
        Estimate { value, low: value - down, high: value + up }
            .map(|strength| origin_elo + strength * ELO_PER_LOGIT)
    };
    (0..agents).map(rating).collect()
}

/// Newton's method, in steps short enough not to overshoot where the likelihood is flat.
fn fit(agents: usize, pairings: &[Pairing<'_>]) -> Vec<f64> {
    const LONGEST_STEP: f64 = 0.5;
    let mut strengths = vec![0.0; agents];
    for _ in 0..500 {
        let mut surplus = vec![0.0; agents];
        for pairing in pairings {
            let points = pairing.games * (pairing.score - pairing.expected(&strengths));
            surplus[pairing.agents[0]] += points;
            surplus[pairing.agents[1]] -= points;
        }
        let step = newton_step(pairings, &strengths, surplus);
        let length = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
        if length < 1e-9 {
            break;
        }
        let scale = f64::min(1.0, LONGEST_STEP / length);
        strengths.iter_mut().zip(step).for_each(|(strength, part)| *strength += scale * part);
    }
    strengths
}

/// Divides `surplus` by the information, by conjugate gradients. Inverting at each step would be too slow for the
/// thousands of players of a collection of games.
fn newton_step(pairings: &[Pairing<'_>], strengths: &[f64], surplus: Vec<f64>) -> Vec<f64> {
    let information: Vec<_> = pairings.iter().map(|pairing| pairing.information(strengths)).collect();
    let dot = |left: &[f64], right: &[f64]| left.iter().zip(right).map(|(a, b)| a * b).sum::<f64>();
    let (mut step, mut direction, mut residual) = (vec![0.0; surplus.len()], surplus.clone(), surplus);
    let mut error = dot(&residual, &residual);
    let enough = error * 1e-20;
    for _ in 0..10 * step.len() {
        if error <= enough {
            break;
        }
        // The sum holds the mean at 0, as in the inverse.
        let mut image = vec![direction.iter().sum::<f64>(); step.len()];
        for (&Pairing { agents: [a, b], .. }, information) in pairings.iter().zip(&information) {
            image[a] += information * (direction[a] - direction[b]);
            image[b] -= information * (direction[a] - direction[b]);
        }
        let length = error / dot(&direction, &image);
        step.iter_mut().zip(&direction).for_each(|(part, along)| *part += length * along);
        residual.iter_mut().zip(image).for_each(|(part, along)| *part -= length * along);
        let earlier = std::mem::replace(&mut error, dot(&residual, &residual));
        direction
            .iter_mut()
            .zip(&residual)
            .for_each(|(along, part)| *along = part + error / earlier * *along);
    }
    step
}

/// The information is singular, as only differences count. Adding 1 to every entry holds the mean at 0.
fn inverse_information(pairings: &[Pairing<'_>], strengths: &[f64]) -> Matrix {
    let mut matrix = vec![vec![1.0; strengths.len()]; strengths.len()];
    for pairing in pairings {
        let ([a, b], information) = (pairing.agents, pairing.information(strengths));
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

    fn ratings(agents: usize, results: &[([usize; 2], &Pairs)]) -> Vec<Estimate> {
        super::ratings(agents, results, None)
    }

    #[test]
    fn anchored_intervals_of_single_games_cover_true_ratings() {
        let (truth, anchor) = ([1000.0, 1120.0, 1200.0, 1450.0], Some(Anchor { agent: 0, elo: 1000.0 }));
        let (pairings, mut covered) = ([[0, 1], [1, 2], [1, 3], [2, 3]], 0);
        for trial in 0..400 {
            let mut rng = stream(2, trial, 0);
            let played = pairings.map(|[a, b]| {
                let mut games = Pairs::unpaired(2);
                let score = games.score_at(truth[a] - truth[b]) as f32;
                (0..60).for_each(|_| games.add(2 * usize::from(unit(&mut rng) < score)));
                games
            });
            let rated = super::ratings(4, &pairings.into_iter().zip(&played).collect::<Vec<_>>(), anchor);
            covered += (1..4)
                .filter(|&agent| (rated[agent].low..=rated[agent].high).contains(&truth[agent]))
                .count();
        }
        println!("{covered} of 1200");
        assert!((1116..=1188).contains(&covered), "{covered} of 1200");
    }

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
            assert!(worse.low < better.low && worse.high < better.high, "{results:?}");
        }
        for others in [[&field[0]; 2], [&field[1]; 2], [&field[1], &field[0]]] {
            for results in improvements(5) {
                let [worse, better] = results
                    .each_ref()
                    .map(|pairs| ratings(3, &[([0, 1], pairs), ([0, 2], others[0]), ([1, 2], others[1])])[0]);
                assert!(worse.low < better.low, "{results:?} beside {others:?}");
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
                    rated.iter().zip(truth).filter(|(r, truth)| (r.low..=r.high).contains(truth)).count();
            }
            println!("{sides} sides, {size} pairs: {:.3}", covered as f64 / 1600.0);
            assert!((0.94..=0.98).contains(&(covered as f64 / 1600.0)), "{covered} of 1600 at {size} pairs");
        }
    }
}
