//! The score of a game of dominoes that is played for points, and the sums behind it.

use parlour_core::dominoes::{Dominoes, Scoring, State, Tile, TileSet};
use parlour_core::text::list;
use parlour_core::{Game, Seat, Verdict};

/// The hands of a game for points, to be counted.
pub(super) struct Tally<'a> {
    pub game: &'a Dominoes,
    pub state: &'a State,
}

impl Tally<'_> {
    /// What `seat` scores. A side that gives up gives away all the pips in its hands.
    pub fn points(&self, seat: Seat, forfeit: Option<Seat>) -> f64 {
        match forfeit {
            None => self.game.payoff(self.state, seat).max(0.0),
            Some(loser) if self.game.side(loser) == self.game.side(seat) => 0.0,
            Some(loser) => self.share(self.pips(&self.side_of(loser)).iter().sum()).into(),
        }
    }

    /// How the points of a game that has ended add up. `names` is by seat.
    pub fn explain(&self, names: &[String], forfeit: Option<Seat>) -> String {
        let counted = match forfeit {
            Some(loser) => self.side_of(loser),
            None => (0..names.len()).collect(),
        };
        let hand = |&seat: &Seat| format!("{} {}", names[seat], hand_sum(self.state.hand(seat)));
        let scored = match forfeit {
            Some(_) => self.given_away(&counted),
            None => self.won(),
        };
        format!("Pips left: {}. Points scored: {scored}.", list(counted.iter().map(hand)))
    }

    /// What giving up would cost `seat`, who must not learn a partner's pips from it.
    pub fn cost_of_giving_up(&self, seat: Seat) -> String {
        let hand = self.state.hand(seat);
        let pips = hand_sum(hand);
        if self.game.partners() {
            format!("The other side scores the pips in your hand, {pips}, and those in your partner's.")
        } else if self.game.sides() == 2 {
            format!("The other side scores the pips in your hand: {pips}.")
        } else {
            let share = self.share(hand.pips());
            format!("The others share the pips in your hand, {pips}, and score {share} each.")
        }
    }

    fn won(&self) -> String {
        let outcome = self.game.outcome(self.state);
        let mut seats = 0..self.game.players();
        let has_won = |&seat: &Seat| outcome.is_some_and(|outcome| outcome.verdict(seat) == Verdict::Win);
        let Some(winner) = seats.clone().find(has_won) else { return "none, in a draw".into() };
        let winners = self.side_of(winner);
        let losers: Vec<_> = seats.by_ref().filter(|seat| !winners.contains(seat)).collect();
        let mut gained = self.pips(&losers);
        let mut own = self.pips(&winners);
        own.retain(|&pips| pips > 0);
        let mut deducted = Vec::new();
        match self.game.scoring() {
            Scoring::Points => deducted = own,
            Scoring::All => gained.extend(own),
            Scoring::Win | Scoring::Losers => {}
        }
        if deducted.is_empty() {
            return sum(&gained);
        }
        let terms = format!("{} − {}", joined(&gained, " + "), joined(&deducted, " − "));
        match gained.iter().sum::<u32>().checked_sub(deducted.iter().sum()) {
            Some(points) => format!("{terms} = {points}"),
            None => format!("none, since {terms} is below 0"),
        }
    }

    fn given_away(&self, losers: &[Seat]) -> String {
        let pips = self.pips(losers);
        let total: u32 = pips.iter().sum();
        match self.other_sides() {
            1 => sum(&pips),
            sides if total.is_multiple_of(sides) => format!("{total} ÷ {sides} = {} each", self.share(total)),
            sides => format!("{total} ÷ {sides}, rounded up to {} each", self.share(total)),
        }
    }

    fn other_sides(&self) -> u32 {
        self.game.sides() as u32 - 1
    }

    fn share(&self, pips: u32) -> u32 {
        pips.div_ceil(self.other_sides())
    }

    /// `seat` and any partner.
    fn side_of(&self, seat: Seat) -> Vec<Seat> {
        (0..self.game.players()).filter(|&other| self.game.side(other) == self.game.side(seat)).collect()
    }

    fn pips(&self, seats: &[Seat]) -> Vec<u32> {
        seats.iter().map(|&seat| self.state.hand(seat).pips()).collect()
    }
}

/// The tiles in the order in which a hand is shown.
fn hand_sum(hand: TileSet) -> String {
    let mut pips: Vec<u32> = hand.iter().map(Tile::pips).collect();
    pips.reverse();
    sum(&pips)
}

/// Such as `12 + 5 = 17`. One term stands alone.
fn sum(terms: &[u32]) -> String {
    let total: u32 = terms.iter().sum();
    if terms.len() < 2 { total.to_string() } else { format!("{} = {total}", joined(terms, " + ")) }
}

fn joined(terms: &[u32], sign: &str) -> String {
    terms.iter().map(u32::to_string).collect::<Vec<_>>().join(sign)
}
