//! How a match or a tournament is to be played.

use std::path::PathBuf;

use parlour_core::text::thousands;
use parlour_core::{Error, Result, Series};
use parlour_jobs::Context;

use crate::{Openings, Sprt, folder};

const MAX_GAMES: u64 = 1_000_000_000_000;

/// The settings that matches and tournaments share.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conditions {
    /// The games between two agents, which are rounded up to a whole rotation of the seats.
    pub games: u64,
    /// What the deals, the openings and the agents' random numbers derive from.
    pub seed: u64,
    /// Where games begin. With `None` they are varied, unless a deal or the agents' own lots vary them.
    pub openings: Option<Openings>,
    /// A test that ends a match as soon as it decides.
    pub sprt: Option<Sprt>,
    /// Series to play in place of games. They are dealt afresh, and neither recorded nor adjusted for luck.
    pub series: Option<Series>,
    /// Whether to measure luck in a game with hidden states, for the adjusted score.
    pub adjust: bool,
    /// A folder that keeps finished games, so that the same call resumes from them.
    pub folder: Option<PathBuf>,
    /// Whether games may go to the context's cluster, whose workers must know the players by name.
    pub distribute: bool,
    /// Whether all the pairings get the same openings and deals.
    pub(crate) gauntlet: bool,
}

impl Conditions {
    /// So many games on this machine, with no test, no adjustment and no folder.
    pub fn new(games: u64, seed: u64) -> Self {
        Self {
            games,
            seed,
            openings: None,
            sprt: None,
            series: None,
            adjust: false,
            folder: None,
            distribute: false,
            gauntlet: false,
        }
    }

    /// Refuses a number of games that is out of range, and a folder that holds other work.
    pub fn check(&self) -> Result<()> {
        self.folder.iter().try_for_each(|path| folder::check(path))?;
        match self.games {
            1..=MAX_GAMES => Ok(()),
            games => {
                Err(Error::usage(format!("games must be from 1 to {}, not {games}", thousands(MAX_GAMES)))
                    .about("games"))
            }
        }
    }

    /// The rotations of `size` games that hold the games asked for.
    pub(crate) fn rotations(&self, size: usize, context: &Context) -> Result<u64> {
        self.check()?;
        let rotations = self.games.div_ceil(size as u64);
        let games = rotations * size as u64;
        if games != self.games {
            context.warn(&format!(
                "playing {games} games, not {}: the seats rotate in sets of {size}",
                self.games
            ));
        }
        Ok(rotations)
    }
}
