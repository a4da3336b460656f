//! The search for an equilibrium, which can be saved and resumed.

use flate2::Compression;
use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::net::Learner;
use crate::packing::{pack, unpack};
use crate::strategy::Form;
use crate::tabular::{self, Cfr};
use crate::{Strategy, older};

/// More bytes than any solver's state unpacks to.
const MAX_STATE: u64 = 1 << 31;

/// Improves a strategy for one game of two. Its state after so many iterations does not depend on the threads.
#[derive(Serialize, Deserialize)]
pub struct Solver {
    iterations: u64,
    method: Method,
}

#[derive(Serialize, Deserialize)]
enum Method {
    Table(Cfr),
    Net(Box<Learner>),
}

impl Solver {
    /// The largest hand that is solved as a table.
    pub const MAX_TABLE_HAND: usize = tabular::MAX_HAND;

    /// A solver with a table, for hands of at most [`MAX_TABLE_HAND`](Self::MAX_TABLE_HAND) tiles.
    pub fn table() -> Self {
        Self { iterations: 0, method: Method::Table(Cfr::new()) }
    }

    /// A solver with a net: that of `start`, or else a random one.
    pub fn net(seed: u64, start: Option<&Strategy>) -> Result<Self> {
        let start = match start.map(|start| &start.form) {
            Some(Form::Table(_)) => {
                return Err(Error::usage("a net can start from a net, but not from a table"));
            }
            Some(Form::Net(net)) => Some(&**net),
            None => None,
        };
        Ok(Self { iterations: 0, method: Method::Net(Learner::new(seed, start).into()) })
    }

    /// The iterations made so far.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    /// Whether it makes a table, and not a net.
    pub fn has_table(&self) -> bool {
        matches!(self.method, Method::Table(_))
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

    /// Makes one more: a walk of the whole tree for each seat, or 32,768 games of self-play.
    pub fn iterate(&mut self, game: &Dominoes) {
        match &mut self.method {
            Method::Table(cfr) => cfr.iterate(game, self.iterations),
            Method::Net(learner) => learner.iterate(game, self.iterations),
        }
        self.iterations += 1;
    }

    /// The best strategy that it has.
    pub fn strategy(&self, game: &Dominoes) -> Strategy {
        let form = match &self.method {
            Method::Table(cfr) => Form::Table(cfr.average(game)),
            Method::Net(learner) => Form::Net(learner.average().into()),
        };
        Strategy { game: game.to_string(), form }
    }

    /// Its state for a checkpoint, together with the caller's `notes`, so that the two cannot get out of step.
    pub fn state(&self, notes: &impl Serialize) -> Vec<u8> {
        pack(&(self, notes), Compression::fast())
    }

    /// Reads a [`state`](Self::state).
    pub fn from_state<N: DeserializeOwned>(state: &[u8]) -> Result<(Self, N)> {
        unpack(state, MAX_STATE)
    }

    /// Reads a checkpoint of version 1. That does not name its run, so it must fit `game`, and this solver as it
    /// would start.
    pub fn read_older<N: DeserializeOwned>(&self, file: &[u8], game: &Dominoes) -> Result<(Self, N)> {
        let (stored, notes) = Self::from_state(older::solver_state(file)?)?;
        let fits = match (&stored.method, &self.method) {
            (Method::Table(cfr), Method::Table(_)) => cfr.fits(game),
            (Method::Net(stored), Method::Net(fresh)) => stored.began_as(fresh),
            _ => false,
        };
        if fits { Ok((stored, notes)) } else { Err(Error::failure("it is of another run")) }
    }
}
