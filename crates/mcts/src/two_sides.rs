//! The tree of both sides' choices, for playouts in a game with nothing hidden.

use parlour_core::Game;

use crate::arena::{NONE, SideValue, Step};
use crate::walk::{Leaf, Walk};
use crate::{Evaluator, proofs};

/// Goes down from `step` to a leaf, playing the moves on `state` and adding the steps to `path`.
#[inline(always)]
pub(crate) fn gather<G: Game, E: Evaluator<G>>(
    walk: &mut Walk<'_, G, E>,
    state: &mut G::State,
    mut step: Step,
    path: &mut Vec<Step>,
) -> Leaf {
    let game = walk.game;
    loop {
        path.push(step);
        let (edge, side) = (*walk.arena.edge_mut(step.edge), walk.arena.node(step.node).side);
        if edge.proof.is_some() {
            return Leaf::Known(SideValue { side, value: edge.mean });
        }
        let chooser = game.to_move(state);
        game.play(state, edge.choice);
        if edge.child != NONE && walk.arena.is_expanded(edge.child) {
            walk.skip_forced(state, edge.forced);
        } else {
            let mut forced = 0;
            if let Some(outcome) = walk.policy.play_until(game, state, walk.rng, |_| true, |_| forced += 1) {
                let result = SideValue { side, value: game.scaled_payoff(state, outcome, chooser) };
                // In a game for points a win settles nothing, since another move may win more.
                if walk.tuning.proofs && game.payoff_scale().is_none() {
                    proofs::prove(walk.arena, path, result);
                }
                return Leaf::Known(result);
            }
            if walk.is_repetition(state) {
                return Leaf::Known(SideValue { side, value: 0.0 });
            }
            walk.arena.edge_mut(step.edge).forced = forced;
            if edge.child == NONE || !walk.arena.can_expand() {
                return Leaf::New(0);
            }
            walk.expand(edge.child, state);
        }
        step = walk.choose(edge.child, None);
    }
}
