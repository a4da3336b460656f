//! Solving a slice and its mirror, backwards from the end.
//!
//! A capture or a crowning leads to a slice that is solved already. Every other move leads to the mirror. Each
//! open position counts its moves that are not yet known to lose. The decided positions are then visited in
//! the order of their distance, and their last move is taken back: a loss makes the position before it a win,
//! and a win takes one from its count. What is still open at the end is a draw.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use multiversion::multiversion;
use parlour_core::draughts::Position;
use parlour_core::{Result, Verdict, ones};
use parlour_jobs::Context;
use rayon::prelude::*;

use crate::index::{LAST_ROW_BUT_ONE, Slice, backward, forward, position};
use crate::value::{DRAW, NO_POSITION};
use crate::{Tables, Value};

/// The positions in one task of a thread.
const CHUNK: usize = 1 << 13;

/// Positions that have just been decided: the byte of each, and its index in the pair.
type Decided = Vec<(u8, u32)>;

/// A slice and then its mirror, unless it is its own, as one run of indices.
struct SlicePair<'a> {
    solved: &'a Tables,
    slices: [&'a Slice; 2],
    starts: [u32; 2],
    values: Vec<AtomicU8>,
    /// The moves not yet known to lose, or 0 once nothing can change the value.
    hopes: Vec<AtomicU8>,
}

/// The bytes of `slice`, followed by those of its mirror if that is another slice.
pub(crate) fn solve(slice: &Slice, solved: &Tables, context: &Context) -> Result<Vec<u8>> {
    let mirror = slice.mirror();
    let second = if mirror == slice { 0 } else { slice.len() };
    let size = second + mirror.len();
    let zeros = || std::iter::repeat_with(AtomicU8::default).take(size).collect();
    let pair = SlicePair {
        solved,
        slices: [slice, mirror],
        starts: [0, second as u32],
        values: zeros(),
        hopes: zeros(),
    };

    let mut by_distance = vec![Vec::new(); usize::from(NO_POSITION)];
    let starts = (0..size).into_par_iter().step_by(CHUNK);
    let mut decided: Vec<_> = starts.map(|start| look_ahead(&pair, start, size.min(start + CHUNK))).collect();
    for byte in DRAW + 1..NO_POSITION {
        context.check_stop()?;
        for (byte, index) in decided.into_iter().flatten() {
            by_distance[usize::from(byte)].push(index);
        }
        let layer = std::mem::take(&mut by_distance[usize::from(byte)]);
        decided = layer.par_chunks(CHUNK).map(|indices| take_back(&pair, indices, byte)).collect();
    }
    Ok(pair.values.into_iter().map(AtomicU8::into_inner).collect())
}

impl SlicePair<'_> {
    /// Which of the two slices `index` is in, and its four ranks there.
    #[inline(always)]
    fn split(&self, index: u32) -> (usize, [u32; 4]) {
        let side = usize::from(index >= self.starts[1]);
        (side, self.slices[side].ranks(index - self.starts[side]))
    }

    /// The best of the moves that leave the pair, and how many of them lose.
    #[inline(always)]
    fn exits(&self, position: &Position, men: u32) -> (Option<Value>, u8) {
        let mut best = None;
        let mut losing = 0;
        let captures = position.can_capture();
        if captures || men & LAST_ROW_BUT_ONE[0] != 0 {
            position.each_move(|chosen| {
                let next = position.after(chosen);
                if captures || next.kings().count_ones() > position.kings().count_ones() {
                    let value = self.solved.value_of(&next).one_ply_earlier();
                    losing += u8::from(value.verdict == Verdict::Loss);
                    best = best.max(Some(value));
                }
            });
        }
        (best, losing)
    }

    /// The byte of a position whose last hope has just gone. A crowning may still put off the end.
    #[inline(always)]
    fn longest_loss(&self, sets: [u32; 4], byte: u8) -> u8 {
        let crowning = position(sets).filter(|_| sets[0] & LAST_ROW_BUT_ONE[0] != 0);
        crowning
            .and_then(|position| self.exits(&position, sets[0]).0)
            .map_or(byte, |exit| exit.byte().max(byte))
    }
}

/// Gives each position of a range what the solved slices tell of it.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn look_ahead(pair: &SlicePair<'_>, start: usize, end: usize) -> Decided {
    let mut decided = Vec::new();
    for index in start..end {
        let (side, ranks) = pair.split(index as u32);
        let sets = pair.slices[side].sets(ranks);
        let Some(position) = position(sets) else {
            pair.values[index].store(NO_POSITION, Relaxed);
            continue;
        };
        let (best, losing) = pair.exits(&position, sets[0]);
        let hopes = if position.can_capture() { 0 } else { position.step_count() as u8 - losing };
        // A win by crowning stands unless a quicker one turns up.
        let value = match hopes {
            0 => best.or(Some(Value::LOST)),
            _ => best.filter(|best| best.verdict == Verdict::Win),
        };
        pair.hopes[index].store(hopes, Relaxed);
        if let Some(byte) = value.map(Value::byte).filter(|&byte| byte != DRAW) {
            pair.values[index].store(byte, Relaxed);
            decided.push((byte, index as u32));
        }
    }
    decided
}

/// Takes back the last move of positions whose value is `byte`. A layer holds only wins or only losses, so the
/// threads all do the same thing to a count, and their order does not matter.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn take_back(pair: &SlicePair<'_>, indices: &[u32], byte: u8) -> Decided {
    let mut decided = Vec::new();
    let lost = Value::from_byte(byte).verdict == Verdict::Loss;
    for &index in indices.iter().filter(|&&index| pair.values[index as usize].load(Relaxed) == byte) {
        let (side, ranks) = pair.split(index);
        let [a, b, c, d] = pair.slices[side].sets(ranks);
        let sets = [c.reverse_bits(), d.reverse_bits(), a.reverse_bits(), b.reverse_bits()];
        let ranks = [
            Slice::rank(0, sets[0]),
            Slice::rank(1, sets[1]),
            Slice::rank(2, sets[2]),
            Slice::rank(3, sets[3]),
        ];
        let empty = !(sets[0] | sets[1] | sets[2] | sets[3]);
        for set in 0..2 {
            for to in ones(sets[set].into()) {
                let origins = backward(1 << to) | if set == 0 { 0 } else { forward(1 << to) };
                for from in ones((origins & empty).into()) {
                    let (mut sets, mut ranks) = (sets, ranks);
                    sets[set] ^= 1 << to | 1 << from;
                    ranks[set] = Slice::rank(set, sets[set]);
                    let before = pair.starts[1 - side] + pair.slices[1 - side].join(ranks);
                    let hopes = &pair.hopes[before as usize];
                    let value = &pair.values[before as usize];
                    // A position with a capture has no hopes, since this step was not legal in it.
                    let found = match hopes.load(Relaxed) {
                        0 => None,
                        _ if lost => {
                            let quicker = || !(1..=byte + 1).contains(&value.load(Relaxed));
                            (hopes.swap(0, Relaxed) != 0 && quicker()).then_some(byte + 1)
                        }
                        _ => (hopes.fetch_sub(1, Relaxed) == 1).then(|| pair.longest_loss(sets, byte + 1)),
                    };
                    if let Some(found) = found {
                        value.store(found, Relaxed);
                        decided.push((found, before));
                    }
                }
            }
        }
    }
    decided
}
