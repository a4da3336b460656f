//! What a run's checkpoint holds: a line of JSON that says what the run is, and then the trainer in postcard.

use parlour_core::{Error, Result};
use parlour_storage::envelope::Envelope;
use serde::{Deserialize, Serialize};

use crate::choices::ChoiceCount;
use crate::{Measurement, Settings, Trainer};

pub(crate) const ENVELOPE: Envelope = Envelope { name: "training checkpoint", version: 4 };

/// What a run is, and what it has found so far.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    pub game: String,
    pub seed: u64,
    pub settings: Settings,
    /// The checksum of the weights that it started from, unless those were random.
    pub start: Option<u32>,
    pub measurements: Vec<Measurement>,
    #[serde(alias = "habits")]
    pub choices: Vec<ChoiceCount>,
    /// The games behind each of the nets that it has kept.
    pub marks: Vec<u64>,
}

pub(crate) fn encode(header: &Header, trainer: &Trainer) -> Result<Vec<u8>> {
    let unfit = |cause: &dyn std::fmt::Display| Error::failure(format!("cannot make a checkpoint: {cause}"));
    let mut bytes = serde_json::to_vec(header).map_err(|cause| unfit(&cause))?;
    bytes.push(b'\n');
    postcard::to_extend(trainer, bytes).map_err(|cause| unfit(&cause))
}

pub(crate) fn header(state: &[u8]) -> Result<Header> {
    serde_json::from_slice(split(state).0).map_err(damaged)
}

pub(crate) fn trainer(state: &[u8]) -> Result<Trainer> {
    postcard::from_bytes(split(state).1).map_err(damaged)
}

/// The first line, and the rest.
pub(crate) fn split(state: &[u8]) -> (&[u8], &[u8]) {
    state.split_at(state.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1))
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("it is damaged: {cause}"))
}
