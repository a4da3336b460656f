//! What people ask of a session: a move, a hint, to resign, to undo, consent, a shuffle and the next game.

use parlour_core::dominoes::Move;
use parlour_core::{Error, Result, Seat};

use super::seating;
use super::state::{Advice, CurrentGame, Event, Session, game_over};
use crate::action::Action;
use crate::law::Law;

impl Session {
    /// Does what a person asks. With no `player`, that is the one whom the screen is for.
    /// A hint only becomes [due](Self::due_search), so that the session is free while it is worked out.
    pub fn act(&mut self, player: Option<usize>, action: &Action) -> Result<()> {
        let notices = self.current.notices.all.len();
        let plies = self.current.round.moves().len();
        match action {
            Action::Look => self.current.looked = true,
            Action::Next => self.next_game()?,
            Action::Undo => self.undo()?,
            Action::Consent { given } => self.set_consent(*given)?,
            Action::Shuffle { seed } => self.add_shuffle(player, *seed)?,
            Action::Challenge => self.perform(self.challenger(player)?, action)?,
            _ if self.outcome().is_some() => return Err(game_over()),
            Action::Hint => self.ask_advice(self.actor(player)?)?,
            Action::Resign => self.resign(self.actor(player)?),
            _ => {
                self.perform(self.actor(player)?, action)?;
                self.let_agents_challenge()?;
            }
        }
        // A ruling stays current through the agents' replies, until a person does something more.
        let acted = self.current.notices.all.len() > notices || self.current.round.moves().len() > plies;
        if acted && *action != Action::Next {
            self.current.notices.past = notices;
        }
        self.version += 1;
        Ok(())
    }

    /// A person gets up from the table. Under law 9 that loses an unfinished game.
    pub fn leave(&mut self, player: Option<usize>) {
        let mover = self.current.order[self.current.round.to_move()];
        let leaver = player.or_else(|| self.agents[mover].is_none().then_some(mover));
        if let Ok(seat) = self.actor(leaver)
            && self.config.laws
            && self.config.is_dominoes()
            && self.outcome().is_none()
        {
            self.resign(seat);
        }
    }

    /// The seat of the person who acts.
    fn actor(&self, player: Option<usize>) -> Result<Seat> {
        match player.or_else(|| self.viewer()) {
            Some(player) if self.config.people().contains(&player) => Ok(self.seat_of(player)),
            Some(_) => Err(Error::usage("that player is not a person at this table")),
            None if self.is_person(self.current.round.to_move()) => {
                Err(Error::usage("take up the hand first"))
            }
            None => Err(Error::usage("it is an agent's turn")),
        }
    }

    /// The seat that challenges: the one named, or else the first from the mover on that is not the offender.
    fn challenger(&self, player: Option<usize>) -> Result<Seat> {
        let mover = self.current.round.to_move();
        match player {
            Some(_) => self.actor(player),
            None if self.current.round.offender() == Some(mover) => Ok((mover + 1) % self.config.seats()),
            None => Ok(mover),
        }
    }

    /// An agent misses no wrong tile, so it never has to play on from one.
    fn let_agents_challenge(&mut self) -> Result<()> {
        let Some(offender) = self.current.round.offender() else { return Ok(()) };
        let agents = (0..self.config.seats()).filter(|&seat| !self.is_person(seat));
        let first = agents.min_by_key(|&seat| self.side(seat) == self.side(offender));
        first.map_or(Ok(()), |seat| self.perform(seat, &Action::Challenge))
    }

    fn resign(&mut self, seat: Seat) {
        let name = self.name_at(seat).to_owned();
        let lawful = self.config.laws && self.config.is_dominoes();
        let ruling = lawful.then(|| Law::ABANDONING.says(format!("{name} left the game, and lost it.")));
        self.current.notices.all.extend(ruling);
        self.forfeit(seat, if lawful { "abandoned the game" } else { "resigned" });
    }

    /// The number of events before a person's latest move that was not a forced pass or draw.
    pub(super) fn undo_point(&self) -> Result<usize> {
        match (self.config.laws, self.config.is_dominoes()) {
            (true, true) => return Err(Law::NO_RECALL.forbids("a tile once laid stays")),
            (true, false) => return Err(Law::TOUCH.forbids("a move once made stands")),
            (false, true) if self.is_settled() => {
                return Err(Error::usage("the hands have been turned up, so no tile can be taken back"));
            }
            (false, _) if self.current.forfeit.is_some() => return Err(game_over()),
            (false, _) => {}
        }
        let is_forced = |action: &Action| match action {
            Action::Move { text, .. } | Action::Place { tile: text, .. } => {
                matches!(text.parse(), Ok(Move::Pass | Move::Draw))
            }
            _ => false,
        };
        let is_chosen = |Event(seat, action): &Event| self.is_person(*seat) && !is_forced(action);
        let point = self.current.events.iter().rposition(is_chosen);
        point.ok_or_else(|| Error::usage("there is no move of yours to take back"))
    }

    fn undo(&mut self) -> Result<()> {
        let point = self.undo_point()?;
        let events = std::mem::take(&mut self.current.events);
        self.current.notices.all.truncate(self.current.notices.opening);
        self.current.round = self.current.start.begin()?;
        events[..point].iter().try_for_each(|Event(seat, action)| self.perform(*seat, action))?;
        self.current.notices.all_are_past();
        self.current.looked = false;
        self.current.advice = Advice::default();
        Ok(())
    }

    fn set_consent(&mut self, given: bool) -> Result<()> {
        if !self.config.laws || !self.config.is_dominoes() {
            return Err(Error::usage("consent to advice counts only in dominoes under the laws"));
        }
        if self.current.events.iter().any(|Event(seat, _)| self.is_person(*seat)) || self.outcome().is_some()
        {
            return Err(Law::ADVICE.forbids("consent is settled before a person's first move"));
        }
        if std::mem::replace(&mut self.current.consent, given) != given {
            let not = if given { "" } else { "not " };
            self.current.notices.all.push(Law::ADVICE.says(format!("Advice is {not}allowed in this game.")));
        }
        self.current.advice.warned = false;
        Ok(())
    }

    fn add_shuffle(&mut self, player: Option<usize>, seed: u64) -> Result<()> {
        if !self.config.is_dominoes() {
            return Err(Error::usage("draughts has no tiles to shuffle"));
        }
        if self.outcome().is_none() {
            return Err(Law::SHUFFLE.forbids("the tiles are dealt; add a seed before the next game"));
        }
        let seat = self.actor(player.or_else(|| self.config.people().first().copied()))?;
        self.config.players[self.current.order[seat]].shuffle = Some(seed);
        Ok(())
    }

    fn next_game(&mut self) -> Result<()> {
        if self.outcome().is_none() {
            return Err(Error::usage("this game is not over; finish or resign it first"));
        } else if self.series_result().is_some() {
            return Err(Error::usage("the series is over; start a new one"));
        }
        let seating = seating::seat(&self.config, self.seed, self.number + 1, &self.current.order);
        let next = CurrentGame::new(seating, self.config.consent)?;
        self.banked = (0..self.config.seats()).map(|player| self.score(player)).collect();
        self.current = next;
        self.number += 1;
        Ok(())
    }
}
