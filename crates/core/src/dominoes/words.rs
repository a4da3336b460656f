//! Seats and moves as a player at the table speaks of them.

use super::{Dominoes, Move, Tile};
use crate::Seat;

/// What one player calls another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    /// As a heading, such as `After you`.
    pub label: &'static str,
    /// In a sentence, such as `the player after you`.
    pub name: &'static str,
}

impl Role {
    /// What the player of the seat `own` calls that of `seat`.
    pub fn of(game: &Dominoes, own: Seat, seat: Seat) -> Self {
        let players = game.players();
        let (label, name) = match (seat + players - own) % players {
            0 => ("You", "you"),
            _ if players == 2 => ("Opponent", "your opponent"),
            1 => ("After you", "the player after you"),
            last if last + 1 == players => ("Before you", "the player before you"),
            _ if game.partners() => ("Partner", "your partner"),
            _ => ("Opposite", "the player opposite"),
        };
        Self { label, name }
    }

    /// Its name at the start of a sentence.
    pub fn subject(self) -> String {
        self.name[..1].to_uppercase() + &self.name[1..]
    }
}

impl Move {
    /// Its tile, and if that fits both of the open `ends`, the one that it goes against.
    pub fn in_words(self, ends: Option<[u8; 2]>) -> String {
        let Self::Lay { touching, open } = self else { return self.to_string() };
        let tile = Tile::new(touching, open);
        match ends {
            Some([a, b]) if a != b && tile == Tile::new(a, b) => format!("{tile} against the {touching}"),
            _ => tile.to_string(),
        }
    }
}

/// Such as `a 6 or a 4`.
pub(super) fn either([a, b]: [u8; 2]) -> String {
    if a == b { format!("a {a}") } else { format!("a {a} or a {b}") }
}

/// Why a tile that bears neither of the `ends` cannot be laid.
pub(super) fn mismatch([a, b]: [u8; 2]) -> String {
    if a == b { format!("both ends are {a}") } else { format!("the open ends are {a} and {b}") }
}
