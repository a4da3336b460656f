//! The names by which results tell players apart.

use std::path::Path;

use parlour_core::text::quote;
use parlour_core::{Error, Game, Player, Result};
use unicode_normalization::UnicodeNormalization;

use crate::folder::lineup_in;

/// Soft hyphens, zero-width spaces, word joiners and marks of direction, which pasted text brings along.
const INVISIBLE: [char; 6] = ['\u{ad}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];

/// One spelling for names that look alike: accents composed, and single plain spaces between the words.
pub fn plain_name(name: &str) -> String {
    let composed: String = name.chars().filter(|letter| !INVISIBLE.contains(letter)).nfc().collect();
    composed.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn are_namesakes<G: Game>(one: &Player<G>, other: &Player<G>) -> bool {
    one.spec() != other.spec() && plain_name(one.name()) == plain_name(other.name())
}

/// Refuses two different players of one name, whom no table or record could tell apart.
pub fn check_names<G: Game>(players: &[Player<G>]) -> Result<()> {
    for (place, player) in players.iter().enumerate() {
        if let Some(other) = players[..place].iter().find(|other| are_namesakes(player, other)) {
            let [first, second, name] = [other.spec(), player.spec(), player.name()].map(quote);
            return Err(Error::usage(format!(
                "{first} and {second} are both called {name}; give each a `name` of its own"
            )));
        }
    }
    Ok(())
}

/// The `players`, with namesakes called by their whole specs if `folder` already holds their games. Release 0.1.0
/// played such tournaments, and they must still open.
pub fn tell_stored_namesakes_apart<G: Game>(players: Vec<Player<G>>, folder: &Path) -> Vec<Player<G>> {
    let stored = lineup_in(folder).map(|lineup| lineup.agents).unwrap_or_default();
    let is_stored = |player: &&Player<G>| stored.iter().any(|spec| spec == player.spec());
    let told_apart = |player: &Player<G>| {
        let has_namesake = || players.iter().filter(is_stored).any(|other| are_namesakes(player, other));
        match is_stored(&player) && has_namesake() {
            true => player.clone().renamed(player.spec()),
            false => player.clone(),
        }
    };
    players.iter().map(told_apart).collect()
}
