//! The running totals of two agents' games.

use parlour_core::text::thousands;
use parlour_core::{Game, Verdict};
use parlour_report::{Estimate, Qualification, Qualifications};

use crate::Pairs;
use crate::pair::{Pair, Thinking};
use crate::stats::Mean;

/// Reasons are kept for so many faults. The rest are only counted.
const MAX_REASONS: usize = 100;

/// A forfeited game.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// Counted from 1 within its pairing.
    pub game: u64,
    /// 0 for A and 1 for B.
    pub role: usize,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub pairs: Pairs,
    /// A's wins, draws and losses.
    pub verdicts: [u64; 3],
    /// A's points a game in each pair, if the game is for points.
    points: Mean,
    payoff_scale: Option<f32>,
    /// Of A and of B.
    pub faults: [u64; 2],
    pub reasons: Vec<Fault>,
    pub adjudicated: u64,
    /// The games that were played but are in no total, since they were repeats.
    pub repeated: u64,
    /// The number of openings, if they count twice or more each. More games then tell only of these.
    pub reused_openings: Option<u64>,
    pub thinking: [Thinking; 2],
}

impl Tally {
    pub(crate) fn new(game: &impl Game) -> Self {
        Self {
            pairs: Pairs::empty(game.sides()),
            verdicts: [0; 3],
            points: Mean::default(),
            payoff_scale: game.payoff_scale(),
            faults: [0; 2],
            reasons: Vec::new(),
            adjudicated: 0,
            repeated: 0,
            reused_openings: None,
            thinking: Default::default(),
        }
    }

    /// Totals of series, which are won or lost whatever their games are played for.
    pub(crate) fn of_series(game: &impl Game) -> Self {
        Self { payoff_scale: None, ..Self::new(game) }
    }

    /// Returns A's score in the pair, from 0 to 1.
    pub(crate) fn add(&mut self, pair: &Pair) -> f64 {
        let mut half_points = 0;
        // Seat `n` is the first seat of side `n`.
        for (seat_of_a, played) in pair.games.iter().enumerate() {
            let verdict = played.outcome.verdict(seat_of_a);
            self.verdicts[verdict as usize] += 1;
            half_points += Pairs::half_points(verdict);
            let tied = (0..pair.games.len()).filter(|&seat| played.outcome.verdict(seat) == Verdict::Draw);
            self.pairs.add_tie(tied.count());
            self.adjudicated += u64::from(played.details.adjudicated);
            if let Some((role, reason)) = &played.details.fault {
                self.faults[*role] += 1;
                if self.reasons.len() < MAX_REASONS {
                    self.reasons.push(Fault { game: self.games(), role: *role, reason: reason.clone() });
                }
            }
        }
        self.pairs.add(half_points);
        if let Some(points) = pair.games.iter().map(|played| played.details.points).sum::<Option<f64>>() {
            self.points.add(points / pair.games.len() as f64);
        }
        self.thinking.iter_mut().zip(pair.thinking).for_each(|(total, more)| total.add(more));
        half_points as f64 / (2 * pair.games.len()) as f64
    }

    pub(crate) fn games(&self) -> u64 {
        self.verdicts.iter().sum()
    }

    pub(crate) fn forfeits(&self) -> u64 {
        self.faults.iter().sum()
    }

    /// In a game for points, the mean that A wins a game.
    pub(crate) fn points(&self) -> Option<Estimate> {
        self.payoff_scale.map(|scale| self.points.estimate(scale.into()))
    }

    /// What its games oblige any figure from them to say.
    pub(crate) fn qualifications(&self) -> Qualifications {
        let only = |count| Qualification::Other(format!("for these {} openings only", thousands(count)));
        let counts = [Qualification::Forfeits(self.forfeits()), Qualification::RepeatedGames(self.repeated)];
        counts.into_iter().chain(self.reused_openings.map(only)).collect()
    }

    /// The variance of one game's score, as unpaired play would have it.
    pub(crate) fn game_variance(&self) -> f64 {
        let [wins, draws, _] = self.verdicts.map(|count| count as f64 / self.games() as f64);
        wins + draws / 4.0 - self.pairs.mean().powi(2)
    }
}
