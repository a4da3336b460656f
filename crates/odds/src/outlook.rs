//! The chance of a series after each way in which its present game can end.
//!
//! Playing the rest of a series from every sampled game would take ten times as long, and bury the differences between
//! moves in luck. So a stock of later games is played once, and the same sequences of their scores follow every result.

use std::collections::BTreeMap;

use parlour_core::dominoes::Dominoes;
use parlour_core::random::{below, stream};
use parlour_core::{Game, MAX_SEATS, Playing, Result, Series};
use parlour_jobs::Context;
use parlour_report::Estimate;

use crate::evidence::{Evidence, Gains, gains};
use crate::sampling::Seating;
use crate::tally::Tally;

const STOCK: u64 = 1000;
/// The sequences, times the score that wins the series. Their number is then kept within the next two.
const EFFORT: u64 = 300_000;
const FEWEST_SEQUENCES: u64 = 50;
const MOST_SEQUENCES: u64 = 3000;
/// The purposes of random numbers, which no game has.
const STOCK_DEAL: u64 = 5;
const SEQUENCE: u64 = 6;

pub(crate) struct Outlook<'a> {
    series: &'a Series,
    side: usize,
    seed: u64,
    sequences: u64,
    /// What each side scored in each later game, the leader's side first.
    stock: Vec<Gains>,
    known: BTreeMap<Gains, f64>,
}

impl<'a> Outlook<'a> {
    pub fn new(
        seating: &Seating<Dominoes>,
        series: &'a Series,
        seed: u64,
        context: &Context,
    ) -> Result<Self> {
        let game = seating.game.later_in_series().unwrap_or(seating.game);
        let (mut agent, mut stock) = (seating.players[0].agent(), Vec::new());
        for index in 0..STOCK {
            context.check_stop()?;
            let rng = &mut stream(seed, index, STOCK_DEAL);
            let mut playing = Playing::new(&game, game.start(rng));
            let choose = |playing: &Playing<Dominoes>| playing.ask_place(&mut *agent, rng);
            seating.finish(&mut playing, choose, index, &mut Tally::default())?;
            stock.extend(gains(&game, &playing));
        }
        let sequences = (EFFORT / u64::from(series.target())).clamp(FEWEST_SEQUENCES, MOST_SEQUENCES);
        Ok(Self { series, side: game.side(seating.seat), seed, sequences, stock, known: BTreeMap::new() })
    }

    /// The seat's chance of the series over the games of `evidence`, unless no later game ever scores.
    pub fn chance(&mut self, evidence: &Evidence) -> Option<Estimate> {
        self.stock.iter().find(|&&later| later != Gains::default())?;
        let (mut mean, mut square) = (0.0, 0.0);
        for (gains, share) in evidence.endings() {
            let chance = self.known.get(&gains).copied().unwrap_or_else(|| self.chance_after(gains));
            self.known.insert(gains, chance);
            mean += share * chance;
            square += share * chance * chance;
        }
        // One error comes from the sample of this game, and one from that of the later ones.
        let later_trials = self.sequences.min(STOCK) as f64;
        let variance = (square - mean * mean) / evidence.effective_size() + (mean - square) / later_trials;
        let trials =
            if variance > 1e-12 { mean * (1.0 - mean) / variance } else { evidence.effective_size() };
        Some(Estimate::share(mean.min(1.0), trials))
    }

    fn chance_after(&self, first: Gains) -> f64 {
        let sides = self.series.standing().len();
        let is_won = |&sequence: &u64| {
            let rng = &mut stream(self.seed, sequence, SEQUENCE);
            let (mut scores, mut gains, mut leader) = ([0.0; MAX_SEATS], first, 0);
            scores[..sides].copy_from_slice(self.series.standing());
            loop {
                for (place, &halves) in gains[..sides].iter().enumerate() {
                    scores[(leader + place) % sides] += f64::from(halves) / 2.0;
                }
                if let Some(winner) = Series::winner(self.series.target(), &scores[..sides]) {
                    return winner == self.side;
                }
                leader += 1;
                gains = self.stock[below(rng, self.stock.len())];
            }
        };
        (0..self.sequences).filter(is_won).count() as f64 / self.sequences as f64
    }
}
