//! Large games, where a net judges each move.

mod games;
mod learner;
mod model;
mod weights;

pub(crate) use learner::Learner;
pub(crate) use model::Net;
