//! The agents of parlour, by name.

mod simple;

use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{Context, Game, Player, Result, Spec, text};
use simple::Preference;

/// A game with agents of its own.
pub trait Roster: Game {
    /// The agent of this game alone that `spec` names, if there is one.
    fn own_player(&self, name: &str, spec: &Spec) -> Option<Player<Self>>;
}

impl Roster for Draughts {
    fn own_player(&self, name: &str, spec: &Spec) -> Option<Player<Self>> {
        (spec.name() == "greedy").then(|| Player::new(name, || Preference(simple::material)))
    }
}

impl Roster for Dominoes {
    fn own_player(&self, name: &str, spec: &Spec) -> Option<Player<Self>> {
        match spec.name() {
            "greedy" => Some(Player::new(name, || Preference(simple::heaviest))),
            "doubles" => Some(Player::new(name, || Preference(simple::doubles_first))),
            _ => None,
        }
    }
}

/// The player that `name` stands for, such as `mcts:sims=200`.
pub fn player<G: Roster>(game: &G, name: &str, _context: &Context) -> Result<Player<G>> {
    let spec: Spec = name.parse()?;
    match spec.name() {
        "random" => Ok(Player::new(name, || Preference(simple::indifferent::<G>))),
        other => {
            game.own_player(name, &spec).ok_or_else(|| text::unknown("agent", other, &["random", "greedy"]))
        }
    }
}
