//! Maximum-likelihood strengths in the Bradley-Terry model, or Luce's where one side faces several.

use nalgebra::{DMatrix, DVector};
use parlour_core::{Error, Result};
use parlour_jobs::Context;

use super::interval::Group;
use super::pairs::Pairs;

/// The weight, as a sum of squares, of the guess that a pairing's games are as noisy as coin tosses.
const PRIOR_NOISE: f64 = 0.5;
/// In log odds. Newton's method overshoots where the likelihood is flat.
const LONGEST_STEP: f64 = 0.5;
const MAX_STEPS: usize = 500;
/// Tournaments are no larger, so their last digits do not depend on the processor's vector instructions.
const LARGEST_BLOCK: usize = 200;

/// In log odds, one for each agent.
pub(super) type Strengths = DVector<f64>;

/// One pairing. Its games and its score include the prior.
pub(super) struct Pairing<'a> {
    pub agents: [usize; 2],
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
    pub(super) fn new(agents: [usize; 2], pairs: &'a Pairs, prior_games: f64) -> Self {
        let sides = pairs.sides() as f64;
        let size = pairs.size() as f64;
        let mean = pairs.mean();
        let played = pairs.total() as f64 * size;
        let seen = played * size * pairs.variance();
        let tossed = (played - size) * mean * (1.0 - mean);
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

    fn log_odds(&self, strengths: &Strengths) -> f64 {
        strengths[self.agents[0]] - strengths[self.agents[1]] - self.handicap
    }

    fn expected(&self, strengths: &Strengths) -> f64 {
        logistic(self.log_odds(strengths))
    }

    pub(super) fn information(&self, strengths: &Strengths) -> f64 {
        self.games * self.expected(strengths) * (1.0 - self.expected(strengths))
    }

    /// The variance of its points.
    pub(super) fn noise(&self, strengths: &Strengths) -> f64 {
        self.dispersion * self.information(strengths).max(self.games * self.score * (1.0 - self.score))
    }

    /// 1 if `agent` is A, -1 if it is B, and otherwise 0.
    pub(super) fn sign(&self, agent: usize) -> f64 {
        f64::from(i8::from(self.agents[0] == agent) - i8::from(self.agents[1] == agent))
    }

    /// Its pairs and its prior, for A if `sign` is 1 and for B if it is -1, as if that side were `weaker`.
    pub(super) fn groups(
        &self,
        sign: f64,
        strengths: &Strengths,
        weaker: f64,
    ) -> impl Iterator<Item = Group> + use<'a> {
        let supposed = logistic(sign * self.log_odds(strengths) - weaker);
        let sides = self.pairs.sides() as f64;
        let prior =
            Group { score: 1.0 / sides, supposed, pairs: self.prior_games / self.pairs.size() as f64 };
        let groups = self.pairs.groups(supposed).chain([prior]).filter(|group| group.pairs > 0.0);
        groups.map(move |group| if sign > 0.0 { group } else { Group { score: 1.0 - group.score, ..group } })
    }
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

/// The likelihood of some pairings, as a function of the strengths that are not `fixed`.
pub(super) struct Model<'a> {
    pub pairings: Vec<Pairing<'a>>,
    /// Only differences count, so each group of linked agents needs at least one of these.
    pub fixed: Vec<usize>,
}

impl Model<'_> {
    /// Newton's method, from a first guess that has the fixed strengths right.
    pub(super) fn fit(&self, mut strengths: Strengths, context: &Context) -> Result<Strengths> {
        for _ in 0..MAX_STEPS {
            let surplus =
                |pairing: &Pairing<'_>| pairing.games * (pairing.score - pairing.expected(&strengths));
            let slope = self.share_out(strengths.len(), self.pairings.iter().map(surplus));
            let step = self.divide_by_information(slope, &strengths, context)?;
            // Measured from its mean, a step is as long whichever agent is held still.
            let length = step.add_scalar(-step.mean()).amax();
            if length < 1e-9 {
                break;
            }
            strengths.axpy(f64::min(1.0, LONGEST_STEP / length), &step, 1.0);
        }
        Ok(strengths)
    }

    /// Gives each pairing's amount to its A and takes it from its B, except where they are fixed.
    fn share_out(&self, agents: usize, amounts: impl Iterator<Item = f64>) -> DVector<f64> {
        let mut sums = vec![0.0; agents];
        for (&Pairing { agents: [a, b], .. }, amount) in self.pairings.iter().zip(amounts) {
            sums[a] += amount;
            sums[b] -= amount;
        }
        self.fixed.iter().for_each(|&agent| sums[agent] = 0.0);
        sums.into()
    }

    /// By conjugate gradients. Inverting at each step would be too slow for the thousands of players of a collection.
    fn divide_by_information(
        &self,
        slope: DVector<f64>,
        strengths: &Strengths,
        context: &Context,
    ) -> Result<DVector<f64>> {
        let agents = slope.len();
        let information: Vec<_> =
            self.pairings.iter().map(|pairing| pairing.information(strengths)).collect();
        let mut step = DVector::zeros(agents);
        let mut error = slope.norm_squared();
        let enough = error * 1e-20;
        let mut direction = slope.clone();
        let mut residual = slope;
        for _ in 0..10 * agents {
            context.check_stop()?;
            if error <= enough {
                break;
            }
            let along = direction.as_slice();
            let pairings = self.pairings.iter().zip(&information);
            let pulls =
                pairings.map(|(&Pairing { agents: [a, b], .. }, weight)| weight * (along[a] - along[b]));
            let image = self.share_out(agents, pulls);
            let length = error / direction.dot(&image);
            step.axpy(length, &direction, 1.0);
            residual.axpy(-length, &image, 1.0);
            let earlier = std::mem::replace(&mut error, residual.norm_squared());
            direction.axpy(1.0, &residual, error / earlier);
        }
        Ok(step)
    }

    /// The inverse of the information: how far each strength moves for a point more that each agent wins.
    pub(super) fn sensitivity(&self, strengths: &Strengths, context: &Context) -> Result<DMatrix<f64>> {
        let mut matrix = DMatrix::zeros(strengths.len(), strengths.len());
        for pairing in &self.pairings {
            let ([a, b], information) = (pairing.agents, pairing.information(strengths));
            matrix[(a, a)] += information;
            matrix[(b, b)] += information;
            matrix[(a, b)] -= information;
            matrix[(b, a)] -= information;
        }
        for &agent in &self.fixed {
            matrix.fill_row(agent, 0.0);
            matrix.fill_column(agent, 0.0);
            matrix[(agent, agent)] = 1.0;
        }
        let mut inverse = invert(matrix, context)?;
        self.fixed.iter().for_each(|&agent| inverse[(agent, agent)] = 0.0);
        Ok(inverse)
    }
}

/// Inverts a positive definite matrix. A large one goes by halves and their Schur complement, since nalgebra multiplies
/// many times faster than it factorises, and since the user can stop the job between the parts.
fn invert(matrix: DMatrix<f64>, context: &Context) -> Result<DMatrix<f64>> {
    context.check_stop()?;
    let size = matrix.nrows();
    if size <= LARGEST_BLOCK {
        let factors =
            matrix.cholesky().ok_or_else(|| Error::failure("the games do not settle the ratings"))?;
        return Ok(factors.inverse());
    }
    let half = size / 2;
    let link = matrix.view_range(half.., ..half);
    let first = invert(matrix.view_range(..half, ..half).into(), context)?;
    let carried = link * &first;
    let second = invert(matrix.view_range(half.., half..) - &carried * link.transpose(), context)?;
    let across = -(&second * &carried);

    let mut inverse = matrix;
    inverse.view_range_mut(..half, ..half).copy_from(&(first - carried.transpose() * &across));
    inverse.view_range_mut(half.., ..half).copy_from(&across);
    inverse.view_range_mut(..half, half..).tr_copy_from(&across);
    inverse.view_range_mut(half.., half..).copy_from(&second);
    Ok(inverse)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_that_is_inverted_by_halves_gives_the_identity() {
        let size = LARGEST_BLOCK + 31;
        let matrix = DMatrix::from_fn(size, size, |row, column| 1.0 / (1 + row.abs_diff(column)) as f64);
        let product = invert(matrix.clone(), &Context::default()).unwrap() * matrix;
        assert!(product.is_identity(1e-10));
    }
}
