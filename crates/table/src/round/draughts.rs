//! A game of draughts at the table: touch and move, and the huff.

use parlour_core::draughts::{Colour, Draughts, Move, MoveKind, Square, State};
use parlour_core::text::list;
use parlour_core::{Error, Game, Outcome, Playing, Result, Seat};
use parlour_records::Record;

use super::interface::{Round, Visibility};
use super::reasons;
use crate::action::Action;
use crate::agent::{AnyQuery, Query};
use crate::law::{Law, Notice, laws_only};
use crate::snapshot::{Answer, Board, DraughtsBoard, Step};

pub(super) struct DraughtsRound {
    game: Draughts,
    laws: bool,
    playing: Playing<Draughts>,
    movers: Vec<Seat>,
    /// The squares by which law V binds the move to begin.
    bound: Vec<u8>,
    adjusting: Option<u8>,
}

fn path(chosen: Move) -> Vec<u8> {
    chosen.path().map(Square::number).collect()
}

fn is_answer(chosen: Move) -> bool {
    chosen.kind() >= MoveKind::Huff
}

fn step(chosen: Move) -> Step {
    let taken = chosen.captured().map(Square::number).collect();
    Step { text: chosen.to_string(), path: path(chosen), taken }
}

impl DraughtsRound {
    pub fn new(game: Draughts, start: State, laws: bool) -> Self {
        let playing = Playing::new(&game, start);
        Self { game, laws, playing, movers: Vec::new(), bound: Vec::new(), adjusting: None }
    }

    /// The legal steps and captures that begin with these squares.
    fn beginning(&self, squares: &[u8]) -> Vec<Move> {
        let begins = |known: &Move| !is_answer(*known) && path(*known).starts_with(squares);
        self.playing.legal().iter().copied().filter(begins).collect()
    }

    fn open_moves(&self) -> Vec<Move> {
        let mut open =
            if self.bound.is_empty() { self.playing.legal().to_vec() } else { self.beginning(&self.bound) };
        open.sort();
        open
    }

    fn still_bound(&self) -> Error {
        let (square, open) = (self.bound[0], list(self.open_moves()));
        Law::TOUCH.forbids(format_args!("the piece on {square} was touched and must be moved: {open}"))
    }

    fn read_and_play(&mut self, name: &str, text: &str) -> Result<Vec<Notice>> {
        let unread = match self.game.read_move(text, self.playing.legal()) {
            Ok(chosen) if self.open_moves().contains(&chosen) => return Ok(self.play(name, chosen)),
            _ if !self.bound.is_empty() => return Err(self.still_bound()),
            Ok(_) => unreachable!("every legal move is open while no piece is touched"),
            Err(error) => error,
        };
        let refusal = reasons::draughts(&self.playing, text, self.laws).unwrap_or(unread);
        // To make a wrong move with a piece is to touch it.
        match reasons::squares(text).first() {
            Some(&from) if self.laws && !self.beginning(&[from]).is_empty() => {
                self.bound = vec![from];
                let open = list(self.open_moves());
                let ruling = format!(
                    "That is no move, but the piece on {from} was touched and must be moved: {open}."
                );
                Ok(vec![Law::TOUCH.says(ruling)])
            }
            _ => Err(refusal),
        }
    }

    fn play(&mut self, name: &str, chosen: Move) -> Vec<Notice> {
        let ruling = match chosen.kind() {
            MoveKind::Huff => Some(format!("{name} huffed the piece on {}.", list(chosen.path()))),
            MoveKind::Compel => Some(format!("{name} compelled the capture: the move is taken back.")),
            MoveKind::Stand => Some(format!("{name} let the move stand.")),
            _ => self.playing.state().is_offence(chosen).then(|| format!("{name} neglected a capture.")),
        };
        self.movers.push(self.to_move());
        self.playing.play(chosen);
        self.bound.clear();
        self.adjusting = None;
        Vec::from_iter(ruling.map(|text| if self.laws { Law::HUFF.says(text) } else { Notice::plain(text) }))
    }

    fn touch(&mut self, name: &str, square: u8) -> Result<Vec<Notice>> {
        match self.bound.first() {
            Some(&touched) if touched == square => return Ok(Vec::new()),
            Some(_) => return Err(self.still_bound()),
            None => {}
        }
        if self.adjusting.take() == Some(square) {
            return Ok(vec![Law::TOUCH.says(format!("{name} adjusted the piece on {square}."))]);
        }
        if self.beginning(&[square]).is_empty() {
            return Err(Error::usage(format!(
                "no piece of yours on {square} can move, so the touch does not bind"
            )));
        }
        self.bound = vec![square];
        Ok(vec![Law::TOUCH.says(format!("{name} touched the piece on {square}, and must move it."))])
    }

    fn drag(&mut self, name: &str, squares: &[u8]) -> Result<Vec<Notice>> {
        if !squares.starts_with(&self.bound) {
            return Err(self.still_bound());
        }
        let (open, [from, .., to]) = (self.beginning(squares), squares) else {
            return Err(Error::usage("a piece is dragged from one square to another, as in `drag 9 13`"));
        };
        let mut notices =
            vec![Law::TOUCH.says(format!("The piece from {from} was dragged to {to}, and goes there."))];
        match open[..] {
            [] => return Err(Error::usage(format!("no move goes by {}", list(squares.iter().take(10))))),
            [only] if path(only) == squares => notices.extend(self.play(name, only)),
            _ => self.bound = squares.to_vec(),
        }
        Ok(notices)
    }
}

impl Round for DraughtsRound {
    fn to_move(&self) -> Seat {
        self.playing.to_move()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.playing.outcome()
    }

    fn ending(&self, _: &[String]) -> String {
        let state = self.playing.state();
        let bare =
            [Colour::Black, Colour::White].into_iter().find(|&side| state.position().pieces(side) == 0);
        match bare {
            Some(side) => format!("{side} has no piece left."),
            None if self.outcome() != Some(Outcome::DRAW) => {
                format!("{} is pinned.", state.position().turn())
            }
            None if state.repeats() >= 2 => "The position stood for the third time.".into(),
            None => {
                format!("No capture was made and no man moved in {} moves each.", state.quiet_plies() / 2)
            }
        }
    }

    fn act(&mut self, seat: Seat, name: &str, action: &Action) -> Result<Vec<Notice>> {
        match action {
            Action::Place { .. } | Action::Show { .. } | Action::Challenge => {
                Err(Error::usage("there are no tiles in draughts"))
            }
            _ if seat != self.to_move() => Err(reasons::out_of_turn(&self.playing, self.laws)),
            Action::Move { text, .. } => self.read_and_play(name, text),
            _ if !self.laws => Err(laws_only("touching a piece")),
            Action::Touch { square } => self.touch(name, *square),
            Action::Drag { path } => self.drag(name, path),
            Action::Adjust { square } if self.bound.is_empty() => {
                self.adjusting = Some(*square);
                Ok(vec![Notice::plain(format!("{name} said: I adjust {square}."))])
            }
            _ => Err(Law::TOUCH.forbids("that must be said before a piece is touched")),
        }
    }

    fn board(&self, visibility: Visibility) -> Board {
        let position = self.playing.state().position();
        let letter = |square| match position.piece_on(square).map(|piece| (piece.colour, piece.king)) {
            None => '.',
            Some((Colour::Black, false)) => 'b',
            Some((Colour::Black, true)) => 'B',
            Some((Colour::White, false)) => 'w',
            Some((Colour::White, true)) => 'W',
        };
        let open =
            if visibility == Visibility::Seat(self.to_move()) { self.open_moves() } else { Vec::new() };
        let (answers, steps): (Vec<_>, Vec<_>) = open.into_iter().partition(|&known| is_answer(known));
        let answer = |known: Move| Answer { text: known.to_string(), square: path(known).first().copied() };
        Board::Draughts(DraughtsBoard {
            squares: Square::all().map(letter).collect(),
            fen: position.to_string(),
            legal: steps.into_iter().map(step).collect(),
            answers: answers.into_iter().map(answer).collect(),
            last: self.playing.history().last().copied().filter(|&last| !is_answer(last)).map(step),
            bound: self.bound.clone(),
        })
    }

    fn moves(&self) -> Vec<(Seat, String)> {
        self.movers.iter().copied().zip(self.playing.history().iter().map(Move::to_string)).collect()
    }

    fn query(&self) -> Result<AnyQuery> {
        let (playing, open) = (self.playing.clone(), self.open_moves());
        let legal = playing.legal().iter().copied().filter(|known| open.contains(known)).collect();
        Ok(AnyQuery::Draughts(Box::new(Query { playing, legal })))
    }

    fn record(&self) -> Record {
        Record::new(&self.game, self.playing.start(), self.playing.history(), self.playing.outcome())
    }
}
