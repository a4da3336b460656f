//! The names by which results tell players apart.

use parlour_core::text::quote;
use parlour_core::{Error, Game, Player, Result};
use unicode_normalization::UnicodeNormalization;

/// Soft hyphens, zero-width spaces, word joiners and marks of direction, which pasted text brings along.
const INVISIBLE: [char; 6] = ['\u{ad}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];

/// One spelling for names that look alike: accents composed, and single plain spaces between the words.
pub fn plain_name(name: &str) -> String {
    let composed: String = name.chars().filter(|letter| !INVISIBLE.contains(letter)).nfc().collect();
    composed.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Refuses two different players of one name, whom no table or record could tell apart.
pub fn check_names<G: Game>(players: &[Player<G>]) -> Result<()> {
    let names: Vec<_> = players.iter().map(|player| plain_name(player.name())).collect();
    for (place, player) in players.iter().enumerate() {
        let is_namesake =
            |&other: &usize| names[other] == names[place] && players[other].spec() != player.spec();
        if let Some(other) = (0..place).find(is_namesake) {
            let [first, second, name] = [players[other].spec(), player.spec(), player.name()].map(quote);
            return Err(Error::usage(format!(
                "{first} and {second} are both called {name}; give each a `name` of its own"
            )));
        }
    }
    Ok(())
}
