//! A game of dominoes at the table: exposed tiles, wrong tiles and play out of turn.

use parlour_core::dominoes::{Dominoes, Move, State, Tile, TileSet};
use parlour_core::text::list;
use parlour_core::{Error, Game, Outcome, Playing, Result, Seat, Verdict};
use parlour_records::Record;

use super::interface::{Round, Visibility};
use super::line::{Laid, TileLayout};
use super::points::Tally;
use crate::action::{Action, End};
use crate::agent::{AnyQuery, Query};
use crate::law::{Law, Notice, laws_only};
use crate::snapshot::{Board, DominoesBoard, Hand, Lay};

/// Law 6: after so many further moves, a wrong tile holds good.
const MOVES_TO_HOLD: usize = 3;

pub(super) struct DominoesRound {
    game: Dominoes,
    laws: bool,
    /// The deal, with every tile that has been seen since turned face up.
    start: State,
    state: State,
    laid: Vec<Laid>,
    /// The tiles that law 2 makes their holders play.
    owed: TileSet,
    /// Whether the seat to move has just had a wrong tile taken back.
    corrected: bool,
}

/// The end at which a player wants a tile.
#[derive(Clone, Copy)]
enum Placement {
    /// This end, if the tile matches it.
    Prefer(Option<End>),
    Require(End),
}

impl DominoesRound {
    pub fn new(game: Dominoes, start: State, laws: bool) -> Self {
        Self { game, laws, start, state: start, laid: Vec::new(), owed: TileSet::EMPTY, corrected: false }
    }

    fn is_owed(&self, chosen: &Move) -> bool {
        chosen.tile().is_some_and(|tile| self.owed.contains(tile))
    }

    /// The legal moves that law 2 leaves open.
    fn open_moves(&self) -> Vec<Move> {
        let mut open = self.game.moves(&self.state);
        if open.iter().any(|known| self.is_owed(known)) {
            open.retain(|known| self.is_owed(known));
        }
        open
    }

    fn turn_up(&mut self, tile: Tile) {
        self.start.show(tile);
        self.state.show(tile);
    }

    fn expose(&mut self, tile: Tile) {
        self.turn_up(tile);
        self.owed |= tile.into();
    }

    fn held(&self, seat: Seat, tile: Tile) -> Result<Tile> {
        let holds = self.state.hand(seat).contains(tile);
        if holds { Ok(tile) } else { Err(Error::usage(format!("you do not hold {tile}"))) }
    }

    fn push(&mut self, laid: Laid) {
        match (laid.chosen, self.state.line().ends()) {
            (Move::Lay { touching, open }, Some(ends)) if laid.wrong => {
                let end = usize::from(TileLayout::of(&self.laid).number_at(laid.end) != Some(ends[0]));
                self.state.lay_wrong(&self.game, Tile::new(touching, open), end, open);
            }
            _ => self.game.play(&mut self.state, laid.chosen),
        }
        self.laid.push(laid);
        self.corrected = false;
    }

    fn lay(&mut self, seat: Seat, name: &str, text: &str, placement: Placement) -> Result<Vec<Notice>> {
        let typed: Move = text.parse()?;
        let tile = typed.tile().map(|tile| self.held(seat, tile)).transpose()?;
        if seat != self.to_move() {
            let tile = tile.filter(|_| self.laws).ok_or_else(|| Error::usage("it is not your turn"))?;
            self.expose(tile);
            let ruling =
                format!("{name} played {tile} out of turn: it stays face up, to be played when it fits.");
            return Ok(vec![Law::OUT_OF_TURN.says(ruling)]);
        }
        let (open, layout) = (self.open_moves(), TileLayout::of(&self.laid));
        let end = match placement {
            Placement::Prefer(end) => end,
            Placement::Require(end) => Some(end),
        };
        // An end that is pointed at outranks the order in which the numbers were written.
        let pointed = tile.zip(end.and_then(|end| layout.number_at(end)));
        let mismatch = pointed.filter(|&(tile, number)| !TileSet::suit(number).contains(tile));
        let pointed =
            pointed.filter(|_| mismatch.is_none()).map(|(tile, number)| Move::against(number, tile));
        let known = pointed.filter(|known| open.contains(known)).or(self.game.read_move(text, &open).ok());
        let known = known.filter(|_| mismatch.is_none() || matches!(placement, Placement::Prefer(_)));
        let laid = match known {
            Some(chosen) => Laid { seat, chosen, end: layout.end_for(chosen, end), wrong: false },
            None => {
                self.check_wrong(typed, &open)?;
                Laid { seat, chosen: typed, end: end.unwrap_or(End::Right), wrong: true }
            }
        };
        self.push(laid);
        let held_good = self
            .turns()
            .nth(MOVES_TO_HOLD)
            .map(|place| &self.laid[place])
            .filter(|earlier| earlier.wrong && laid.chosen != Move::Draw);
        let ruling = |earlier: &Laid| {
            format!("{} did not match, but after three moves it holds good.", earlier.chosen)
        };
        Ok(held_good.map(|earlier| Law::WRONG_TILE.says(ruling(earlier))).into_iter().collect())
    }

    /// The places of the moves that ended a turn, the latest first. A draw is only part of one.
    fn turns(&self) -> impl Iterator<Item = usize> {
        (0..self.laid.len()).rev().filter(|&place| self.laid[place].chosen != Move::Draw)
    }

    /// Refuses a move that is none of `open`, unless law 6 lets it be laid.
    fn check_wrong(&self, typed: Move, open: &[Move]) -> Result<()> {
        let choices = list(open);
        if open.iter().any(|known| self.is_owed(known)) {
            return Err(
                Law::EXPOSED.forbids(format_args!("an exposed tile fits, and must be played: {choices}"))
            );
        }
        let reason = match (typed.tile(), self.state.line().ends()) {
            (None, _) if typed == Move::Draw && self.state.line().boneyard(&self.game) == 0 => {
                "there is no tile to draw".into()
            }
            (None, _) if open == [Move::Draw] => "you may not pass while there are tiles to draw".into(),
            (None, _) => format!("you can go, so you may not {typed}"),
            (_, None) => return Err(Law::LEAD.forbids(format_args!("this game is led with {choices}"))),
            _ if self.corrected => Law::WRONG_TILE.forbids("a right tile must now be played").to_string(),
            _ if self.laws => return Ok(()),
            (Some(tile), _) if open.iter().any(|known| known.tile() == Some(tile)) => {
                format!("{tile} matches only the other end")
            }
            (Some(tile), Some([a, b])) if a == b => format!("{tile} does not match the {a} at either end"),
            (Some(tile), Some([a, b])) => format!("{tile} matches neither the {a} nor the {b}"),
        };
        Err(Error::usage(match open {
            [Move::Pass] => format!("{reason}; you can't go, and must pass"),
            [Move::Draw] => format!("{reason}; you must draw"),
            _ => format!("{reason}; you can play {choices}"),
        }))
    }

    /// The place of the earliest wrong tile that does not hold good yet.
    fn challengeable(&self) -> Option<usize> {
        self.turns().take(MOVES_TO_HOLD).filter(|&place| self.laid[place].wrong).last()
    }

    fn challenge(&mut self, name: &str) -> Result<Vec<Notice>> {
        let Some(place) = self.challengeable() else {
            return Err(Law::WRONG_TILE.forbids(match self.laid.iter().any(|laid| laid.wrong) {
                true => "three moves have been made since, so the tile holds good",
                false => "every tile matches",
            }));
        };
        let mut kept = std::mem::take(&mut self.laid);
        let undone = kept.split_off(place);
        let undrawn: TileSet = self.state.boneyard().collect();
        self.state = self.start;
        kept.into_iter().for_each(|laid| self.push(laid));
        // A drawn tile goes back face up, so that its drawer knows no more of the boneyard than the others.
        (self.state.boneyard().collect::<TileSet>() - undrawn).iter().for_each(|tile| self.turn_up(tile));
        // Everyone has seen the tiles that go back, but only a wrong one was its holder's fault.
        for (laid, tile) in undone.iter().filter_map(|laid| Some((laid, laid.chosen.tile()?))) {
            if laid.wrong { self.expose(tile) } else { self.turn_up(tile) }
        }
        self.corrected = true;
        let since = if undone.len() > 1 { " with the moves since" } else { "" };
        let tile = undone[0].chosen;
        let ruling = format!("{name} challenged {tile}. It is taken back{since}, and stays face up.");
        Ok(vec![Law::WRONG_TILE.says(ruling)])
    }

    fn tally(&self) -> Option<Tally<'_>> {
        self.game.for_points().then_some(Tally { game: &self.game, state: &self.state })
    }

    /// The game up to its first wrong tile.
    fn lawful(&self) -> Playing<Dominoes> {
        let mut playing = Playing::new(&self.game, self.start);
        self.laid.iter().take_while(|laid| !laid.wrong).for_each(|laid| playing.play(laid.chosen));
        playing
    }
}

impl Round for DominoesRound {
    fn to_move(&self) -> Seat {
        self.game.to_move(&self.state)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome(&self.state)
    }

    fn points(&self, seat: Seat, forfeit: Option<Seat>) -> Option<f64> {
        self.tally().map(|tally| tally.points(seat, forfeit))
    }

    fn explain_points(&self, names: &[String], forfeit: Option<Seat>) -> Option<String> {
        self.tally().map(|tally| tally.explain(names, forfeit))
    }

    fn cost_of_giving_up(&self, seat: Seat) -> Option<String> {
        self.tally().map(|tally| tally.cost_of_giving_up(seat))
    }

    fn ending(&self, names: &[String]) -> String {
        if let Some(seat) = self.state.line().gone_out(&self.game) {
            return format!("{} went out.", names[seat]);
        }
        let count = |(seat, name)| format!("{name} {}", self.state.hand(seat).pips());
        // In a game for points, the counts come with the sum.
        let counts = match self.game.for_points() {
            true => String::new(),
            false => format!(" Pips left: {}.", list(names.iter().enumerate().map(count))),
        };
        let rule = match (self.game.partners(), self.game.team_count()) {
            (true, true) => "The side with the fewest pips in sum wins",
            (true, false) => "The side of the player with the fewest pips wins",
            (false, _) => "The fewest pips win",
        };
        let tied =
            self.outcome().is_some_and(|end| (0..names.len()).any(|seat| end.verdict(seat) == Verdict::Draw));
        let passes = self.game.passes_to_block();
        let tie = if tied { ", and a tie for the fewest is a draw" } else { "" };
        format!("The game was blocked by {passes} passes in a row.{counts} {rule}{tie}.")
    }

    fn act(&mut self, seat: Seat, name: &str, action: &Action) -> Result<Vec<Notice>> {
        match action {
            Action::Move { text, end } => self.lay(seat, name, text, Placement::Prefer(*end)),
            Action::Place { tile, end } => self.lay(seat, name, tile, Placement::Require(*end)),
            Action::Show { .. } | Action::Challenge if !self.laws => {
                Err(laws_only("showing or challenging a tile"))
            }
            Action::Show { tile } => {
                let tile = self.held(seat, tile.parse()?)?;
                self.expose(tile);
                let ruling = format!("{name} showed {tile}: it stays face up, to be played when it fits.");
                Ok(vec![Law::EXPOSED.says(ruling)])
            }
            Action::Challenge => self.challenge(name),
            _ => Err(Error::usage("there are no pieces to touch in dominoes")),
        }
    }

    fn offender(&self) -> Option<Seat> {
        self.challengeable().map(|place| self.laid[place].seat)
    }

    fn board(&self, visibility: Visibility) -> Board {
        let (layout, seats) = (TileLayout::of(&self.laid), 0..self.game.players());
        let hand = |tiles: TileSet, seen: bool| {
            let face_up = tiles & self.state.shown();
            let visible = if seen { tiles } else { face_up };
            Hand { count: tiles.len(), tiles: visible.names(), face_up: face_up.names() }
        };
        let aside = seats
            .clone()
            .fold(TileSet::ALL - self.state.line().laid(), |rest, seat| rest - self.state.hand(seat));
        let if_face_up = |tile| self.state.shown().contains(tile).then(|| tile.to_string());
        let sees = |seat| visibility == Visibility::All || visibility == Visibility::Seat(seat);
        let mut open =
            if visibility == Visibility::Seat(self.to_move()) { self.open_moves() } else { Vec::new() };
        open.sort();
        let drawer = self.laid.last().filter(|last| last.chosen == Move::Draw && sees(last.seat));
        let drawn = drawer.and_then(|last| self.game.view(&self.state, last.seat).drawn().last());
        let lay = |&known: &Move| {
            let (tile, end) = (known.tile()?.to_string(), layout.end_for(known, None));
            Some(Lay { text: known.to_string(), tile, end })
        };
        Board::Dominoes(DominoesBoard {
            line: layout.tiles.iter().copied().collect(),
            lead: layout.lead,
            last: layout.last,
            hands: seats.map(|seat| hand(self.state.hand(seat), sees(seat))).collect(),
            aside: hand(aside, false),
            boneyard: self.game.draws().then(|| self.state.boneyard().map(if_face_up).collect()),
            drawn: drawn.map(|tile| tile.to_string()),
            legal: open.iter().filter_map(lay).collect(),
            must_pass: open == [Move::Pass],
            must_draw: open == [Move::Draw],
        })
    }

    fn moves(&self) -> Vec<(Seat, String)> {
        self.laid.iter().map(|laid| (laid.seat, laid.chosen.to_string())).collect()
    }

    fn query(&self) -> Result<AnyQuery> {
        if self.laid.iter().any(|laid| laid.wrong) {
            return Err(Error::usage("no agent can judge a line with a wrong tile in it"));
        }
        Ok(AnyQuery::Dominoes(Box::new(Query { playing: self.lawful(), legal: self.open_moves() })))
    }

    fn record(&self) -> Record {
        let playing = self.lawful();
        Record::new(&self.game, &self.start, playing.history(), playing.outcome())
    }
}
