//! What a search remembers of positions that it may reach again by other moves.

use parlour_core::draughts::Move;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    Unknown,
    AtLeast,
    AtMost,
    Exact,
}

pub(crate) const UNJUDGED: i16 = i16::MIN;
/// No search plays an answer to a huff, so one can stand for "none".
pub(crate) const NO_MOVE: Move = Move::STAND;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    check: u32,
    pub best: Move,
    pub score: i16,
    /// The evaluator's own score, which is dear enough to keep.
    pub judged: i16,
    pub depth: i16,
    pub bound: Bound,
    age: u8,
}

const EMPTY: Entry =
    Entry { check: 0, best: NO_MOVE, score: 0, judged: UNJUDGED, depth: 0, bound: Bound::Unknown, age: 0 };

/// Two entries a bucket: the deepest of this move's search, and the latest.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Bucket([Entry; 2]);

pub(crate) struct Transpositions {
    buckets: Vec<Bucket>,
    age: u8,
}

impl Transpositions {
    /// A table with room for about `positions`, up to 64 MB.
    pub fn new(positions: usize) -> Self {
        Self {
            buckets: vec![Bucket([EMPTY; 2]); (positions / 2).clamp(1 << 9, 1 << 21).next_power_of_two()],
            age: 0,
        }
    }

    /// A table that holds only the last two positions.
    pub fn forgetful() -> Self {
        Self { buckets: vec![Bucket([EMPTY; 2])], age: 0 }
    }

    pub fn clear(&mut self) {
        self.buckets.fill(Bucket([EMPTY; 2]));
        self.age = 0;
    }

    pub fn start_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    /// The entry for `key`, which is blank if the position is new.
    #[inline(always)]
    pub fn get(&self, key: u64) -> Entry {
        let (bucket, check) = (&self.buckets[key as usize & (self.buckets.len() - 1)].0, (key >> 32) as u32);
        bucket.iter().find(|entry| entry.check == check).copied().unwrap_or(Entry { check, ..EMPTY })
    }

    #[inline(always)]
    pub fn put(&mut self, key: u64, entry: Entry) {
        let index = key as usize & (self.buckets.len() - 1);
        let [deepest, latest] = &mut self.buckets[index].0;
        let replaces =
            deepest.check == entry.check || deepest.age != self.age || entry.depth >= deepest.depth;
        *if replaces { deepest } else { latest } = Entry { age: self.age, ..entry };
    }
}
