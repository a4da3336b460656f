//! Matches, tournaments and their statistics, for any [`Game`](parlour_core::Game).
//!
//! ```
//! use parlour_core::draughts::{Draughts, Move};
//! use parlour_core::{Agent, Player, Result, Turn, random::Rng};
//! use parlour_jobs::Context;
//! use parlour_eval::{Conditions, Extras, play_match};
//!
//! struct First;
//! impl Agent<Draughts> for First {
//!     fn choose(&mut self, turn: &Turn<'_, Draughts>, _: &mut Rng) -> Result<Move> {
//!         Ok(turn.legal[0])
//!     }
//! }
//!
//! let first = Player::new("first", || First);
//! let (conditions, context) = (Conditions::new(20, 1), Context::default());
//! let result = play_match(&Draughts::English, [&first, &first], &conditions, Extras::default(), &context)?;
//! assert_eq!(result.score().estimate.value, 0.5);
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod adjudicator;
mod audit;
mod clocks;
mod conditions;
mod contest;
mod distinct;
mod folder;
mod luck;
mod matches;
mod mistakes;
mod names;
mod older;
mod openings;
mod pair;
mod pool;
mod recording;
mod referee;
mod repeats;
mod schedule;
mod scoresheet;
mod show;
mod stats;
mod tally;
mod tournament;

pub use adjudicator::Adjudicator;
pub use conditions::Conditions;
pub use contest::{Extras, serve};
pub use matches::{MatchResult, play_match};
pub use mistakes::{Judgement, Mistake, Review};
pub use names::{check_names, plain_name, tell_stored_namesakes_apart};
pub use openings::{Opening, Openings};
pub use recording::PlayedGame;
pub use scoresheet::{Rated, Scoresheet, Standings};
pub use show::search_note;
pub use stats::{Adjusted, Anchor, Decision, Pairs, Sprt, SprtModel, elo_of_score};
pub use tournament::{Format, TournamentResult, play_tournament};
