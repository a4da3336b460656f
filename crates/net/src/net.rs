//! A net's shape and weights.

use parlour_core::random::{self, Rng};
use parlour_core::{Encode, Error, Game, Inputs, Result};
use serde::{Deserialize, Serialize};

/// Hidden units are clipped to between 0 and this, so that they fit inference in 16-bit integers.
pub(crate) const CEILING: f32 = 4.0;
/// The slope of a head unit below 0. With none, half of them die early and never come back.
pub(crate) const LEAK: f32 = 0.125;
/// The largest size of a weight that those integers can hold.
pub(crate) const LARGEST_WEIGHT: f32 = 31.0;

/// The sizes of a net's layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// The game's inputs.
    pub inputs: usize,
    /// The units of the hidden layer, at most [`Shape::MAX_HIDDEN`].
    pub hidden: usize,
    /// The units of the value head, at most [`Shape::MAX_HEAD`].
    pub head: usize,
    /// The game's move features.
    pub move_features: usize,
}

impl Shape {
    /// The widest hidden layer.
    pub const MAX_HIDDEN: usize = 1024;
    /// The widest value head.
    pub const MAX_HEAD: usize = 128;
    /// Another name for [`Shape::MAX_HIDDEN`].
    pub const MOST_HIDDEN: usize = Self::MAX_HIDDEN;
    /// Another name for [`Shape::MAX_HEAD`].
    pub const MOST_HEAD: usize = Self::MAX_HEAD;

    /// The shape of a net for the game `G`.
    pub fn of<G: Encode>(hidden: usize, head: usize) -> Self {
        Self { inputs: G::INPUTS, hidden, head, move_features: G::MOVE_FEATURES }
    }

    /// The name and dimensions of each tensor, in the order of [`Tensors`].
    pub(crate) fn tensors(&self) -> [(&'static str, Vec<usize>); 8] {
        [
            ("hidden.weight", vec![self.inputs, self.hidden]),
            ("hidden.bias", vec![self.hidden]),
            ("head.weight", vec![self.head, self.hidden]),
            ("head.bias", vec![self.head]),
            ("value.weight", vec![self.head]),
            ("value.bias", vec![1]),
            ("policy.weight", vec![self.move_features, self.hidden]),
            ("policy.bias", vec![self.move_features]),
        ]
    }

    pub(crate) fn sizes(&self) -> [usize; 8] {
        self.tensors().map(|(_, dimensions)| dimensions.iter().product())
    }

    pub(crate) fn is_within_limits(&self) -> bool {
        (1..=Inputs::MAX).contains(&self.inputs)
            && (1..=Self::MAX_HIDDEN).contains(&self.hidden)
            && (1..=Self::MAX_HEAD).contains(&self.head)
            && (1..=usize::from(u16::MAX)).contains(&self.move_features)
    }

    pub(crate) fn split<'a>(&self, mut weights: &'a [f32]) -> Tensors<&'a [f32]> {
        Tensors::from(self.sizes().map(|size| weights.split_off(..size).unwrap_or_default()))
    }

    pub(crate) fn split_mut<'a>(&self, mut weights: &'a mut [f32]) -> Tensors<&'a mut [f32]> {
        Tensors::from(self.sizes().map(|size| weights.split_off_mut(..size).unwrap_or_default()))
    }
}

/// The tensors of a net, or of its gradient.
pub(crate) struct Tensors<T> {
    pub hidden: T,
    pub hidden_bias: T,
    pub head: T,
    pub head_bias: T,
    pub value: T,
    pub value_bias: T,
    pub policy: T,
    pub policy_bias: T,
}

impl<T> From<[T; 8]> for Tensors<T> {
    fn from([hidden, hidden_bias, head, head_bias, value, value_bias, policy, policy_bias]: [T; 8]) -> Self {
        Self { hidden, hidden_bias, head, head_bias, value, value_bias, policy, policy_bias }
    }
}

/// How a net came to be, as its file records it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Origin {
    /// The game that it plays, by name.
    pub game: String,
    /// The seed of the run that trained it.
    pub seed: u64,
    /// The games of self-play behind it.
    pub games: u64,
    /// That run's settings.
    pub settings: serde_json::Map<String, serde_json::Value>,
}

/// A net as it is trained and stored. [`QuantisedNet`](crate::QuantisedNet) is the form that plays.
#[derive(Clone, Debug, PartialEq)]
pub struct Net {
    /// How it came to be.
    pub origin: Origin,
    pub(crate) shape: Shape,
    pub(crate) weights: Vec<f32>,
}

impl Net {
    /// A net that knows nothing: it values every position near 0, and likes every move equally.
    ///
    /// # Panics
    /// If the shape is past the limits.
    pub fn random(game: &impl Game, shape: Shape, rng: &mut Rng) -> Self {
        assert!(shape.is_within_limits(), "{shape:?} is past the limits of a net");
        let mut weights = vec![0.0; shape.sizes().iter().sum()];
        let tensors = shape.split_mut(&mut weights);
        tensors.hidden_bias.fill(0.1);
        let head_spread = (3.0 / shape.hidden as f32).sqrt();
        for (tensor, spread) in [(tensors.hidden, 0.15), (tensors.head, head_spread), (tensors.value, 0.2)] {
            tensor.iter_mut().for_each(|weight| *weight = spread * (2.0 * random::unit(rng) - 1.0));
        }
        Self { origin: Origin { game: game.to_string(), ..Origin::default() }, shape, weights }
    }

    /// The sizes of its layers.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Refuses a net that cannot play `game`. One that was trained under other options of the same game can.
    pub fn check_game<G: Encode>(&self, game: &G) -> Result<()> {
        let (name, trained) = (game.to_string(), parlour_core::text::quote(&self.origin.game));
        if self.origin.game.split(':').next() != name.split(':').next() {
            return Err(Error::failure(format!("the net is for {trained}, not for `{name}`")));
        }
        let Shape { inputs, move_features, .. } = self.shape;
        if (inputs, move_features) != (G::INPUTS, G::MOVE_FEATURES) {
            return Err(Error::failure(format!(
                "the net has {inputs} inputs and {move_features} move features, but {name} has {} and {}",
                G::INPUTS,
                G::MOVE_FEATURES
            )));
        }
        Ok(())
    }
}

/// Whether every weight is a number that inference can hold.
pub(crate) fn are_sound(weights: &[f32]) -> bool {
    weights.iter().fold(true, |sound, weight| sound & (weight.abs() <= LARGEST_WEIGHT))
}
