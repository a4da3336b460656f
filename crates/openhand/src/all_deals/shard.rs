//! The counts of one family of hands, and their file.

use std::time::Duration;

use parlour_core::dominoes::{Dominoes, TileSet};
use parlour_core::{Error, Result, Seat};
use parlour_storage::envelope::Envelope;
use serde::{Deserialize, Serialize};

use super::older;

const ENVELOPE: Envelope = Envelope { name: "shard", version: 2 };

/// What each hand of one family gets against every hand of the opponent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    game: String,
    seat: Seat,
    family: u32,
    cpu_microseconds: u64,
    hands: Vec<(u32, [u32; 3])>,
}

impl Shard {
    /// More bytes than any shard's file has.
    pub const MAX_BYTES: u64 = 1 << 17;

    pub(super) fn new(
        game: &Dominoes,
        seat: Seat,
        family: TileSet,
        hands: Vec<(u32, [u32; 3])>,
        cpu: Duration,
    ) -> Self {
        Self {
            game: game.to_string(),
            seat,
            family: family.0,
            cpu_microseconds: cpu.as_micros() as u64,
            hands,
        }
    }

    /// The name of the file that holds the shard of `family`.
    pub fn file_name(family: TileSet) -> String {
        format!("{:07x}.shard", family.0)
    }

    /// Each hand, with its wins, draws and losses.
    pub fn hands(&self) -> impl Iterator<Item = (TileSet, [u32; 3])> {
        self.hands.iter().map(|&(hand, counts)| (TileSet(hand), counts))
    }

    /// The processor time that solving it took.
    pub fn cpu_time(&self) -> Duration {
        Duration::from_micros(self.cpu_microseconds)
    }

    /// Its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        ENVELOPE.seal(&parlour_jobs::encode(self)?)
    }

    /// Reads a file that should hold the shard of `family` for this game and seat.
    pub fn from_bytes(bytes: &[u8], game: &Dominoes, seat: Seat, family: TileSet) -> Result<Self> {
        let damaged = || Error::failure("the shard is damaged: delete it, and it will be solved again");
        let fields = older::shard_fields(bytes).or_else(|| ENVELOPE.open(bytes).ok()).ok_or_else(damaged)?;
        let shard: Self = postcard::from_bytes(fields).map_err(|_| damaged())?;
        if (&shard.game, shard.seat) != (&game.to_string(), seat) {
            return Err(Error::usage(format!(
                "the shard is of seat {} in {}, not seat {seat} in {game}: choose another folder",
                shard.seat, shard.game
            )));
        }
        let is_hand = |hand: TileSet| hand.len() == family.len() && (hand - TileSet::ALL).is_empty();
        let fits = shard.family == family.0 && shard.hands().all(|(hand, _)| is_hand(hand));
        if fits { Ok(shard) } else { Err(damaged()) }
    }
}
