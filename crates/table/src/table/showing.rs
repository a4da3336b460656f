//! The table as a screen may show it.

use parlour_core::{Seat, Verdict};

use super::Table;
use crate::round::Sight;
use crate::scene::{Ply, Scene, Sitter};

impl Table {
    /// The person whom the screen is for. Of several, that is the one to move, once they have taken up their hand.
    pub(super) fn viewer(&self) -> Option<usize> {
        if let [only] = self.terms.people()[..] {
            return Some(only);
        }
        let mover = self.now.round.to_move();
        let shown = self.is_person(mover) && (self.now.looked || !self.terms.is_dominoes());
        (shown && self.outcome().is_none()).then(|| self.now.order[mover])
    }

    pub fn scene(&self) -> Scene {
        let (now, viewer) = (&self.now, self.viewer());
        let mover = Some(now.round.to_move()).filter(|_| self.outcome().is_none());
        let sight = match viewer {
            _ if self.is_settled() => Sight::All,
            Some(player) => Sight::Seat(self.seat_of(player)),
            None => Sight::Nobody,
        };
        Scene {
            version: self.version,
            game: now.opening.game.to_string(),
            laws: self.terms.laws,
            consent: now.consent,
            number: self.number,
            players: (0..self.terms.seats()).map(|player| self.sitter(player)).collect(),
            turn: mover.map(|seat| now.order[seat]),
            viewer,
            curtain: viewer.is_none() && mover.is_some_and(|seat| self.is_person(seat)),
            board: now.round.board(sight),
            moves: now
                .round
                .moves()
                .into_iter()
                .map(|(seat, text)| Ply { player: now.order[seat], text })
                .collect(),
            notices: now.notices.clone(),
            result: self.result(),
            can_undo: self.undo_point().is_some(),
            can_download: self.is_settled() || !self.terms.is_dominoes(),
            warned: now.warned && mover.is_some(),
            hint: now.hint.clone(),
            reason: now.reason.clone(),
        }
    }

    fn sitter(&self, player: usize) -> Sitter {
        let seat = self.seat_of(player);
        let role = match (self.terms.is_dominoes(), seat) {
            (false, 0) => "Black",
            (false, _) => "White",
            (true, _) => ["leader", "second", "third", "fourth"][seat],
        };
        let (name, person) = (self.name_at(seat).to_owned(), self.is_person(seat));
        Sitter { name, person, seat, side: self.side(seat), role: role.into(), score: self.score(player) }
    }

    fn result(&self) -> Option<String> {
        let outcome = self.outcome()?;
        let why =
            self.now.forfeit.clone().map(|(_, why)| why).or(self.now.round.ending().map(|(_, why)| why))?;
        let with = |verdict| {
            let seats = (0..self.terms.seats()).filter(|&seat: &Seat| outcome.verdict(seat) == verdict);
            seats.map(|seat| self.name_at(seat)).collect::<Vec<_>>().join(" and ")
        };
        Some(match with(Verdict::Win) {
            nobody if nobody.is_empty() => format!("{} drew. {why}", with(Verdict::Draw)),
            winners => format!("{winners} won. {why}"),
        })
    }
}
