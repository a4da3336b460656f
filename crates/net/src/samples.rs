//! What a net learns from.

use parlour_core::{Encode, Inputs};
use serde::{Deserialize, Serialize};

/// One turn, with the answers that the net should give.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// What the seat saw.
    pub inputs: Inputs,
    /// The features of its legal moves, an equal number for each.
    pub features: &'a [u16],
    /// The target chance of each legal move.
    pub policy: &'a [f32],
    /// The target value, from -1 to 1.
    pub value: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    inputs: [u64; Inputs::MAX / 64],
    first_move: u32,
    moves: u32,
    value: f32,
}

/// Samples under one game's encoding, packed together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    entries: Vec<Entry>,
    features: Vec<u16>,
    policy: Vec<f32>,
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
        let inputs = game.encode(view, moves, &mut self.features).0;
        self.entries.push(Entry {
            inputs,
            first_move: self.policy.len() as u32,
            moves: moves.len() as u32,
            value,
        });
        self.policy.extend(policy);
        self.features_per_move = G::FEATURES_PER_MOVE;
    }

    /// All of `parts` in order, in no more memory than they need.
    pub fn joined<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let total = |length: fn(&Self) -> usize| parts.clone().map(length).sum();
        let mut all = Self {
            entries: Vec::with_capacity(total(Self::len)),
            features: Vec::with_capacity(total(|part| part.features.len())),
            policy: Vec::with_capacity(total(|part| part.policy.len())),
            features_per_move: parts.clone().map(|part| part.features_per_move).max().unwrap_or(0),
        };
        for part in parts {
            let shift = all.policy.len() as u32;
            all.entries.extend(
                part.entries.iter().map(|entry| Entry { first_move: entry.first_move + shift, ..*entry }),
            );
            all.features.extend(&part.features);
            all.policy.extend(&part.policy);
        }
        all
    }

    /// Changes the target value of sample `index`.
    pub fn set_value(&mut self, index: usize, value: f32) {
        self.entries[index].value = value;
    }

    /// The number of samples.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Sample `index`, which must be below [`len`](Self::len).
    #[inline]
    pub fn get(&self, index: usize) -> Sample<'_> {
        let entry = &self.entries[index];
        let (first, end) = (entry.first_move as usize, (entry.first_move + entry.moves) as usize);
        let features = &self.features[first * self.features_per_move..end * self.features_per_move];
        Sample {
            inputs: Inputs(entry.inputs),
            features,
            policy: &self.policy[first..end],
            value: entry.value,
        }
    }
}
