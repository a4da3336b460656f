//! Games that are played one after another, until a side reaches a score.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::list;
use crate::{Error, Game, Outcome, Result, Seat, Verdict};

const MAX_TARGET: u32 = 10_000;

/// The score that a series is played to, and the standing that it is played from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    to: u32,
    standing: Vec<f64>,
}

/// A series in progress. Its sides and seats keep the numbers that they have in the first game that it plays.
pub struct Scoreboard<G> {
    /// Those of the next game.
    rules: G,
    series: Series,
    played: usize,
}

impl Series {
    /// The series of `game` that the keys `to` and `standing` ask for, if any. A standing has a score for each side,
    /// first that of the side that leads next.
    pub fn asked(game: &impl Game, to: Option<u32>, standing: Option<&[f64]>) -> Result<Option<Self>> {
        let Some(to) = to else {
            let alone = Error::usage("--standing needs --to, the score that wins the series");
            return if standing.is_some() { Err(alone.about("standing")) } else { Ok(None) };
        };
        if game.later_in_series().is_none() {
            return Err(Error::usage(format!("--to is for series of dominoes, not for {game}")).about("to"));
        }
        Self::check_target(to).map_err(|error| error.about("to"))?;
        let standing = standing.map_or_else(|| vec![0.0; game.sides()], <[f64]>::to_vec);
        Self::new(game, to, standing).map(Some).map_err(|error| error.at("--standing").about("standing"))
    }

    /// A series of `game` that goes on from a `standing`.
    pub fn new(game: &impl Game, to: u32, standing: Vec<f64>) -> Result<Self> {
        Self::check_target(to)?;
        let series = Self { to, standing };
        series.check_standing(game).map(|()| series)
    }

    /// What `seat` scores by a game that came to `outcome` in `state`.
    pub fn gain<G: Game>(game: &G, state: &G::State, outcome: Outcome, seat: Seat) -> f64 {
        match game.payoff_scale() {
            Some(_) => game.payoff(state, seat).max(0.0),
            None => outcome.verdict(seat).score(),
        }
    }

    /// Refuses a score that no series is played to.
    pub fn check_target(target: u32) -> Result<()> {
        if (1..=MAX_TARGET).contains(&target) {
            return Ok(());
        }
        Err(Error::usage(format!("a series is played to a score from 1 to {MAX_TARGET}, not {target}")))
    }

    /// The side that has won a series with these `scores`, which are by side: it alone leads, with at least `target`.
    pub fn winner(target: u32, scores: &[f64]) -> Option<usize> {
        let best = scores.iter().copied().fold(f64::from(target), f64::max);
        let mut leaders = (0..scores.len()).filter(|&side| scores[side] == best);
        leaders.next().filter(|_| leaders.next().is_none())
    }

    /// The score that wins it.
    pub fn target(&self) -> u32 {
        self.to
    }

    /// The sides' scores before it goes on.
    pub fn standing(&self) -> &[f64] {
        &self.standing
    }

    /// The series before the next game of `game`. If somebody has scored, that is not its first.
    pub fn begin<G: Game>(&self, game: &G) -> Scoreboard<G> {
        let rules = game.later_in_series().filter(|_| self.has_begun()).unwrap_or_else(|| game.clone());
        Scoreboard { rules, series: self.clone(), played: 0 }
    }

    fn has_begun(&self) -> bool {
        self.standing.iter().any(|&score| score > 0.0)
    }

    fn check_standing(&self, game: &impl Game) -> Result<()> {
        let (sides, given) = (game.sides(), self.standing.len());
        // A drawn game for wins scores a half.
        let step = if game.payoff_scale().is_some() { 1.0 } else { 0.5 };
        let most = f64::from(2 * MAX_TARGET);
        let is_possible = |score: f64| (0.0..=most).contains(&score) && score % step == 0.0;
        let cause = if given != sides {
            format!("{game} has {sides} sides, and so needs {sides} scores, not {given}")
        } else if let Some(score) = self.standing.iter().find(|&&score| !is_possible(score)) {
            format!("a score is from 0 to {most} in steps of {step}, not {score}")
        } else if Self::winner(self.to, &self.standing).is_some() {
            format!("a series to {} is already over at {}", self.to, list(&self.standing))
        } else {
            return Ok(());
        };
        Err(Error::usage(cause))
    }
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "series to {}", self.to)?;
        if self.has_begun() { write!(f, " from {}", list(&self.standing)) } else { Ok(()) }
    }
}

impl<G: Game> Scoreboard<G> {
    /// The rules of the next game.
    pub fn rules(&self) -> &G {
        &self.rules
    }

    /// The games that have been added.
    pub fn played(&self) -> u64 {
        self.played as u64
    }

    /// Where the player of the seat `first` sits in the next game. The lead goes round, and seat 0 always leads.
    pub fn seat_of(&self, first: Seat) -> Seat {
        let seats = self.rules.seats();
        (first + seats - self.played % seats) % seats
    }

    /// Scores the next game, which came to `outcome` in `state`. Returns the series' outcome if that ends it.
    pub fn add(&mut self, state: &G::State, outcome: Outcome) -> Option<Outcome> {
        for side in 0..self.rules.sides() {
            let seat = self.seat_of(side);
            self.series.standing[side] += Series::gain(&self.rules, state, outcome, seat);
        }
        self.played += 1;
        if let Some(later) = self.rules.later_in_series() {
            self.rules = later;
        }
        let winner = Series::winner(self.series.to, &self.series.standing)?;
        let verdict = |seat| if self.rules.side(seat) == winner { Verdict::Win } else { Verdict::Loss };
        Some(Outcome::from_fn(verdict))
    }

    /// The outcome of a series whose next game was forfeited with `outcome`, since a forfeit loses the whole of it.
    pub fn forfeited(&self, outcome: Outcome) -> Outcome {
        Outcome::from_fn(|first| outcome.verdict(self.seat_of(first)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Playing;
    use crate::dominoes::{Dominoes, Lead};

    fn game(options: &str) -> Dominoes {
        Dominoes::from_spec(&format!("dominoes:{options}").parse().unwrap()).unwrap()
    }

    #[test]
    fn a_series_ends_when_one_side_alone_leads_with_the_target() {
        assert_eq!(Series::winner(100, &[99.0, 20.0]), None);
        assert_eq!(Series::winner(100, &[20.0, 100.0]), Some(1));
        assert_eq!(Series::winner(100, &[104.0, 3.0, 104.0]), None);
        assert_eq!(Series::winner(100, &[104.0, 105.0, 104.0]), Some(1));
    }

    #[test]
    fn the_lead_goes_round_and_only_the_first_game_is_led_by_the_highest_double() {
        let game = game("players=3,hand=1,lead=double,score=losers");
        let begin = |standing| Series::asked(&game, Some(10), standing).unwrap().unwrap().begin(&game);
        assert_eq!(begin(Some(&[0.0, 4.0, 0.0])).rules().lead(), Lead::Draw);
        let mut board = begin(None);
        assert_eq!(board.rules().lead(), Lead::Double);
        // Each leader goes out at once, and scores 7.
        let won = Playing::after(&game, game.read_start("6-6/2-1/3-1").unwrap(), "6-6").unwrap();
        for leader in [0, 1, 2] {
            assert_eq!(board.seat_of(leader), 0);
            assert_eq!(board.add(won.state(), Outcome::won_by(0)), None);
            assert_eq!(board.rules().lead(), Lead::Draw);
        }
        assert_eq!(board.add(won.state(), Outcome::won_by(0)), Some(Outcome::won_by(0)));
        assert_eq!(board.forfeited(Outcome::won_by(0)).verdict(1), Verdict::Win);
    }
}
