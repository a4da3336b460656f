//! A net's shape and weights.

use std::ops::Range;

use parlour_core::random::{self, Rng};
use parlour_core::{Encode, Encoding, Error, Game, Result};
use serde::{Deserialize, Serialize};

use crate::Phases;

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
    /// The units of each hidden layer, at most [`Shape::MAX_HIDDEN`].
    pub hidden: usize,
    /// The units of the value head, at most [`Shape::MAX_HEAD`].
    pub head: usize,
    /// The game's move features.
    pub move_features: usize,
}

impl Shape {
    /// The most hidden layers.
    pub const MAX_LAYERS: usize = 8;
    /// The widest hidden layer.
    pub const MAX_HIDDEN: usize = 1024;
    /// The widest value head.
    pub const MAX_HEAD: usize = 128;

    /// The shape of a net for `game`.
    pub fn of(game: &impl Encode, hidden: usize, head: usize) -> Self {
        let Encoding { inputs, move_features, .. } = game.encoding();
        Self { inputs, hidden, head, move_features }
    }

    /// The tensors of a net with so many hidden layers, in the order of its weights.
    pub(crate) fn tensors(&self, layers: usize) -> impl Iterator<Item = Tensor> + use<> {
        use Tensor::*;
        let deep = (1..layers).flat_map(|layer| [Dense(layer), DenseBias(layer)]);
        [Hidden, HiddenBias, Head, HeadBias, Value, ValueBias, Policy, PolicyBias].into_iter().chain(deep)
    }

    pub(crate) fn dimensions(&self, tensor: Tensor) -> Vec<usize> {
        match tensor {
            Tensor::Hidden => vec![self.inputs, self.hidden],
            Tensor::HiddenBias | Tensor::DenseBias(_) => vec![self.hidden],
            Tensor::Dense(_) => vec![self.hidden, self.hidden],
            Tensor::Head => vec![self.head, self.hidden],
            Tensor::HeadBias | Tensor::Value => vec![self.head],
            Tensor::ValueBias => vec![1],
            Tensor::Policy => vec![self.move_features, self.hidden],
            Tensor::PolicyBias => vec![self.move_features],
        }
    }

    pub(crate) fn size(&self, tensor: Tensor) -> usize {
        self.dimensions(tensor).iter().product()
    }

    /// The place of a tensor among a net's weights.
    pub(crate) fn range(&self, tensor: Tensor) -> Range<usize> {
        let before = self.tensors(Self::MAX_LAYERS).take(tensor.index());
        let start = before.map(|earlier| self.size(earlier)).sum();
        start..start + self.size(tensor)
    }

    /// The hidden layers of a net with so many weights.
    pub(crate) fn layers(&self, weights: usize) -> usize {
        1 + weights.saturating_sub(self.range(Tensor::PolicyBias).end) / (self.hidden * (self.hidden + 1))
    }

    /// Refuses sizes that a net cannot have.
    #[doc(hidden)]
    pub fn check(&self, layers: usize) -> Result<()> {
        for (name, size, limit) in [
            ("inputs", self.inputs, Encoding::MAX_INPUTS),
            ("hidden units", self.hidden, Self::MAX_HIDDEN),
            ("hidden layers", layers, Self::MAX_LAYERS),
            ("head units", self.head, Self::MAX_HEAD),
            ("move features", self.move_features, Encoding::MAX_MOVE_FEATURES),
        ] {
            if !(1..=limit).contains(&size) {
                return Err(Error::failure(format!("a net can have from 1 to {limit} {name}, not {size}")));
            }
        }
        Ok(())
    }

    /// The number of weights in a net with so many hidden layers.
    #[doc(hidden)]
    pub fn weights(&self, layers: usize) -> usize {
        self.tensors(layers).map(|tensor| self.size(tensor)).sum()
    }
}

/// A part of a net's weights. Hidden layers count from 0, which is the one that the inputs feed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tensor {
    Hidden,
    HiddenBias,
    Head,
    HeadBias,
    Value,
    ValueBias,
    Policy,
    PolicyBias,
    Dense(usize),
    DenseBias(usize),
}

impl Tensor {
    /// Its place in [`Shape::tensors`].
    #[inline(always)]
    pub fn index(self) -> usize {
        match self {
            Self::Hidden => 0,
            Self::HiddenBias => 1,
            Self::Head => 2,
            Self::HeadBias => 3,
            Self::Value => 4,
            Self::ValueBias => 5,
            Self::Policy => 6,
            Self::PolicyBias => 7,
            Self::Dense(layer) => 6 + 2 * layer,
            Self::DenseBias(layer) => 7 + 2 * layer,
        }
    }

    /// Its name in a weights file.
    pub fn name(self) -> String {
        let kind = ["weight", "bias"][self.index() % 2];
        match self {
            Self::Dense(layer) | Self::DenseBias(layer) => format!("hidden{}.{kind}", layer + 1),
            _ => format!("{}.{kind}", ["hidden", "head", "value", "policy"][self.index() / 2]),
        }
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
    pub(crate) phases: Phases,
    /// Those of each phase in turn.
    pub(crate) weights: Vec<f32>,
}

impl Net {
    /// A net that knows nothing: it values every position near 0, and likes every move equally.
    ///
    /// # Panics
    /// If the shape is past the limits.
    pub fn random(game: &impl Game, shape: Shape, rng: &mut Rng) -> Self {
        assert!(shape.check(1).is_ok(), "{shape:?} is past the limits of a net");
        let origin = Origin { game: game.to_string(), ..Origin::default() };
        let mut net = Self { origin, shape, phases: Phases::default(), weights: vec![0.0; shape.weights(1)] };
        net.tensor_mut(Tensor::HiddenBias).fill(0.1);
        let head_spread = (3.0 / shape.hidden as f32).sqrt();
        for (tensor, spread) in [(Tensor::Hidden, 0.15), (Tensor::Head, head_spread), (Tensor::Value, 0.2)] {
            net.tensor_mut(tensor).fill_with(|| spread * (2.0 * random::unit(rng) - 1.0));
        }
        net
    }

    /// The same net with at least so many hidden layers. The new ones pass their units on unchanged until they are
    /// trained, as in Chen et al., "Net2Net", arXiv:1511.05641.
    ///
    /// # Panics
    /// If `layers` is more than [`Shape::MAX_LAYERS`].
    #[must_use]
    pub fn deepened(mut self, layers: usize) -> Self {
        assert!(layers <= Shape::MAX_LAYERS, "{layers} layers are past the limits of a net");
        let deepen = |mut net: Self| {
            for layer in net.layers()..layers {
                net.weights.resize(net.shape.weights(layer + 1), 0.0);
                let diagonal = net.tensor_mut(Tensor::Dense(layer)).iter_mut().step_by(self.shape.hidden + 1);
                diagonal.for_each(|weight| *weight = 1.0);
            }
            net.weights
        };
        self.weights = self.each_phase().flat_map(deepen).collect();
        self
    }

    /// The number of its hidden layers, each of [`Shape::hidden`] units.
    pub fn layers(&self) -> usize {
        self.shape.layers(self.weights.len() / self.phases.count())
    }

    /// Which turns each of its sets of weights is for.
    #[doc(hidden)]
    pub fn phases(&self) -> &Phases {
        &self.phases
    }

    /// The same net with a copy of its weights for each of `phases`, unless it has phases already.
    #[doc(hidden)]
    #[must_use]
    pub fn with_phases(self, phases: Phases) -> Self {
        if self.phases.count() > 1 {
            return self;
        }
        Self { weights: self.weights.repeat(phases.count()), phases, ..self }
    }

    /// Each phase as a net of its own.
    pub(crate) fn each_phase(&self) -> impl Iterator<Item = Self> {
        self.weights.chunks(self.weights.len() / self.phases.count()).map(|weights| Self {
            origin: Origin::default(),
            shape: self.shape,
            phases: Phases::default(),
            weights: weights.to_vec(),
        })
    }

    /// A tensor of the first phase.
    pub(crate) fn tensor(&self, tensor: Tensor) -> &[f32] {
        &self.weights[self.shape.range(tensor)]
    }

    pub(crate) fn tensor_mut(&mut self, tensor: Tensor) -> &mut [f32] {
        &mut self.weights[self.shape.range(tensor)]
    }

    /// The sizes of its layers.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Refuses a net that cannot play `game`. One that was trained under other options of the same game can, as long as
    /// its inputs mean the same.
    pub fn check_game<G: Encode>(&self, game: &G) -> Result<()> {
        let (name, trained) = (game.to_string(), parlour_core::text::quote(&self.origin.game));
        if self.origin.game.split(':').next() != name.split(':').next() {
            return Err(Error::failure(format!("the net is for {trained}, not for `{name}`")));
        }
        let Shape { inputs, move_features, .. } = self.shape;
        let encoding = game.encoding();
        encoding.check()?;
        if (inputs, move_features) != (encoding.inputs, encoding.move_features) {
            return Err(Error::failure(format!(
                "the net has {inputs} inputs and {move_features} move features, but {name} has {} and {}",
                encoding.inputs, encoding.move_features
            )));
        }
        match game.misreading(&self.origin.game) {
            Some(cause) => {
                Err(Error::failure(format!("the net is for {trained}, and cannot play `{name}`: {cause}")))
            }
            None => Ok(()),
        }
    }
}

/// Whether every weight is a number that inference can hold.
pub(crate) fn are_sound(weights: &[f32]) -> bool {
    weights.iter().fold(true, |sound, weight| sound & (weight.abs() <= LARGEST_WEIGHT))
}

/// Faster than the library's, and as exact as a value needs.
#[inline(always)]
pub(crate) fn tanh(logit: f32) -> f32 {
    1.0 - 2.0 / (libm::expf(2.0 * logit) + 1.0)
}
