//! How a net sees a game.

use crate::{Game, Seat, ones};

/// Which of a net's first 512 inputs are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inputs(pub [u64; Inputs::MAX / 64]);

impl Inputs {
    /// The inputs that this set holds. A game with more gives the rest by [`Encode::extra_inputs`].
    pub const MAX: usize = 512;
    /// Another name for [`Inputs::MAX`].
    pub const MOST: usize = Self::MAX;

    /// Turns an input on.
    #[inline(always)]
    pub fn set(&mut self, input: usize) {
        self.0[input / 64] |= 1 << (input % 64);
    }

    /// The inputs that are on, lowest first.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (0..).step_by(64).zip(self.0).flat_map(|(base, word)| ones(word).map(move |bit| base + bit as usize))
    }
}

impl AsRef<[u64]> for Inputs {
    #[inline(always)]
    fn as_ref(&self) -> &[u64] {
        &self.0
    }
}

/// A game that a net can learn. Stored weights depend on an encoding, so a released one never changes.
pub trait Encode: Game {
    /// The number of inputs, at most 16,384.
    const INPUTS: usize;
    /// The number of features that moves can have. The net learns a row of weights for each.
    const MOVE_FEATURES: usize;
    /// How many of them describe each move.
    const FEATURES_PER_MOVE: usize = 1;

    /// The inputs for the view of the seat to move. Appends the features of each of `moves` to `features`.
    fn encode(&self, view: &Self::View, moves: &[Self::Move], features: &mut Vec<u16>) -> Inputs;

    /// The inputs from [`Inputs::MAX`] up to [`INPUTS`](Self::INPUTS) that are on, for a game that has so many.
    fn extra_inputs(&self, _view: &Self::View) -> impl Iterator<Item = usize> {
        std::iter::empty()
    }

    /// The plies since the game last made progress. Self-play gives up on a game that stalls.
    fn quiet_plies(&self, _state: &Self::State) -> usize {
        0
    }

    /// The seat that is ahead in a game that has stalled, if one is. Self-play credits its side with part of a win.
    fn leader(&self, _state: &Self::State) -> Option<Seat> {
        None
    }
}
