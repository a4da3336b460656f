//! The net: the rows of a move's features are summed into one hidden layer, and a second gives its advantage.
//!
//! Floats are added in a fixed order and never fused, so every instruction set gives the same bits.

use arrayvec::ArrayVec;
use multiversion::multiversion;
use ndarray::{Array2, arr2};
use parlour_core::Afterstate;
use parlour_core::dominoes::{Duel, Line, Move, TileSet};
use serde::{Deserialize, Serialize};

use super::weights::{HEAD, HEAD_ROWS, HIDDEN, Weights};

/// The integer that stands for 1 in a row.
pub(super) const ONE: f32 = 1024.0;
/// The slope of a head unit below 0, which lets a dead one come back.
const LEAK: f32 = 0.125;
/// A move that is worse by this much in score is made 1/e as often.
pub(super) const TEMPERATURE: f32 = 0.008;

/// A number for each move of a hand.
pub(super) type PerMove = ArrayVec<f32, 14>;

/// Two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; HIDDEN]);

/// The net as it plays and is stored. Its arrays have their shapes in their types, so that its loops are unrolled.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub(crate) struct Net {
    rows: Vec<Row>,
    head: [[f32; HEAD]; HEAD_ROWS],
}

#[derive(Serialize, Deserialize)]
struct Stored {
    rows: Vec<i16>,
    head: Vec<f32>,
}

impl From<Net> for Stored {
    fn from(net: Net) -> Self {
        Self { rows: net.rows.iter().flat_map(|row| row.0).collect(), head: net.head.as_flattened().into() }
    }
}

impl TryFrom<Stored> for Net {
    type Error = &'static str;

    fn try_from(Stored { rows, head }: Stored) -> Result<Self, Self::Error> {
        let is_sound = rows.len() == Duel::INPUTS * HIDDEN && head.iter().all(|weight| weight.abs() < 1e6);
        let head = head
            .as_chunks()
            .0
            .try_into()
            .ok()
            .filter(|_| is_sound)
            .ok_or("these are not the net's weights")?;
        Ok(Self { rows: rows.as_chunks().0.iter().copied().map(Row).collect(), head })
    }
}

impl Net {
    /// Rounds the weights of a learner.
    pub(super) fn new(weights: &Weights) -> Self {
        // Adding 1.5 × 2^23 leaves the nearest integer in the low bits.
        let round = |weight: f32| (weight * ONE + 12_582_912.0).to_bits() as i16;
        let rows = weights.rows.as_slice().expect("its layout is the standard one");
        Self {
            rows: rows.as_chunks().0.iter().map(|row| Row(row.map(round))).collect(),
            head: std::array::from_fn(|row| std::array::from_fn(|unit| weights.head[[row, unit]])),
        }
    }

    /// The weights that [`new`](Self::new) takes.
    pub(super) fn weights(&self) -> Weights {
        let weight = |(row, unit): (usize, usize)| f32::from(self.rows[row].0[unit]) / ONE;
        Weights { rows: Array2::from_shape_fn((Duel::INPUTS, HIDDEN), weight), head: arr2(&self.head) }
    }

    /// The hidden units, and the head's before their bend.
    #[inline(always)]
    fn layers(&self, features: &Afterstate) -> ([f32; HIDDEN], [f32; HEAD]) {
        let mut sums = [0_i16; HIDDEN];
        for &row in features.inputs() {
            let row = &self.rows[usize::from(row)].0;
            for unit in 0..HIDDEN {
                sums[unit] = sums[unit].wrapping_add(row[unit]);
            }
        }
        let mut hidden = [0.0; HIDDEN];
        for unit in 0..HIDDEN {
            hidden[unit] = f32::from(sums[unit].max(0)) * (1.0 / ONE);
        }
        // Four sums at once keep the adders busy.
        let mut parts = [self.head[HIDDEN], [0.0; HEAD], [0.0; HEAD], [0.0; HEAD]];
        for (units, weights) in hidden.as_chunks::<4>().0.iter().zip(self.head.as_chunks::<4>().0) {
            for part in 0..4 {
                for unit in 0..HEAD {
                    parts[part][unit] += units[part] * weights[part][unit];
                }
            }
        }
        let mut head = [0.0; HEAD];
        for unit in 0..HEAD {
            head[unit] = (parts[0][unit] + parts[1][unit]) + (parts[2][unit] + parts[3][unit]);
        }
        (hidden, head)
    }

    /// The score that a move is expected to bring, but for a term that all the moves of a hand share.
    #[inline(always)]
    pub(super) fn advantage(&self, features: &Afterstate) -> f32 {
        let (head, mut lanes) = (self.layers(features).1, [0.0; 8]);
        for (sums, weights) in head.as_chunks::<8>().0.iter().zip(self.head[HIDDEN + 1].as_chunks::<8>().0) {
            for lane in 0..8 {
                let leaked = LEAK * sums[lane];
                lanes[lane] += if sums[lane] > leaked { sums[lane] } else { leaked } * weights[lane];
            }
        }
        let [a, b, c, d, e, f, g, h] = lanes;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// Adds `scale` times the gradient of a move's advantage to `gradient`.
    #[inline(always)]
    pub(super) fn add_gradient(&self, features: &Afterstate, scale: f32, gradient: &mut Weights) {
        let (hidden, head) = self.layers(features);
        let [of_rows, of_head] = gradient.parts_mut();
        let (of_rows, of_head) = (of_rows.as_chunks_mut::<HIDDEN>().0, of_head.as_chunks_mut::<HEAD>().0);
        let (mut at_head, mut at_hidden) = ([0.0; HEAD], [0.0; HIDDEN]);
        for unit in 0..HEAD {
            let slope = scale * if head[unit] > 0.0 { 1.0 } else { LEAK };
            at_head[unit] = slope * self.head[HIDDEN + 1][unit];
            of_head[HIDDEN][unit] += at_head[unit];
            of_head[HIDDEN + 1][unit] += slope * head[unit];
        }
        let mut active = 0;
        for (unit, &value) in hidden.iter().enumerate() {
            active |= u64::from(value > 0.0) << unit;
        }
        for input in parlour_core::ones(active).map(|input| input as usize % HIDDEN) {
            let (mut lanes, mut sums) = ([0.0; 8], of_head[input]);
            for unit in 0..HEAD {
                sums[unit] += hidden[input] * at_head[unit];
                lanes[unit % 8] += self.head[input][unit] * at_head[unit];
            }
            let [a, b, c, d, e, f, g, h] = lanes;
            (of_head[input], at_hidden[input]) = (sums, ((a + e) + (c + g)) + ((b + f) + (d + h)));
        }
        for &row in features.inputs() {
            let row = &mut of_rows[usize::from(row)];
            for unit in 0..HIDDEN {
                row[unit] += at_hidden[unit];
            }
        }
    }

    /// How much each of `moves` is to be played, the best having weight 1.
    pub fn move_weights(&self, line: &Line, hand: TileSet, moves: &[Move]) -> Vec<f64> {
        /// A move that is so much worse than the best is never made. That spares the exact response its subtree.
        const CUTOFF: f32 = 1.5 * TEMPERATURE;
        /// Mixing hides the hand for the rest of the game. After so many tiles it mostly multiplies the tree.
        const MIXED_TILES: usize = 3;

        let cutoff = if line.laid_by(line.turn()).len() < MIXED_TILES { CUTOFF } else { 0.0 };
        let weight =
            |shortfall: f32| if shortfall <= cutoff { falloff(shortfall / TEMPERATURE).into() } else { 0.0 };
        shortfalls(self, line, hand, moves).into_iter().map(weight).collect()
    }
}

/// Nearly e to the power of `-x`, as (1 - x/32)^32. It is several times as fast, and the same on every machine.
#[inline(always)]
pub(super) fn falloff(x: f32) -> f32 {
    // The floor keeps the result out of the slow, subnormal floats.
    (0..5).fold((1.0 - x / 32.0).max(0.25), |power, _| power * power)
}

/// How much each of `moves` is thought to score less than the best.
// For AVX-512 the compiler gathers the head's weights, which takes twice as long.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(super) fn shortfalls(net: &Net, line: &Line, hand: TileSet, moves: &[Move]) -> PerMove {
    let (duel, mut values) = (Duel::new(line, hand, 1 - line.turn()), PerMove::new());
    for &chosen in moves.iter().take(values.capacity()) {
        values.push(net.advantage(&duel.afterstate(chosen)));
    }
    let best = values.iter().fold(f32::MIN, |best, &value| if value > best { value } else { best });
    values.iter_mut().for_each(|value| *value = best - *value);
    values
}

#[cfg(test)]
mod tests {
    use parlour_core::{Game, random};

    use super::*;

    #[test]
    fn the_gradient_gives_the_change_in_advantage() {
        let (game, rng) = (crate::tests::game("hand=7"), &mut random::stream(1, 0, 0));
        let mut weights = Weights::zeros();
        weights
            .parts_mut()
            .into_iter()
            .flatten()
            .for_each(|weight| *weight = 0.4 * (random::unit(rng) - 0.5));
        let net = Net::new(&weights);
        let state = game.start(rng);
        let features = Duel::new(state.line(), state.hand(0), 1).afterstate(game.moves(&state)[0]);
        let mut gradient = Weights::zeros();
        net.add_gradient(&features, 1.0, &mut gradient);
        let row = usize::from(features.inputs()[0]) * HIDDEN;
        let in_rows = (row..row + HIDDEN).step_by(5).map(|place| (0, place));
        let in_head = (0..HEAD_ROWS * HEAD).rev().step_by(7).take(20).map(|place| (1, place));
        for (part, place) in in_rows.chain(in_head) {
            let mut weights = net.weights();
            weights.parts_mut()[part][place] += 1.0 / ONE;
            let slope = (Net::new(&weights).advantage(&features) - net.advantage(&features)) * ONE;
            let expected = gradient.parts_mut()[part][place];
            assert!((slope - expected).abs() < 1e-3, "{part}, {place}: {slope} {expected}");
        }
    }
}
