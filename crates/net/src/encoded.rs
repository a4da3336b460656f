//! A turn as a net sees it, however many inputs its game has.

use parlour_core::{Encode, Inputs, ones};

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

impl AsRef<[u64]> for InputSet<'_> {
    #[inline(always)]
    fn as_ref(&self) -> &[u64] {
        self.0
    }
}

/// Turns of one game, encoded end to end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Encoded {
    /// For each turn, the bits of its inputs in `G::INPUTS.div_ceil(64)` words.
    pub inputs: Vec<u64>,
    /// The features of the turns' moves.
    pub features: Vec<u16>,
}

impl Encoded {
    /// Appends a turn.
    #[inline(always)]
    pub fn push<G: Encode>(&mut self, game: &G, view: &G::View, moves: &[G::Move]) {
        let (first, words) = (self.inputs.len(), G::INPUTS.div_ceil(64));
        let inputs = game.encode(view, moves, &mut self.features);
        self.inputs.extend_from_slice(&inputs.0[..words.min(inputs.0.len())]);
        if G::INPUTS > Inputs::MAX {
            self.inputs.resize(first + words, 0);
            game.extra_inputs(view).for_each(|input| self.inputs[first + input / 64] |= 1 << (input % 64));
        }
    }

    /// Removes every turn.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.inputs.clear();
        self.features.clear();
    }
}
