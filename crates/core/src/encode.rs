//! How a net sees a game.

use crate::random::Rng;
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

/// The position after one move, as a list of the inputs that are on. One that is listed twice counts twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Afterstate {
    /// The inputs, and in the last place how many there are.
    pub words: [u16; Self::WORDS],
}

impl Afterstate {
    /// Its size when it is stored.
    pub const WORDS: usize = 72;
    /// The most inputs that can be on.
    pub const MAX_ON: usize = Self::WORDS - 2;
    /// With no input on.
    pub const EMPTY: Self = Self { words: [0; Self::WORDS] };

    /// Lists an input.
    ///
    /// # Panics
    /// May do so past [`MAX_ON`](Self::MAX_ON).
    #[inline(always)]
    pub fn add(&mut self, input: u32) {
        self.add_if(true, input);
    }

    /// Lists an input if it `is_on`, without a branch that cannot be predicted.
    #[inline(always)]
    pub fn add_if(&mut self, is_on: bool, input: u32) {
        let [inputs @ .., length] = &mut self.words;
        inputs[usize::from(*length)] = input as u16;
        *length += u16::from(is_on);
    }

    /// The inputs that are on.
    #[inline(always)]
    pub fn inputs(&self) -> &[u16] {
        let [inputs @ .., length] = &self.words;
        &inputs[..usize::from(*length)]
    }
}

/// A way of turning or renaming a game that changes nothing in its play, such as a mirror.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// What each input becomes.
    pub inputs: Vec<usize>,
    /// What each move feature becomes.
    pub features: Vec<usize>,
}

impl Symmetry {
    /// Refuses one that does not rearrange the inputs and features of `encoding`.
    pub fn check(&self, encoding: Encoding) -> Result<()> {
        let rearranges = |images: &[usize], size: usize| {
            let mut sorted = images.to_vec();
            sorted.sort_unstable();
            sorted.into_iter().eq(0..size)
        };
        if rearranges(&self.inputs, encoding.inputs) && rearranges(&self.features, encoding.move_features) {
            return Ok(());
        }
        Err(Error::failure("a symmetry must list every input and every move feature once"))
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

    /// The number of inputs of an [`Afterstate`], if the game can describe those. It is at most
    /// [`MAX_INPUTS`](Encoding::MAX_INPUTS).
    fn afterstate_inputs(&self) -> Option<usize> {
        None
    }

    /// Tells `found` what the seat to move will know after each of `moves`. A net that looks at these judges each move
    /// by itself, which costs more and can be learnt from far fewer games.
    fn afterstates(&self, _view: &Self::View, _moves: &[Self::Move], _found: impl FnMut(&Afterstate)) {}

    /// The game's symmetries, apart from the one that changes nothing. Training learns each turn in their images too.
    fn symmetries(&self) -> Vec<Symmetry> {
        Vec::new()
    }

    /// This game with random options, if its afterstates tell a net those, so that one net can learn them all.
    fn with_any_rules(&self, _rng: &mut Rng) -> Option<Self> {
        None
    }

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
