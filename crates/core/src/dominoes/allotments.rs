//! The ways to share out tiles among groups, counted so that they can be drawn or listed without rejection.

use super::{Tile, TileSet};

/// There is a group for each hand, and at most one for each draw.
pub(super) const MAX_GROUPS: usize = 32;

/// A group that takes tiles. The room left in all of them is one number, with a digit for each.
struct Taker {
    allowed: TileSet,
    room: usize,
    digit: usize,
}

impl Taker {
    /// The numbers under `rooms` in which this taker's digit is not 0.
    fn with_room(&self, rooms: usize) -> impl Iterator<Item = usize> {
        let (digit, period) = (self.digit, self.digit * (self.room + 1));
        (0..rooms).step_by(period).flat_map(move |start| start + digit..start + period)
    }
}

pub(super) struct Allotments {
    tiles: Vec<Tile>,
    required: TileSet,
    takers: Vec<Taker>,
    /// The number of ways in which room can be left; the last of them has every taker still empty.
    rooms: usize,
    /// At `first * rooms + room`: the ways to fill `room` exactly from `tiles[first..]`.
    ways: Vec<u64>,
}

impl Allotments {
    /// The ways to give each of the `groups` its number of tiles from those that it allows, so that none of the
    /// `required` tiles is left over.
    pub fn new(groups: impl Iterator<Item = (usize, TileSet)>, required: TileSet) -> Self {
        let (mut takers, mut rooms, mut open) = (Vec::new(), 1, required);
        for (room, allowed) in groups {
            takers.push(Taker { allowed, room, digit: rooms });
            rooms *= room + 1;
            open |= allowed;
        }
        let tiles: Vec<_> = open.iter().collect();
        let mut ways = vec![0; (tiles.len() + 1) * rooms];
        ways[tiles.len() * rooms] = 1;
        for (first, &tile) in tiles.iter().enumerate().rev() {
            let (row, later) = ways[first * rooms..].split_at_mut(rooms);
            if !required.contains(tile) {
                row.copy_from_slice(&later[..rooms]);
            }
            for taker in takers.iter().filter(|taker| taker.allowed.contains(tile)) {
                taker.with_room(rooms).for_each(|room| row[room] += later[room - taker.digit]);
            }
        }
        Self { tiles, required, takers, rooms, ways }
    }

    #[inline]
    pub fn count(&self) -> u64 {
        self.ways[self.rooms - 1]
    }

    /// The tiles of each group in allotment number `index`.
    #[inline]
    pub fn nth(&self, mut index: u64) -> [TileSet; MAX_GROUPS] {
        let (mut shares, mut taken, mut room) =
            ([TileSet::EMPTY; MAX_GROUPS], [0_u8; MAX_GROUPS], self.rooms - 1);
        for (&tile, later) in self.tiles.iter().zip(self.ways.chunks_exact(self.rooms).skip(1)) {
            for ((taker, share), taken) in self.takers.iter().zip(&mut shares).zip(&mut taken) {
                let fits = taker.allowed.contains(tile) && usize::from(*taken) < taker.room;
                let ways = if fits { later[room - taker.digit] } else { 0 };
                if index < ways {
                    *share |= tile.into();
                    *taken += 1;
                    room -= taker.digit;
                    break;
                }
                index -= ways;
            }
        }
        shares
    }

    /// Calls `add` with a group, a tile and a number. The numbers of each pair add up to the allotments in which that
    /// group has that tile.
    pub fn count_holdings(&self, mut add: impl FnMut(usize, Tile, u64)) {
        // The ways in which the earlier tiles leave each amount of room.
        let mut earlier = vec![0; self.rooms];
        earlier[self.rooms - 1] = 1;
        for (&tile, later) in self.tiles.iter().zip(self.ways.chunks_exact(self.rooms).skip(1)) {
            let mut next = if self.required.contains(tile) { vec![0; self.rooms] } else { earlier.clone() };
            for (group, taker) in
                self.takers.iter().enumerate().filter(|(_, taker)| taker.allowed.contains(tile))
            {
                for room in taker.with_room(self.rooms) {
                    next[room - taker.digit] += earlier[room];
                    add(group, tile, earlier[room] * later[room - taker.digit]);
                }
            }
            earlier = next;
        }
    }
}
