//! What people ask of the table besides moves: to resign, to undo, consent, a shuffle and the next game.

use parlour_core::{Error, Result, Seat};

use super::{Bout, Deed, Table, seating};
use crate::action::Action;
use crate::law::Law;

impl Table {
    pub(super) fn resign(&mut self, seat: Seat) {
        let name = self.name_at(seat).to_owned();
        let lawful = self.terms.laws && self.terms.is_dominoes();
        self.now
            .notices
            .extend(lawful.then(|| Law::ABANDONING.says(format!("{name} left the game, and lost it."))));
        self.now.forfeit =
            Some((seat, format!("{name} {}.", if lawful { "abandoned the game" } else { "resigned" })));
    }

    /// The number of deeds before a person's latest move that was not a forced pass.
    pub(super) fn undo_point(&self) -> Option<usize> {
        let chosen = |Deed(seat, action): &Deed| {
            self.is_person(*seat)
                && !matches!(action, Action::Move { text, .. } if text.trim().eq_ignore_ascii_case("pass"))
        };
        self.now.deeds.iter().rposition(chosen).filter(|_| !self.terms.laws && self.now.forfeit.is_none())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let point = self.undo_point().ok_or_else(|| match (self.terms.laws, self.terms.is_dominoes()) {
            (true, true) => Law::NO_RECALL.forbids("a tile once laid stays"),
            (true, false) => Law::TOUCH.forbids("a move once made stands"),
            (false, _) => Error::usage("there is no move of yours to take back"),
        })?;
        let (deeds, said) = (std::mem::take(&mut self.now.deeds), self.now.notices.len());
        self.now.round = self.now.opening.begin()?;
        deeds[..point].iter().try_for_each(|Deed(seat, action)| self.perform(*seat, action))?;
        self.now.notices.truncate(said);
        (self.now.looked, self.now.hint, self.now.reason) = (false, None, None);
        Ok(())
    }

    pub(super) fn set_consent(&mut self, given: bool) -> Result<()> {
        if !self.terms.laws || !self.terms.is_dominoes() {
            return Err(Error::usage("consent to advice counts only in dominoes under the laws"));
        }
        if self.now.deeds.iter().any(|Deed(seat, _)| self.is_person(*seat)) || self.outcome().is_some() {
            return Err(Law::ADVICE.forbids("consent is settled before a person's first move"));
        }
        if std::mem::replace(&mut self.now.consent, given) != given {
            self.now.notices.push(
                Law::ADVICE
                    .says(format!("Advice is {}allowed in this game.", if given { "" } else { "not " })),
            );
        }
        self.now.warned = false;
        Ok(())
    }

    pub(super) fn add_shuffle(&mut self, player: Option<usize>, seed: u64) -> Result<()> {
        if !self.terms.is_dominoes() {
            return Err(Error::usage("draughts has no tiles to shuffle"));
        }
        if self.outcome().is_none() {
            return Err(Law::SHUFFLE.forbids("the tiles are dealt; add a seed before the next game"));
        }
        let seat = self.actor(player.or_else(|| self.terms.people().first().copied()))?;
        self.terms.players[self.now.order[seat]].shuffle = Some(seed);
        Ok(())
    }

    pub(super) fn next_game(&mut self) -> Result<()> {
        if self.outcome().is_none() {
            return Err(Error::usage("this game is not over; finish or resign it first"));
        }
        let seating = seating::seat(&self.terms, self.seed, self.number + 1, &self.now.order);
        let next = Bout::new(seating, self.terms.consent)?;
        self.banked = (0..self.terms.seats()).map(|player| self.score(player)).collect();
        (self.now, self.number) = (next, self.number + 1);
        Ok(())
    }
}
