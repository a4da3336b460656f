//! One opening or deal, played once with A on each side.

use std::hash::Hasher;

use parlour_core::Outcome;
use parlour_core::random::mix;
use serde::{Deserialize, Serialize};

use crate::luck::Luck;

/// What a stream of random numbers is for.
pub(crate) enum Purpose {
    Deal,
    Luck,
    /// The first of many: one for each ply of each game.
    Move,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pair {
    /// In game `n`, A plays side `n` and B all the others.
    pub games: Vec<Played>,
    /// Of A and of B.
    pub thinking: [Thinking; 2],
    pub luck: Luck,
}

impl Pair {
    /// Of all its games.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.games.iter().fold(0, |whole, played| mix(whole ^ played.fingerprint))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Played {
    pub outcome: Outcome,
    /// Of the start and the moves.
    pub fingerprint: u64,
    pub details: Details,
    /// Each move's place among the legal moves, after the opening, if the schedule keeps moves.
    pub choices: Option<Vec<u32>>,
}

/// What a game's moves do not tell.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Details {
    /// Who forfeited, 0 for A and 1 for B, and why.
    pub fault: Option<(usize, String)>,
    /// Whether endgame tables ended it.
    pub adjudicated: bool,
    /// Scores and times, each with the number of moves before it. Empty unless the schedule keeps moves.
    pub comments: Vec<(usize, String)>,
    /// What A won or gave away, in a game for points.
    pub points: Option<f64>,
}

/// Time spent on moves that were not forced.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Thinking {
    pub nanoseconds: u64,
    pub moves: u64,
}

impl Thinking {
    pub(crate) fn add(&mut self, other: Self) {
        self.nanoseconds = self.nanoseconds.saturating_add(other.nanoseconds);
        self.moves += other.moves;
    }

    pub(crate) fn ms_a_move(self) -> f64 {
        self.nanoseconds as f64 / 1e6 / self.moves.max(1) as f64
    }
}

/// A hash that is the same in every process and every release of Rust.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fingerprint(u64);

impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let word = chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            self.0 = mix(self.0 ^ word);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
