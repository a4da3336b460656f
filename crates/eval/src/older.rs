//! The journals of release 0.1.0, whose header held the schedule, and which kept moves only for a record.

use std::collections::BTreeSet;
use std::hash::Hasher;
use std::path::Path;

use parlour_core::{Error, Game, Outcome, Player, Result, text};
use parlour_jobs::Context;
use parlour_jobs::stored::{Journal, RunFolder, older_journal_header};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Openings;
use crate::luck::Luck;
use crate::pair::{Details, Fingerprint, Pair, Played, Thinking};
use crate::schedule::{Schedule, brief, checksum};

#[derive(Deserialize)]
pub(crate) struct Header {
    game: String,
    pub agents: Vec<String>,
    pub pairings: Vec<[usize; 2]>,
    seed: u64,
    openings: Openings,
    adjusted_pairs: u64,
    keep_moves: bool,
    /// A checksum of the players' weights, and of the path of the tables that adjudicate.
    weights: u64,
}

#[derive(Deserialize)]
struct OlderPair {
    games: Vec<OlderPlayed>,
    thinking: [Thinking; 2],
    luck: Luck,
}

#[derive(Deserialize)]
struct OlderPlayed {
    outcome: Outcome,
    fingerprint: u64,
    details: OlderDetails,
    choices: Vec<u32>,
}

#[derive(Deserialize)]
enum OlderDetails {
    None,
    Fault(usize, String),
    Noted { fault: Option<(usize, String)>, adjudicated: bool, comments: Vec<(usize, String)> },
    ForPoints(ForPoints),
}

#[derive(Deserialize)]
struct ForPoints {
    fault: Option<(usize, String)>,
    adjudicated: bool,
    comments: Vec<(usize, String)>,
    points: f64,
}

impl From<OlderDetails> for Details {
    fn from(older: OlderDetails) -> Self {
        match older {
            OlderDetails::None => Self::default(),
            OlderDetails::Fault(role, reason) => Self { fault: Some((role, reason)), ..Self::default() },
            OlderDetails::Noted { fault, adjudicated, comments } => {
                Self { fault, adjudicated, comments, points: None }
            }
            OlderDetails::ForPoints(ForPoints { fault, adjudicated, comments, points }) => {
                Self { fault, adjudicated, comments, points: Some(points) }
            }
        }
    }
}

impl Header {
    /// That of the journal at `path`, if release 0.1.0 wrote it.
    pub fn read(path: &Path) -> Option<Self> {
        older_journal_header(path)
    }

    /// The header that release 0.1.0 would have given these games.
    pub fn of<G: Game>(schedule: &Schedule, players: &[Player<G>], context: &Context) -> Result<Self> {
        let mut weights = Fingerprint::default();
        for path in BTreeSet::from_iter(players.iter().flat_map(Player::files)) {
            let bytes = context.read(path, 1 << 30)?;
            weights.write(&(bytes.len() as u64).to_le_bytes());
            weights.write(&bytes);
        }
        weights
            .write(schedule.adjudicate.as_ref().map_or(&[], |tables| tables.as_os_str().as_encoded_bytes()));
        let Schedule { game, agents, pairings, seed, openings, plain, keep_moves, .. } = schedule.clone();
        let adjusted_pairs = u64::from(!plain);
        // That release played no series, so none of its journals may pass for one.
        let game = schedule.series.iter().fold(game, |game, series| format!("{game}, in {series}"));
        Ok(Self {
            game,
            agents,
            pairings,
            seed,
            openings,
            adjusted_pairs,
            keep_moves,
            weights: weights.finish(),
        })
    }

    /// As a manifest of format 1 had them, but for `adjudicate`.
    pub fn settings(&self) -> Value {
        json!({
            "game": self.game,
            "agents": format!("[{}]", text::list(&self.agents)),
            "pairings": format!("{} in all ({})", self.pairings.len(), checksum(&self.pairings)),
            "seed": self.seed,
            "openings": brief(&self.openings),
            "plain": self.adjusted_pairs == 0,
            "weights": format!("{:016x}", self.weights),
        })
    }

    /// Rewrites the journal that has this header in the present version.
    pub fn upgrade(&self, folder: &RunFolder, name: &str) -> Result<()> {
        let played = |older: OlderPlayed| Played {
            outcome: older.outcome,
            fingerprint: older.fingerprint,
            details: older.details.into(),
            choices: self.keep_moves.then_some(older.choices),
        };
        let pair = |OlderPair { games, thinking, luck }| Pair {
            games: games.into_iter().map(played).collect(),
            thinking,
            luck,
        };
        Journal::upgrade(folder, name, |_, pairs: Vec<OlderPair>| pairs.into_iter().map(pair).collect())
    }
}

/// The settings of the journal at `path`, in a folder that has no manifest of the present format.
pub(crate) fn settings(path: &Path) -> Result<Value> {
    let lost =
        || Error::file("resume from", path, "it is damaged, or has lost its manifest; choose another folder");
    Header::read(path).map(|header| header.settings()).ok_or_else(lost)
}
