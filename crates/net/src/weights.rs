//! The tensors of a net.

use std::ops::{Index, IndexMut};

use parlour_core::{Encode, Encoding, Error, Result};
use serde::{Deserialize, Serialize};

use crate::aligned::Matrix;

/// The sizes of a net's layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// The game's inputs.
    pub inputs: usize,
    /// The units of each hidden layer, at most [`Shape::MAX_HIDDEN`].
    pub hidden: usize,
    /// The units of the value head, at most [`Shape::MAX_HEAD`].
    pub head: usize,
    /// The game's move features, or 0 in a net that looks at [afterstates](Encode::afterstates).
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

    /// The shape of a net that looks at the afterstates of `game`, if that describes them.
    pub fn of_afterstates(game: &impl Encode, hidden: usize, head: usize) -> Option<Self> {
        game.afterstate_inputs().map(|inputs| Self { inputs, hidden, head, move_features: 0 })
    }

    /// Whether the net looks at the position after each move, in place of the turn.
    #[inline(always)]
    pub fn has_afterstates(&self) -> bool {
        self.move_features == 0
    }

    /// The rows of the policy. Afterstates all share one.
    pub(crate) fn policy_rows(&self) -> usize {
        self.move_features.max(1)
    }

    /// Refuses sizes that a net cannot have.
    pub fn check(&self, layers: usize) -> Result<()> {
        for (name, size, limit) in [
            ("inputs", self.inputs, Encoding::MAX_INPUTS),
            ("hidden units", self.hidden, Self::MAX_HIDDEN),
            ("hidden layers", layers, Self::MAX_LAYERS),
            ("head units", self.head, Self::MAX_HEAD),
            ("move features", self.policy_rows(), Encoding::MAX_MOVE_FEATURES),
        ] {
            if !(1..=limit).contains(&size) {
                return Err(Error::failure(format!("a net can have from 1 to {limit} {name}, not {size}")));
            }
        }
        Ok(())
    }

    /// The number of weights in one phase of a net with so many hidden layers.
    pub fn weights(&self, layers: usize) -> usize {
        Tensor::all(layers).map(|tensor| self.dimensions(tensor).iter().product::<usize>()).sum()
    }

    pub(crate) fn dimensions(&self, tensor: Tensor) -> Vec<usize> {
        match tensor {
            Tensor::Hidden => vec![self.inputs, self.hidden],
            Tensor::HiddenBias | Tensor::DenseBias(_) => vec![self.hidden],
            Tensor::Dense(_) => vec![self.hidden, self.hidden],
            Tensor::Head => vec![self.head, self.hidden],
            Tensor::HeadBias | Tensor::Value => vec![self.head],
            Tensor::ValueBias => vec![1],
            Tensor::Policy => vec![self.policy_rows(), self.hidden],
            Tensor::PolicyBias => vec![self.policy_rows()],
        }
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
    /// Those of a net with so many hidden layers, in the order in which they are stored.
    pub fn all(layers: usize) -> impl Iterator<Item = Self> {
        use Tensor::*;
        let deep = (1..layers).flat_map(|layer| [Dense(layer), DenseBias(layer)]);
        [Hidden, HiddenBias, Head, HeadBias, Value, ValueBias, Policy, PolicyBias].into_iter().chain(deep)
    }

    /// Its place in [`all`](Self::all).
    #[inline(always)]
    fn index(self) -> usize {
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

    /// Its name in a weights file, where phases count from 0.
    pub fn name(self, phase: usize) -> String {
        let prefix = if phase == 0 { String::new() } else { format!("phase{}.", phase + 1) };
        let kind = ["weight", "bias"][self.index() % 2];
        match self {
            Self::Dense(layer) | Self::DenseBias(layer) => format!("{prefix}hidden{}.{kind}", layer + 1),
            _ => format!("{prefix}{}.{kind}", ["hidden", "head", "value", "policy"][self.index() / 2]),
        }
    }
}

/// A number for each weight of one phase: the weight itself, or what an optimiser keeps of it. A vector is one row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Flat", into = "Flat")]
pub(crate) struct Weights {
    pub shape: Shape,
    /// In the order of [`Tensor::all`].
    pub matrices: Vec<Matrix>,
}

impl Weights {
    pub fn zeros(shape: Shape, layers: usize) -> Self {
        let matrix = |tensor| match shape.dimensions(tensor)[..] {
            [rows, columns] => Matrix::zeros(rows, columns),
            ref vector => Matrix::zeros(1, vector[0]),
        };
        Self { shape, matrices: Tensor::all(layers).map(matrix).collect() }
    }

    /// The number of hidden layers.
    pub fn layers(&self) -> usize {
        1 + (self.matrices.len() - Tensor::Dense(1).index()) / 2
    }

    /// Adds hidden layers that pass their units on unchanged, until there are so many.
    pub fn deepen(&mut self, layers: usize) {
        for _ in self.layers()..layers {
            let mut identity = Matrix::zeros(self.shape.hidden, self.shape.hidden);
            identity.view_mut().diag_mut().fill(1.0);
            self.matrices.extend([identity, Matrix::zeros(1, self.shape.hidden)]);
        }
    }

    /// Copies in the numbers of `smaller`, which has as many layers, each to its own row and column.
    pub fn adopt(&mut self, smaller: &Self) {
        for (matrix, part) in self.matrices.iter_mut().zip(&smaller.matrices) {
            let width = matrix.width();
            for (row, numbers) in matrix.chunks_mut(width).zip(part.chunks(part.width())) {
                row[..numbers.len()].copy_from_slice(numbers);
            }
        }
    }

    /// Every number, in the order in which they are stored.
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        self.matrices.iter().flat_map(|matrix| matrix.iter().copied())
    }
}

impl Index<Tensor> for Weights {
    type Output = Matrix;

    #[inline(always)]
    fn index(&self, tensor: Tensor) -> &Matrix {
        &self.matrices[tensor.index()]
    }
}

impl IndexMut<Tensor> for Weights {
    fn index_mut(&mut self, tensor: Tensor) -> &mut Matrix {
        &mut self.matrices[tensor.index()]
    }
}

/// Weights as a checkpoint holds them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Flat {
    pub shape: Shape,
    pub numbers: Vec<f32>,
}

impl From<Weights> for Flat {
    fn from(weights: Weights) -> Self {
        Self { shape: weights.shape, numbers: weights.numbers().collect() }
    }
}

impl TryFrom<Flat> for Weights {
    type Error = Error;

    fn try_from(Flat { shape, numbers }: Flat) -> Result<Self> {
        shape.check(1)?;
        let layers = (1..=Shape::MAX_LAYERS).find(|&layers| shape.weights(layers) == numbers.len());
        let mut weights = Self::zeros(shape, layers.ok_or_else(|| Error::failure("the weights fit no net"))?);
        let places = weights.matrices.iter_mut().flat_map(|matrix| matrix.iter_mut());
        places.zip(numbers).for_each(|(place, number)| *place = number);
        Ok(weights)
    }
}
