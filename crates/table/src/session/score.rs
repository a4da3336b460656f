//! Who has won a game or the series, and the score.

use parlour_core::{Game, Outcome, Seat, Series, Verdict};

use super::state::Session;
use crate::game::with_rules;
use crate::round::announce;

impl Session {
    pub fn outcome(&self) -> Option<Outcome> {
        let Some(loser) = self.current.forfeiter() else { return self.current.round.outcome() };
        // Where two or more sides are left, none has beaten another.
        let rest = if self.sides() == 2 { Verdict::Win } else { Verdict::Draw };
        Some(Outcome::from_fn(|seat| if self.side(seat) == self.side(loser) { Verdict::Loss } else { rest }))
    }

    /// Who won the game and why, with the sum of any points.
    pub fn result(&self) -> Option<String> {
        let outcome = self.outcome()?;
        let names: Vec<_> = (0..self.config.seats()).map(|seat| self.name_at(seat).to_owned()).collect();
        let round = &self.current.round;
        let why = match &self.current.forfeit {
            Some(forfeit) => forfeit.why.clone(),
            None => round.ending(&names),
        };
        let result = announce(outcome, &names, &why);
        Some(match round.explain_points(&names, self.current.forfeiter()) {
            Some(sum) => format!("{result} {sum}"),
            None => result,
        })
    }

    /// What the present game adds to the score of `player`: nothing until it has ended.
    pub(super) fn gain(&self, player: usize) -> f64 {
        let Some(outcome) = self.outcome() else { return 0.0 };
        let seat = self.seat_of(player);
        let points = self.current.round.points(seat, self.current.forfeiter());
        points.unwrap_or(outcome.verdict(seat).score())
    }

    pub(super) fn score(&self, player: usize) -> f64 {
        self.banked[player] + self.gain(player)
    }

    pub(super) fn cost_of_giving_up(&self, seat: Seat) -> String {
        let for_wins = match self.sides() {
            2 => "The other side scores 1.",
            _ => "The others score ½ each.",
        };
        self.current.round.cost_of_giving_up(seat).unwrap_or_else(|| for_wins.into())
    }

    /// Who has won the series.
    pub(super) fn series_result(&self) -> Option<String> {
        let target = self.config.target?;
        self.outcome()?;
        // Seat `n` is the first seat of side `n`.
        let scores: Vec<_> = (0..self.sides()).map(|side| self.score(self.current.order[side])).collect();
        let winner = Series::winner(target, &scores)?;
        let winners = (0..self.config.seats()).filter(|&player| self.side(self.seat_of(player)) == winner);
        let names: Vec<_> = winners.map(|player| self.config.players[player].name.as_str()).collect();
        let best = scores[winner];
        Some(format!("{} won the series to {target}, with {best}.", names.join(" and ")))
    }

    fn sides(&self) -> usize {
        with_rules!(self.config.game, game => game.sides())
    }
}
