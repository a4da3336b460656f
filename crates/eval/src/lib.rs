//! Matches, tournaments and their statistics, for any [`Game`](parlour_core::Game).
//!
//! ```
//! use parlour_core::draughts::{Draughts, Move};
//! use parlour_core::{Agent, Player, Result, Turn, random::Rng};
//! use parlour_jobs::Context;
//! use parlour_eval::{Conditions, play_match};
//!
//! struct First;
//! impl Agent<Draughts> for First {
//!     fn choose(&mut self, turn: &Turn<'_, Draughts>, _: &mut Rng) -> Result<Move> {
//!         Ok(turn.legal[0])
//!     }
//! }
//!
//! let first = Player::new("first", || First);
//! let conditions = Conditions::new(20, 1);
//! let result = play_match(&Draughts::English, [&first, &first], &conditions, &Context::default())?;
//! assert_eq!(result.score().value, 0.5);
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod adjudicator;
mod clocks;
mod conditions;
mod contest;
mod distinct;
mod folder;
mod luck;
mod matches;
mod mistakes;
mod openings;
mod pair;
mod pool;
mod recording;
mod referee;
mod schedule;
mod scoresheet;
mod show;
mod stats;
mod tally;
mod tournament;

pub use conditions::Conditions;
pub use matches::{MatchResult, play_match, record_match};
pub use mistakes::Mistake;
pub use openings::{Opening, Openings};
pub use recording::PlayedGame;
pub use stats::{Adjusted, Decision, Estimate, Pairs, Sprt, SprtModel};
pub use tournament::{Format, TournamentResult, play_tournament};

// For parlour's own crates, and free to change.
#[doc(hidden)]
pub use {
    adjudicator::Adjudicator,
    contest::{Extras, serve},
    matches::play_match_with,
    mistakes::{Judgement, Review},
    scoresheet::{Rated, Scoresheet},
    show::search_note,
    stats::Anchor,
    stats::elo_of_score,
    tournament::play_tournament_with,
};
