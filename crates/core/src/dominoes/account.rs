//! A game as one seat tells it: its own hand, and the moves that everyone saw.

use std::cmp::Reverse;

use super::boneyard::Boneyard;
use super::{Deals, Dominoes, Line, Move, Tile, TileSet, View, notation};
use crate::{Error, Game, MAX_SEATS, Result, Seat, Turn, text};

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

/// Why a list of moves cannot have happened.
struct Objection {
    /// The moves that fit before the one that does not.
    fitting: usize,
    error: Error,
}

impl Account {
    /// Checks that `seat` can have been dealt `hand` and seen the written `moves`, or gives the reason why not.
    /// The seat's own draws name their tiles, as `draw:6-4` does, unless the next move lays the tile.
    pub fn new(game: &Dominoes, seat: Seat, hand: TileSet, moves: &str) -> Result<Self> {
        let account = Self::dealt(game, seat, hand)?.after(game, &notation::split(moves));
        account.map_err(|Objection { error, .. }| match Self::of_any_seat(game, hand, moves) {
            Ok(other) => {
                Error::usage(format!("{error}; the moves fit this hand with --seat {}", other.view.seat))
            }
            Err(_) => error,
        })
    }

    /// The same, for whichever seat can have held `hand`: the one that is to move, or else the only one.
    pub fn of_any_seat(game: &Dominoes, hand: TileSet, moves: &str) -> Result<Self> {
        let (_, to_move) = Self::movers(game, moves);
        let seats = (to_move..game.players()).chain(0..to_move);
        let starts: Vec<_> = seats.filter_map(|seat| Self::dealt(game, seat, hand).ok()).collect();
        let (words, mut accounts, mut objections) = (notation::split(moves), Vec::new(), Vec::new());
        for start in starts {
            match start.after(game, &words) {
                Ok(account) if account.view.seat == to_move => return Ok(account),
                Ok(account) => accounts.push(account),
                Err(objection) => objections.push(objection),
            }
        }
        if accounts.len() > 1 {
            let seats = text::list(accounts.iter().map(|account| account.view.seat));
            return Err(Error::usage(format!(
                "the hand fits any of the seats {seats}; say which with --seat"
            )));
        }
        // The seat for which the most moves fit is the one that the teller meant.
        match (accounts.pop(), objections.into_iter().min_by_key(|objection| Reverse(objection.fitting))) {
            (Some(account), _) => Ok(account),
            (None, Some(objection)) => Err(objection.error),
            (None, None) => Self::dealt(game, to_move, hand),
        }
    }

    /// The account before the lead.
    fn dealt(game: &Dominoes, seat: Seat, hand: TileSet) -> Result<Self> {
        if seat >= game.players() {
            let last = game.players() - 1;
            return Err(Error::usage(format!("the seats of {game} are 0 to {last}, not {seat}")));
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
        Ok(Self { start, view: start, history: Vec::new() })
    }

    /// This account with more moves. People often leave out passes, so an objection says if one would mend the list.
    fn after(&self, game: &Dominoes, words: &[String]) -> Result<Self, Objection> {
        self.extended(game, words).map_err(|Objection { fitting, error }| {
            let error = error.at(format_args!("move {}", fitting + 1));
            match self.missing_pass(game, words, fitting) {
                Some(note) => Objection { fitting, error: Error::usage(format!("{error}; {note}")) },
                None => Objection { fitting, error },
            }
        })
    }

    fn extended(&self, game: &Dominoes, words: &[String]) -> Result<Self, Objection> {
        let mut account = self.clone();
        for (fitting, word) in words.iter().enumerate() {
            account.add(game, word, words.get(fitting + 1)).map_err(|error| Objection { fitting, error })?;
        }
        Ok(account)
    }

    /// Names the fewest passes, at the latest place, with which the word at `faulty` would fit.
    fn missing_pass(&self, game: &Dominoes, words: &[String], faulty: usize) -> Option<String> {
        let trials =
            (1..game.players()).flat_map(|count| (1..=faulty).rev().map(move |place| (count, place)));
        for (count, place) in trials {
            let mended = [&words[..place], &vec!["pass".into(); count], &words[place..=faulty]].concat();
            if self.extended(game, &mended).is_ok() {
                let passes = if count == 1 { "a pass is".into() } else { format!("{count} passes are") };
                return Some(format!("it would fit if {passes} missing before move {}", place + 1));
            }
        }
        None
    }

    /// The seat that makes each of the written `moves`, and the seat that is to move after them.
    pub fn movers(game: &Dominoes, moves: &str) -> (Vec<Seat>, Seat) {
        let (mut movers, mut mover) = (Vec::new(), 0);
        for word in &notation::split(moves) {
            let is_draw = notation::split_draw(word).is_ok_and(|(word, _)| word.parse() == Ok(Move::Draw));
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
        let chosen = if self.view.line.is_blocked(game) {
            game.read_move(written, &[])?
        } else if mover == self.view.seat || self.view.line.is_over(game) {
            notation::read_move(written, &self.view.moves(game))?
        } else {
            self.unseen_move(game, written)?
        };
        let tile: TileSet = chosen.tile().into_iter().collect();
        self.view.known[mover] -= tile;
        self.view.unseen -= tile;
        if chosen == Move::Draw && mover == self.view.seat {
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
                (Move::Pass, 0) | (Move::Draw, 1..) => return Ok(typed),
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
