//! A game as one seat tells it: its own hand, and the moves that everyone saw.

use super::boneyard::Boneyard;
use super::{Deals, Dominoes, Line, Move, Tile, TileSet, View, notation};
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
    /// The seat's own draws name their tiles, as `draw:6-4` does, unless the next move lays the tile.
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
        let start = View {
            boneyard: Boneyard::hidden(game.boneyard_size()),
            ..View::new(seat, known, Line::new(game))
        };
        if Deals::new(game, &start).count() == 0 {
            let reason = "with lead=double, seat 0 is whoever holds the highest lead";
            return Err(Error::usage(format!("seat {seat} cannot hold {hand}: {reason}")));
        }
        let mut account = Self { start, view: start, history: Vec::new() };
        let words = notation::split(moves);
        for (index, word) in words.iter().enumerate() {
            account
                .add(game, word, words.get(index + 1))
                .map_err(|error| error.at(format_args!("move {}", index + 1)))?;
        }
        Ok(account)
    }

    /// The seat that makes each of the written `moves`, and the seat that is to move after them.
    #[doc(hidden)]
    pub fn movers(game: &Dominoes, moves: &str) -> (Vec<Seat>, Seat) {
        let (mut movers, mut mover) = (Vec::new(), 0);
        for word in &notation::split(moves) {
            let is_draw = notation::split_draw(word).is_ok_and(|(word, _)| word.parse() == Ok(Move::DRAW));
            movers.push(mover);
            mover = (mover + usize::from(!is_draw)) % game.players();
        }
        (movers, mover)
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

    fn add(&mut self, game: &Dominoes, written: &str, next: Option<&String>) -> Result<()> {
        let (mover, (written, named)) = (self.view.line.turn(), notation::split_draw(written)?);
        let chosen = if mover == self.view.seat || self.view.line.is_over(game) {
            notation::read_move(written, &self.view.moves(game))?
        } else {
            self.unseen_move(game, written)?
        };
        let tile: TileSet = chosen.tile().into_iter().collect();
        self.view.known[mover] -= tile;
        self.view.unseen -= tile;
        if chosen == Move::DRAW && mover == self.view.seat {
            self.take(named, next.and_then(|next| next.parse().ok()))?;
        } else if named.is_some() {
            let seat = self.view.seat;
            return Err(Error::usage(format!(
                "seat {seat} does not see what seat {mover} draws; write `draw` alone"
            )));
        }
        if game.draws() {
            self.view.line.play_drawing(game, &mut self.view.boneyard, chosen);
        } else {
            self.view.line.play(game, chosen);
        }
        self.history.push(chosen);
        let outranked = self.history.len() == 1
            && !(self.view.hand() & self.view.line.lacking(self.view.seat)).is_empty();
        match (outranked, Deals::new(game, &self.view).count()) {
            (true, _) => {
                Err(Error::usage(format!("{chosen} cannot be the lead, since the hand holds a higher one")))
            }
            (_, 0) if game.draws() => Err(Error::usage(format!(
                "no deal fits `{chosen}`, given the numbers that the others lacked when they drew or passed"
            ))),
            (_, 0) => Err(Error::usage(format!(
                "after `{chosen}`, too few tiles are left that the others can hold"
            ))),
            _ => Ok(()),
        }
    }

    /// Puts the boneyard's next tile in the hand: the one that is `named`, or else the one that is `laid` next.
    fn take(&mut self, named: Option<Tile>, laid: Option<Tile>) -> Result<()> {
        let view = &mut self.view;
        let tile = named
            .or(laid)
            .ok_or_else(|| Error::usage(format!("say which tile seat {} drew, as in draw:6-4", view.seat)))?;
        if !view.unseen.contains(tile) {
            return Err(Error::usage(format!("{tile} cannot be drawn: it is in the hand or in the line")));
        }
        view.boneyard.put(view.boneyard.draws().len(), tile);
        view.known[view.seat] |= tile.into();
        view.unseen -= tile.into();
        Ok(())
    }

    fn unseen_move(&self, game: &Dominoes, written: &str) -> Result<Move> {
        let (line, mover) = (&self.view.line, self.view.line.turn());
        let typed: Move = written.parse()?;
        let Some(tile) = typed.tile() else {
            return Err(Error::usage(match (typed, line.boneyard(game)) {
                _ if line.ends().is_none() => format!("the leader cannot {typed}"),
                (Move::Pass, 0) | (Move::DRAW, 1..) => return Ok(typed),
                (Move::Pass, _) => {
                    format!("seat {mover} must draw, and cannot pass until the boneyard is empty")
                }
                _ if game.draws() => "the boneyard is empty".into(),
                _ => format!("nobody draws in {game}; the draw game has the option draw=yes"),
            }));
        };
        let reason = if line.laid().contains(tile) {
            "it has been played".to_owned()
        } else if self.view.hand().contains(tile) {
            format!("it is in the hand of seat {}", self.view.seat)
        } else if line.lacking(mover).contains(tile) && !self.view.boneyard.has_just_drawn {
            format!(
                "its {}, or the lead, showed that it has no such tile",
                if game.draws() { "draw or pass" } else { "pass" }
            )
        } else {
            let mut moves = Vec::new();
            line.each_move(game, tile.into(), |found| moves.push(found));
            match line.ends() {
                Some([a, b]) if moves[0].tile().is_none() => format!("the open ends are {a} and {b}"),
                _ => return notation::read_move(written, &moves),
            }
        };
        Err(Error::usage(format!("seat {mover} cannot play {tile}: {reason}")))
    }
}
