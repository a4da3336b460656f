//! Run-length coding, in blocks that can be read alone. A bit that is never looked up joins whichever run it touches.

use parlour_core::{Verdict, ones};

/// The words in a block.
pub(super) const BLOCK: usize = 64;
const VERDICTS: [Verdict; 3] = [Verdict::Win, Verdict::Draw, Verdict::Loss];

/// A byte is three times a place in this list, plus a verdict.
const LENGTHS: [u16; 86] = {
    let (mut lengths, mut at) = ([0; 86], 0);
    while at < 86 {
        lengths[at] = if at < 64 { at as u16 + 1 } else { (at as u16 - 63) * 64 + 64 };
        at += 1;
    }
    lengths
};

/// Appends the runs of a block, whose words are given as their wanted bits that are won, drawn and lost. The last run
/// is one byte, as it reaches to the end.
pub(super) fn encode(words: impl Iterator<Item = [u32; 3]>, runs: &mut Vec<u8>) {
    let (mut start, mut running) = (0, None);
    for (at, mut bits) in words.enumerate() {
        loop {
            let others = (0..3)
                .filter(|&verdict| Some(verdict) != running)
                .fold(0, |all, verdict| all | bits[verdict]);
            let Some(lane) = ones(others.into()).next() else { break };
            if let Some(verdict) = running {
                while start < 32 * at + lane as usize {
                    let left = 32 * at + lane as usize - start;
                    let code = LENGTHS[..85].partition_point(|&length| usize::from(length) <= left) - 1;
                    runs.push((3 * code + verdict) as u8);
                    start += usize::from(LENGTHS[code]);
                }
            }
            running = (0..3).find(|&verdict| bits[verdict] >> lane & 1 == 1);
            bits = bits.map(|bits| bits & u32::MAX << lane);
        }
    }
    runs.extend(running.map(|verdict| verdict as u8));
}

/// The verdict of a bit of the block with these `runs`.
#[inline]
pub(super) fn decode(runs: &[u8], bit: usize) -> Verdict {
    let mut end = 0;
    let reaches = |&&byte: &&u8| {
        end += usize::from(LENGTHS[usize::from(byte / 3)]);
        end > bit
    };
    VERDICTS[usize::from(runs.iter().find(reaches).or(runs.last()).map_or(0, |byte| byte % 3))]
}

#[cfg(test)]
mod tests {
    use parlour_core::random::{below, stream};

    use super::*;

    #[test]
    fn every_wanted_bit_comes_back_from_runs_of_any_length() {
        for (seed, rarity) in (0..).zip([1, 3, 40, 300, 2000, 9000]) {
            let (rng, mut verdict) = (&mut stream(seed, 0, 0), 0);
            let (mut words, mut wanted, mut runs) = ([[0; 3]; BLOCK], Vec::new(), Vec::new());
            for bit in 0..32 * BLOCK {
                verdict = if below(rng, rarity) == 0 { below(rng, 3) } else { verdict };
                if below(rng, 3) > 0 {
                    words[bit / 32][verdict] |= 1 << (bit % 32);
                    wanted.push((bit, VERDICTS[verdict]));
                }
            }
            encode(words.into_iter(), &mut runs);
            assert!(wanted.iter().all(|&(bit, verdict)| decode(&runs, bit) == verdict), "{rarity}");
        }
    }
}
