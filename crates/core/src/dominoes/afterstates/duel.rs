//! The inputs that describe the mover's hand against the next seat's, which are all that a game of two for wins needs.

use super::super::clues::{EVENTS, leaning};
use super::super::{Line, Move, Tile, TileSet};
use super::{After, BySuit, Kind, by_suit, count, expected_pips, pass_level, suit};
use crate::{Afterstate, Seat};

/// The most tiles of the hand that are described one by one.
const LISTED_TILES: usize = 10;
/// What a number of a held tile can be: either end, or a suit by the tiles held, the tiles unseen and the leaning.
const SIDES: u32 = 2 + 3 * 5 * 3;

kinds! { 0;
    COUNTS = [8, 8, 2];
    UNSEEN = [22, 8];
    LAID = [13, 2, 2];
    PIPS = [48, 4];
    PIP_LEAD = [41, 4];
    BLOCK_NOW = [21, 5, 2];
    BLOCK_LATER = [21, 4, 4];
    PASS = [12, 4, 4];
    STRANDING = [8, 4, 4];
    COVER = [7, 7, 4];
    END_SUIT = [3, 5, 3, 8];
    END_THEIRS = [3, EVENTS * EVENTS, 4];
    END_MINE = [3, EVENTS * EVENTS, 2];
    END_NUMBER = [3, 7, 3, 4];
    SUIT = [4, 4, 3, 5, 3, 3];
    SUIT_NUMBER = [7, 2, 2, EVENTS, 3];
    TILE = [SIDES * (SIDES + 3) / 2];
}

/// The index of the tile with two numbers, and for the eighth suit an index that no set has.
const TILES: [BySuit; 8] = {
    let mut tiles = [[31; 8]; 8];
    let mut place = 0;
    while place < 49 {
        let (a, b) = (place / 7, place % 7);
        tiles[a][b] = if a > b { a * (a + 1) / 2 + b } else { b * (b + 1) / 2 + a } as u32;
        place += 1;
    }
    tiles
};
const DOUBLES: BySuit = [0, 2, 5, 9, 14, 20, 27, 31];

/// What the mover knows, in so far as it is the same for all its moves.
pub(super) struct Duel<'a> {
    line: &'a Line,
    opponent: Seat,
    hand: TileSet,
    held: BySuit,
    /// The tiles that the opponent may hold.
    unseen: TileSet,
    unseen_by_suit: BySuit,
    /// The number of tiles that it does hold, and the pips that they are expected to have.
    opposing: u32,
    opposing_pips: f32,
}

impl<'a> Duel<'a> {
    /// The turn of the seat to move, which holds `hand`, against the `opponent` that plays next.
    #[inline(always)]
    pub fn new(line: &'a Line, hand: TileSet, opponent: Seat) -> Self {
        let (unseen, opposing) = (line.possible(opponent) - hand, line.count(opponent) as u32);
        Self {
            line,
            opponent,
            hand,
            held: by_suit(|number| count(hand & suit(number))),
            unseen,
            unseen_by_suit: by_suit(|number| count(unseen & suit(number))),
            opposing,
            opposing_pips: expected_pips(unseen, opposing),
        }
    }

    /// Describes the position after `chosen`. A pass is never a choice, and has no inputs.
    #[inline(always)]
    pub fn add_inputs(&self, chosen: Move, inputs: &mut Afterstate) -> Option<After> {
        let Move::Lay { touching, open } = chosen else { return None };
        let (tile, ends) = (Tile::new(touching, open), self.line.ends());
        let other = ends.map_or(touching, |[first, second]| first ^ second ^ touching);
        let (mut a, mut b) = (usize::from(open) & 7, usize::from(other) & 7);
        let held = by_suit(|number| self.held[number] - ((suit(number) & self.hand).0 >> tile.index() & 1));
        if ends.is_none() && held[a] < held[b] {
            (a, b) = (b, a);
        }
        let mut after = After { ends: [a, b], hand: self.hand - tile.into(), held, links: [0; 8] };
        inputs.add(LAID.of([tile.pips(), tile.is_double().into(), ends.is_none().into()]));
        self.add_end(&after, if a == b { 2 } else { 0 }, a, true, inputs);
        self.add_end(&after, 1, b, a != b, inputs);
        let stranding = self.add_suits(&mut after, inputs);
        self.add_whole(&after, stranding, inputs);
        self.add_tiles(&after, inputs);
        Some(after)
    }

    /// Where a tile is: 1 in the hand, 2 perhaps with the opponent, and otherwise 0.
    #[inline(always)]
    fn place(&self, after: &After, tile: u32) -> u32 {
        (after.hand.0 >> tile & 1) + 2 * (self.unseen.0 >> tile & 1)
    }

    #[inline(always)]
    fn add_end(&self, after: &After, role: u32, end: usize, is_on: bool, inputs: &mut Afterstate) {
        let (held, unseen, clues) = (after.held[end], self.unseen_by_suit[end], &self.line.clues);
        inputs.add_if(is_on, END_SUIT.of([role, held, self.place(after, DOUBLES[end]), unseen]));
        inputs.add_if(is_on, END_THEIRS.of([role, clues.last_two(self.opponent, end), unseen]));
        inputs.add_if(is_on, END_MINE.of([role, clues.last_two(self.line.turn(), end), held]));
        inputs.add_if(is_on, END_NUMBER.of([role, end as u32, held, unseen]));
    }

    /// Adds the suits that are not ends. Returns how many of the opponent's replies would leave nothing that fits.
    #[inline(always)]
    fn add_suits(&self, after: &mut After, inputs: &mut Afterstate) -> u32 {
        let (After { ends: [a, b], held, .. }, differ) = (*after, u32::from(after.ends[0] != after.ends[1]));
        let skipped = self.unseen & self.line.clues.skipped[self.opponent];
        // The tiles that join each suit to an end. One that the opponent has passed over is told apart, as 3.
        let link = |tile: u32| self.place(after, tile) + (skipped.0 >> tile & 1);
        let (to_a, to_b) =
            (by_suit(|number| link(TILES[a][number])), by_suit(|number| link(TILES[b][number])));
        let (mine, theirs) = (self.line.clues.last(self.line.turn()), self.line.clues.last(self.opponent));
        let shapes = by_suit(|n| {
            let onward = self.unseen_by_suit[n] - to_a[n] / 2 - to_b[n] / 2 * differ;
            SUIT.of([to_a[n], to_b[n], held[n], onward, self.place(after, DOUBLES[n]), leaning(theirs[n])])
        });
        let stories = by_suit(|n| {
            SUIT_NUMBER.of([n as u32, (to_a[n] | to_b[n]) / 2, held[n], theirs[n], leaning(mine[n])])
        });
        let (lacks_a, lacks_b) = (u32::from(held[a] == 0) * differ, u32::from(held[b] == 0));
        let strandings =
            by_suit(|n| u32::from(held[n] == 0) * (to_a[n] / 2 * lacks_b + to_b[n] / 2 * lacks_a));
        let mut stranding = 0;
        for number in 0..7 {
            let is_end = (number == a) | (number == b);
            inputs.add_if(!is_end, shapes[number]);
            inputs.add_if(!is_end, stories[number]);
            stranding += strandings[number] * u32::from(!is_end);
        }
        after.links = by_suit(|n| u32::from((to_a[n] == 1) | (to_b[n] == 1)) + (to_a[n] | to_b[n]) / 2 * 2);
        stranding
    }

    #[inline(always)]
    fn add_tiles(&self, after: &After, inputs: &mut Afterstate) {
        let theirs = self.line.clues.last(self.opponent);
        let mut sides = by_suit(|n| {
            2 + ((after.held[n].clamp(1, 3) - 1) * 5 + self.unseen_by_suit[n].min(4)) * 3 + leaning(theirs[n])
        });
        sides[after.ends[1]] = 1;
        sides[after.ends[0]] = 0;
        for tile in after.hand.iter().take(LISTED_TILES) {
            let (x, y) = (sides[usize::from(tile.high()) & 7], sides[usize::from(tile.low()) & 7]);
            let (high, low) = (x.max(y), x.min(y) + u32::from(tile.is_double()));
            inputs.add(TILE.of([high * (high + 3) / 2 + low]));
        }
    }

    #[inline(always)]
    fn add_whole(&self, after: &After, stranding: u32, inputs: &mut Afterstate) {
        let After { ends: [a, b], hand, held, .. } = *after;
        let (fitting, tiles, opposing, pips) = (suit(a) | suit(b), count(hand), self.opposing, hand.pips());
        let (idle, few_mine, few_theirs) =
            (self.unseen - fitting, tiles.saturating_sub(1), opposing.saturating_sub(1));
        let fits = u32::from(held[a] > 0) + 2 * u32::from(held[b] > 0);
        let pass_level = pass_level(self.unseen, fitting, opposing);
        // A lead in pips, in steps that widen with the doubt about the opponent's.
        let per_pip = 1.5 / (opposing as f32).sqrt();
        let level = |opposing_pips: f32, pips: u32| (10.5 + (opposing_pips - pips as f32) * per_pip) as u32;
        // Within a suit, a later tile is a heavier one. The bit of 0-0 stands in for no tile.
        let heaviest = |end| Tile::from_index(((hand & suit(end)).0 | 1).ilog2() as usize).pips();
        let pips_later = pips + 4 - heaviest(a).max(heaviest(b));
        let suits: u32 = by_suit(|number| held[number].min(1)).iter().sum();
        let other_replies = count(self.unseen & fitting).saturating_sub(stranding);
        inputs.add(COUNTS.of([tiles, opposing, self.line.passes() as u32]));
        inputs.add(UNSEEN.of([count(self.unseen), opposing]));
        inputs.add(PIPS.of([pips, few_mine]));
        inputs.add(PIP_LEAD.of([(20.5 + self.opposing_pips - pips as f32) as u32, few_theirs]));
        inputs.add(BLOCK_NOW.of([
            level(expected_pips(idle, opposing), pips),
            pass_level.saturating_sub(2) / 2,
            fits,
        ]));
        inputs.add(BLOCK_LATER.of([
            level(self.opposing_pips, pips_later),
            (tiles + 2).saturating_sub(opposing),
            few_theirs,
        ]));
        inputs.add(PASS.of([pass_level, fits, few_theirs]));
        inputs.add(STRANDING.of([stranding, other_replies.div_ceil(2), few_mine]));
        inputs.add(COVER.of([tiles, suits.saturating_sub(1), count(hand & TileSet::DOUBLES)]));
    }
}
