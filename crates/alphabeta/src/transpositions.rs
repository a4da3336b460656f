//! What a search remembers of positions that it may reach again by other moves. Threads share it without locks.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use aligned_vec::{AVec, RuntimeAlign};
use parlour_core::draughts::Move;

use crate::memory;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    Unknown,
    AtLeast,
    AtMost,
    Exact,
}

pub(crate) const UNJUDGED: i16 = i16::MIN;

/// Enough of a move to tell it from the others of its position, but for a rare capture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MoveTag(u16);

impl MoveTag {
    pub const NONE: Self = Self(u16::MAX);

    #[inline(always)]
    pub fn of(chosen: Move) -> Self {
        Self(chosen.ends_index() as u16)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub best: MoveTag,
    pub score: i16,
    /// The evaluator's own score, which is dear enough to keep.
    pub judged: i16,
    pub depth: i16,
    pub bound: Bound,
}

const BLANK: Entry =
    Entry { best: MoveTag::NONE, score: 0, judged: UNJUDGED, depth: 0, bound: Bound::Unknown };
/// The bits of a slot's first word that hold an age instead of the key.
const AGE: u64 = 0xff;

impl Entry {
    #[inline(always)]
    fn pack(self) -> u64 {
        let fields = [
            self.best.0,
            self.score as u16,
            self.judged as u16,
            (self.depth as u16) << 2 | self.bound as u16,
        ];
        fields.into_iter().fold(0, |word, field| word << 16 | u64::from(field))
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        let bound = match word & 3 {
            0 => Bound::Unknown,
            1 => Bound::AtLeast,
            2 => Bound::AtMost,
            _ => Bound::Exact,
        };
        let (best, depth) = (MoveTag((word >> 48) as u16), (word as u16 >> 2) as i16);
        Self { best, score: (word >> 32) as i16, judged: (word >> 16) as i16, depth, bound }
    }
}

/// The key and the age are stored XORed with the entry, so that a slot that two threads wrote at once fits no key.
#[derive(Default)]
struct Slot([AtomicU64; 2]);

impl Slot {
    /// The key with the age, and the entry.
    #[inline(always)]
    fn read(&self) -> (u64, u64) {
        let entry = self.0[1].load(Relaxed);
        (self.0[0].load(Relaxed) ^ entry, entry)
    }
}

/// The deepest entry of this move's search, and the latest.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([Slot; 2]);

pub(crate) struct Transpositions {
    buckets: AVec<Bucket, RuntimeAlign>,
    age: AtomicU8,
}

impl Transpositions {
    /// A table with room for about `positions`, up to 64 MB.
    pub fn new(positions: usize) -> Self {
        Self::with_buckets((positions / 2).clamp(1 << 9, 1 << 21).next_power_of_two())
    }

    /// A table that holds only the last two positions.
    pub fn forgetful() -> Self {
        Self::with_buckets(1)
    }

    fn with_buckets(count: usize) -> Self {
        Self { buckets: memory::table(count), age: AtomicU8::new(0) }
    }

    pub fn clear(&self) {
        let words = self.buckets.iter().flat_map(|bucket| &bucket.0).flat_map(|slot| &slot.0);
        words.for_each(|word| word.store(0, Relaxed));
        self.age.store(0, Relaxed);
    }

    pub fn start_search(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[Slot; 2] {
        &self.buckets[key as usize & (self.buckets.len() - 1)].0
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        memory::prefetch(self.bucket(key));
    }

    /// The entry for `key`, which is blank if the position is new.
    #[inline(always)]
    pub fn get(&self, key: u64) -> Entry {
        let found = self.bucket(key).iter().map(Slot::read).find(|&(stored, _)| stored ^ key <= AGE);
        found.map_or(BLANK, |(_, entry)| Entry::unpack(entry))
    }

    #[inline(always)]
    pub fn put(&self, key: u64, entry: Entry) {
        let ([deepest, latest], age) = (self.bucket(key), u64::from(self.age.load(Relaxed)));
        let (stored, old) = deepest.read();
        let replaces =
            (stored ^ key <= AGE) | (stored & AGE != age) | (entry.depth >= Entry::unpack(old).depth);
        let (Slot(words), entry) = (if replaces { deepest } else { latest }, entry.pack());
        words[0].store((key & !AGE | age) ^ entry, Relaxed);
        words[1].store(entry, Relaxed);
    }
}
