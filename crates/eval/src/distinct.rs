//! Counting different games in bounded memory.

use std::collections::HashSet;

/// The most fingerprints that are held, in about 18 MB.
const MAX_HELD: usize = 1_000_000;

/// Exact until it is full. Then it holds only one fingerprint in two, in four, and so on, and the count has a
/// standard error under 0.15%.
#[derive(Clone, Debug, Default)]
pub(crate) struct Distinct {
    held: HashSet<u64>,
    halvings: u32,
}

impl Distinct {
    pub(crate) fn add(&mut self, fingerprint: u64) {
        if fingerprint.leading_zeros() >= self.halvings {
            self.held.insert(fingerprint);
        }
        if self.held.len() > MAX_HELD {
            self.halvings += 1;
            // Removing in place would leave tombstones, and the table would double.
            let kept: Vec<_> =
                self.held.drain().filter(|held| held.leading_zeros() >= self.halvings).collect();
            self.held.extend(kept);
        }
    }

    pub(crate) fn count(&self) -> u64 {
        (self.held.len() as u64) << self.halvings
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.halvings == 0
    }
}

#[cfg(test)]
mod tests {
    use parlour_core::random::mix;

    use super::*;

    #[test]
    fn the_count_is_exact_until_the_set_is_full_and_close_afterwards() {
        let mut distinct = Distinct::default();
        (0..5000).for_each(|number| distinct.add(mix(number % 1234)));
        assert_eq!((distinct.count(), distinct.is_exact()), (1234, true));
        (0..2_200_000).for_each(|number| distinct.add(mix(number)));
        assert!(!distinct.is_exact() && distinct.held.len() <= MAX_HELD);
        assert!(distinct.count().abs_diff(2_200_000) < 11_000, "{}", distinct.count());
    }
}
