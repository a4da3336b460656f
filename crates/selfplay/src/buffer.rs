//! The replay buffer: the samples of the latest rounds.

use std::collections::VecDeque;

use parlour_core::random::{Rng, below};
use parlour_net::{Sample, Samples};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Buffer {
    rounds: VecDeque<Samples>,
}

impl FromIterator<Samples> for Buffer {
    fn from_iter<I: IntoIterator<Item = Samples>>(rounds: I) -> Self {
        Self { rounds: rounds.into_iter().collect() }
    }
}

impl Buffer {
    /// Adds a round, and drops the oldest ones beyond `capacity` samples. The newest always stays.
    pub fn push(&mut self, round: Samples, capacity: usize) {
        if !round.is_empty() {
            self.rounds.push_back(round);
        }
        let mut held: usize = self.rounds.iter().map(Samples::len).sum();
        while held > capacity && self.rounds.len() > 1 {
            held -= self.rounds.pop_front().map_or(0, |oldest| oldest.len());
        }
    }

    /// A source of uniformly drawn samples, from a buffer that is not empty.
    pub fn drawer<'a>(&'a self) -> impl Fn(&mut Rng) -> Sample<'a> + Sync {
        let mut held = 0;
        let starts: Vec<_> = self
            .rounds
            .iter()
            .map(|round| {
                held += round.len();
                held - round.len()
            })
            .collect();
        move |rng| {
            let index = below(rng, held);
            let round = starts.partition_point(|&start| start <= index) - 1;
            self.rounds[round].get(index - starts[round])
        }
    }
}

#[cfg(test)]
mod tests {
    use parlour_core::draughts::{Draughts, State};
    use parlour_core::{Game, random};

    use super::*;

    #[test]
    fn only_the_latest_rounds_are_kept_and_all_of_those_are_drawn() {
        let (mut buffer, state) = (Buffer::default(), State::default());
        for round in 0..10_u8 {
            let mut samples = Samples::default();
            for _ in 0..4 {
                samples.push(
                    &Draughts::English,
                    &state,
                    &Draughts::English.moves(&state)[..1],
                    &[1.0],
                    round.into(),
                );
            }
            buffer.push(samples, 13);
        }
        let (draw, mut rng) = (buffer.drawer(), random::stream(0, 0, 0));
        let drawn: std::collections::BTreeSet<_> = (0..200).map(|_| draw(&mut rng).value as u8).collect();
        assert_eq!(Vec::from_iter(drawn), [7, 8, 9]);
    }
}
