//! How a net sees a game.

use crate::{Error, Game, Result, Seat, ones};

/// The sizes of what a net is told of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// The number of inputs, at most [`MAX_INPUTS`](Self::MAX_INPUTS).
    pub inputs: usize,
    /// The number of features that moves can have. The net learns a row of weights for each.
    pub move_features: usize,
    /// How many of them describe each move.
    pub features_per_move: usize,
}

impl Encoding {
    /// The most inputs.
    pub const MAX_INPUTS: usize = 16_384;
    /// The most move features.
    pub const MAX_MOVE_FEATURES: usize = u16::MAX as usize;

    /// The 64-bit words that hold one turn's inputs.
    #[inline(always)]
    pub fn words(self) -> usize {
        self.inputs.div_ceil(64)
    }

    /// Refuses sizes that a net cannot have.
    pub fn check(self) -> Result<()> {
        for (name, size, limit) in [
            ("inputs", self.inputs, Self::MAX_INPUTS),
            ("move_features", self.move_features, Self::MAX_MOVE_FEATURES),
            ("features_per_move", self.features_per_move, Self::MAX_MOVE_FEATURES),
        ] {
            if !(1..=limit).contains(&size) {
                return Err(Error::failure(format!(
                    "a game's `{name}` must be from 1 to {limit}, not {size}"
                )));
            }
        }
        Ok(())
    }
}

/// The inputs of one turn, for a game to turn on.
pub struct Inputs<'a>(&'a mut [u64]);

impl<'a> Inputs<'a> {
    /// Turns off every bit of `words`, which are to hold the inputs.
    #[inline(always)]
    pub fn cleared(words: &'a mut [u64]) -> Self {
        words.fill(0);
        Self(words)
    }

    /// Turns an input on. It must be below [`Encoding::inputs`].
    #[inline(always)]
    pub fn set(&mut self, input: usize) {
        self.0[input / 64] |= 1 << (input % 64);
    }

    /// Turns on the input `first + i` for each bit `i` of `bits`, which is faster than one by one.
    #[inline(always)]
    pub fn set_bits(&mut self, first: usize, bits: u64) {
        let placed = u128::from(bits) << (first % 64);
        self.0[first / 64] |= placed as u64;
        if let Some(next) = self.0.get_mut(first / 64 + 1) {
            *next |= (placed >> 64) as u64;
        }
    }
}

/// The inputs that are on, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputSet<'a>(pub &'a [u64]);

impl InputSet<'_> {
    /// Their numbers, lowest first.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate();
        words.flat_map(|(at, &word)| ones(word).map(move |bit| at * 64 + bit as usize))
    }
}

/// One turn as a net sees it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Encoded {
    /// The bits of its inputs.
    pub inputs: Vec<u64>,
    /// The features of each move in turn.
    pub features: Vec<u16>,
}

impl Encoded {
    /// The turn of the seat whose `view` it is, with its `moves`.
    pub fn new<G: Encode>(game: &G, view: &G::View, moves: &[G::Move]) -> Self {
        let mut turn = Self::default();
        turn.replace(game, view, moves);
        turn
    }

    /// Becomes another turn, in the same memory.
    #[inline(always)]
    pub fn replace<G: Encode>(&mut self, game: &G, view: &G::View, moves: &[G::Move]) {
        let words = game.encoding().words();
        if self.inputs.len() != words {
            self.inputs = vec![0; words];
        }
        self.features.clear();
        game.encode(view, moves, &mut Inputs::cleared(&mut self.inputs[..words]), &mut self.features);
    }

    /// Its inputs and features, as a [`Batch`](crate::Batch) takes them.
    pub fn parts(&self) -> (InputSet<'_>, &[u16]) {
        (InputSet(&self.inputs), &self.features)
    }
}

/// A game that a net can learn. Stored weights depend on an encoding, so a released one never changes.
pub trait Encode: Game {
    /// The sizes of its inputs and features, which may depend on the game's options.
    fn encoding(&self) -> Encoding;

    /// Turns on the `inputs` for the view of the seat to move, and appends the features of each of `moves`.
    fn encode(
        &self,
        view: &Self::View,
        moves: &[Self::Move],
        inputs: &mut Inputs<'_>,
        features: &mut Vec<u16>,
    );

    /// Why a net that learnt `trained`, which is this game with other options, would misread this one's inputs.
    fn misreading(&self, _trained: &str) -> Option<String> {
        None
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
