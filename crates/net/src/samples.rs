//! What a net learns from.

use multiversion::multiversion;
use ndarray::{Array1, Array2};
use parlour_core::{Afterstate, Batch, Encode, Encoding, InputSet, Inputs, Symmetry};
use serde::{Deserialize, Serialize};

/// One turn, with the answers that the net should give.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// What the seat saw, unless the sample is of afterstates.
    pub inputs: InputSet<'a>,
    /// The features of its legal moves, an equal number for each, or else the words of their afterstates.
    pub features: &'a [u16],
    /// The target chance of each legal move.
    pub policy: &'a [f32],
    /// The target value, from -1 to 1.
    pub value: f32,
}

/// Samples as arrays, for a trainer outside parlour.
#[derive(Clone, Debug)]
pub struct SampleArrays {
    /// What the seats saw.
    pub turns: Batch,
    /// By turn and move: the target chance, which is 0 for the padding.
    pub policy: Array2<f32>,
    /// By turn: the target value.
    pub values: Array1<f32>,
}

/// Samples under one game's encoding, packed together. Their inputs are bits and their moves have no padding, so that a
/// sample takes about 100 bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    /// The words of `inputs` that each sample has.
    pub(crate) words: usize,
    pub(crate) features_per_move: usize,
    #[serde(with = "as_bytes")]
    pub(crate) inputs: Vec<u64>,
    #[serde(with = "as_bytes")]
    pub(crate) features: Vec<u16>,
    /// For each sample, the moves of all those up to and including it.
    #[serde(with = "as_bytes")]
    pub(crate) move_ends: Vec<u32>,
    #[serde(with = "as_bytes")]
    pub(crate) policy: Vec<f32>,
    #[serde(with = "as_bytes")]
    pub(crate) values: Vec<f32>,
}

impl Samples {
    /// Adds a turn, with a target chance for each of `moves`.
    pub fn push<G: Encode>(
        &mut self,
        game: &G,
        view: &G::View,
        moves: &[G::Move],
        policy: &[f32],
        value: f32,
    ) {
        let (encoding, first) = (game.encoding(), self.inputs.len());
        self.inputs.resize(first + encoding.words(), 0);
        game.encode(view, moves, &mut Inputs::cleared(&mut self.inputs[first..]), &mut self.features);
        (self.words, self.features_per_move) = (encoding.words(), encoding.features_per_move);
        self.push_targets(policy, value);
    }

    /// The same for a net that looks at afterstates.
    pub fn push_afterstates<G: Encode>(
        &mut self,
        game: &G,
        view: &G::View,
        moves: &[G::Move],
        policy: &[f32],
        value: f32,
    ) {
        let mut afterstates = Vec::with_capacity(moves.len());
        describe(game, view, moves, &mut afterstates);
        afterstates.iter().for_each(|afterstate| self.features.extend(afterstate.words));
        self.features_per_move = Afterstate::WORDS;
        self.push_targets(policy, value);
    }

    fn push_targets(&mut self, policy: &[f32], value: f32) {
        self.policy.extend(policy);
        self.move_ends.push(self.policy.len() as u32);
        self.values.push(value);
    }

    /// All of `parts` in order, in no more memory than they need.
    pub fn joined<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        fn join<T: Copy>(parts: &[&Samples], array: fn(&Samples) -> &[T]) -> Vec<T> {
            parts.iter().map(|part| array(part)).collect::<Vec<_>>().concat()
        }
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        let Some(&&Self { words, features_per_move, .. }) = parts.first() else { return Self::default() };
        let values = join(&parts, |part| &part.values);
        let mut move_ends = Vec::with_capacity(values.len());
        for part in &parts {
            let earlier = move_ends.last().copied().unwrap_or(0);
            move_ends.extend(part.move_ends.iter().map(|end| earlier + end));
        }
        Self {
            words,
            features_per_move,
            inputs: join(&parts, |part| &part.inputs),
            features: join(&parts, |part| &part.features),
            move_ends,
            policy: join(&parts, |part| &part.policy),
            values,
        }
    }

    /// Each sample under one of `symmetries`, which take turns.
    pub fn images(&self, symmetries: &[Symmetry]) -> Self {
        let mut images = Self { features: Vec::with_capacity(self.features.len()), ..self.clone() };
        let turns = images.inputs.chunks_mut(self.words.max(1)).zip(symmetries.iter().cycle());
        for (index, (words, symmetry)) in turns.enumerate() {
            let (sample, mut inputs) = (self.get(index), Inputs::cleared(words));
            sample.inputs.iter().for_each(|input| inputs.set(symmetry.inputs[input]));
            let image = |&feature: &u16| symmetry.features[usize::from(feature)] as u16;
            images.features.extend(sample.features.iter().map(image));
        }
        images
    }

    /// The samples unpacked. They must be those of a game with this `encoding`.
    pub fn to_arrays(&self, encoding: Encoding) -> SampleArrays {
        let samples = (0..self.len()).map(|index| self.get(index));
        let turns = Batch::new(encoding, samples.map(|sample| (sample.inputs, sample.features)));
        let target = |(turn, choice)| self.get(turn).policy.get(choice).copied().unwrap_or(0.0);
        let policy = Array2::from_shape_fn(turns.legal.dim(), target);
        SampleArrays { turns, policy, values: self.values.clone().into() }
    }

    /// Changes the target value of sample `index`.
    pub fn set_value(&mut self, index: usize, value: f32) {
        self.values[index] = value;
    }

    /// The number of samples.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Sample `index`, which must be below [`len`](Self::len).
    #[inline]
    pub fn get(&self, index: usize) -> Sample<'_> {
        let first = index.checked_sub(1).map_or(0, |before| self.move_ends[before] as usize);
        let end = self.move_ends[index] as usize;
        Sample {
            inputs: InputSet(&self.inputs[index * self.words..][..self.words]),
            features: &self.features[first * self.features_per_move..end * self.features_per_move],
            policy: &self.policy[first..end],
            value: self.values[index],
        }
    }
}

/// Stores an array as its little-endian bytes, which is many times faster than number by number.
mod as_bytes {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serializer};

    fn swap_if_big_endian<T: Pod>(numbers: &mut [T]) {
        if cfg!(target_endian = "big") {
            bytemuck::cast_slice_mut::<T, u8>(numbers).chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
        }
    }

    pub fn serialize<T: Pod, S: Serializer>(numbers: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        let mut numbers = numbers.to_vec();
        swap_if_big_endian(&mut numbers);
        serializer.serialize_bytes(bytemuck::cast_slice(&numbers))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        let mut numbers = bytemuck::pod_collect_to_vec(<&[u8]>::deserialize(deserializer)?);
        swap_if_big_endian(&mut numbers);
        Ok(numbers)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(crate) fn describe<G: Encode>(
    game: &G,
    view: &G::View,
    moves: &[G::Move],
    afterstates: &mut Vec<Afterstate>,
) {
    afterstates.clear();
    game.afterstates(view, moves, |found| afterstates.push(*found));
}
