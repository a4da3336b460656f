//! The mean of independent numbers, such as the points of pairs.

use super::estimate::Estimate;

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

    /// The mean with Student's interval, if there is a number.
    pub(crate) fn estimate(&self) -> Option<Estimate> {
        let [low, high] = parlour_report::Estimate::mean(self.mean, self.variance(), self.count).interval?;
        (self.count > 0.0).then_some(Estimate { value: self.mean, low, high })
    }
}
