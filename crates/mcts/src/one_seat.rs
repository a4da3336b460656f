//! The tree of one seat's choices, for a game that hides something or has more than two sides.
//!
//! The other seats answer from the policy on their own views. An edge has a child for each thing that the seat can
//! see before its next choice, so the search never sees a hidden tile, nor credits anyone with seeing its own.

use std::hash::{Hash, Hasher};

use parlour_core::Game;
use parlour_core::random::mix;

use crate::Evaluator;
use crate::arena::{Arena, NONE, SideValue, Step};
use crate::walk::{Leaf, Walk};

/// Goes down from `step` to a leaf, playing the moves on `state` and adding the steps to `path`.
#[inline(always)]
pub(crate) fn gather<G: Game, E: Evaluator<G>>(
    walk: &mut Walk<'_, G, E>,
    state: &mut G::State,
    mut step: Step,
    path: &mut Vec<Step>,
) -> Leaf {
    let (game, side) = (walk.game, walk.side_to_move(state));
    let seat = game.to_move(state);
    loop {
        path.push(step);
        let edge = *walk.arena.edge_mut(step.edge);
        game.play(state, edge.choice);
        let mut seen = Seen(0);
        let note = |other: G::Move| other.hash(&mut seen);
        if let Some(outcome) = walk.policy.play_until(game, state, walk.rng, |mover| mover == seat, note) {
            return Leaf::Known(SideValue { side, value: game.scaled_payoff(state, outcome, seat) });
        }
        if walk.is_repetition(state) {
            return Leaf::Known(SideValue { side, value: 0.0 });
        }
        let key = seen.finish() ^ game.private_knowledge(state, seat);
        let Some(child) = sibling_with(walk.arena, edge.child, key).filter(|_| walk.arena.can_expand())
        else {
            return Leaf::New(key);
        };
        walk.expand(child, state);
        step = walk.choose(child, None);
    }
}

#[inline]
fn sibling_with<M: Copy>(arena: &Arena<M>, first: u32, key: u64) -> Option<u32> {
    let present = |node: u32| (node != NONE).then_some(node);
    std::iter::successors(present(first), |&node| present(arena.node(node).sibling))
        .find(|&node| arena.node(node).key == key)
}

/// A hash of the moves between two of the seat's choices.
struct Seen(u64);

impl Hasher for Seen {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for word in bytes.chunks(8) {
            self.0 = mix(word.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte)));
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
