//! A session as a screen may show it.

use parlour_core::Game;

use super::state::Session;
use crate::game::with_rules;
use crate::round::Visibility;
use crate::snapshot::{PlayerInfo, Ply, Snapshot};

impl Session {
    pub fn snapshot(&self) -> Snapshot {
        let (current, viewer) = (&self.current, self.viewer());
        let mover = Some(current.round.to_move()).filter(|_| self.outcome().is_none());
        let visibility = match viewer {
            _ if self.is_settled() => Visibility::All,
            Some(player) => Visibility::Seat(self.seat_of(player)),
            None => Visibility::Nobody,
        };
        let ply = |(seat, text): (usize, String)| Ply { player: current.order[seat], text };
        Snapshot {
            version: self.version,
            game: current.start.game.to_string(),
            laws: self.config.laws,
            consent: current.consent,
            number: self.number,
            players: (0..self.config.seats()).map(|player| self.player_info(player)).collect(),
            turn: mover.map(|seat| current.order[seat]),
            viewer,
            curtain: viewer.is_none() && mover.is_some_and(|seat| self.is_person(seat)),
            board: current.round.board(visibility),
            moves: current.round.moves().into_iter().map(ply).collect(),
            notices: current.notices.all.clone(),
            past_notices: current.notices.past,
            result: self.result(),
            payoff_scale: with_rules!(self.config.game, game => game.payoff_scale()),
            target: self.config.target,
            series_result: self.series_result(),
            can_undo: self.undo_point().is_ok(),
            can_download: self.is_settled() || !self.config.is_dominoes(),
            warned: current.advice.warned && mover.is_some(),
            cost: mover.and(viewer).map(|player| self.cost_of_giving_up(self.seat_of(player))),
            hint_due: current.advice.hint_due && mover.is_some(),
            hint: current.advice.hint.clone().filter(|_| mover.is_some()),
            reason: current.advice.reason.clone().and_then(Result::ok),
            no_reason: current.advice.reason.clone().and_then(Result::err),
        }
    }

    fn player_info(&self, player: usize) -> PlayerInfo {
        let seat = self.seat_of(player);
        let role = match (self.config.is_dominoes(), seat) {
            (false, 0) => "Black",
            (false, _) => "White",
            (true, _) => ["leader", "second", "third", "fourth"][seat],
        };
        let note = self.agents[player].as_ref().map(|agent| agent.qualifications().to_string());
        PlayerInfo {
            name: self.name_at(seat).to_owned(),
            person: self.is_person(seat),
            seat,
            side: self.side(seat),
            role: role.into(),
            note: note.unwrap_or_default(),
            score: self.score(player),
            gain: self.gain(player),
        }
    }
}
