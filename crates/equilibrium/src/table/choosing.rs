//! How a walk uses the sets, and how it improves them.

use half::f16;
use serde::{Deserialize, Serialize};

use super::lanes::{Lanes, lanes, larger, smaller};
use super::layout::{Extent, MAX_MOVES};
use super::levels::Levels;
use super::sets::Sets;

/// The first iterations try every move, and are left out of the mean.
const UNCOUNTED: u64 = 2;

/// What a walk does for the seat that it values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Purpose {
    /// It improves the seat's sets against the opponent's latest chances, after so many iterations.
    Learn { done: u64 },
    /// It only passes on the opponent's latest chances.
    Prepare,
    /// It makes the best moves against the chances that are played, or against their likeliest moves alone.
    Respond { to_likeliest: bool },
    /// It plays as the table does, and notes the sets in which a move loses at least so many deals.
    Follow { least_stake: f32 },
}

/// A set in which the choice matters.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Stake {
    pub set: u32,
    /// For each move, the deals that it loses against the best, as the bits of a 16-bit float.
    losses: [u16; MAX_MOVES],
}

impl Stake {
    pub fn loss(&self, index: usize) -> f32 {
        f16::from_bits(self.losses[index]).to_f32()
    }

    pub fn most(&self) -> f32 {
        (0..MAX_MOVES).map(|index| self.loss(index)).fold(0.0, f32::max)
    }
}

type Rows<'a, const L: usize> = Levels<&'a mut [[u8; L]], L>;

pub(super) struct Choosing<'a, const L: usize> {
    purpose: Purpose,
    /// The chances of both seats in this walk.
    chances: Rows<'a, L>,
    /// Their mean over the iterations, if that is to be brought up to date.
    mean: Option<Rows<'a, L>>,
    sizes: Rows<'a, L>,
    rates: Rates,
    /// By lane.
    pub stakes: Vec<Vec<Stake>>,
}

/// The numbers of one iteration.
#[derive(Clone, Copy)]
struct Rates {
    /// What is left of the earlier regrets.
    discount: f32,
    /// The iteration's share of the mean.
    weight: f32,
    dither: u32,
}

impl Rates {
    /// The papers' α = 1.5, with γ = 3.
    fn after(done: u64) -> Self {
        let grown = done as f32 * (done as f32).sqrt();
        let kept = 1.0 - 1.0 / (done + 1).saturating_sub(UNCOUNTED).max(1) as f32;
        Self {
            discount: grown / (grown + 1.0),
            weight: 1.0 - (kept * kept) * (kept * kept),
            dither: (done as u32).wrapping_mul(0x9E37_79B9),
        }
    }

    /// Steps of irrational length spread it evenly, both over a set's iterations and over an iteration's sets.
    #[inline(always)]
    fn dither(self, set: usize) -> f32 {
        let phase = self.dither.wrapping_add((set as u32).wrapping_mul(0xC13F_A9A9));
        phase as i32 as f32 * (0.99 / u32::MAX as f32)
    }
}

impl<'a, const L: usize> Choosing<'a, L> {
    pub fn new(sets: &'a mut Sets, purpose: Purpose) -> Self {
        let rows = |bytes: &'a mut Vec<u8>| Levels::writing(bytes, sets.precision.is_wide);
        let is_latest = matches!(purpose, Purpose::Learn { .. } | Purpose::Prepare);
        let (chances, mean) = match is_latest && sets.precision.is_averaged {
            true => (rows(&mut sets.current), Some(rows(&mut sets.played))),
            false => (rows(&mut sets.played), None),
        };
        let rates = Rates::after(if let Purpose::Learn { done } = purpose { done } else { 0 });
        let sizes = Levels::writing(&mut sets.sizes, sets.precision.of_sizes(L).is_wide);
        Self { purpose, chances, mean, sizes, rates, stakes: vec![Vec::new(); L] }
    }

    /// Fills in the `chances` of the moves of one of the opponent's sets.
    #[inline(always)]
    pub fn chances(&self, place: Extent, chances: &mut [Lanes<L>]) {
        self.chances.chances(place.chances(), chances);
        if matches!(self.purpose, Purpose::Respond { to_likeliest: true }) {
            let mut most = greatest(chances);
            for chance in chances {
                *chance = lanes(|lane| if chance[lane] == most[lane] { 1.0 } else { 0.0 });
                // No later move can equal it now.
                most = lanes(|lane| most[lane] + chance[lane]);
            }
        }
    }

    /// The value of one of the seat's own sets, from the `values` of its moves.
    #[inline(always)]
    pub fn value(&mut self, place: Extent, values: &[Lanes<L>]) -> Lanes<L> {
        if matches!(self.purpose, Purpose::Respond { .. } | Purpose::Prepare) {
            return greatest(values);
        }
        let (chances, mut mean) = (&mut [[0.0; L]; MAX_MOVES][..values.len()], [0.0; L]);
        self.chances.chances(place.chances(), chances);
        for index in 0..values.len() {
            mean = lanes(|lane| mean[lane] + chances[index][lane] * values[index][lane]);
        }
        match self.purpose {
            Purpose::Follow { least_stake } => self.note_stakes(place, values, least_stake),
            _ => self.match_regrets(place, values, mean, chances),
        }
        mean
    }

    #[inline(always)]
    fn match_regrets(&mut self, place: Extent, values: &[Lanes<L>], mean: Lanes<L>, chances: &[Lanes<L>]) {
        let (size, Rates { discount, weight, .. }) = (self.sizes.size(place.sets), self.rates);
        let (sums, mut total) = (&mut [[0.0; L]; MAX_MOVES][..values.len()], [0.0; L]);
        for index in 0..values.len() {
            total = lanes(|lane| {
                let regret =
                    chances[index][lane] * (size[lane] * discount) + (values[index][lane] - mean[lane]);
                total[lane] + larger(regret, 0.0)
            });
            sums[index] = total;
        }
        let dither = self.rates.dither(place.sets);
        self.sizes.set_size(place.sets, total, dither);
        for (place, sum) in (place.chances()..).zip(&sums[..values.len() - 1]) {
            // With no regret, the chances stay as they are.
            let old = self.chances.share(place);
            let share = lanes(|lane| if total[lane] > 0.0 { sum[lane] / total[lane] } else { old[lane] });
            self.chances.set_share(place, share, dither);
            // The chances that reach a set hardly change once they count, so the mean need not be weighted by them.
            if let Some(mean) = &mut self.mean {
                let old = mean.share(place);
                mean.set_share(place, lanes(|lane| old[lane] + weight * (share[lane] - old[lane])), dither);
            }
        }
    }

    #[inline(always)]
    fn note_stakes(&mut self, place: Extent, values: &[Lanes<L>], least_stake: f32) {
        if least_stake == f32::INFINITY {
            return;
        }
        let (best, mut worst) = (greatest(values), values[0]);
        for value in values {
            worst = lanes(|lane| smaller(value[lane], worst[lane]));
        }
        for lane in 0..L {
            if best[lane] - worst[lane] >= least_stake {
                let mut losses = [0; MAX_MOVES];
                for (loss, value) in losses.iter_mut().zip(values) {
                    *loss = f16::from_f32(best[lane] - value[lane]).to_bits();
                }
                self.stakes[lane].push(Stake { set: place.sets as u32, losses });
            }
        }
    }
}

#[inline(always)]
fn greatest<const L: usize>(numbers: &[Lanes<L>]) -> Lanes<L> {
    let mut greatest = numbers[0];
    for number in &numbers[1..] {
        greatest = lanes(|lane| larger(number[lane], greatest[lane]));
    }
    greatest
}
