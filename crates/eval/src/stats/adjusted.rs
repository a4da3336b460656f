//! A score less a control variate: luck, whose mean is exactly zero.

use parlour_report::Estimate;

use super::interval::unseen_factor;
use super::mean::Mean;
use super::pairs::Pairs;
use crate::luck::Luck;

/// Holds a weight near zero until several pairs have had luck to show for it.
const RIDGE: f64 = 0.25;

/// A score with some of the luck taken out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Adjusted {
    /// A's points a game.
    pub score: Estimate,
    /// The games that unpaired play would need for an interval as narrow, unless every pair scored alike.
    pub unpaired_games: Option<u64>,
}

/// Each pair's luck is weighted by a regression on the pairs before it. A weight fitted to the pair itself would
/// bias the score; one from the past cannot, as the luck has mean zero whatever came before.
#[derive(Clone, Debug, Default)]
pub(crate) struct Adjustment {
    pairs: f64,
    plain_sum: f64,
    /// One for each kind of luck.
    fits: [Regression; size_of::<Luck>() / size_of::<f32>()],
    adjusted: Mean,
}

/// The sums over the pairs so far that give one kind of luck its weight.
#[derive(Clone, Copy, Debug, Default)]
struct Regression {
    /// Of the luck's square.
    square: f64,
    /// Of the luck times the score's surprise.
    product: f64,
}

impl Adjustment {
    pub(crate) fn add(&mut self, score: f64, luck: Luck) {
        let surprise = score - (self.plain_sum + 0.5) / (self.pairs + 1.0);
        let mut adjusted = score;
        for (Regression { square, product }, luck) in self.fits.iter_mut().zip(luck.map(f64::from)) {
            adjusted -= luck * (*product / (*square + RIDGE)).max(0.0);
            *square += luck * luck;
            *product += luck * surprise;
        }
        self.pairs += 1.0;
        self.plain_sum += score;
        self.adjusted.add(adjusted);
    }

    /// The plain interval is moved and scaled, so it keeps its care for small and one-sided samples. Luck
    /// explains nothing about results that were not seen, so the room left for those does not shrink.
    pub(crate) fn apply(&self, pairs: &Pairs, game_variance: f64) -> Adjusted {
        let (plain, variance) = (pairs.score(), self.adjusted.variance());
        if pairs.variance() == 0.0 || variance == 0.0 {
            return Adjusted { score: plain, unpaired_games: None };
        }
        let scale = (variance / pairs.variance()).sqrt();
        let score = plain.map(|end| (self.adjusted.value() + scale * (end - plain.value)).clamp(0.0, 1.0));
        let seen = unseen_factor(self.pairs);
        let low = score.low().min(score.value * seen);
        let high = score.high().max(1.0 - (1.0 - score.value) * seen);
        let score = Estimate::new(score.value, low, high);
        Adjusted { score, unpaired_games: Some((self.pairs * game_variance / variance).round() as u64) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn luck_that_explains_every_loss_still_leaves_room_for_unseen_results() {
        let mut adjustment = Adjustment::default();
        for pair in 0..200 {
            let (score, luck) = if pair % 10 == 9 { (0.0, -9.0) } else { (1.0, 1.0) };
            adjustment.add(score, [luck, 0.0]);
        }
        let pairs = Pairs::new([20, 0, 0, 0, 180]).unwrap();
        let (plain, adjusted) = (pairs.score(), adjustment.apply(&pairs, 0.1).score);
        assert!(adjusted.high() - adjusted.low() < (plain.high() - plain.low()) / 2.0);
        let sweep = Pairs::new([0, 0, 0, 0, 200]).unwrap().score();
        assert!(adjusted.low() <= adjusted.value * sweep.low() + 1e-9, "{adjusted:?}");
    }
}
