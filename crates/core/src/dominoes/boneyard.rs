//! The tiles that were not dealt in the draw game, and the record of who drew them when.

use super::{Tile, TileSet};
use crate::Seat;

/// Two hands of one tile leave the most.
const MAX_TILES: usize = 26;

/// A draw as everyone saw it: the seat, and the two open numbers that it lacked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Draw(u8);

impl Draw {
    pub fn new(seat: Seat, [a, b]: [u8; 2]) -> Self {
        Self((seat as u8) << 6 | a << 3 | b)
    }

    pub fn seat(self) -> Seat {
        (self.0 >> 6).into()
    }

    pub fn ends(self) -> [u8; 2] {
        [self.0 >> 3 & 7, self.0 & 7]
    }
}

/// The boneyard in its order. Drawn tiles keep their places, so that a game can be rewound to its deal. In the block
/// game it is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Boneyard {
    /// One more than the index of each tile, or 0 where a view hides it.
    tiles: [u8; MAX_TILES],
    draws: [Draw; MAX_TILES],
    /// For each tile in the line, the draws that came before it was laid.
    draws_before: [u8; 28],
    size: u8,
    drawn: u8,
    /// The index of the tile that was led.
    lead: u8,
    /// Whether the last move was a draw.
    pub has_just_drawn: bool,
}

impl Boneyard {
    /// So many tiles, all hidden.
    pub fn hidden(size: usize) -> Self {
        Self { size: size as u8, ..Self::default() }
    }

    pub fn of(tiles: impl IntoIterator<Item = Tile>) -> Self {
        let mut boneyard = Self::default();
        for tile in tiles {
            boneyard.put(boneyard.size(), tile);
            boneyard.size += 1;
        }
        boneyard
    }

    /// Its places, those of drawn tiles included.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.size.into()
    }

    /// The draws so far. Each took the tile at its own place.
    #[inline(always)]
    pub fn draws(&self) -> &[Draw] {
        &self.draws[..self.drawn.into()]
    }

    #[inline(always)]
    pub fn tile(&self, place: usize) -> Option<Tile> {
        usize::from(self.tiles[place]).checked_sub(1).map(Tile::from_index)
    }

    pub fn put(&mut self, place: usize, tile: Tile) {
        self.tiles[place] = tile.index() as u8 + 1;
    }

    /// The tiles that are not hidden, in order, drawn or not.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        (0..self.size()).filter_map(|place| self.tile(place))
    }

    /// The tiles that are still to be drawn, in order.
    pub fn left(&self) -> impl Iterator<Item = Option<Tile>> {
        (self.drawn.into()..self.size()).map(|place| self.tile(place))
    }

    /// The tiles that `seat` is seen to have drawn, in order.
    pub fn drawn_by(&self, seat: Seat) -> impl Iterator<Item = Tile> {
        let own = self.draws().iter().enumerate().filter(move |(_, draw)| draw.seat() == seat);
        own.filter_map(|(place, _)| self.tile(place))
    }

    /// The tile that was led, once one has been.
    pub fn lead(&self) -> Tile {
        Tile::from_index(self.lead.into())
    }

    /// Those of the `laid` tiles that were laid after the draw at `place`.
    pub fn laid_after(&self, place: usize, laid: TileSet) -> TileSet {
        laid.iter().filter(|tile| usize::from(self.draws_before[tile.index()]) > place).collect()
    }

    pub fn note_draw(&mut self, draw: Draw) {
        self.draws[usize::from(self.drawn)] = draw;
        self.drawn += 1;
    }

    pub fn note_lead(&mut self, tile: Tile) {
        self.lead = tile.index() as u8;
    }

    pub fn note_laid(&mut self, tile: Tile) {
        self.draws_before[tile.index()] = self.drawn;
    }

    /// Hides every tile but those that `seat` drew and the `visible` ones.
    #[inline]
    pub fn hide_from(&mut self, seat: Seat, visible: TileSet) {
        for place in 0..self.size() {
            let is_own = self.draws().get(place).is_some_and(|draw| draw.seat() == seat);
            if !is_own && !self.tile(place).is_some_and(|tile| visible.contains(tile)) {
                self.tiles[place] = 0;
            }
        }
    }

    /// As it was before the lead.
    #[inline]
    pub fn rewound(&self) -> Self {
        Self { tiles: self.tiles, size: self.size, ..Self::default() }
    }
}
