//! The deals that fit a view, counted so that they can be drawn or listed without rejection.

use super::{Dominoes, Lead, State, Tile, TileSet, View};
use crate::random::Rng;
use crate::{MAX_SEATS, Seat};
use rand::RngExt;

/// Every way in which the unseen tiles can lie, given what a seat knows. Each is equally likely before anyone's
/// choices are taken as evidence.
pub struct Deals {
    cases: Vec<Case>,
}

impl Deals {
    /// The deals that fit `view`.
    pub fn new(game: &Dominoes, view: &View) -> Self {
        let shown = TileSet::ALL - view.unseen - view.line.laid() - view.hand();
        let base = State { hands: view.known, shown, line: view.line };
        let allowed = std::array::from_fn(|seat| view.unseen - view.line.lacking(seat));
        if game.lead() == Lead::Draw || view.line.ends().is_some() {
            return Self { cases: vec![Case::new(base, allowed)] };
        }
        // Before law 7's lead, seat 0 is known to hold the highest lead, whichever tile that is.
        let held = view.known.iter().fold(TileSet::EMPTY, |held, &hand| held | hand);
        let has_room = view.known[0].len() < view.line.count(0);
        let leads = view.known[0] | if has_room { view.unseen } else { TileSet::EMPTY };
        let case = |lead: Tile| {
            let mut base = base;
            base.hands[0] |= lead.into();
            Case::new(base, allowed.map(|tiles: TileSet| tiles - TileSet::leads_above(lead) - lead.into()))
        };
        Self {
            cases: leads
                .iter()
                .filter(|&lead| (held & TileSet::leads_above(lead)).is_empty())
                .map(case)
                .collect(),
        }
    }

    /// How many there are: none if the view cannot arise.
    pub fn count(&self) -> u64 {
        self.cases.iter().map(Case::count).sum()
    }

    /// Deal number `index`, counting from 0.
    ///
    /// # Panics
    /// If `index` is not below [`count`](Self::count).
    #[inline]
    pub fn nth(&self, mut index: u64) -> State {
        for case in &self.cases {
            if index < case.count() {
                return case.nth(index);
            }
            index -= case.count();
        }
        panic!("there are fewer deals than the index");
    }

    /// One of them, uniformly. There must be one, as there is for any view of a real state.
    #[inline]
    pub fn sample(&self, rng: &mut Rng) -> State {
        self.nth(rng.random_range(0..self.count()))
    }

    /// For each seat, the chance that it holds each tile, by the tile's index.
    pub fn holding_chances(&self) -> [[f64; 28]; MAX_SEATS] {
        let mut holdings = [[0; 28]; MAX_SEATS];
        self.cases.iter().for_each(|case| case.add_holdings(&mut holdings));
        holdings.map(|tiles| tiles.map(|deals| deals as f64 / self.count() as f64))
    }
}

/// A seat with room for unseen tiles. The room left in all of them is one number, with a digit for each.
struct Taker {
    seat: Seat,
    allowed: TileSet,
    room: usize,
    digit: usize,
}

struct Case {
    base: State,
    tiles: Vec<Tile>,
    takers: Vec<Taker>,
    /// The number of ways in which room can be left; the last of them has every taker still empty.
    rooms: usize,
    /// At `first * rooms + room`: the ways to fill `room` exactly from `tiles[first..]`.
    ways: Vec<u64>,
}

impl Case {
    fn new(base: State, allowed: [TileSet; MAX_SEATS]) -> Self {
        let (mut takers, mut rooms, mut open) = (Vec::new(), 1, TileSet::EMPTY);
        for (seat, allowed) in allowed.into_iter().enumerate() {
            let room = base.line.count(seat) - base.hands[seat].len();
            if room > 0 {
                takers.push(Taker { seat, allowed, room, digit: rooms });
                rooms *= room + 1;
                open |= allowed;
            }
        }
        let tiles: Vec<_> = open.iter().collect();
        let mut ways = vec![0; (tiles.len() + 1) * rooms];
        ways[tiles.len() * rooms] = 1;
        for (first, &tile) in tiles.iter().enumerate().rev() {
            let (row, later) = ways[first * rooms..].split_at_mut(rooms);
            row.copy_from_slice(&later[..rooms]);
            for taker in takers.iter().filter(|taker| taker.allowed.contains(tile)) {
                taker.with_room(rooms).for_each(|room| row[room] += later[room - taker.digit]);
            }
        }
        Self { base, tiles, takers, rooms, ways }
    }

    #[inline]
    fn count(&self) -> u64 {
        self.ways[self.rooms - 1]
    }

    #[inline]
    fn nth(&self, mut index: u64) -> State {
        let (mut state, mut room) = (self.base, self.rooms - 1);
        for (&tile, later) in self.tiles.iter().zip(self.ways.chunks_exact(self.rooms).skip(1)) {
            for taker in &self.takers {
                let fits = taker.allowed.contains(tile)
                    && state.hands[taker.seat].len() < state.line.count(taker.seat);
                let ways = if fits { later[room - taker.digit] } else { 0 };
                if index < ways {
                    state.hands[taker.seat] |= tile.into();
                    room -= taker.digit;
                    break;
                }
                index -= ways;
            }
        }
        state
    }

    fn add_holdings(&self, holdings: &mut [[u64; 28]; MAX_SEATS]) {
        for (held, hand) in holdings.iter_mut().zip(self.base.hands) {
            hand.iter().for_each(|tile| held[tile.index()] += self.count());
        }
        // The ways in which the earlier tiles leave each amount of room.
        let mut earlier = vec![0; self.rooms];
        earlier[self.rooms - 1] = 1;
        for (&tile, later) in self.tiles.iter().zip(self.ways.chunks_exact(self.rooms).skip(1)) {
            let mut next = earlier.clone();
            for taker in self.takers.iter().filter(|taker| taker.allowed.contains(tile)) {
                for room in taker.with_room(self.rooms) {
                    next[room - taker.digit] += earlier[room];
                    holdings[taker.seat][tile.index()] += earlier[room] * later[room - taker.digit];
                }
            }
            earlier = next;
        }
    }
}

impl Taker {
    /// The numbers under `rooms` in which this taker's digit is not 0.
    fn with_room(&self, rooms: usize) -> impl Iterator<Item = usize> {
        let (digit, period) = (self.digit, self.digit * (self.room + 1));
        (0..rooms).step_by(period).flat_map(move |start| start + digit..start + period)
    }
}
