//! What is asked, as plain data.

use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{Context, Player, Result, Seat};
use serde::{Deserialize, Serialize};

use crate::{By, Inquiry};

/// A question about one seat's chances, in the words of the command line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// The game, with its options.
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
}

impl Question {
    /// The exact chances of seat 0 when `agent` plays every seat.
    pub fn new(game: &str, agent: &str) -> Self {
        let (game, against, agent) = (game.to_owned(), agent.to_owned(), agent.to_owned());
        let moves = String::new();
        Self {
            game,
            agent,
            against,
            seat: 0,
            hand: None,
            moves,
            games: None,
            seed: 0,
            by: None,
            study: false,
        }
    }

    /// Checks the question, and whether it is within reach, in a moment and without writing anything.
    pub fn prepare(&self, cast: Cast, context: &Context) -> Result<Inquiry> {
        let inquiry = Inquiry::new(self, cast, context)?;
        inquiry.check_reach(context)?;
        Ok(inquiry)
    }
}

/// How the name of an agent becomes a player of each game.
#[derive(Clone, Copy)]
pub struct Cast {
    /// For dominoes.
    pub dominoes: fn(&Dominoes, &str, &Context) -> Result<Player<Dominoes>>,
    /// For draughts.
    pub draughts: fn(&Draughts, &str, &Context) -> Result<Player<Draughts>>,
}
