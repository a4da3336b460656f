//! How a net sees a game.

use crate::{Game, Seat, ones};

/// The inputs of a net that are on. All others are off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inputs(pub [u64; Inputs::MAX / 64]);

impl Inputs {
    /// The most inputs that a game can have.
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

/// A game that a net can learn. Stored weights depend on an encoding, so a released one never changes.
pub trait Encode: Game {
    /// The number of inputs, at most [`Inputs::MAX`].
    const INPUTS: usize;
    /// The number of features that moves can have. The net learns a row of weights for each.
    const MOVE_FEATURES: usize;
    /// How many of them describe each move.
    const FEATURES_PER_MOVE: usize = 1;

    /// The inputs for the view of the seat to move. Appends the features of each of `moves` to `features`.
    fn encode(&self, view: &Self::View, moves: &[Self::Move], features: &mut Vec<u16>) -> Inputs;

    /// The plies since the game last made progress. Self-play gives up on a game that stalls.
    fn quiet_plies(&self, _state: &Self::State) -> usize {
        0
    }

    /// The seat that is ahead in a game that has stalled, if one is. Self-play credits its side with part of a win.
    fn leader(&self, _state: &Self::State) -> Option<Seat> {
        None
    }
}
