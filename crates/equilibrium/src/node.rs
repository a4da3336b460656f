//! A node of the public tree, and an agent's chances there.

use arrayvec::ArrayVec;
use parlour_core::dominoes::{Dominoes, Line, Move, TileSet, View};
use parlour_core::{Agent, Turn};

/// The moves of one hand. Fourteen tiles can be led in fourteen ways, and thirteen fit two ends in no more.
pub(crate) type Moves = ArrayVec<Move, 14>;

/// What both players have seen.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub game: &'a Dominoes,
    pub line: &'a Line,
    pub history: &'a [Move],
}

impl Node<'_> {
    /// The moves of the seat to move, if it holds `hand`.
    #[inline(always)]
    pub fn moves(&self, hand: TileSet) -> Moves {
        let mut moves = Moves::new();
        self.line.each_move(self.game, hand, |found| moves.push(found));
        moves
    }
}

/// The tiles that can be laid on the line.
#[inline(always)]
pub(crate) fn fitting(line: &Line) -> TileSet {
    line.ends().map_or(TileSet::ALL, |[a, b]| TileSet::suit(a) | TileSet::suit(b))
}

/// The line after a move.
#[inline(always)]
pub(crate) fn after(game: &Dominoes, mut line: Line, chosen: Move) -> Line {
    line.play(game, chosen);
    line
}

/// The tile of a move, or nothing for a pass.
#[inline(always)]
pub(crate) fn laid(chosen: Move) -> TileSet {
    chosen.tile().map_or(TileSet::EMPTY, TileSet::from)
}

/// The chance that `agent`, which must be able to tell, makes each of `moves` with `hand`. It sees `other`, the
/// other hand, if that is given.
#[inline(always)]
pub(crate) fn agent_chances(
    agent: &mut dyn Agent<Dominoes>,
    node: Node<'_>,
    hand: TileSet,
    other: Option<TileSet>,
    moves: &[Move],
) -> Vec<f64> {
    let (Node { game, line, history }, seat) = (node, node.line.turn());
    let (mut known, mut dealt) = ([TileSet::EMPTY; 4], [TileSet::EMPTY; 4]);
    (known[seat], dealt[seat]) = (hand, hand | line.laid_by(seat));
    if let Some(other) = other {
        (known[1 - seat], dealt[1 - seat]) = (other, other | line.laid_by(1 - seat));
    }
    let (view, start) = (View::new(seat, known, *line), View::new(seat, dealt, Line::new(game)));
    let turn = Turn { game, seat, view: &view, start: &start, history, legal: moves };
    agent.chances(&turn).expect("an agent that can tell its chances once can for every turn")
}
