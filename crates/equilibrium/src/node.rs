//! A node of the public tree, and an agent's chances there.

use arrayvec::ArrayVec;
use parlour_core::dominoes::{Dominoes, Line, Move, TileSet, View};
use parlour_core::{Agent, Turn};
use serde::{Deserialize, Serialize};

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

    /// What the seat to move knows, if it holds `hand`.
    pub fn view(&self, hand: TileSet) -> View {
        let mut known = [TileSet::EMPTY; 4];
        known[self.line.turn()] = hand;
        View::new(self.line.turn(), known, *self.line)
    }
}

/// One for each number that can touch and each that can open, and the last for a pass.
pub(crate) const BRANCHES: usize = 7 * 7 + 1;

/// The place of a move among the [`BRANCHES`].
#[inline(always)]
pub(crate) fn branch(chosen: Move) -> usize {
    match chosen {
        Move::Lay { touching, open } => usize::from(touching * 7 + open),
        Move::Pass | Move::Draw => BRANCHES - 1,
    }
}

/// The move at a [`branch`].
#[inline(always)]
pub(crate) fn branch_move(branch: usize) -> Move {
    if branch == BRANCHES - 1 {
        Move::Pass
    } else {
        Move::Lay { touching: branch as u8 / 7, open: branch as u8 % 7 }
    }
}

/// Names a public node by its moves, six bits to each after a leading 1. A game of five tiles has at most 19.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Key(pub u128);

impl Key {
    pub const START: Self = Self(1);

    pub fn of(history: impl Iterator<Item = Move>) -> Self {
        history.fold(Self::START, Self::then)
    }

    #[inline(always)]
    pub fn then(self, chosen: Move) -> Self {
        Self(self.0 << 6 | branch(chosen) as u128)
    }

    #[inline(always)]
    pub fn plies(self) -> usize {
        (self.0 | 1).ilog2() as usize / 6
    }

    pub fn history(self) -> Vec<Move> {
        (0..self.plies()).rev().map(|ply| branch_move((self.0 >> (6 * ply)) as usize % 64)).collect()
    }

    pub fn line(self, game: &Dominoes) -> Line {
        self.history().into_iter().fold(Line::new(game), |line, chosen| after(game, line, chosen))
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
