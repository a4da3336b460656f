//! The shape of the public tree, in the order in which it is walked and stored.

use std::collections::HashMap;
use std::sync::OnceLock;

use parlour_core::dominoes::{Dominoes, Lead, Line, Move};

use super::layout::{Extent, Layout};
use crate::node::{Key, after};

/// Whether each seat can hold as many tiles as it has.
#[inline(always)]
pub(super) fn is_possible(line: &Line) -> bool {
    line.possible(0).len() >= line.count(0) && line.possible(1).len() >= line.count(1)
}

/// Whether no choice can follow, since the game is blocked or each seat has one tile.
#[inline(always)]
pub(super) fn is_leaf(game: &Dominoes, line: &Line) -> bool {
    line.is_blocked(game) || line.count(0) + line.count(1) == 2
}

/// Whether the move is the lead of law 7, which leaves no choice.
#[inline(always)]
pub(super) fn is_forced_lead(game: &Dominoes, line: &Line) -> bool {
    line.ends().is_none() && game.lead() == Lead::Double
}

/// Where the sets of a node are.
#[derive(Clone, Copy)]
pub(super) struct Span {
    /// `None` if no hand has a choice.
    pub layout: Option<Layout>,
    pub start: Extent,
    /// The end of the nodes below it.
    pub end: Extent,
}

/// The nodes that follow some moves, whose sets are stored together.
pub(super) struct Tree {
    pub game: Dominoes,
    pub root: Key,
    pub line: Line,
    /// The number of moves at which it ends, if that is before the game does.
    plies: Option<usize>,
    spans: OnceLock<HashMap<Key, Span>>,
}

impl Tree {
    pub fn new(game: &Dominoes, root: Key, plies: Option<usize>) -> Self {
        Self { game: *game, root, line: root.line(game), plies, spans: OnceLock::new() }
    }

    /// Calls `visit` with each node, after the nodes below it. Returns the size of the whole.
    pub fn each_node(&self, mut visit: impl FnMut(Key, Span)) -> Extent {
        self.each_from(&self.line, self.root, Extent::default(), &mut visit)
    }

    fn each_from(&self, line: &Line, key: Key, start: Extent, visit: &mut impl FnMut(Key, Span)) -> Extent {
        if !is_possible(line) {
            return start;
        }
        let mut span = Span { layout: None, start, end: start };
        if !is_leaf(&self.game, line) && self.plies != Some(key.plies()) {
            let layout = Layout::new(line);
            if layout.held > 1 && !is_forced_lead(&self.game, line) {
                span.layout = Some(layout);
                span.end += layout.extent();
            }
            let mut follow = |chosen| {
                span.end =
                    self.each_from(&after(&self.game, *line, chosen), key.then(chosen), span.end, visit);
            };
            if layout.held > 1 {
                layout.each_lay(line.possible(line.turn()), &mut follow);
            }
            if line.ends().is_some() {
                follow(Move::Pass);
            }
        }
        visit(key, span);
        span.end
    }

    /// That of a node at which or below which there is a choice.
    pub fn span(&self, key: Key) -> Option<&Span> {
        let index = || {
            let mut spans = HashMap::new();
            self.each_node(|key, span| {
                if span.end != span.start {
                    spans.insert(key, span);
                }
            });
            spans
        };
        self.spans.get_or_init(index).get(&key)
    }
}
