//! What a net learns from.

use bytemuck::Pod;
use ndarray::{Array1, Array2};
use parlour_core::{Batch, Encode, Encoded, Encoding, InputSet, Inputs};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One turn, with the answers that the net should give.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// What the seat saw.
    pub inputs: InputSet<'a>,
    /// The features of its legal moves, an equal number for each.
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

/// Samples under one game's encoding, packed together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Samples {
    turns: Encoded,
    /// For each sample, the moves of all those up to and including it.
    move_ends: Vec<u32>,
    policy: Vec<f32>,
    values: Vec<f32>,
    words: usize,
    features_per_move: usize,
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
        let (encoding, first) = (game.encoding(), self.turns.inputs.len());
        self.turns.inputs.resize(first + encoding.words(), 0);
        game.encode(
            view,
            moves,
            &mut Inputs::cleared(&mut self.turns.inputs[first..]),
            &mut self.turns.features,
        );
        self.policy.extend(policy);
        self.move_ends.push(self.policy.len() as u32);
        self.values.push(value);
        (self.words, self.features_per_move) = (encoding.words(), encoding.features_per_move);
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
        let (inputs, features) =
            (join(&parts, |part| &part.turns.inputs), join(&parts, |part| &part.turns.features));
        let (turns, policy) = (Encoded { inputs, features }, join(&parts, |part| &part.policy));
        Self { turns, move_ends, policy, values, words, features_per_move }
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
            inputs: InputSet(&self.turns.inputs[index * self.words..][..self.words]),
            features: &self.turns.features[first * self.features_per_move..end * self.features_per_move],
            policy: &self.policy[first..end],
            value: self.values[index],
        }
    }
}

/// An array stored as its little-endian bytes, which is many times faster than number by number.
struct Packed<T>(T);

fn swap_if_big_endian<T: Pod>(numbers: &mut [T]) {
    if cfg!(target_endian = "big") {
        bytemuck::cast_slice_mut::<T, u8>(numbers).chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
}

impl<T: Pod> Serialize for Packed<&Vec<T>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut numbers = self.0.clone();
        swap_if_big_endian(&mut numbers);
        serializer.serialize_bytes(bytemuck::cast_slice(&numbers))
    }
}

impl<'de, T: Pod> Deserialize<'de> for Packed<Vec<T>> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut numbers = bytemuck::pod_collect_to_vec(<&[u8]>::deserialize(deserializer)?);
        swap_if_big_endian(&mut numbers);
        Ok(Self(numbers))
    }
}

impl Serialize for Samples {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { turns: Encoded { inputs, features }, move_ends, policy, values, words, features_per_move } =
            self;
        let arrays = (Packed(inputs), Packed(features), Packed(move_ends), Packed(policy), Packed(values));
        (words, features_per_move, arrays).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Samples {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (words, features_per_move, arrays) = Deserialize::deserialize(deserializer)?;
        let (Packed(inputs), Packed(features), Packed(move_ends), Packed(policy), Packed(values)) = arrays;
        Ok(Self { turns: Encoded { inputs, features }, move_ends, policy, values, words, features_per_move })
    }
}

/// Samples as a checkpoint of format 1 holds them.
#[derive(Deserialize)]
pub struct SamplesFormat1 {
    /// The inputs, first move, number of moves and value of each.
    entries: Vec<([u64; 8], u32, u32, f32)>,
    features: Vec<u16>,
    policy: Vec<f32>,
    features_per_move: usize,
}

impl From<SamplesFormat1> for Samples {
    fn from(SamplesFormat1 { entries, features, policy, features_per_move }: SamplesFormat1) -> Self {
        Self {
            turns: Encoded { inputs: entries.iter().flat_map(|entry| entry.0).collect(), features },
            move_ends: entries.iter().map(|(_, first, moves, _)| first + moves).collect(),
            policy,
            values: entries.iter().map(|entry| entry.3).collect(),
            words: 8,
            features_per_move,
        }
    }
}
