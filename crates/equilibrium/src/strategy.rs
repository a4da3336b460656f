//! A way of playing, as it is stored.

use flate2::Compression;
use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result, text};
use parlour_storage::envelope::Envelope;
use serde::{Deserialize, Serialize};

use crate::net::Net;
use crate::older;
use crate::packing::{pack, unpack};
use crate::tabular::Table;

const ENVELOPE: Envelope = Envelope { name: "strategy", version: 2 };

/// The chances of every move in a game for two.
#[derive(Serialize, Deserialize)]
pub struct Strategy {
    /// The game that it was made for.
    pub(crate) game: String,
    pub(crate) form: Form,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Form {
    Table(Table),
    Net(Box<Net>),
}

impl Strategy {
    /// Its name in the folder of a run.
    pub const FILE: &str = "strategy.bin";
    /// More bytes than any strategy has, packed or not.
    pub const MAX_BYTES: u64 = 1 << 29;

    /// Its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        ENVELOPE.seal(&pack(self, Compression::default()))
    }

    /// Reads a strategy that can play `game`. A table plays only its own game, and a net any size of hand.
    pub fn from_bytes(bytes: &[u8], game: &Dominoes) -> Result<Self> {
        let packed = older::packed_strategy(bytes).map_or_else(|| ENVELOPE.open(bytes), Ok)?;
        let strategy: Self = unpack(packed, Self::MAX_BYTES)?;
        if matches!(strategy.form, Form::Table(_)) && strategy.game != game.to_string() {
            return Err(Error::usage(format!(
                "the strategy is for {}, not `{game}`",
                text::quote(&strategy.game)
            )));
        }
        Ok(strategy)
    }
}
