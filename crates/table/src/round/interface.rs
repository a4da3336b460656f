//! What a session needs of a game in progress.

use parlour_core::{Outcome, Result, Seat, Verdict};
use parlour_records::Record;

use crate::action::Action;
use crate::agent::AnyQuery;
use crate::law::Notice;
use crate::snapshot::Board;

/// Whose tiles a board shows, besides those that are face up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    Nobody,
    Seat(Seat),
    All,
}

pub(crate) trait Round: Send {
    fn to_move(&self) -> Seat;

    fn outcome(&self) -> Option<Outcome>;

    /// In a game for points that is over, what `seat` scores. `forfeit` is the seat that gave the game up, if one did.
    fn points(&self, _seat: Seat, _forfeit: Option<Seat>) -> Option<f64> {
        None
    }

    /// The sum behind those points, in sentences. `names` is by seat.
    fn explain_points(&self, _names: &[String], _forfeit: Option<Seat>) -> Option<String> {
        None
    }

    /// In a game for points, what `seat` would lose by giving it up, as a sentence.
    fn cost_of_giving_up(&self, _seat: Seat) -> Option<String> {
        None
    }

    /// Why the moves have ended the game, in sentences. `names` is by seat.
    fn ending(&self, names: &[String]) -> String;

    /// Does what `seat`, who is called `name`, asks. A penalty is a notice. An error changes nothing.
    fn act(&mut self, seat: Seat, name: &str, action: &Action) -> Result<Vec<Notice>>;

    /// The seat whose wrong tile can still be challenged.
    fn offender(&self) -> Option<Seat> {
        None
    }

    fn board(&self, visibility: Visibility) -> Board;

    fn moves(&self) -> Vec<(Seat, String)>;

    /// The turn, for an agent.
    fn query(&self) -> Result<AnyQuery>;

    /// The moves, as far as the rules of the game allow them.
    fn record(&self) -> Record;
}

/// A result in words. `names` is by seat.
pub(crate) fn announce(outcome: Outcome, names: &[String], why: &str) -> String {
    let with = |verdict| {
        let seats = (0..names.len()).filter(|&seat| outcome.verdict(seat) == verdict);
        seats.map(|seat| names[seat].as_str()).collect::<Vec<_>>().join(" and ")
    };
    match with(Verdict::Win) {
        nobody if nobody.is_empty() => format!("{} drew. {why}", with(Verdict::Draw)),
        winners => format!("{winners} won. {why}"),
    }
}
