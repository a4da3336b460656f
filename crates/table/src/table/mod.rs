//! The table that both front ends share: a series of games, its players and its score.

mod requests;
mod saving;
mod seating;
mod showing;
mod terms;
#[cfg(test)]
mod tests;
mod thought;

use parlour_core::dominoes::TileSet;
use parlour_core::{AnyGame, Error, Game, Outcome, Result, Seat, Verdict, with_game};
use serde::{Deserialize, Serialize};

pub(crate) use saving::saved_terms;
pub(crate) use terms::{Entrant, Terms, game_named};
pub(crate) use thought::Thought;

use crate::action::Action;
use crate::law::Notice;
use crate::mind::{ADVISING_LEVEL, Mind};
use crate::round::{Opening, Round};
use crate::scene::Weighing;

/// Turns a level or a name into an agent. Each front end decides which names it trusts.
pub(crate) type Hire<'a> = &'a dyn Fn(AnyGame, &str) -> Result<Mind>;

/// The separate streams of a table's random numbers.
enum Purpose {
    Lot,
    Deal,
    Thought,
}

/// The most moves and other acts in one game, far beyond any real one.
const MAX_DEEDS: usize = 20_000;

/// An action that changed the game. Undoing and resuming play them again.
#[derive(Clone, Serialize, Deserialize)]
struct Deed(Seat, Action);

pub(crate) struct Table {
    terms: Terms,
    seed: u64,
    /// The agent of each player that is no person.
    minds: Vec<Option<Mind>>,
    adviser: Result<Mind>,
    /// Each player's points from the games before this one.
    banked: Vec<f64>,
    number: u64,
    version: u64,
    now: Bout,
}

/// What belongs to the present game alone.
struct Bout {
    /// The player in each seat.
    order: Vec<usize>,
    opening: Opening,
    round: Box<dyn Round>,
    deeds: Vec<Deed>,
    notices: Vec<Notice>,
    /// The seat that lost without the last move being made, and why.
    forfeit: Option<(Seat, String)>,
    consent: bool,
    warned: bool,
    looked: bool,
    hint: Option<Weighing>,
    reason: Option<Weighing>,
}

impl Bout {
    fn new(seating::Seating { order, opening, notices }: seating::Seating, consent: bool) -> Result<Self> {
        let (round, deeds) = (opening.begin()?, Vec::new());
        let (forfeit, hint, reason) = (None, None, None);
        Ok(Self {
            order,
            opening,
            round,
            deeds,
            notices,
            forfeit,
            consent,
            warned: false,
            looked: false,
            hint,
            reason,
        })
    }
}

impl Table {
    pub fn new(terms: Terms, seed: u64, hire: Hire<'_>) -> Result<Self> {
        let terms = terms.settled()?;
        let seats: Vec<_> = (0..terms.seats()).collect();
        let now = Bout::new(seating::seat(&terms, seed, 1, &seats), terms.consent)?;
        let minds =
            terms.players.iter().map(|player| player.agent.as_ref().map(|name| hire(terms.game, name)));
        let minds = minds.map(Option::transpose).collect::<Result<_>>()?;
        let (adviser, banked) = (hire(terms.game, ADVISING_LEVEL), vec![0.0; seats.len()]);
        Ok(Self { terms, seed, minds, adviser, banked, number: 1, version: 0, now })
    }

    /// Puts a given position or deal and its moves in place of the first game. The players sit in their order.
    pub fn set_up(&mut self, start: &str, moves: &[String]) -> Result<()> {
        let (game, laws) = (self.terms.game, self.terms.laws);
        let opening = Opening { game, start: start.into(), face_up: TileSet::EMPTY, laws };
        let seating =
            seating::Seating { order: (0..self.terms.seats()).collect(), opening, notices: Vec::new() };
        self.now = Bout::new(seating, self.terms.consent)?;
        self.play_all(moves)
    }

    fn play_all(&mut self, moves: &[String]) -> Result<()> {
        moves.iter().enumerate().try_for_each(|(index, text)| {
            let played = self.perform(self.now.round.to_move(), &Action::play(text));
            played.map_err(|error| error.at(format_args!("move {}", index + 1)))
        })
    }

    /// Does what a person asks. With no `player`, that is the one whom the screen is for.
    /// A hint is not worked out here, but handed back, so that the table is free meanwhile.
    pub fn act(&mut self, player: Option<usize>, action: &Action) -> Result<Option<Thought>> {
        let mut thought = None;
        match action {
            Action::Look => self.now.looked = true,
            Action::Next => self.next_game()?,
            Action::Undo => self.undo()?,
            Action::Consent { given } => self.set_consent(*given)?,
            Action::Shuffle { seed } => self.add_shuffle(player, *seed)?,
            Action::Challenge => self.perform(self.challenger(player)?, action)?,
            _ if self.outcome().is_some() => return Err(game_over()),
            Action::Hint => thought = self.ask_advice(self.actor(player)?)?,
            Action::Resign => self.resign(self.actor(player)?),
            _ => {
                self.perform(self.actor(player)?, action)?;
                self.let_agents_challenge()?;
            }
        }
        self.version += 1;
        Ok(thought)
    }

    /// A person gets up from the table. Under law 9 that loses an unfinished game.
    pub fn leave(&mut self, player: Option<usize>) {
        let mover = self.now.order[self.now.round.to_move()];
        let leaver = player.or_else(|| self.minds[mover].is_none().then_some(mover));
        if let Ok(seat) = self.actor(leaver)
            && self.terms.laws
            && self.terms.is_dominoes()
            && self.outcome().is_none()
        {
            self.resign(seat);
        }
    }

    /// Whether the game has ended and no challenge can open it again.
    pub fn is_settled(&self) -> bool {
        self.now.forfeit.is_some() || self.outcome().is_some() && self.now.round.offender().is_none()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let Some((loser, _)) = self.now.forfeit else {
            return self.now.round.ending().map(|(outcome, _)| outcome);
        };
        // Where two or more sides are left, none has beaten another.
        let rest =
            if with_game!(self.terms.game, game => game.sides()) == 2 { Verdict::Win } else { Verdict::Draw };
        Some(Outcome::from_fn(|seat| if self.side(seat) == self.side(loser) { Verdict::Loss } else { rest }))
    }

    fn side(&self, seat: Seat) -> usize {
        with_game!(self.terms.game, game => game.side(seat))
    }

    fn seat_of(&self, player: usize) -> Seat {
        self.now.order.iter().position(|&sitter| sitter == player).unwrap_or(0)
    }

    fn name_at(&self, seat: Seat) -> &str {
        &self.terms.players[self.now.order[seat]].name
    }

    fn is_person(&self, seat: Seat) -> bool {
        self.minds[self.now.order[seat]].is_none()
    }

    fn score(&self, player: usize) -> f64 {
        self.banked[player]
            + self.outcome().map_or(0.0, |outcome| outcome.verdict(self.seat_of(player)).score())
    }

    /// The seat of the person who acts.
    fn actor(&self, player: Option<usize>) -> Result<Seat> {
        match player.or_else(|| self.viewer()) {
            Some(player) if self.terms.people().contains(&player) => Ok(self.seat_of(player)),
            Some(_) => Err(Error::usage("that player is not a person at this table")),
            None if self.is_person(self.now.round.to_move()) => Err(Error::usage("take up the hand first")),
            None => Err(Error::usage("it is an agent's turn")),
        }
    }

    /// The seat that challenges: the one named, or else the one after the offender.
    fn challenger(&self, player: Option<usize>) -> Result<Seat> {
        match (player, self.now.round.offender()) {
            (Some(_), _) => self.actor(player),
            (None, offender) => Ok(offender.map_or(0, |seat| (seat + 1) % self.terms.seats())),
        }
    }

    fn perform(&mut self, seat: Seat, action: &Action) -> Result<()> {
        if self.is_settled() || self.outcome().is_some() && *action != Action::Challenge {
            return Err(game_over());
        }
        if self.now.deeds.len() >= MAX_DEEDS {
            return Err(Error::usage(format!("a game is limited to {MAX_DEEDS} acts; resign it to go on")));
        }
        let (name, mover) = (self.name_at(seat).to_owned(), self.now.round.to_move());
        let notices = self.now.round.act(seat, &name, action)?;
        let now = &mut self.now;
        now.notices.extend(notices);
        now.deeds.push(Deed(seat, action.clone()));
        now.looked &= now.round.to_move() == mover;
        (now.hint, now.warned) = (None, false);
        Ok(())
    }

    /// An agent misses no wrong tile, so it never has to play on from one.
    fn let_agents_challenge(&mut self) -> Result<()> {
        let Some(offender) = self.now.round.offender() else { return Ok(()) };
        let agents = (0..self.terms.seats()).filter(|&seat| !self.is_person(seat));
        let first = agents.min_by_key(|&seat| self.side(seat) == self.side(offender));
        first.map_or(Ok(()), |seat| self.perform(seat, &Action::Challenge))
    }
}

fn game_over() -> Error {
    Error::usage("the game is over")
}
