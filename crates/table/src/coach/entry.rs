//! What a player enters: moves, corrections, and the tiles that are shown at the end. The page sends the same lines
//! that are typed in the terminal.

use parlour_core::dominoes::{Move, Tile, TileSet};
use parlour_core::text::quote;
use parlour_core::{Error, Game, Result, Seat};

use super::real_game::{RealGame, Setup};

/// The first words of the entries that are not tiles. All but the first three need more words.
pub(crate) const ENTRIES: [&str; 12] =
    ["pass", "draw", "undo", "back", "fix", "insert", "drop", "hand", "rules", "leader", "scores", "show"];

pub(crate) struct Change {
    pub game: RealGame,
    /// Says which later moves a correction has cost.
    pub note: Option<String>,
}

impl RealGame {
    /// The game after a `line`, or the reason why that cannot be.
    pub fn enter(&self, line: &str) -> Result<Change> {
        let (word, rest) = first_word(line);
        let (setup, plies) = (self.setup(), self.seen.account.history.len());
        match word.to_lowercase().as_str() {
            "undo" => self.undone(),
            command if rest.is_empty() && ENTRIES[3..].contains(&command) => {
                Err(Error::usage(format!("`{command}` needs more after it, as `help` shows")))
            }
            "hand" => self.set_up(&Setup { hand: rest.into(), ..setup }),
            "rules" => self.set_up(&Setup { game: rest.into(), ..setup }),
            "leader" => self.set_up(&setup.led_by(rest)?),
            "scores" => self.set_up(&setup.with_scores(rest)?),
            "show" => {
                let (who, tiles) = first_word(rest);
                self.showing(Some(setup.seat_named(who)?), tiles.trim_start_matches("you"))
            }
            correction @ ("back" | "fix" | "insert" | "drop") => {
                let (number, moves) = first_word(rest);
                let place = number.parse().ok().filter(|number| (1..=plies).contains(number));
                let no_such =
                    || Error::usage(format!("there is no move {}; {plies} have been made", quote(number)));
                let place = place.ok_or_else(no_such)? - 1;
                match correction {
                    "back" => self.spliced(place..plies, ""),
                    "drop" => self.spliced(place..place + 1, ""),
                    _ if moves.is_empty() => {
                        Err(Error::usage(format!("name the move, as in `{word} {number} 6-4`")))
                    }
                    "fix" => self.spliced(place..place + 1, moves),
                    _ => self.spliced(place..place, moves),
                }
            }
            _ if self.seat_to_show().is_some() && line.parse::<TileSet>().is_ok() => self.showing(None, line),
            _ => self.spliced(plies..plies, line),
        }
    }

    /// The same moves after another `setup`, as far as they fit it.
    pub fn set_up(&self, setup: &Setup) -> Result<Change> {
        self.retold(setup, &self.moves(), 0)
    }

    /// Without the tiles that were shown, or else without the last move.
    fn undone(&self) -> Result<Change> {
        let (bare, _) = Self::new(&self.setup(), &self.moves())?;
        match self.moves().len() {
            _ if bare.record() != self.record() => Ok(Change { game: bare, note: None }),
            0 => Err(Error::usage("there is no move to take back")),
            plies => self.spliced(plies - 1..plies, ""),
        }
    }

    /// With the `typed` moves in place of the `replaced` ones.
    fn spliced(&self, replaced: std::ops::Range<usize>, typed: &str) -> Result<Change> {
        let (setup, mut moves) = (self.setup(), self.moves());
        let mut entered = self.seen.game.split_moves(typed);
        // When the player must draw, one tile is the tile that was drawn.
        let tile = match &entered[..] {
            [tile] => tile.parse::<Tile>().ok(),
            [draw, tile] if draw.parse() == Ok(Move::Draw) => tile.parse().ok(),
            _ => None,
        };
        if let Some(tile) = tile {
            let (before, _) = Self::new(&setup, &moves[..replaced.start])?;
            if before.seen.account.view.moves(&before.seen.game) == [Move::Draw] {
                entered = vec![format!("draw:{tile}")];
            }
        }
        let required = replaced.start + entered.len();
        moves.splice(replaced, entered);
        self.retold(&setup, &moves, required)
    }

    /// The game of these `moves`, of which the first so many are `required` to fit.
    fn retold(&self, setup: &Setup, moves: &[String], required: usize) -> Result<Change> {
        let (mut game, objection) = Self::new(setup, moves)?;
        let fitting = game.seen.account.history.len();
        let note = match objection {
            Some(objection) if fitting < required => return Err(objection),
            Some(objection) => Some(format!(
                "these moves no longer fit, and are taken back: {} ({objection})",
                moves[fitting..].join(" ")
            )),
            None => None,
        };
        // Shown tiles outlast a correction that they still fit.
        if let (Some(old), Some(new), true) =
            (&self.seen.ending, &mut game.seen.ending, setup.seat == self.seen.seat())
        {
            for seat in self.seats().skip(1).filter(|&seat| seat < game.seen.game.players()) {
                old.shown(seat).iter().for_each(|tile| drop(new.show(seat, tile)));
            }
        }
        Ok(Change { game, note })
    }

    /// With more tiles shown by a seat, or else by each one that is asked in turn.
    fn showing(&self, named: Option<Seat>, tiles: &str) -> Result<Change> {
        let mut game = self.clone();
        for tile in self.seen.game.split_moves(tiles) {
            // The last tiles may be more than the result needs.
            let Some(seat) = named.or_else(|| game.seat_to_show()) else { break };
            let ending = game.seen.ending.as_mut();
            ending
                .ok_or_else(|| Error::usage("hands are shown when the game is over"))?
                .show(seat, tile.parse()?)?;
        }
        Ok(Change { game, note: None })
    }
}

fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    (word, rest.trim())
}
