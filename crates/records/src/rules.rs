//! How a reader comes by the rules of the game that a record names.

use std::sync::Arc;

use parlour_core::text::quote;
use parlour_core::{Game, Playing, Result};

use crate::record::{Record, verdicts};

/// The games whose records a [`Reader`](crate::Reader) checks. Draughts is never asked for: PDN is made for it, so
/// every reader knows it.
pub trait Games: Send + Sync {
    /// The rules of the game that a record calls `name`, or the reason why there is no such game.
    fn record_rules(&self, name: &str) -> Result<RecordRules>;
}

impl<T: Games> Games for &T {
    fn record_rules(&self, name: &str) -> Result<RecordRules> {
        T::record_rules(self, name)
    }
}

/// Leaves the records of any game but draughts as they are written, for a caller that has one game in mind and checks
/// them with [`Record::play`].
#[derive(Clone, Copy, Debug)]
pub struct Unchecked;

impl Games for Unchecked {
    fn record_rules(&self, _name: &str) -> Result<RecordRules> {
        Ok(RecordRules(Arc::new(|_| Ok(()))))
    }
}

/// A game's rules, as far as they are needed to check its records.
#[derive(Clone)]
pub struct RecordRules(Arc<Check>);

type Check = dyn Fn(&mut Record) -> Result<(), Breach> + Send + Sync;

/// Where a record breaks the rules.
pub(crate) struct Breach {
    pub message: String,
    /// The index of the move at fault, if a move is.
    pub faulty_move: Option<usize>,
}

impl From<String> for Breach {
    fn from(message: String) -> Self {
        Self { message, faulty_move: None }
    }
}

impl RecordRules {
    /// Those of `game`.
    pub fn of<G: Game>(game: &G) -> Self {
        let game = game.clone();
        Self(Arc::new(move |record| check(&game, record)))
    }

    /// Holds a record to all of the rules, and writes its name, start and moves as the game does.
    pub(crate) fn check(&self, record: &mut Record) -> Result<(), Breach> {
        (self.0)(record)
    }
}

fn check<G: Game>(game: &G, record: &mut Record) -> Result<(), Breach> {
    record.game = game.to_string();
    record.check_seats(game.seats())?;
    let start = game.read_start(&record.start);
    let start = start.map_err(|error| format!("bad start {}: {error}", quote(&record.start)))?;
    record.start = game.write_start(&start);
    let mut playing = Playing::new(game, start);
    for (index, written) in record.moves.iter_mut().enumerate() {
        let chosen = game.read_move(written, playing.legal()).map_err(|error| Breach {
            message: format!("ply {}: {error}", index + 1),
            faulty_move: Some(index),
        })?;
        *written = chosen.to_string();
        playing.play(chosen);
    }
    Ok(record.check_result(playing.outcome().map(|outcome| verdicts(game, outcome)))?)
}
