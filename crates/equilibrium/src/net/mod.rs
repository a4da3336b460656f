//! Large games, where a net judges each move.

mod clues;
mod features;
mod games;
mod learner;
mod model;
mod weights;

pub(crate) use clues::Clues;
pub(crate) use learner::Learner;
pub(crate) use model::Net;
