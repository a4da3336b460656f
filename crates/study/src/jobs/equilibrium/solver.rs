//! The two ways to seek a strategy: a table, or the learner of `parlour train`.

use std::path::Path;

use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result};
use parlour_equilibrium::{Strategy, Table};
use parlour_jobs::{Context, decode, encode};
use parlour_net::Net;
use parlour_selfplay::{SelfPlay, Settings, Trainer};
use serde_json::json;

use super::result::Progress;

/// The games of a net's iteration.
const GAMES: u64 = 32_768;
const REGRETS_PREFIX: &str = "regrets-";

/// Improves a strategy for one game of two. Its state after so many iterations does not depend on the threads.
pub(super) struct Solver {
    pub iterations: u64,
    pub method: Method,
}

pub(super) enum Method {
    Table(Box<Table>),
    Net(Box<Learning>),
}

pub(super) struct Learning {
    selfplay: SelfPlay<Dominoes>,
    trainer: Trainer,
}

impl Method {
    /// A table if there is no net to `start` from and the game is small enough.
    pub fn new(game: &Dominoes, seed: u64, start: Option<Net>) -> Self {
        if start.is_none() && game.hand_size() <= Table::MAX_HAND {
            return Self::Table(Table::new(game).into());
        }
        let mut settings = Settings::generic(game);
        if let Some(net) = &start {
            settings = settings.following(net).slowed_for(net);
            // A net from elsewhere may have any width, and is widened to one that can learn.
            settings.hidden = settings.hidden.next_multiple_of(32);
        }
        let selfplay = SelfPlay::new(game, settings, seed);
        Self::Net(Learning { trainer: Trainer::new(&selfplay, start), selfplay }.into())
    }
}

impl Solver {
    pub fn table(&mut self) -> Option<&mut Table> {
        if let Method::Table(table) = &mut self.method { Some(table) } else { None }
    }

    /// Whether the iterations are a count at which to measure. The counts grow so that measuring costs no more
    /// than solving: 4, 6, 8, 12, 16 and so on for a table, and 64, 256, 1024 and so on for a net.
    pub fn is_worth_measuring(&self) -> bool {
        let (done, zeros) = (self.iterations, self.iterations.trailing_zeros());
        match self.method {
            Method::Table(_) => done >= 4 && done >> zeros <= 3,
            Method::Net(_) => done >= 64 && done.is_power_of_two() && zeros % 2 == 0,
        }
    }

    /// Makes one more: a walk of the whole tree for each seat, or some games of self-play. After an error a table is
    /// of no use, and a net has lost nothing.
    pub fn iterate(&mut self, context: &Context) -> Result<()> {
        match &mut self.method {
            Method::Table(table) => table.iterate(self.iterations, context)?,
            Method::Net(learning) => {
                let Learning { selfplay, trainer } = &mut **learning;
                // A net that was converted counts its games from 0, and its iterations from before.
                let end = (trainer.totals().games / GAMES + 1) * GAMES;
                while trainer.totals().games < end {
                    let played = trainer.totals().games;
                    trainer.round(
                        selfplay,
                        selfplay.settings.at(played).round_games.min(end - played),
                        context,
                    )?;
                }
            }
        }
        self.iterations += 1;
        Ok(())
    }

    /// The file of the best strategy that it has.
    pub fn strategy(&self) -> Result<Vec<u8>> {
        match &self.method {
            Method::Table(table) => Strategy::file_of_table(table),
            Method::Net(learning) => Strategy::file_of_net(&learning.trainer.net(&learning.selfplay)),
        }
    }

    /// Its state for a checkpoint. A table is too large to be copied there, and has a file of its own in `folder`.
    pub fn store(&self, folder: &Path, progress: &Progress) -> Result<Vec<u8>> {
        let learning = match &self.method {
            Method::Table(table) => {
                table.save(&folder.join(self.regrets_file()), self.iterations).map(|()| None)?
            }
            // The stages of a setting are of any type, which only JSON can read back.
            Method::Net(learning) => Some((json!(learning.selfplay.settings).to_string(), &learning.trainer)),
        };
        encode(&(self.iterations, progress, learning))
    }

    /// Reads what was [stored](Self::store).
    pub fn restore(state: &[u8], folder: &Path, game: &Dominoes, seed: u64) -> Result<(Self, Progress)> {
        let (iterations, progress, learning): (_, _, Option<(String, _)>) = decode(state)?;
        let method = match learning {
            Some((settings, trainer)) => {
                let unreadable = |cause| Error::file("resume from", folder, cause);
                let settings = serde_json::from_str(&settings).map_err(unreadable)?;
                Method::Net(Learning { selfplay: SelfPlay::new(game, settings, seed), trainer }.into())
            }
            None => {
                Method::Table(Table::load(&folder.join(regrets_file(iterations)), game, iterations)?.into())
            }
        };
        Ok((Self { iterations, method }, progress))
    }

    fn regrets_file(&self) -> String {
        regrets_file(self.iterations)
    }

    /// Removes the tables of other iterations, once the checkpoint no longer needs them.
    pub fn remove_other_regrets(&self, folder: &Path) -> Result<()> {
        for entry in folder.read_dir().map_err(|cause| Error::file("read", folder, cause))?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let count =
                name.strip_prefix(REGRETS_PREFIX).and_then(|rest| rest.strip_suffix(".bin")?.parse().ok());
            if count.is_some_and(|count: u64| count != self.iterations) {
                std::fs::remove_file(entry.path())
                    .map_err(|cause| Error::file("remove", &entry.path(), cause))?;
            }
        }
        Ok(())
    }
}

fn regrets_file(iterations: u64) -> String {
    format!("{REGRETS_PREFIX}{iterations}.bin")
}
