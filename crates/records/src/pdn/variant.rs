//! Which variant of draughts a game's tags declare.

use parlour_core::text::quote;

use super::parsed::Tag;
use crate::problem::Fault;

/// The `GameType` of English draughts.
pub(super) const ENGLISH: &str = "21";

/// The other variants, by their `GameType`.
const NUMBERED: [(&str, &str); 15] = [
    ("0", "chess"),
    ("20", "international draughts (10×10)"),
    ("22", "Italian draughts"),
    ("23", "American pool checkers"),
    ("24", "Spanish draughts"),
    ("25", "Russian draughts"),
    ("26", "Brazilian draughts"),
    ("27", "Canadian draughts (12×12)"),
    ("28", "Portuguese draughts"),
    ("29", "Czech draughts"),
    ("30", "Turkish draughts"),
    ("31", "Thai draughts"),
    ("40", "Frisian draughts (10×10)"),
    ("41", "Spantsiretti draughts (10×8)"),
    ("50", "Othello"),
];

const ENGLISH_WORDS: [&str; 4] = ["english", "american", "british", "checkers"];
/// These outweigh the words above, as in `American pool checkers`.
const OTHER_WORDS: &str = "international italian pool spanish russian brazilian canadian portuguese czech turkish \
    thai frisian frysk spantsiretti antidraughts anticheckers antichess breakthrough brkthru giveaway suicide losing \
    dameo chinese chess";

/// Whether the tags declare English draughts, by the standard's `GameType` or else by the `Variant` of the playing
/// sites. Another variant is an error.
pub(super) fn declares_english(game_type: Option<&Tag>, variant: Option<&Tag>) -> Result<bool, Fault> {
    let variant_is_english = variant.and_then(|tag| is_english(&tag.value));
    let name = game_type.and_then(|tag| tag.value.split(',').next()).map_or("", str::trim);
    if let Some(tag) = game_type.filter(|_| !matches!(name, "" | "?")) {
        let known = NUMBERED.iter().find(|(number, _)| *number == name).map(|(_, variant)| *variant);
        // Some sites have numbers of their own.
        let is_named = known.is_none() && is_english(name).or(variant_is_english) == Some(true);
        if name == ENGLISH || is_named {
            return Ok(true);
        }
        let known = known.unwrap_or("an unknown variant");
        let message = format!("GameType {} is {known}, not English draughts (21)", quote(name));
        return Err(Fault::new(tag.line, message));
    }
    match variant.zip(variant_is_english) {
        Some((tag, false)) => {
            Err(Fault::new(tag.line, format!("the Variant {} is not English draughts", quote(&tag.value))))
        }
        declared => Ok(declared.is_some()),
    }
}

/// A name such as `Standard` or `From Position` says neither.
fn is_english(name: &str) -> Option<bool> {
    let name = name.to_lowercase();
    let has = |word: &str| name.split(|c: char| !c.is_alphabetic()).any(|own| own == word);
    match OTHER_WORDS.split_whitespace().any(has) {
        true => Some(false),
        false => ENGLISH_WORDS.into_iter().any(has).then_some(true),
    }
}
