//! What is asked, as plain data.

use parlour_core::{Game, Result, Seat, Series};
use serde::{Deserialize, Serialize};

use crate::By;

/// A question about one seat's chances, in the words of the command line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// The game, with its options. A query fills it in.
    pub game: String,
    /// The agent that plays the seat's side.
    pub agent: String,
    /// The agent that plays every other seat.
    pub against: String,
    /// The seat whose chances are wanted.
    pub seat: Seat,
    /// Its hand as dealt.
    pub hand: Option<String>,
    /// The moves so far.
    pub moves: String,
    /// How many games to sample, or `None` to go through every deal.
    pub games: Option<u64>,
    /// The seed of the sample.
    pub seed: u64,
    /// The count by which to group the seat's hands.
    pub by: Option<By>,
    /// Whether to group by every count, and fit a rule of thumb.
    pub study: bool,
    /// The score that wins a series, if the chances are of that. The hand and the moves are of its next game.
    pub to: Option<u32>,
    /// The sides' scores before that game, first that of its leader.
    pub standing: Option<Vec<f64>>,
}

impl Question {
    /// The exact chances of seat 0 when `agent` plays every seat.
    pub fn new(agent: &str) -> Self {
        Self { agent: agent.into(), against: agent.into(), ..Self::default() }
    }

    /// The series of `game` that it asks about, if any.
    pub(crate) fn series(&self, game: &impl Game) -> Result<Option<Series>> {
        Series::asked(game, self.to, self.standing.as_deref())
    }

    /// The rules of the game that is played first, which a standing may have changed.
    pub(crate) fn rules<G: Game>(&self, game: &G) -> Result<G> {
        Ok(self.series(game)?.map_or_else(|| game.clone(), |series| series.begin(game).rules().clone()))
    }
}
