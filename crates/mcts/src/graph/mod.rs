//! The search of a game with nothing hidden, when a net guides it.
//!
//! Lines that meet share a node, and a node's value is worked out afresh from its moves after each visit, as in Czech
//! et al., "Monte-Carlo graph search for AlphaZero", arXiv:2012.11045. The numbers were chosen by matches at draughts.

mod minimax;
mod octet;
mod selection;
mod transpositions;

use std::ops::Range;

use multiversion::multiversion;
use parlour_core::Game;

use self::transpositions::Transpositions;
use crate::Evaluator;
use crate::arena::{NONE, Node, SideValue, Step};
use crate::walk::{Leaf, Walk};

/// What a value keeps with each choice before it, so that sooner wins are better.
const DISCOUNT: f32 = 0.998;
/// A chosen move gets a run of one simulation and this share of its visits.
const RUN_SHARE: f32 = 0.4;
/// The most tactical positions that one simulation goes on past.
const MAX_EXTENSIONS: u32 = 2;

/// A choice on the way from the root. The simulations of one call are numbered from 0.
struct Choice {
    step: Step,
    /// From the first simulation that the choice was made for, to the end of those that its node was given.
    run: Range<u32>,
}

impl Choice {
    /// Whether its node may have to choose again, for which its state is kept.
    #[inline(always)]
    fn is_branch(&self) -> bool {
        self.run.end > self.run.start + 1
    }
}

/// What a graph keeps besides its nodes and edges.
pub(crate) struct Graph<G: Game> {
    transpositions: Transpositions,
    path: Vec<Choice>,
    /// The states of the path's branches, and then spare ones. Copying into those moves only what is in use.
    branches: Vec<G::State>,
    open_branches: usize,
    /// Whether the root's edges have changed since its value was worked out.
    pub is_root_stale: bool,
}

/// [`Graph::simulate`], with the instructions that make a game's bitboards cheap.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(crate) fn simulate<G: Game, E: Evaluator<G>>(
    graph: &mut Graph<G>,
    walk: &mut Walk<'_, G, E>,
    state: &mut G::State,
    root: u32,
    first: Option<usize>,
    count: u32,
) {
    graph.simulate(walk, state, root, first, count);
}

impl<G: Game> Graph<G> {
    pub fn new() -> Self {
        Self {
            transpositions: Transpositions::default(),
            path: Vec::new(),
            branches: Vec::new(),
            open_branches: 0,
            is_root_stale: false,
        }
    }

    /// Forgets every node.
    pub fn clear(&mut self) {
        self.transpositions.clear();
        self.is_root_stale = false;
    }

    /// Runs `count` simulations, all through the root's edge `first` if that is given. One more visit seldom
    /// changes the choice at a busy node, so a move there gets a run of them, which start below it.
    #[inline(always)]
    fn simulate<E: Evaluator<G>>(
        &mut self,
        walk: &mut Walk<'_, G, E>,
        state: &mut G::State,
        root: u32,
        first: Option<usize>,
        count: u32,
    ) {
        if first.is_none() && std::mem::take(&mut self.is_root_stale) {
            minimax::revalue(walk.arena, root, walk.tuning);
        }
        let (mut node, mut run) = (root, 0..count);
        self.path.clear();
        self.open_branches = 0;
        loop {
            let given = first.filter(|_| self.path.is_empty());
            let found = self.gather(walk, state, node, given, &mut run);
            // A run is longer than one here only if the line can go no further, so all would find the same.
            let Some(branch) = self.apply(walk, found, run.end, first.is_some()) else { return };
            self.open_branches -= 1;
            state.clone_from(&self.branches[self.open_branches]);
            node = branch.step.node;
            run = run.end..branch.run.end;
        }
    }

    /// Goes down from `node` to a value, shortening `run` to what each move is given.
    #[inline(always)]
    fn gather<E: Evaluator<G>>(
        &mut self,
        walk: &mut Walk<'_, G, E>,
        state: &mut G::State,
        mut node: u32,
        mut first: Option<usize>,
        run: &mut Range<u32>,
    ) -> SideValue {
        let game = walk.game;
        let mut extensions = if walk.tuning.extensions { MAX_EXTENSIONS } else { 0 };
        loop {
            let (parent, edges) = (walk.arena.node(node), walk.arena.edges_of(node));
            let given = first.take();
            let place = match given {
                Some(place) => place,
                None => selection::flattened_puct(parent, edges, walk.tuning.exploration),
            };
            let (step, edge, side) = (walk.arena.step(node, place), edges[place], parent.side);
            let choice = Choice { step, run: run.clone() };
            if choice.is_branch() {
                match self.branches.get_mut(self.open_branches) {
                    Some(spare) => spare.clone_from(state),
                    None => self.branches.push(state.clone()),
                }
                self.open_branches += 1;
                if given.is_none() || edge.visits == 0 {
                    run.end = run.end.min(run.start + 1 + (RUN_SHARE * edge.visits as f32) as u32);
                }
            }
            self.path.push(choice);
            let chooser = game.to_move(state);
            game.play(state, edge.choice);
            let mut forced = edge.forced;
            if edge.child != NONE {
                walk.skip_forced(state, forced);
            } else if !game.has_plain_choice(state)
                && let Some(outcome) =
                    walk.policy.play_until(game, state, walk.rng, |_| true, |_| forced += 1)
            {
                return SideValue { side, value: game.scaled_payoff(state, outcome, chooser) };
            }
            if walk.is_repetition(state) {
                return SideValue { side, value: 0.0 };
            }
            node = edge.child;
            if node == NONE || !walk.arena.can_expand() && !walk.arena.is_expanded(node) {
                let found;
                (node, found) = self.evaluate(walk, state);
                let edge = walk.arena.edge_mut(step.edge);
                edge.child = node;
                edge.forced = if node == NONE { 0 } else { forced };
                let may_grow = walk.arena.can_expand() && node != NONE && walk.arena.node(node).visits == 1;
                // The evaluator judges a tactical position badly, so the simulation looks past it at once.
                if !(extensions > 0 && may_grow && game.is_tactical(state)) {
                    return SideValue { value: DISCOUNT * found.value, ..found };
                }
                extensions -= 1;
            }
            if !walk.arena.is_expanded(node) {
                game.legal_moves(state, &mut walk.policy.moves);
                walk.expand(node, state);
            }
        }
    }

    /// The node of `state` and its value, which another line may have found. There is no node once the graph is full.
    #[inline(always)]
    fn evaluate<E: Evaluator<G>>(&mut self, walk: &mut Walk<'_, G, E>, state: &G::State) -> (u32, SideValue) {
        let key = walk.game.transposition_key(state).filter(|_| walk.tuning.transpositions);
        if let Some(known) = key.and_then(|key| self.transpositions.find(&walk.arena.nodes, key)) {
            let node = walk.arena.node(known);
            return (known, SideValue { side: walk.side_to_move(state), value: node.mean });
        }
        let found = walk.evaluate(Leaf::New(0), state);
        let node = walk.arena.add(Node::leaf(found.side, found.value, key.unwrap_or(0)));
        if node.is_some() && key.is_some() {
            self.transpositions.add_last(&walk.arena.nodes);
        }
        (node.unwrap_or(NONE), found)
    }

    /// Carries what the simulations up to `done` have `found` up the path, as far as a node that has some left.
    #[inline(always)]
    fn apply<E>(
        &mut self,
        walk: &mut Walk<'_, G, E>,
        mut found: SideValue,
        done: u32,
        is_directed: bool,
    ) -> Option<Choice> {
        loop {
            let choice = self.path.pop()?;
            let (side, visits) = (walk.arena.node(choice.step.node).side, done - choice.run.start);
            walk.arena.visit(choice.step, found.for_side(side), visits);
            if is_directed && self.path.is_empty() {
                // Only a choice at the root needs its value.
                self.is_root_stale = true;
                return (done < choice.run.end).then_some(choice);
            }
            let value = minimax::revalue(walk.arena, choice.step.node, walk.tuning);
            if done < choice.run.end {
                return Some(choice);
            }
            found = SideValue { side, value: DISCOUNT * value };
            self.open_branches -= usize::from(choice.is_branch());
        }
    }
}
