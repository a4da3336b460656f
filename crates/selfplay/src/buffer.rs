//! The replay buffer: the samples of the latest rounds.
//!
//! Each round's samples are drawn in turn. Drawn at random, some would come up twice and others never, which doubles
//! the noise of samples that are learnt from once.

use std::collections::VecDeque;
use std::ops::Range;

use parlour_net::{Sample, Samples};
use serde::{Deserialize, Serialize};

/// 2^32 over the golden ratio, whose multiples spread evenly. It is a prime, so they also reach every sample of a round.
const STRIDE: u64 = 2_654_435_761;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Buffer {
    rounds: VecDeque<Samples>,
    /// The draws so far from each round.
    draws: VecDeque<u64>,
}

/// Where a sample is in a buffer.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    round: u32,
    sample: u32,
}

impl FromIterator<Samples> for Buffer {
    fn from_iter<I: IntoIterator<Item = Samples>>(rounds: I) -> Self {
        let rounds: VecDeque<_> = rounds.into_iter().collect();
        Self { draws: vec![0; rounds.len()].into(), rounds }
    }
}

impl Buffer {
    /// Adds a round, and drops the oldest ones beyond `capacity` samples. The newest always stays.
    pub fn push(&mut self, round: Samples, capacity: usize) {
        if !round.is_empty() {
            self.rounds.push_back(round);
            self.draws.push_back(0);
        }
        let mut held: usize = self.rounds.iter().map(Samples::len).sum();
        while held > capacity && self.rounds.len() > 1 {
            held -= self.rounds.pop_front().map_or(0, |oldest| oldest.len());
            self.draws.pop_front();
        }
    }

    /// The samples that the draws with these `numbers` give. The buffer must not be empty, unless they are.
    pub fn draw(&self, numbers: Range<u64>) -> Vec<Place> {
        let mut held = 0;
        let ends = self.rounds.iter().map(|round| {
            held += round.len() as u64;
            held
        });
        let (ends, mut draws) = (Vec::from_iter(ends), Vec::from(self.draws.clone()));
        let place = |number: u64| {
            let index = (u64::from(number.wrapping_mul(STRIDE) as u32) * held) >> 32;
            let round = ends.partition_point(|&end| end <= index);
            draws[round] += 1;
            let sample = draws[round] * STRIDE % self.rounds[round].len() as u64;
            Place { round: round as u32, sample: sample as u32 }
        };
        numbers.map(place).collect()
    }

    /// Notes that the samples at these `places` have been learnt from, so that others come next.
    pub fn pass(&mut self, places: &[Place]) {
        places.iter().for_each(|place| self.draws[place.round as usize] += 1);
    }

    #[inline]
    pub fn get(&self, Place { round, sample }: Place) -> Sample<'_> {
        self.rounds[round as usize].get(sample as usize)
    }
}

#[cfg(test)]
mod tests {
    use parlour_core::Game;
    use parlour_core::draughts::{Draughts, State};

    use super::*;

    #[test]
    fn only_the_latest_rounds_are_kept_and_their_samples_are_drawn_in_turn() {
        let (mut buffer, game, state) = (Buffer::default(), Draughts::English, State::default());
        for round in 0..5_u8 {
            let mut samples = Samples::default();
            for sample in 0..40 {
                samples.push(&game, &state, &game.moves(&state)[..1], &[1.0], (40 * round + sample).into());
            }
            buffer.push(samples, 130);
        }
        let mut times = [0; 200];
        for first in (0..600).step_by(20) {
            let places = buffer.draw(first..first + 20);
            places.iter().for_each(|&place| times[buffer.get(place).value as usize] += 1);
            buffer.pass(&places);
        }
        assert_eq!(times[..80], [0; 80]);
        assert!(times[80..].iter().all(|times| (4..=6).contains(times)), "{times:?}");
    }
}
