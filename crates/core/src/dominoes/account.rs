//! A game as one seat tells it: its own hand, and the moves that everyone saw.

use super::{Deals, Dominoes, Line, Move, TileSet, View, notation};
use crate::{Error, MAX_SEATS, Result, Seat, Turn};

/// A hand and a history that can have happened.
#[derive(Clone, Debug)]
pub struct Account {
    /// What the seat knew when the tiles were dealt.
    pub start: View,
    /// What it knows now.
    pub view: View,
    /// The moves between.
    pub history: Vec<Move>,
}

impl Account {
    /// Checks that `seat` can have been dealt `hand` and seen the written `moves`, or gives the reason why not.
    pub fn new(game: &Dominoes, seat: Seat, hand: TileSet, moves: &str) -> Result<Self> {
        if seat >= game.players() {
            return Err(Error::usage(format!(
                "the seats of {game} are 0 to {}, not {seat}",
                game.players() - 1
            )));
        }
        if hand.len() != game.hand_size() {
            let (size, given) = (game.hand_size(), hand.len());
            return Err(Error::usage(format!(
                "a hand of {game} is dealt {size} tiles, and this one has {given}"
            )));
        }
        let mut known = [TileSet::EMPTY; MAX_SEATS];
        known[seat] = hand;
        let start = View { seat, known, unseen: TileSet::ALL - hand, line: Line::new(game) };
        if Deals::new(game, &start).count() == 0 {
            let reason = "with lead=double, seat 0 is whoever holds the highest lead";
            return Err(Error::usage(format!("seat {seat} cannot hold {hand}: {reason}")));
        }
        let mut account = Self { start, view: start, history: Vec::new() };
        for (index, word) in notation::split(moves).iter().enumerate() {
            account.add(game, word).map_err(|error| error.at(format_args!("move {}", index + 1)))?;
        }
        Ok(account)
    }

    /// The turn that the seat has now, with `legal` from [`View::moves`].
    pub fn turn<'a>(&'a self, game: &'a Dominoes, legal: &'a [Move]) -> Turn<'a, Dominoes> {
        Turn {
            game,
            seat: self.view.seat,
            view: &self.view,
            start: &self.start,
            history: &self.history,
            legal,
        }
    }

    fn add(&mut self, game: &Dominoes, written: &str) -> Result<()> {
        let mover = self.view.line.turn();
        let chosen = if mover == self.view.seat || self.view.line.is_over(game) {
            notation::read_move(written, &self.view.moves(game))?
        } else {
            self.unseen_move(game, written)?
        };
        let tile: TileSet = chosen.tile().into_iter().collect();
        self.view.known[mover] -= tile;
        self.view.unseen -= tile;
        self.view.line.play(game, chosen);
        self.history.push(chosen);
        let outranked = !(self.view.hand() & self.view.line.lacking(self.view.seat)).is_empty();
        match (outranked, Deals::new(game, &self.view).count()) {
            (true, _) => {
                Err(Error::usage(format!("{chosen} cannot be the lead, since the hand holds a higher one")))
            }
            (_, 0) => Err(Error::usage(format!(
                "after `{chosen}`, too few tiles are left that the others can hold"
            ))),
            _ => Ok(()),
        }
    }

    fn unseen_move(&self, game: &Dominoes, written: &str) -> Result<Move> {
        let (line, mover) = (&self.view.line, self.view.line.turn());
        let Some(tile) = written.parse::<Move>()?.tile() else {
            return line.ends().map(|_| Move::Pass).ok_or_else(|| Error::usage("the leader cannot pass"));
        };
        let reason = if line.laid().contains(tile) {
            "it has been played".to_owned()
        } else if self.view.hand().contains(tile) {
            format!("it is in the hand of seat {}", self.view.seat)
        } else if line.lacking(mover).contains(tile) {
            "its pass, or the lead, showed that it has no such tile".to_owned()
        } else {
            let mut moves = Vec::new();
            line.each_move(game, tile.into(), |found| moves.push(found));
            match line.ends() {
                Some([a, b]) if moves == [Move::Pass] => format!("the open ends are {a} and {b}"),
                _ => return notation::read_move(written, &moves),
            }
        };
        Err(Error::usage(format!("seat {mover} cannot play {tile}: {reason}")))
    }
}
