//! How large a game may be. A file may hold any number of games.

/// The bytes of one game, after unpacking. Past this, the rest of the file is not read.
pub(crate) const GAME_BYTES: usize = 4 << 20;
/// The plies of a main line.
pub(crate) const PLIES: usize = 20_000;
/// The moves, numbers, comments, marks and brackets of a game, variations included.
pub(crate) const ITEMS: usize = 200_000;
/// The bytes of a comment, a tag or a setup.
pub(crate) const TEXT_BYTES: usize = 64 << 10;
/// The tags of a game.
pub(crate) const TAGS: usize = 256;
/// Variations within variations.
pub(crate) const DEPTH: usize = 128;
/// The squares of one written move.
pub(crate) const SQUARES: usize = 32;
/// The readings of a game's ambiguous captures that are followed at once.
pub(crate) const READINGS: usize = 64;
/// The warnings kept for one game.
pub(crate) const WARNINGS: usize = 20;
/// The bytes of a list of openings, after unpacking.
pub(crate) const OPENINGS_BYTES: usize = 64 << 20;
/// The openings of a list.
pub(crate) const OPENINGS: usize = 200_000;
/// The bytes of a line in a list of openings.
pub(crate) const OPENING_LINE: usize = 4 << 10;

/// The end of a message about anything that has more than `limit` of `what`.
pub(crate) fn exceeded(what: &str, limit: usize) -> String {
    format!("over the limit of {} {what}", parlour_core::text::thousands(limit as u64))
}

/// The message for a game that has more than `limit` of `what`.
pub(crate) fn game_exceeds(what: &str, limit: usize) -> String {
    format!("the game is {}", exceeded(what, limit))
}
