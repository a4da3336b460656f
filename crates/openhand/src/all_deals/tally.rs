//! A counter for each question, added to a whole set at a time.

use parlour_core::ones;

use super::renamings::{BLOCKS, Block, Questions};

/// No hand of up to seven tiles meets 2^17 others.
const DIGITS: usize = 17;

/// The counters are stored by binary digit, so that one addition serves 512 of them.
pub(super) struct LossCounts {
    digits: Vec<[Block; DIGITS]>,
    common: u64,
}

impl LossCounts {
    /// Every counter at 0.
    pub fn new() -> Self {
        Self { digits: vec![[Block::default(); DIGITS]; BLOCKS], common: 0 }
    }

    /// Adds `weight` to the counters of `questions`, or with none given, to all.
    pub fn add(&mut self, questions: Option<&Questions>, weight: u64) {
        let Some(questions) = questions else {
            self.common += weight;
            return;
        };
        for place in ones(weight) {
            for (digits, &(mut carry)) in self.digits.iter_mut().zip(questions) {
                for digit in &mut digits[place as usize..] {
                    if !carry.any() {
                        break;
                    }
                    (*digit, carry) = (digit.zip(&carry, |a, b| a ^ b), digit.zip(&carry, |a, b| a & b));
                }
            }
        }
    }

    /// The counters of the two questions about renaming number `index`.
    pub fn read(&self, index: usize) -> [u64; 2] {
        let (digits, word, bit) = (&self.digits[index / 256], index % 256 / 64, index % 64);
        let counter =
            |word: usize| digits.iter().rev().fold(0, |sum, digit| 2 * sum + (digit.0[word] >> bit & 1));
        [word, word + 4].map(|word| self.common + counter(word))
    }
}
