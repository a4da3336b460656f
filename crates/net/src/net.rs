//! A net in floats.

use ndarray::s;
use parlour_core::random::{self, Rng};
use parlour_core::{Encode, Error, Game, Result, text};
use serde::{Deserialize, Serialize};

use crate::weights::{Tensor, Weights};
use crate::{Phases, Shape};

/// Hidden units are clipped to between 0 and this, so that they fit inference in 16-bit integers.
pub(crate) const CEILING: f32 = 4.0;
/// The slope of a head unit below 0. With none, half of them die early and never come back.
pub(crate) const LEAK: f32 = 0.125;
/// The largest size of a weight that those integers can hold.
pub(crate) const LARGEST_WEIGHT: f32 = 31.0;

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
    pub(crate) phases: Phases,
    /// Those of each phase in turn.
    pub(crate) weights: Vec<Weights>,
}

impl Net {
    /// A net that knows nothing: it values every position near 0, and likes every move equally.
    ///
    /// # Panics
    /// If the shape is past the limits.
    pub fn random(game: &impl Game, shape: Shape, rng: &mut Rng) -> Self {
        assert!(shape.check(1).is_ok(), "{shape:?} is past the limits of a net");
        let origin = Origin { game: game.to_string(), ..Origin::default() };
        Self { origin, phases: Phases::default(), weights: vec![random_weights(shape, rng)] }
    }

    /// The same net with at least so many hidden layers. The new ones pass their units on unchanged until they are
    /// trained, as in Chen et al., "Net2Net", arXiv:1511.05641.
    ///
    /// # Panics
    /// If `layers` is more than [`Shape::MAX_LAYERS`].
    #[must_use]
    pub fn deepened(mut self, layers: usize) -> Self {
        assert!(layers <= Shape::MAX_LAYERS, "{layers} layers are past the limits of a net");
        self.weights.iter_mut().for_each(|weights| weights.deepen(layers));
        self
    }

    /// The same net with at least so many hidden and head units. The new ones are random, and count for nothing until
    /// they are trained.
    #[must_use]
    pub fn widened(mut self, hidden: usize, head: usize, rng: &mut Rng) -> Self {
        let old = self.shape();
        let shape = Shape { hidden: hidden.max(old.hidden), head: head.max(old.head), ..old };
        for weights in &mut self.weights {
            let mut wider = random_weights(shape, rng);
            wider.deepen(weights.layers());
            wider[Tensor::Head].view_mut().slice_mut(s![..old.head, ..]).fill(0.0);
            wider[Tensor::Value].fill(0.0);
            wider.adopt(weights);
            *weights = wider;
        }
        self
    }

    /// Whether it has learnt `game` with these very options.
    pub fn has_learnt(&self, game: &impl Game) -> bool {
        self.origin.game == game.to_string() || self.origin.settings.get("all_rules") == Some(&true.into())
    }

    /// The number of its hidden layers, each of [`Shape::hidden`] units.
    pub fn layers(&self) -> usize {
        self.weights[0].layers()
    }

    /// Which turns each of its sets of weights is for.
    pub fn phases(&self) -> &Phases {
        &self.phases
    }

    /// The same net with a copy of its weights for each of `phases`, unless it has phases already.
    #[must_use]
    pub fn with_phases(self, phases: Phases) -> Self {
        match &self.weights[..] {
            [only] => Self { weights: vec![only.clone(); phases.count()], phases, ..self },
            _ => self,
        }
    }

    /// The sizes of its layers.
    pub fn shape(&self) -> Shape {
        self.weights[0].shape
    }

    /// Whether it has the weights of `other` after as many games, whatever else their files record.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.origin.games == other.origin.games && self.has_weights_of(other)
    }

    /// Whether it plays as `other` does, however it came to be.
    pub fn has_weights_of(&self, other: &Self) -> bool {
        self.phases == other.phases && self.weights == other.weights
    }

    /// Refuses a net that cannot be trained further on `game`. One that learnt other options of the same game can.
    pub fn check_shape(&self, game: &impl Encode) -> Result<()> {
        let (name, encoding) = (game.to_string(), game.encoding());
        if self.origin.game.split(':').next() != name.split(':').next() {
            return Err(Error::failure(format!(
                "the net is for {}, not for `{name}`",
                text::quote(&self.origin.game)
            )));
        }
        encoding.check()?;
        let Shape { inputs, hidden, head, move_features } = self.shape();
        if ![Some(Shape::of(game, hidden, head)), Shape::of_afterstates(game, hidden, head)]
            .contains(&Some(self.shape()))
        {
            return Err(Error::failure(format!(
                "the net has {inputs} inputs and {move_features} move features, but {name} has {} and {}",
                encoding.inputs, encoding.move_features
            )));
        }
        Ok(())
    }

    /// Refuses a net that cannot play `game`: one of another shape, or one to which its inputs mean something else.
    pub fn check_game(&self, game: &impl Encode) -> Result<()> {
        self.check_shape(game)?;
        let Some(cause) = game.misreading(&self.origin.game).filter(|_| !self.shape().has_afterstates())
        else {
            return Ok(());
        };
        Err(Error::failure(format!(
            "the net is for {}, and cannot play `{game}`: {cause}; `parlour train {game} --from` can teach it",
            text::quote(&self.origin.game)
        )))
    }
}

fn random_weights(shape: Shape, rng: &mut Rng) -> Weights {
    let mut weights = Weights::zeros(shape, 1);
    weights[Tensor::HiddenBias].fill(0.1);
    let head_spread = (3.0 / shape.hidden as f32).sqrt();
    // Many inputs of an afterstate are rare, and long keep what they start with.
    let input_spread = if shape.has_afterstates() { 0.04 } else { 0.15 };
    for (tensor, spread) in
        [(Tensor::Hidden, input_spread), (Tensor::Head, head_spread), (Tensor::Value, 0.2)]
    {
        weights[tensor].fill_with(|| spread * (2.0 * random::unit(rng) - 1.0));
    }
    weights
}

/// Whether every weight is a number that inference can hold.
pub(crate) fn are_sound(weights: &[f32]) -> bool {
    weights.iter().fold(true, |sound, weight| sound & (weight.abs() <= LARGEST_WEIGHT))
}

/// Faster than the library's, and as exact as a value needs.
#[inline(always)]
pub(crate) fn tanh(logit: f32) -> f32 {
    1.0 - 2.0 / (parlour_mcts::exp(2.0 * logit) + 1.0)
}
