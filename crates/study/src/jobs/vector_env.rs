//! Many games that advance together, for a learner outside parlour.

use std::ops::ControlFlow;

use parlour_agents::Roster;
use parlour_core::random::{self, Rng};
use parlour_core::text::thousands;
use parlour_core::{Batch, Encoded, Encoding, Error, Playing, Result, Seat};
use parlour_jobs::Context;

use crate::Registry;
use crate::game_job::GameJob;

const MAX_GAMES: usize = 65_536;
/// A game that is over when it is dealt is dealt again, at most so often.
const MAX_DEALS: usize = 1000;

/// Games in progress, each of which starts again when it ends.
pub trait VectorEnv: Send + Sync {
    /// The sizes of the inputs and features.
    fn encoding(&self) -> Encoding;

    /// Starts every game afresh. Each one's deals follow from `seed` and its own place.
    fn reset(&mut self, seed: u64) -> Result<Turns>;

    /// Plays in each game the move in that column of its last turn. If a column holds no move, nothing is played.
    fn step(&mut self, columns: &[i64]) -> Result<Turns>;

    /// Each game's legal moves, by column.
    fn moves(&self) -> Vec<Vec<String>>;
}

/// The present turn of each game. Where one has just ended, it is the first turn of the next.
pub struct Turns {
    /// What the seats to move see.
    pub batch: Batch,
    /// Those seats.
    pub seats: Vec<Seat>,
    /// Whether the last step ended a game.
    pub done: Vec<bool>,
    /// For each game in turn, what that end paid each seat, or else zeros.
    pub payoffs: Vec<f32>,
}

impl Registry {
    /// `count` games of the one called `game`.
    pub fn vector_env(&self, game: &str, count: usize) -> Result<Box<dyn VectorEnv>> {
        if !(1..=MAX_GAMES).contains(&count) {
            let most = thousands(MAX_GAMES as u64);
            return Err(Error::usage(format!("the number of games must be from 1 to {most}, not {count}")));
        }
        self.game(game)?.prepare(&VectorEnvSpec { count }, &Context::default())
    }
}

pub(crate) struct VectorEnvSpec {
    count: usize,
}

impl GameJob for VectorEnvSpec {
    type Part = Box<dyn VectorEnv>;

    fn prepare_for<G: Roster>(&self, game: &G, _context: &Context) -> Result<Self::Part> {
        Ok(Box::new(Tables { game: game.clone(), count: self.count, tables: Vec::new() }))
    }
}

struct Tables<G: Roster> {
    game: G,
    count: usize,
    /// Empty until the first reset, and after the rules have failed.
    tables: Vec<Table<G>>,
}

struct Table<G: Roster> {
    playing: Playing<G>,
    deals: Rng,
    turn: Encoded,
}

/// Whether the game has ended, unless its rules have failed.
fn has_ended<G: Roster>(playing: &mut Playing<G>) -> Result<bool> {
    Ok(playing.play_out(|_| Ok(ControlFlow::Break(())))?.is_continue())
}

fn deal<G: Roster>(game: &G, deals: &mut Rng) -> Result<Playing<G>> {
    for _ in 0..MAX_DEALS {
        let mut playing = Playing::new(game, game.start(deals));
        if !has_ended(&mut playing)? {
            return Ok(playing);
        }
    }
    Err(Error::failure(format!("{game} is over before its first move")))
}

impl<G: Roster> Tables<G> {
    /// Lets each of `tables` `advance`, and keeps them if the rules hold up.
    fn advance(
        &mut self,
        mut tables: Vec<Table<G>>,
        advance: impl Fn(usize, &mut Playing<G>),
    ) -> Result<Turns> {
        let (game, mut done) = (&self.game, vec![false; self.count]);
        let mut payoffs = vec![0.0; self.count * game.seats()];
        for (place, Table { playing, deals, turn }) in tables.iter_mut().enumerate() {
            advance(place, playing);
            if has_ended(playing)? {
                done[place] = true;
                for seat in 0..game.seats() {
                    payoffs[place * game.seats() + seat] = game.payoff(playing.state(), seat) as f32;
                }
                *playing = deal(game, deals)?;
            }
            turn.replace(game, &game.view(playing.state(), playing.to_move()), playing.legal());
            // Encoding may fail too.
            has_ended(playing)?;
        }
        let batch = Batch::new(game.encoding(), tables.iter().map(|table| table.turn.parts()));
        let seats = tables.iter().map(|table| table.playing.to_move()).collect();
        self.tables = tables;
        Ok(Turns { batch, seats, done, payoffs })
    }
}

impl<G: Roster> VectorEnv for Tables<G> {
    fn encoding(&self) -> Encoding {
        self.game.encoding()
    }

    fn reset(&mut self, seed: u64) -> Result<Turns> {
        let table = |place| {
            let mut deals = random::stream(seed, place, 0);
            Ok(Table { playing: deal(&self.game, &mut deals)?, deals, turn: Encoded::default() })
        };
        let tables = (0..self.count as u64).map(table).collect::<Result<_>>()?;
        self.advance(tables, |_, _| {})
    }

    fn step(&mut self, columns: &[i64]) -> Result<Turns> {
        if self.tables.is_empty() {
            return Err(Error::usage("call `reset` before `step`"));
        }
        if columns.len() != self.count {
            let (count, given) = (self.count, columns.len());
            return Err(Error::usage(format!(
                "`step` takes a column for each of {count} games, not {given}"
            )));
        }
        for (place, (table, column)) in self.tables.iter().zip(columns).enumerate() {
            let moves = table.playing.legal().len() as i64;
            if !(0..moves).contains(column) {
                let last = moves - 1;
                return Err(Error::usage(format!(
                    "game {place} has no move in column {column}; its legal columns are 0 to {last}"
                )));
            }
        }
        let tables = std::mem::take(&mut self.tables);
        self.advance(tables, |place, playing| playing.play(playing.legal()[columns[place] as usize]))
    }

    fn moves(&self) -> Vec<Vec<String>> {
        self.tables
            .iter()
            .map(|table| table.playing.legal().iter().map(ToString::to_string).collect())
            .collect()
    }
}
