//! Where the numbers of an information set are kept.

use std::ops::Range;

use parlour_core::dominoes::{Dominoes, Line, Move, Tile, TileSet};

use crate::node::after;
use crate::range::{branch, branch_move};

/// The largest hand that a table is made for. Five tiles would need 4 billion information sets.
pub(crate) const MAX_HAND: usize = 4;

/// Names a public node by its moves, six bits to each. A game of four tiles has at most 15.
pub(crate) fn key(history: &[Move]) -> u128 {
    history.iter().fold(1, |key, &chosen| key << 6 | branch(chosen) as u128)
}

/// The line at the node that has this [`key`].
pub(crate) fn line(game: &Dominoes, key: u128) -> Line {
    if key > 1 { after(game, line(game, key >> 6), branch_move(key as usize & 63)) } else { Line::new(game) }
}

/// The slots of one public node: one for each move of each hand that has a choice, with no gaps. Hands are in
/// blocks by how many of their tiles fit, so that all of a block have as many moves.
pub(crate) struct Layout {
    /// The tiles that may be held and fit one end, or can be led.
    fitting: TileSet,
    /// The tile that fits both ends, if it may be held.
    both: TileSet,
    idle: TileSet,
    /// The slots of each block, by the tiles held of `both` and of `fitting`.
    blocks: [[Range<usize>; MAX_HAND + 1]; 2],
    pub len: usize,
}

impl Layout {
    /// The layout for the seat to move.
    #[inline(always)]
    pub fn new(line: &Line) -> Self {
        let (possible, held) = (line.possible(line.turn()), line.count(line.turn()));
        let (fitting, both) = match line.ends() {
            None => (possible, TileSet::EMPTY),
            Some([a, b]) => {
                let both = if a == b { TileSet::EMPTY } else { possible & Tile::new(a, b).into() };
                ((possible & (TileSet::suit(a) | TileSet::suit(b))) - both, both)
            }
        };
        let idle = possible - fitting - both;
        let mut layout = Self { fitting, both, idle, blocks: Default::default(), len: 0 };
        for (with_both, blocks) in layout.blocks.iter_mut().enumerate().take(1 + both.len()) {
            for fit in (0..=held - with_both).filter(|fit| fit + 2 * with_both > 1) {
                let hands = fitting.hands_of(fit) * idle.hands_of(held - with_both - fit);
                blocks[fit] = layout.len..layout.len + hands * (fit + 2 * with_both);
                layout.len = blocks[fit].end;
            }
        }
        layout
    }

    /// The slots of every hand that has a choice.
    pub fn sets(self) -> impl Iterator<Item = Range<usize>> {
        let blocks =
            self.blocks.into_iter().zip([0, 2]).flat_map(|(blocks, moves)| blocks.into_iter().zip(moves..));
        blocks.flat_map(|(block, moves)| {
            block.step_by(usize::max(moves, 1)).map(move |start| start..start + moves)
        })
    }

    /// The slots of a possible hand that has a choice, in the order of its moves.
    #[inline(always)]
    pub fn slots(&self, hand: TileSet) -> Range<usize> {
        let (fit, with_both) = ((hand & self.fitting).len(), (hand & self.both).len());
        let place = rank(hand, self.idle) * self.fitting.hands_of(fit) + rank(hand, self.fitting);
        let moves = fit + 2 * with_both;
        let start = self.blocks[with_both][fit].start + place * moves;
        start..start + moves
    }
}

/// The place of the part of `hand` that is in `pool`, among all such parts of its size.
#[inline(always)]
fn rank(hand: TileSet, pool: TileSet) -> usize {
    let lower = |tile: Tile| pool & TileSet((1 << tile.index()) - 1);
    (hand & pool).iter().zip(1..).map(|(tile, taken)| lower(tile).hands_of(taken)).sum()
}

#[cfg(test)]
mod tests {
    use parlour_core::{Game, Playing, random};

    use super::*;
    use crate::node::Node;

    #[test]
    fn the_hands_with_a_choice_fill_the_slots_without_overlap() {
        let (game, rng) = (&crate::tests::game("hand=4"), &mut random::stream(1, 0, 0));
        for _ in 0..10 {
            let mut playing = Playing::new(game, game.start(rng));
            while playing.outcome().is_none() {
                let (node, seat) =
                    (Node { game, line: playing.state().line(), history: &[] }, playing.to_move());
                assert_eq!(line(game, key(playing.history())), *node.line);
                let (layout, mut slots) = (Layout::new(node.line), Vec::new());
                for hand in crate::hands_from(node.line.possible(seat), node.line.count(seat)) {
                    if node.moves(hand).len() > 1 {
                        assert_eq!(layout.slots(hand).len(), node.moves(hand).len());
                        slots.push(layout.slots(hand));
                    }
                }
                slots.sort_by_key(|slots| slots.start);
                assert!(slots.iter().cloned().flatten().eq(0..layout.len) && layout.sets().eq(slots));
                playing.play(playing.legal()[random::below(rng, playing.legal().len())]);
            }
        }
    }
}
