//! Tiles, sets of tiles and moves.

use std::cmp::{Ordering, Reverse};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use crate::ones;

/// The high and low number of each tile, by index.
const NUMBERS: [(u8, u8); 28] = {
    let mut numbers = [(0, 0); 28];
    let mut index = 1;
    while index < 28 {
        let (high, low) = numbers[index - 1];
        numbers[index] = if low == high { (high + 1, 0) } else { (high, low + 1) };
        index += 1;
    }
    numbers
};

/// The tiles that bear each number. The eighth entry serves the ends of a line that has not begun.
const SUITS: [u32; 8] = {
    let mut suits = [0; 8];
    let mut index = 0;
    while index < 28 {
        suits[NUMBERS[index].0 as usize] |= 1 << index;
        suits[NUMBERS[index].1 as usize] |= 1 << index;
        index += 1;
    }
    suits
};

/// For each binary digit of a tile's pips, the tiles in which it is 1.
const PIP_DIGITS: [u32; 4] = {
    let mut digits = [0; 4];
    let mut place = 0;
    while place < 4 * 28 {
        let (index, digit) = (place / 4, place % 4);
        digits[digit] |= ((NUMBERS[index].0 + NUMBERS[index].1) as u32 >> digit & 1) << index;
        place += 1;
    }
    digits
};

/// One of the 28 tiles. Its index is `high * (high + 1) / 2 + low`, and tiles are ordered by it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u8);

impl Tile {
    /// The tile with two numbers from 0 to 6, in either order.
    #[inline(always)]
    pub fn new(a: u8, b: u8) -> Self {
        let (high, low) = (a.max(b), a.min(b));
        debug_assert!(high <= 6);
        Self(high * (high + 1) / 2 + low)
    }

    /// The tile with an index under 28.
    #[inline(always)]
    pub fn from_index(index: usize) -> Self {
        debug_assert!(index < 28);
        Self(index as u8)
    }

    /// 0 to 27: its bit in a [`TileSet`].
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The higher number.
    #[inline(always)]
    pub fn high(self) -> u8 {
        NUMBERS[self.index()].0
    }

    /// The lower number.
    #[inline(always)]
    pub fn low(self) -> u8 {
        NUMBERS[self.index()].1
    }

    /// The sum of its numbers.
    #[inline(always)]
    pub fn pips(self) -> u32 {
        (self.high() + self.low()).into()
    }

    /// Whether its numbers are equal.
    #[inline(always)]
    pub fn is_double(self) -> bool {
        self.high() == self.low()
    }

    /// Ranks tiles as the books do: by pips, then by the higher end.
    #[inline(always)]
    pub fn weight(self) -> u32 {
        self.pips() * 8 + u32::from(self.high())
    }

    /// Ranks tiles for the lead under law 7: doubles first, then by weight.
    pub fn lead_rank(self) -> (bool, u32) {
        (self.is_double(), self.weight())
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.high(), self.low())
    }
}

/// A set of tiles, one bit for each [index](Tile::index). It reads and writes as `6-4,3-0`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TileSet(pub u32);

impl TileSet {
    /// No tile.
    pub const EMPTY: Self = Self(0);
    /// The double-six set.
    pub const ALL: Self = Self((1 << 28) - 1);
    /// The seven doubles.
    pub const DOUBLES: Self = Self(1 | 1 << 2 | 1 << 5 | 1 << 9 | 1 << 14 | 1 << 20 | 1 << 27);

    /// The seven tiles that bear `number`.
    #[inline(always)]
    pub fn suit(number: u8) -> Self {
        Self(SUITS[usize::from(number & 7)])
    }

    /// The tiles that bear either of two `ends`.
    #[inline(always)]
    pub(super) fn fitting([a, b]: [u8; 2]) -> Self {
        Self::suit(a) | Self::suit(b)
    }

    /// The number of tiles.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The number of hands of `size` that can be taken from them.
    #[inline(always)]
    pub fn hands_of(self, size: usize) -> usize {
        static PASCAL: [[u32; 32]; 33] = {
            let mut ways = [[0; 32]; 33];
            let mut place = 0;
            while place < 33 * 32 {
                let (n, k) = (place / 32, place % 32);
                ways[n][k] = match (n, k) {
                    (_, 0) => 1,
                    (0, _) => 0,
                    _ => ways[n - 1][k - 1] + ways[n - 1][k],
                };
                place += 1;
            }
            ways
        };
        PASCAL[self.len()][size] as usize
    }

    /// Whether there is no tile.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `tile` is one of them.
    #[inline(always)]
    pub fn contains(self, tile: Tile) -> bool {
        self.0 >> tile.0 & 1 != 0
    }

    /// The sum of their pips.
    #[inline(always)]
    pub fn pips(self) -> u32 {
        (0..4).map(|digit| (self.0 & PIP_DIGITS[digit]).count_ones() << digit).sum()
    }

    /// The tiles, lowest index first.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Tile> {
        ones(self.0.into()).map(|index| Tile(index as u8))
    }

    /// The tile that law 7 would lead: the highest double, or else the heaviest tile.
    pub fn highest_lead(self) -> Option<Tile> {
        self.iter().max_by_key(|tile| tile.lead_rank())
    }

    /// The tiles that law 7 would lead sooner than `lead`.
    pub(super) fn leads_above(lead: Tile) -> Self {
        Self::ALL.iter().filter(|tile| tile.lead_rank() > lead.lead_rank()).collect()
    }

    /// Each tile's name, highest first.
    pub fn names(self) -> Vec<String> {
        (0..28).rev().map(Tile).filter(|&tile| self.contains(tile)).map(|tile| tile.to_string()).collect()
    }
}

impl From<Tile> for TileSet {
    #[inline(always)]
    fn from(tile: Tile) -> Self {
        Self(1 << tile.0)
    }
}

impl FromIterator<Tile> for TileSet {
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Self {
        tiles.into_iter().fold(Self::EMPTY, |set, tile| set | tile.into())
    }
}

impl BitOr for TileSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for TileSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for TileSet {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for TileSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for TileSet {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl fmt::Display for TileSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.names().join(","))
    }
}

/// A tile laid one way round, a pass or a draw.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    /// A tile. For a lead, `touching` is its higher number.
    Lay {
        /// The number that touches the line.
        touching: u8,
        /// The number that becomes an open end.
        open: u8,
    },
    /// "Can't go."
    Pass,
    /// Taking the next tile of the boneyard, in the draw game.
    Draw,
}

impl Move {
    /// `tile` as the first of the line.
    #[inline(always)]
    pub fn lead(tile: Tile) -> Self {
        Self::Lay { touching: tile.high(), open: tile.low() }
    }

    /// `tile` laid against an `end` that it bears.
    #[inline(always)]
    pub fn against(end: u8, tile: Tile) -> Self {
        Self::Lay { touching: end, open: tile.high() + tile.low() - end }
    }

    /// The tile, unless it is a pass or a draw.
    #[inline(always)]
    pub fn tile(self) -> Option<Tile> {
        match self {
            Self::Pass | Self::Draw => None,
            Self::Lay { touching, open } => Some(Tile::new(touching, open)),
        }
    }

    fn listing_key(self) -> Reverse<(Option<Tile>, u8)> {
        Reverse(match self {
            Self::Lay { touching, .. } => (self.tile(), touching),
            Self::Draw => (None, 1),
            Self::Pass => (None, 0),
        })
    }
}

/// Journals of matches hold hashes of whole games, so the numbers that stand for a move never change.
impl Hash for Move {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match *self {
            Self::Lay { touching, open } => (0_isize, touching, open).hash(hasher),
            Self::Draw => (0_isize, 7_u8, 7_u8).hash(hasher),
            Self::Pass => 1_isize.hash(hasher),
        }
    }
}

impl Ord for Move {
    fn cmp(&self, other: &Self) -> Ordering {
        self.listing_key().cmp(&other.listing_key())
    }
}

impl PartialOrd for Move {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Draw => f.write_str("draw"),
            Self::Lay { touching, open } => write!(f, "{touching}-{open}"),
            Self::Pass => f.write_str("pass"),
        }
    }
}

macro_rules! debug_as_written {
    ($($name:ty),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}
debug_as_written!(Tile, TileSet, Move);
