//! What every way down the tree works with.

use parlour_core::Game;
use parlour_core::random::Rng;

use crate::arena::{Arena, SideValue, Step};
use crate::{Evaluator, Policy, Tuning, selection};

/// Whether both sides' choices can share a tree.
pub fn is_open<G: Game>(game: &G) -> bool {
    !game.has_hidden_information() && game.sides() == 2
}

/// Where a simulation has stopped.
#[derive(Clone, Copy)]
pub(crate) enum Leaf {
    /// At a value that needs no evaluator, such as the game's result.
    Known(SideValue),
    /// At a state that the tree lacks, whose node is to have this key.
    New(u64),
}

/// The parts of a tree, lent to a simulation.
pub(crate) struct Walk<'a, G: Game, E> {
    pub game: &'a G,
    pub policy: &'a mut Policy<G, E>,
    pub tuning: &'a Tuning,
    pub arena: &'a mut Arena<G::Move>,
    pub rng: &'a mut Rng,
}

impl<G: Game, E: Evaluator<G>> Walk<'_, G, E> {
    /// The step from `node`: to the edge at `place` if that is given, or else to the most promising.
    #[inline(always)]
    pub fn choose(&self, node: u32, place: Option<usize>) -> Step {
        let (parent, edges) = (self.arena.node(node), self.arena.edges_of(node));
        let select = if E::GUIDED { selection::puct } else { selection::uct };
        self.arena.step(node, place.unwrap_or_else(|| select(parent, edges, self.tuning.exploration)))
    }

    /// The value of a `leaf`, at which the simulation has this `state`.
    #[inline(always)]
    pub fn evaluate(&mut self, leaf: Leaf, state: &G::State) -> SideValue {
        match leaf {
            Leaf::Known(value) => value,
            Leaf::New(_) => SideValue {
                value: self.policy.evaluator.value(self.game, state, self.rng),
                side: self.side_to_move(state),
            },
        }
    }

    #[inline(always)]
    pub fn side_to_move(&self, state: &G::State) -> u8 {
        self.game.side(self.game.to_move(state)) as u8
    }

    /// Gives `node` its edges if it has none. The policy must have listed the moves of its `state`.
    #[inline(always)]
    pub fn expand(&mut self, node: u32, state: &G::State) {
        if !self.arena.is_expanded(node) {
            let (moves, priors) = self.policy.weigh_listed(self.game, state);
            self.arena.expand(node, moves, priors);
        }
    }

    /// Plays so many moves that are known to be forced.
    #[inline(always)]
    pub fn skip_forced(&mut self, state: &mut G::State, count: u16) {
        for _ in 0..count {
            self.game.legal_moves(state, &mut self.policy.moves);
            self.game.play(state, self.policy.moves[0]);
        }
    }

    /// Whether `state` is to count as a draw because it has stood before.
    #[inline(always)]
    pub fn is_repetition(&self, state: &G::State) -> bool {
        self.tuning.repetitions && self.game.is_repetition(state)
    }
}
