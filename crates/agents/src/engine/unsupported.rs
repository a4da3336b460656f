//! Stands in where there are no process groups, and no pipes that can be polled.

use parlour_core::{Context, Error, Game, Player, Result};

/// Refuses every engine: they need a Unix system.
pub fn engine<G: Game>(_name: &str, _context: &Context) -> Result<Player<G>> {
    Err(Error::usage("the agent `engine` needs a Unix system, such as Linux, macOS or WSL"))
}
