//! A float for each weight of the net: the weights themselves, their gradient, or a moment of it.

use ndarray::{Array2, ShapeError};
use serde::{Deserialize, Serialize};

use parlour_core::dominoes::Duel;

pub(super) const HIDDEN: usize = 64;
pub(super) const HEAD: usize = 16;
/// The head has a row for each hidden unit, then one of biases, and then the output's weights.
pub(super) const HEAD_ROWS: usize = HIDDEN + 2;

/// It is stored as one list, with the rows first.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Vec<f32>", try_from = "Vec<f32>")]
pub(super) struct Weights {
    /// By feature and hidden unit.
    pub rows: Array2<f32>,
    /// By row of the head and unit of the head.
    pub head: Array2<f32>,
}

impl Weights {
    pub fn zeros() -> Self {
        Self { rows: Array2::zeros((Duel::INPUTS, HIDDEN)), head: Array2::zeros((HEAD_ROWS, HEAD)) }
    }

    /// The rows and the head as slices, for the loops that must be compiled to vector instructions.
    #[inline(always)]
    pub fn parts_mut(&mut self) -> [&mut [f32]; 2] {
        [&mut self.rows, &mut self.head]
            .map(|part| part.as_slice_mut().expect("its layout is the standard one"))
    }
}

impl From<Weights> for Vec<f32> {
    fn from(weights: Weights) -> Self {
        weights.rows.into_iter().chain(weights.head).collect()
    }
}

impl TryFrom<Vec<f32>> for Weights {
    type Error = ShapeError;

    fn try_from(mut list: Vec<f32>) -> Result<Self, ShapeError> {
        let head = list.split_off(list.len().min(Duel::INPUTS * HIDDEN));
        Ok(Self {
            rows: Array2::from_shape_vec((Duel::INPUTS, HIDDEN), list)?,
            head: Array2::from_shape_vec((HEAD_ROWS, HEAD), head)?,
        })
    }
}
