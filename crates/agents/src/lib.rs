//! The agents of parlour, by name. docs/agents.md lists them with their options.
//!
//! ```
//! use parlour_core::{Context, draughts::Draughts};
//!
//! let player = parlour_agents::player(&Draughts::English, "mcts:sims=200", &Context::default())?;
//! assert_eq!(player.name(), "mcts:sims=200");
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod callback;
mod dominoes;
mod draughts;
mod ending;
mod engine;
mod huff;
mod nets;
mod options;
mod simple;

use std::path::Path;

#[doc(hidden)]
pub use nets::read_net;
use parlour_core::{Budget, Context, Encode, Error, Player, Result, Spec, text};
use parlour_mcts::{Playouts, Searcher, Tuning};
use parlour_net::Net;
use parlour_selfplay::{Habits, Oracle, Tutor};
use simple::Preference;

const SHARED_AGENTS: [&str; 5] = ["random", "greedy", "mcts", "net", "engine"];
const DRAUGHTS_AGENTS: [&str; 1] = ["alphabeta"];
const DOMINOES_AGENTS: [&str; 3] = ["pimc", "open", "doubles"];

/// A game with agents of its own, and a built-in net.
pub trait Roster: Encode {
    /// The names that [`own_player`](Self::own_player) knows besides `greedy` and `net`.
    #[doc(hidden)]
    const OWN_AGENTS: &[&str];

    /// The game's own search for the teacher `alphabeta`, if it has one.
    #[doc(hidden)]
    const TUTOR: Option<Tutor<Self>> = None;

    /// The player of this game that `spec`, read from `name`, stands for.
    #[doc(hidden)]
    fn own_player(&self, name: &str, spec: &Spec, context: &Context) -> Result<Player<Self>>;

    /// What the endgame tables in `folder` know, for a game that has any.
    #[doc(hidden)]
    fn oracle(&self, _folder: &Path) -> Result<Oracle<Self>> {
        Err(Error::usage(format!("{self} has no endgame tables")))
    }

    /// The situations in which a learning net's choices are worth counting.
    #[doc(hidden)]
    fn habits(&self) -> Option<Habits<Self>> {
        None
    }

    /// `player`, bound never to neglect a capture.
    #[doc(hidden)]
    fn dutiful(&self, _player: Player<Self>) -> Result<Player<Self>> {
        Err(Error::usage(format!("`neglect` is an option for draughts, not for {self}")))
    }

    /// The net that ships for this game, or for the one nearest to it.
    fn built_in_net(&self) -> Result<Net>;
}

/// The player that `name` stands for, such as `mcts:sims=200`. No process starts until an agent moves.
pub fn player<G: Roster>(game: &G, name: &str, context: &Context) -> Result<Player<G>> {
    if let Some(callback) = context.callbacks.get(name) {
        return Ok(callback::player(name, callback.clone()));
    }
    let spec: Spec = name.parse()?;
    let bound =
        |player| if spec.switch("neglect")? == Some(false) { game.dutiful(player) } else { Ok(player) };
    match spec.name() {
        "random" => spec
            .allow(&["neglect"])
            .and_then(|()| bound(Player::new(name, || Preference(simple::indifferent::<G>)))),
        "mcts" => {
            spec.allow(&[&["sims", "ms", "neglect"][..], &options::TUNING].concat())?;
            let budget =
                options::budget(&spec, "sims", 1..=options::MAX_SIMS)?.unwrap_or(Budget::Count(1000));
            let tuning = options::tuning(&spec, Tuning::PLAYOUTS)?;
            bound(Player::new(name, move || Searcher::new(Playouts, tuning, budget)))
        }
        "engine" => engine::engine(name, context),
        own if SHARED_AGENTS.contains(&own) || G::OWN_AGENTS.contains(&own) => {
            game.own_player(name, &spec, context)
        }
        other => {
            let known = [&SHARED_AGENTS, G::OWN_AGENTS].concat();
            if DRAUGHTS_AGENTS.contains(&other) || DOMINOES_AGENTS.contains(&other) {
                return Err(Error::usage(format!(
                    "`{other}` does not play {game}. The choices are {}",
                    text::list(known)
                )));
            }
            Err(text::unknown("agent", other, &known))
        }
    }
}
