//! A game as one seat tells it: its own hand, and the moves that everyone saw.

use std::cmp::Reverse;

use super::boneyard::Boneyard;
use super::words::{either, mismatch};
use super::{Deals, Dominoes, Line, Move, Role, Tile, TileSet, View, notation};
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

/// A move of an [`Account`].
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The seat that made it.
    pub seat: Seat,
    /// The move.
    pub chosen: Move,
    /// The open numbers before it, unless it is the lead.
    pub ends: Option<[u8; 2]>,
    /// The tile that it brought, if it is a draw of the account's own seat.
    pub drawn: Option<Tile>,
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

    /// The account of as many of the `words` as can have happened, and the objection to the next one.
    pub fn as_far_as_fits(
        game: &Dominoes,
        seat: Seat,
        hand: TileSet,
        words: &[String],
    ) -> Result<(Self, Option<Error>)> {
        match Self::dealt(game, seat, hand)?.after(game, words) {
            Ok(account) => Ok((account, None)),
            Err(Objection { fitting, error }) => {
                let (account, _) = Self::as_far_as_fits(game, seat, hand, &words[..fitting])?;
                Ok((account, Some(error)))
            }
        }
    }

    /// Each move, with what the seat saw of it.
    pub fn steps(&self, game: &Dominoes) -> Vec<Step> {
        let (mut seat, mut ends, mut own_draws) = (0, None, self.view.drawn());
        let step = |&chosen: &Move| {
            let is_own_draw = chosen == Move::Draw && seat == self.view.seat;
            let step = Step { seat, chosen, ends, drawn: is_own_draw.then(|| own_draws.next()).flatten() };
            if let Move::Lay { touching, open } = chosen {
                let [a, b] = ends.unwrap_or([touching; 2]);
                ends = Some(if b == touching { [a, open] } else { [open, b] });
            }
            seat = (seat + usize::from(chosen != Move::Draw)) % game.players();
            step
        };
        self.history.iter().map(step).collect()
    }

    /// The moves as [`new`](Self::new) reads them.
    pub fn written(&self, game: &Dominoes) -> Vec<String> {
        let written = |step: Step| step.drawn.map_or(step.chosen.to_string(), |tile| format!("draw:{tile}"));
        self.steps(game).into_iter().map(written).collect()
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
            let verb = if seat == 0 { "cannot" } else { "must" };
            return Err(Error::usage(format!("the highest double leads, so with {hand} you {verb} lead")));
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
        let (mut account, mut views, mut objection) = (self.clone(), Vec::new(), None);
        for (fitting, word) in words.iter().enumerate() {
            if let Err(error) = account.add(game, word, words.get(fitting + 1)) {
                objection = Some(Objection { fitting, error });
                break;
            }
            views.push(account.view);
        }
        // Counting deals is slow after many draws, and one that fits a move fits all those before it.
        let has_deal = |view: &View| Deals::new(game, view).count() > 0;
        if views.last().is_some_and(|last| !has_deal(last)) {
            let fitting = views.partition_point(has_deal);
            return Err(Objection { fitting, error: account.without_deal(game, fitting) });
        }
        objection.map_or(Ok(account), Err)
    }

    /// Why no deal fits the move at `place`.
    fn without_deal(&self, game: &Dominoes, place: usize) -> Error {
        let Step { seat, chosen, ends, drawn } = self.steps(game)[place];
        let who = self.who(game, seat);
        let clues = if game.draws() { "the tiles, draws and passes" } else { "the tiles and passes" };
        Error::usage(match (chosen.tile(), drawn, ends) {
            (Some(tile), ..) => format!("{who} cannot play {tile}: {clues} so far rule that out"),
            (_, Some(tile), _) => {
                format!("you cannot have drawn {tile}: by {clues} so far, somebody holds it")
            }
            (.., ends) => {
                let fitting = either(ends.unwrap_or_default());
                format!("{who} cannot {chosen}: by {clues} so far, that hand has {fitting}")
            }
        })
    }

    fn who(&self, game: &Dominoes, seat: Seat) -> &'static str {
        Role::of(game, self.view.seat, seat).name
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

    /// Adds a move, unless it is impossible whatever the hidden tiles are.
    fn add(&mut self, game: &Dominoes, written: &str, next: Option<&String>) -> Result<()> {
        let (mover, (written, named)) = (self.view.line.turn(), notation::split_draw(written)?);
        let chosen = if self.view.line.is_blocked(game) {
            game.read_move(written, &[])?
        } else if self.view.line.is_over(game) {
            notation::read_move(written, &[])?
        } else {
            self.read(game, written)?
        };
        let tile: TileSet = chosen.tile().into_iter().collect();
        self.view.known[mover] -= tile;
        self.view.unseen -= tile;
        if chosen == Move::Draw && mover == self.view.seat {
            self.take(named, next.and_then(|next| next.parse().ok()))?;
        } else if named.is_some() {
            let who = self.who(game, mover);
            return Err(Error::usage(format!("you do not see what {who} draws; write `draw` alone")));
        }
        if game.draws() {
            self.view.line.play_drawing(game, &mut self.view.boneyard, chosen);
        } else {
            self.view.line.play(game, chosen);
        }
        self.history.push(chosen);
        if self.history.len() == 1 && !(self.view.hand() & self.view.line.lacking(self.view.seat)).is_empty()
        {
            return Err(Error::usage(format!("{chosen} cannot be the lead, since you hold a higher one")));
        }
        Ok(())
    }

    /// Puts the boneyard's next tile in the hand: the one that is `named`, or else the one that is `laid` next.
    fn take(&mut self, named: Option<Tile>, laid: Option<Tile>) -> Result<()> {
        let view = &mut self.view;
        let tile = named.or(laid).ok_or_else(|| Error::usage("say which tile you drew, as in draw:6-4"))?;
        if !view.unseen.contains(tile) {
            let place = if view.hand().contains(tile) { "in your hand" } else { "on the table" };
            return Err(Error::usage(format!("you cannot have drawn {tile}: it is {place} already")));
        }
        view.boneyard.put(view.boneyard.draws().len(), tile);
        view.known[view.seat] |= tile.into();
        view.unseen -= tile.into();
        Ok(())
    }

    /// The `written` move of the seat that is to move.
    fn read(&self, game: &Dominoes, written: &str) -> Result<Move> {
        let (line, typed) = (&self.view.line, written.parse::<Move>()?);
        let own_moves = self.view.moves(game);
        let is_own = line.turn() == self.view.seat;
        let mut moves = own_moves.clone();
        if !is_own {
            line.each_move(game, typed.tile().into_iter().collect(), |found| moves.push(found));
        }
        let not_held = typed.tile().and_then(|tile| self.why_not_held(game, tile));
        if let (None, Ok(chosen)) = (&not_held, notation::read_move(written, &moves)) {
            return Ok(chosen);
        }
        let reason = match (not_held, line.ends()) {
            (Some(reason), _) => reason,
            (_, Some(ends)) if typed.tile().is_some() => mismatch(ends),
            (_, None) if typed.tile().is_some() => "the highest double leads".into(),
            (_, None) => "the leader lays a tile".into(),
            _ if typed == Move::Draw && !game.draws() => {
                "nobody draws in this game; the draw game has draw=yes".into()
            }
            _ if moves == [Move::Pass] => "the boneyard is empty".into(),
            _ if moves == [Move::Draw] => "there are still tiles to draw".into(),
            _ => "a tile of yours fits".into(),
        };
        let deed = typed.tile().map_or(typed.to_string(), |tile| format!("play {tile}"));
        let instead = match own_moves[..] {
            [] => String::new(),
            [forced @ (Move::Pass | Move::Draw)] => format!("; you must {forced}"),
            _ => format!(
                "; you can play {}",
                text::list(own_moves.iter().map(|own| own.in_words(line.ends())))
            ),
        };
        Err(Error::usage(format!("{} cannot {deed}: {reason}{instead}", self.who(game, line.turn()))))
    }

    /// Why the seat that is to move cannot hold `tile`, if that is plain.
    fn why_not_held(&self, game: &Dominoes, tile: Tile) -> Option<String> {
        let (line, mover) = (&self.view.line, self.view.line.turn());
        let latest_first = || self.steps(game).into_iter().enumerate().rev();
        if line.laid().contains(tile) {
            let (place, step) = latest_first().find(|(_, step)| step.chosen.tile() == Some(tile))?;
            return Some(format!("{} laid it at move {}", self.who(game, step.seat), place + 1));
        } else if mover == self.view.seat {
            return (!self.view.hand().contains(tile)).then(|| "it is not in your hand".into());
        } else if self.view.hand().contains(tile) {
            return Some("it is in your hand".into());
        } else if !line.lacking(mover).contains(tile) || self.view.boneyard.has_just_drawn {
            return None;
        }
        let lack = latest_first().find_map(|(place, step)| {
            let ends = step.ends.filter(|_| step.seat == mover && step.chosen.tile().is_none())?;
            let number = ends.into_iter().find(|&end| TileSet::suit(end).contains(tile))?;
            let verb = if step.chosen == Move::Pass { "passed" } else { "drew" };
            Some(format!("that player {verb} on a {number} at move {}", place + 1))
        });
        Some(lack.unwrap_or_else(|| "it would have been led, being higher than the lead".into()))
    }
}
