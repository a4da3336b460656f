//! A way of playing, as it is stored.

use std::sync::Arc;

use flate2::Compression;
use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result, text};
use parlour_jobs::encode;
use parlour_net::{LARGEST_FILE, Net, QuantisedNet};
use parlour_storage::envelope::Envelope;
use serde::{Deserialize, Serialize};

use crate::corrections::Corrections;
use crate::packing::{compress, damaged, decompress};
use crate::table::Precision;
use crate::{Table, older};

const ENVELOPE: Envelope = Envelope { name: "strategy", version: 2 };

/// The chances of every move in a game for two.
pub struct Strategy(pub(crate) Form);

pub(crate) enum Form {
    Table(Box<Table>),
    OlderTable(older::Table),
    /// With corrections it never mixes its moves.
    Net {
        net: Box<Net>,
        quantised: Arc<QuantisedNet>,
        corrections: Option<Corrections>,
    },
}

/// What a file holds. Each run of bytes is under gzip.
#[derive(Serialize, Deserialize)]
enum Stored<'a> {
    /// The parts follow it, and have these `lengths`.
    Table {
        game: &'a str,
        precision: Precision,
        lengths: Vec<usize>,
    },
    /// A weights file.
    Net(&'a [u8]),
    Taught {
        game: &'a str,
        net: &'a [u8],
        corrections: &'a [u8],
    },
}

impl Strategy {
    /// Its name in the folder of a run.
    pub const FILE: &str = "strategy.bin";
    /// More bytes than any strategy's file has.
    pub const MAX_BYTES: u64 = 1 << 32;

    /// The strategy that follows the policy of `net`, which must be a net for dominoes.
    pub fn of_net(net: Net) -> Self {
        Self::corrected(net, None)
    }

    pub(crate) fn corrected(net: Net, corrections: Option<Corrections>) -> Self {
        Self(Form::Net { quantised: QuantisedNet::new(&net), net: net.into(), corrections })
    }

    /// Its net, unless it is a table.
    pub fn net(&self) -> Option<&Net> {
        if let Form::Net { net, .. } = &self.0 { Some(net) } else { None }
    }

    /// Its table, unless it has a net.
    pub fn into_table(self, game: &Dominoes) -> Option<Table> {
        match self.0 {
            Form::Table(table) => Some(*table),
            Form::OlderTable(table) => Some(table.converted(game)),
            Form::Net { .. } => None,
        }
    }

    /// The file of the strategy that `table` plays.
    pub fn file_of_table(table: &Table) -> Result<Vec<u8>> {
        let (game, mut pieces) = (&table.game().to_string(), table.packed());
        let lengths = pieces.iter().map(Vec::len).collect();
        pieces.insert(0, encode(&Stored::Table { game, precision: table.precision(), lengths })?);
        ENVELOPE.seal_pieces(pieces)
    }

    /// The file of the strategy that `net` plays.
    pub fn file_of_net(net: &Net) -> Result<Vec<u8>> {
        ENVELOPE.seal(&encode(&Stored::Net(&pack_net(net)))?)
    }

    pub(crate) fn file_of_taught(game: &Dominoes, net: &[u8], corrections: &[u8]) -> Result<Vec<u8>> {
        ENVELOPE.seal(&encode(&Stored::Taught { game: &game.to_string(), net, corrections })?)
    }

    /// Reads a strategy or a net that can play `game`. A table plays only its own game. A net plays any size of hand, but
    /// uses its corrections only in their own game.
    pub fn from_bytes(bytes: &[u8], game: &Dominoes) -> Result<Self> {
        if let Some(stored) = older::strategy(bytes).transpose()? {
            return match stored.form {
                older::Form::Table(table) => {
                    check_game(&stored.game, game).map(|()| Self(Form::OlderTable(table)))
                }
                older::Form::Net(net) => net.converted(game).map(Self::of_net),
            };
        } else if Net::begins(bytes) {
            return net_for(game, bytes).map(Self::of_net);
        }
        let (stored, mut rest) = postcard::take_from_bytes(ENVELOPE.open(bytes)?).map_err(|_| damaged())?;
        match stored {
            Stored::Table { game: own, precision, lengths } => {
                check_game(own, game)?;
                let parts = lengths.into_iter().map(|length| rest.split_off(..length).ok_or_else(damaged));
                let parts = parts.collect::<Result<Vec<_>>>()?;
                Ok(Self(Form::Table(Table::unpacked(game, precision, &parts)?.into())))
            }
            Stored::Net(net) => unpack_net(net, game).map(Self::of_net),
            Stored::Taught { game: own, net, corrections } => {
                let corrections = (own == game.to_string()).then(|| Corrections::unpacked(corrections));
                Ok(Self::corrected(unpack_net(net, game)?, corrections.transpose()?))
            }
        }
    }
}

/// Refuses a table that was made for another game.
fn check_game(made_for: &str, game: &Dominoes) -> Result<()> {
    match made_for == game.to_string() {
        true => Ok(()),
        false => Err(Error::usage(format!("the strategy is for {}, not `{game}`", text::quote(made_for)))),
    }
}

pub(crate) fn pack_net(net: &Net) -> Vec<u8> {
    compress(&net.to_compact_bytes(), Compression::default())
}

pub(crate) fn unpack_net(packed: &[u8], game: &Dominoes) -> Result<Net> {
    net_for(game, &decompress(packed, LARGEST_FILE)?)
}

fn net_for(game: &Dominoes, weights: &[u8]) -> Result<Net> {
    let net = Net::from_bytes(weights)?;
    net.check_game(game).map(|()| net)
}
