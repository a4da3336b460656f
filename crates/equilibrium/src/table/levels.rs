//! Numbers that are kept in one byte or two.

use std::ops::{Deref, DerefMut};

use super::lanes::{Lanes, lanes, larger, smaller};

/// The size that level 0 stands next to. A size is a regret in deals, which from the root down spans 32 octaves.
const LEAST_SIZE: f32 = 1.0 / 65_536.0;
const MOST_SIZE: f32 = 57_344.0;

/// A level for each place and lane. A wide one has its high bytes in one row, and its low bytes in the next.
pub(super) struct Levels<B, const L: usize> {
    rows: B,
    is_wide: bool,
}

impl<'a, const L: usize> Levels<&'a mut [[u8; L]], L> {
    pub fn writing(bytes: &'a mut [u8], is_wide: bool) -> Self {
        Self { rows: bytes.as_chunks_mut().0, is_wide }
    }
}

impl<'a, const L: usize> Levels<&'a [[u8; L]], L> {
    pub fn reading(bytes: &'a [u8], is_wide: bool) -> Self {
        Self { rows: bytes.as_chunks().0, is_wide }
    }
}

impl<B: Deref<Target = [[u8; L]]>, const L: usize> Levels<B, L> {
    #[inline(always)]
    fn get(&self, place: usize) -> [u32; L] {
        let mut levels = [0; L];
        if self.is_wide {
            let (high, low) = (self.rows[2 * place], self.rows[2 * place + 1]);
            for lane in 0..L {
                levels[lane] = u32::from(high[lane]) << 8 | u32::from(low[lane]);
            }
        } else {
            let row = self.rows[place];
            for lane in 0..L {
                levels[lane] = row[lane].into();
            }
        }
        levels
    }

    /// The level of a share of 1.
    #[inline(always)]
    fn top(&self) -> f32 {
        if self.is_wide { u16::MAX.into() } else { u8::MAX.into() }
    }

    /// The low bits of a float that the level of a size leaves out.
    #[inline(always)]
    fn dropped_bits(&self) -> u32 {
        if self.is_wide { 12 } else { 20 }
    }

    /// A number from 0 to 1.
    #[inline(always)]
    pub fn share(&self, place: usize) -> Lanes<L> {
        let (levels, step) = (self.get(place), 1.0 / self.top());
        lanes(|lane| levels[lane] as i32 as f32 * step)
    }

    /// A number on a logarithmic scale, or 0.
    #[inline(always)]
    pub fn size(&self, place: usize) -> Lanes<L> {
        let (levels, dropped) = (self.get(place), self.dropped_bits());
        let size = |level: u32| f32::from_bits((level << dropped) + LEAST_SIZE.to_bits());
        lanes(|lane| if levels[lane] == 0 { 0.0 } else { size(levels[lane]) })
    }

    /// The chances of a set's moves. What is kept, from `place` on, is their running sums but for the last.
    #[inline(always)]
    pub fn chances(&self, place: usize, chances: &mut [Lanes<L>]) {
        let (moves, mut before) = (chances.len(), [0.0; L]);
        for (index, chance) in chances.iter_mut().enumerate() {
            let sum = if index + 1 == moves { [1.0; L] } else { self.share(place + index) };
            *chance = lanes(|lane| sum[lane] - before[lane]);
            before = sum;
        }
    }
}

/// A `dither`, between -½ and ½ of a level, is added before rounding. Small changes then add up as they should.
impl<B: DerefMut<Target = [[u8; L]]>, const L: usize> Levels<B, L> {
    #[inline(always)]
    fn set(&mut self, place: usize, level: impl Fn(usize) -> u32) {
        let (mut high, mut low) = ([0; L], [0; L]);
        for lane in 0..L {
            high[lane] = (level(lane) >> 8) as u8;
            low[lane] = level(lane) as u8;
        }
        if self.is_wide {
            self.rows[2 * place] = high;
            self.rows[2 * place + 1] = low;
        } else {
            self.rows[place] = low;
        }
    }

    #[inline(always)]
    pub fn set_share(&mut self, place: usize, share: Lanes<L>, dither: f32) {
        let top = self.top();
        // Adding 1.5 × 2^23 leaves the nearest integer in the low bits.
        self.set(place, |lane| (smaller(share[lane] * top + dither, top) + 12_582_912.0).to_bits());
    }

    #[inline(always)]
    pub fn set_size(&mut self, place: usize, size: Lanes<L>, dither: f32) {
        let dropped = self.dropped_bits();
        let nudge = ((dither + 0.5) * (1 << dropped) as f32) as u32;
        let least = f32::from_bits(LEAST_SIZE.to_bits() + (1 << dropped));
        self.set(place, |lane| {
            let bits = smaller(larger(size[lane], least), MOST_SIZE).to_bits();
            if size[lane] > 0.0 { (bits - LEAST_SIZE.to_bits() + nudge) >> dropped } else { 0 }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dithered_numbers_are_right_on_average_and_the_ends_are_exact() {
        for is_wide in [false, true] {
            let bytes = &mut [0; 16];
            let mut levels = Levels::writing(bytes, is_wide);
            let (shares, sizes) = ([0.0, 0.3337, 0.999, 1.0], [0.0, 0.0123, 3.3, 30_000.0]);
            let (mut mean_shares, mut mean_sizes) = ([0.0; 4], [0.0; 4]);
            for step in -49..50 {
                levels.set_share(0, shares, step as f32 / 100.0);
                levels.set_size(1, sizes, step as f32 / 100.0);
                assert_eq!([levels.share(0)[0], levels.share(0)[3], levels.size(1)[0]], [0.0, 1.0, 0.0]);
                mean_shares = lanes(|lane| mean_shares[lane] + levels.share(0)[lane] / 99.0);
                mean_sizes = lanes(|lane| mean_sizes[lane] + levels.size(1)[lane] / 99.0);
            }
            for lane in 1..4 {
                assert!((mean_shares[lane] - shares[lane]).abs() < 1e-4, "{mean_shares:?}");
                assert!((mean_sizes[lane] / sizes[lane] - 1.0).abs() < 2e-3, "{mean_sizes:?}");
            }
        }
    }
}
