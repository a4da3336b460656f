//! Where the numbers of an information set are kept.

use std::ops::{Add, AddAssign};

use parlour_core::dominoes::{Line, Move, Tile, TileSet};

use super::hands::{MAX_HAND, rank};
use crate::node::{Moves, fitting};

/// A count of information sets with a choice, and of their moves. It is a place or a size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub sets: usize,
    pub moves: usize,
}

impl Extent {
    #[inline(always)]
    pub fn of(sets: usize, moves_each: usize) -> Self {
        Self { sets, moves: sets * moves_each }
    }

    /// The chances that are stored for so many sets. The last of each set is what the others leave.
    #[inline(always)]
    pub fn chances(self) -> usize {
        self.moves - self.sets
    }
}

impl Add for Extent {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { sets: self.sets + other.sets, moves: self.moves + other.moves }
    }
}

impl AddAssign for Extent {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// The hands that hold so many tiles that fit one end, with or without the tile that fits both.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Block {
    pub fitting: usize,
    pub both: TileSet,
}

impl Block {
    /// The moves of each of its hands.
    #[inline(always)]
    pub fn moves(self) -> usize {
        self.fitting + 2 * self.both.len()
    }
}

/// The sets of one public node, with no gaps: by [`Block`], then by the idle tiles, and then by those that fit.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The tiles that may be held and fit one end, or can be led.
    pub fitting: TileSet,
    /// The tile that fits both ends, if it may be held.
    pub both: TileSet,
    pub idle: TileSet,
    pub held: usize,
    ends: Option<[u8; 2]>,
}

impl Layout {
    /// The layout for the seat to move.
    #[inline(always)]
    pub fn new(line: &Line) -> Self {
        let (possible, ends) = (line.possible(line.turn()), line.ends());
        let both = match ends {
            Some([a, b]) if a != b => possible & Tile::new(a, b).into(),
            _ => TileSet::EMPTY,
        };
        let fitting = (possible & fitting(line)) - both;
        Self { fitting, both, idle: possible - fitting - both, held: line.count(line.turn()), ends }
    }

    /// Those of the hands that can lay a tile. The first has one move, and so takes no room.
    #[inline(always)]
    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let count = self.held * (1 + self.both.len());
        (0..count).map(move |place| match place.checked_sub(self.held) {
            None => Block { fitting: place + 1, both: TileSet::EMPTY },
            Some(fitting) => Block { fitting, both: self.both },
        })
    }

    /// The number of idle tiles in each hand of `block`.
    #[inline(always)]
    pub fn idle_in(self, block: Block) -> usize {
        self.held - block.fitting - block.both.len()
    }

    #[inline(always)]
    pub fn extent_of(self, block: Block) -> Extent {
        let hands = self.fitting.hands_of(block.fitting) * self.idle.hands_of(self.idle_in(block));
        Extent::of(if block.moves() > 1 { hands } else { 0 }, block.moves())
    }

    #[inline(always)]
    pub fn extent(self) -> Extent {
        let mut sum = Extent::default();
        for block in self.blocks() {
            sum += self.extent_of(block);
        }
        sum
    }

    /// The place of a possible hand that has a choice.
    pub fn place(self, hand: TileSet) -> Extent {
        let own = Block { fitting: (hand & self.fitting).len(), both: hand & self.both };
        let before = rank(hand, self.idle) * self.fitting.hands_of(own.fitting) + rank(hand, self.fitting);
        let earlier = self.blocks().take_while(|&block| block != own);
        earlier.fold(Extent::of(before, own.moves()), |sum, block| sum + self.extent_of(block))
    }

    /// Calls `found` with each way to lay one of `tiles`, in the order in which a set keeps its moves.
    #[inline(always)]
    pub fn each_lay(self, tiles: TileSet, mut found: impl FnMut(Move)) {
        for tile in (tiles & self.fitting).iter() {
            found(match self.ends {
                Some([a, b]) => Move::against(if TileSet::suit(a).contains(tile) { a } else { b }, tile),
                None => Move::lead(tile),
            });
        }
        for tile in (tiles & self.both).iter() {
            found(Move::against(tile.high(), tile));
            found(Move::against(tile.low(), tile));
        }
    }

    /// The moves of a hand that has a choice.
    pub fn moves(self, hand: TileSet) -> Moves {
        let mut moves = Moves::new();
        self.each_lay(hand, |found| moves.push(found));
        moves
    }
}

/// The most moves of a hand: one for each tile, and another for the tile that fits both ends.
pub(super) const MAX_MOVES: usize = MAX_HAND + 1;

#[cfg(test)]
mod tests {
    use parlour_core::{Game, Playing, random};

    use super::*;
    use crate::node::Node;

    #[test]
    fn the_hands_with_a_choice_fill_the_places_without_overlap() {
        let (game, rng) = (&crate::tests::game("hand=4"), &mut random::stream(1, 0, 0));
        for _ in 0..10 {
            let mut playing = Playing::new(game, game.start(rng));
            while playing.outcome().is_none() {
                let (line, seat) = (playing.state().line(), playing.to_move());
                let (layout, mut sets) = (Layout::new(line), Vec::new());
                for hand in crate::hands_from(line.possible(seat), line.count(seat)) {
                    let (mut legal, mut kept) =
                        (Node { game, line, history: &[] }.moves(hand), layout.moves(hand));
                    if legal.len() > 1 {
                        legal.sort();
                        kept.sort();
                        assert_eq!(kept, legal);
                        sets.push((layout.place(hand), legal.len()));
                    }
                }
                sets.sort_by_key(|(place, _)| place.sets);
                let mut next = Extent::default();
                for (place, moves) in sets {
                    assert_eq!(place, next);
                    next += Extent::of(1, moves);
                }
                assert_eq!(next, layout.extent());
                playing.play(playing.legal()[random::below(rng, playing.legal().len())]);
            }
        }
    }
}
