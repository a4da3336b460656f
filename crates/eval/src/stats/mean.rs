//! The mean of independent numbers, such as the points of pairs.

use parlour_report::Estimate;

use super::interval::unseen_factor;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    count: f64,
    mean: f64,
    /// Of the numbers about their mean, kept as Welford does.
    squares: f64,
}

impl Mean {
    pub(crate) fn add(&mut self, number: f64) {
        self.count += 1.0;
        let step = number - self.mean;
        self.mean += step / self.count;
        self.squares += step * (number - self.mean);
    }

    pub(crate) fn value(&self) -> f64 {
        self.mean
    }

    pub(crate) fn variance(&self) -> f64 {
        self.squares / self.count
    }

    /// The mean with Student's interval, which always leaves room for an unseen number that is `scale` away.
    pub(crate) fn estimate(&self, scale: f64) -> Estimate {
        let [low, high] = Estimate::mean(self.mean, self.variance(), self.count).ends();
        let unseen = scale * (1.0 - unseen_factor(self.count));
        Estimate::new(self.mean, low.min(self.mean - unseen), high.max(self.mean + unseen))
    }
}
