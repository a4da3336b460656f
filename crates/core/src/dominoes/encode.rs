//! How a net sees dominoes. docs/nets.md lists the inputs and features.
//!
//! Renaming the numbers changes nothing but the pips, so the net sees the suits in an order that depends on their
//! part in the game. One lesson then serves for every renaming of it.

use super::{Dominoes, Move, Tile, TileSet, View, afterstates};
use crate::random::Rng;
use crate::{Afterstate, Encode, Encoding, Inputs, MAX_SEATS};

const HELD: usize = 0;
const LAID: usize = HELD + 28;
const SUITS: usize = LAID + MAX_SEATS * 28;
const COUNTS: usize = SUITS + 7 * SUIT_INPUTS;
const PIPS: usize = COUNTS + MAX_SEATS * 9;
const PIP_LEAD: usize = PIPS + 24;
const ENDS: usize = PIP_LEAD + 24;
const PASSES: usize = ENDS + 3;

const SUIT_NUMBER: usize = 0;
const SUIT_HELD: usize = SUIT_NUMBER + 7;
const SUIT_UNSEEN: usize = SUIT_HELD + 5;
const SUIT_LACKED: usize = SUIT_UNSEEN + 8;
const SUIT_INPUTS: usize = SUIT_LACKED + MAX_SEATS - 1;

// The draw game for two uses inputs that belong to the third and fourth seats, so all games have nets of one shape.
const KEPT: usize = LAID + 2 * 28;
const BONEYARD: usize = KEPT + 7 * 4;
const LONG_HANDS: usize = BONEYARD + 16;
const OTHER_PIPS: usize = COUNTS + 2 * 9;

const LEAD_TILE: usize = 14;
const PASS: usize = LEAD_TILE + 28;
const MOVE_PIPS: usize = PASS + 1;
const OPENED: usize = MOVE_PIPS + 13;
const LEFT_OPEN: usize = OPENED + 2 * 4 * 7;
const EFFECT: usize = LEFT_OPEN + 4 * 7;

/// The place of each number when the open ends come first, then the suits of which the hand holds most.
#[inline(always)]
fn suit_ranks(view: &View) -> [u8; 7] {
    // With an eighth number that ranks last, each step fills one vector register.
    let (ends, mut keys, mut ranks) = (view.line.ends().unwrap_or([7; 2]), [0; 8], [0; 8]);
    for (number, key) in (0..7).zip(&mut keys) {
        let (held, unseen) = (view.hand() & TileSet::suit(number), view.unseen & TileSet::suit(number));
        let is_end = (ends[0] == number) | (ends[1] == number);
        let strength = (usize::from(is_end) * 8 + held.len()) * 2 + (held & TileSet::DOUBLES).len();
        *key = ((strength * 8 + unseen.len()) * 8) as i16 + i16::from(number);
    }
    for other in keys {
        ranks.iter_mut().zip(keys).for_each(|(rank, key)| *rank += i16::from(other > key));
    }
    std::array::from_fn(|number| ranks[number] as u8)
}

#[inline(always)]
fn renamed(tile: Tile, ranks: &[u8; 7]) -> usize {
    Tile::new(ranks[usize::from(tile.high())], ranks[usize::from(tile.low())]).index()
}

/// A bit for each of the `tiles`, once renamed.
#[inline(always)]
fn all_renamed(tiles: TileSet, ranks: &[u8; 7]) -> u64 {
    let mut bits = 0;
    for tile in tiles.iter() {
        bits |= 1 << renamed(tile, ranks);
    }
    bits
}

/// What the draws so far tell a seat of the game for two.
fn set_draw_inputs(game: &Dominoes, view: &View, ranks: &[u8; 7], inputs: &mut Inputs<'_>) {
    inputs.set(BONEYARD + view.line.boneyard(game).min(15));
    for (places, seat) in [view.seat, 1 - view.seat].into_iter().enumerate() {
        if let Some(beyond) = view.line.count(seat).checked_sub(9) {
            inputs.set(LONG_HANDS + places * 6 + beyond.min(5));
        }
    }
    // Of the other's tiles, only those that it has kept since it last lacked a number can bear that number.
    let (mut kept, mut later, mut is_set) = (0_usize, None, [false; 7]);
    for &draw in view.boneyard.draws().iter().rev().filter(|draw| draw.seat() != view.seat) {
        for number in draw.ends().map(usize::from) {
            if !std::mem::replace(&mut is_set[number], true) && kept > 0 {
                inputs.set(KEPT + usize::from(ranks[number]) * 4 + kept.min(4) - 1);
            }
        }
        kept += usize::from(later.replace(draw) == Some(draw));
    }
}

impl Dominoes {
    #[inline(always)]
    fn has_draw_inputs(&self) -> bool {
        self.draws() && self.players() == 2
    }

    /// The seat `places` after the viewer's.
    #[inline(always)]
    pub(super) fn seat_after(&self, view: &View, places: usize) -> usize {
        let seat = view.seat + places;
        if seat >= self.players() { seat - self.players() } else { seat }
    }

    #[inline(always)]
    fn lacks_suit(&self, view: &View, places: usize, number: u8) -> bool {
        ((view.unseen & TileSet::suit(number)) - view.line.lacking(self.seat_after(view, places))).is_empty()
    }

    #[inline(always)]
    fn move_features(&self, view: &View, ranks: &[u8; 7], chosen: Move) -> [usize; 5] {
        let (Move::Lay { touching, open }, Some(tile)) = (chosen, chosen.tile()) else { return [PASS; 5] };
        let (place, other_end) = match view.line.ends() {
            Some([a, b]) => (
                usize::from(ranks[usize::from(touching)].min(1) * 7 + ranks[usize::from(open)]),
                a + b - touching,
            ),
            None => (LEAD_TILE + renamed(tile, ranks), touching),
        };
        let strength = |number| {
            let suit = TileSet::suit(number);
            ((view.hand() - tile.into()) & suit).len().min(3) * 7 + (view.unseen & suit).len().min(6)
        };
        let flags = [self.lacks_suit(view, 1, open), self.lacks_suit(view, 1, other_end), open == other_end];
        [
            place,
            MOVE_PIPS + tile.pips() as usize,
            OPENED + usize::from(tile.is_double()) * 28 + strength(open),
            LEFT_OPEN + strength(other_end),
            EFFECT + flags.into_iter().fold(0, |bits, flag| bits * 2 + usize::from(flag)),
        ]
    }
}

impl Encode for Dominoes {
    #[inline(always)]
    fn encoding(&self) -> Encoding {
        Encoding { inputs: PASSES + MAX_SEATS, move_features: EFFECT + 8, features_per_move: 5 }
    }

    #[inline(always)]
    fn afterstate_inputs(&self) -> Option<usize> {
        Some(afterstates::INPUTS)
    }

    #[inline(always)]
    fn afterstates(&self, view: &View, moves: &[Move], found: impl FnMut(&Afterstate)) {
        afterstates::each(self, view, moves, found);
    }

    fn with_any_rules(&self, rng: &mut Rng) -> Option<Self> {
        Some(Self::with_random_options(rng))
    }

    fn misreading(&self, trained: &str) -> Option<String> {
        let trained = Self::from_spec(&trained.parse().ok()?).ok()?;
        let is_misread = trained.has_draw_inputs() && self.players() > 2
            || self.has_draw_inputs() && trained.players() > 2;
        is_misread
            .then(|| "the draw game for two gives the third and fourth seats' inputs other meanings".into())
    }

    #[inline(always)]
    fn encode(&self, view: &View, moves: &[Move], inputs: &mut Inputs<'_>, features: &mut Vec<u16>) {
        let (line, hand, ranks) = (&view.line, view.hand(), suit_ranks(view));
        for &chosen in moves {
            let [a, b, c, d, e] = self.move_features(view, &ranks, chosen);
            features.extend_from_slice(&[a as u16, b as u16, c as u16, d as u16, e as u16]);
        }
        inputs.set_bits(HELD, all_renamed(hand, &ranks));
        for places in 0..self.players() {
            let seat = self.seat_after(view, places);
            inputs.set_bits(LAID + places * 28, all_renamed(line.laid_by(seat), &ranks));
            inputs.set(COUNTS + places * 9 + line.count(seat).min(8));
        }
        let mut suits = [0; 8];
        for (number, bits) in (0..7).zip(&mut suits) {
            let suit = TileSet::suit(number);
            *bits = 1 << (SUIT_NUMBER + usize::from(number))
                | 1 << (SUIT_HELD + (hand & suit).len().min(4))
                | 1 << (SUIT_UNSEEN + (view.unseen & suit).len());
        }
        for places in 1..self.players() {
            for (number, bits) in (0..7).zip(&mut suits) {
                *bits |= u32::from(self.lacks_suit(view, places, number)) << (SUIT_LACKED + places - 1);
            }
        }
        let mut ranked = [0; 7];
        ranks.into_iter().zip(suits).for_each(|(rank, bits)| ranked[usize::from(rank)] = bits);
        for (rank, bits) in ranked.into_iter().enumerate() {
            inputs.set_bits(SUITS + rank * SUIT_INPUTS, bits.into());
        }
        let next = self.seat_after(view, 1);
        let possible = view.unseen - line.lacking(next);
        let expected_pips = possible.pips() as usize * line.count(next) / possible.len().max(1);
        inputs.set(PIPS + (hand.pips() as usize / 3).min(23));
        inputs.set(PIP_LEAD + ((24 + expected_pips).saturating_sub(hand.pips() as usize) / 2).min(23));
        inputs.set(ENDS + line.ends().map_or(0, |[a, b]| 1 + usize::from(a == b)));
        inputs.set(PASSES + line.passes().min(MAX_SEATS - 1));
        if self.has_draw_inputs() {
            inputs.set(OTHER_PIPS + (expected_pips / 5).min(17));
            set_draw_inputs(self, view, &ranks, inputs);
        }
    }
}
