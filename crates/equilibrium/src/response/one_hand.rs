//! The best response of one hand. It walks the hand's own choices, carrying the hands that the opponent may hold.

use multiversion::multiversion;
use parlour_core::dominoes::{Account, Deals, Dominoes, Line, Move, TileSet, View};
use parlour_core::{Agent, Result, Seat, Turn};
use parlour_jobs::Context;
use serde::{Deserialize, Serialize};

use super::settled::settled_score;
use crate::node::{Node, after, agent_chances, laid};
use crate::range::{Range, Split};

/// A step with fewer opposing hands is too short to be worth a look at whether to stop, or ordering its moves.
const MANY_HANDS: usize = 16;
/// With more tiles than this in the two hands, too few deals are settled to be worth looking for.
const FEW_TILES: usize = 8;

/// What one hand scores against an agent, over every hand that the agent may hold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandScores {
    /// When it plays as well as can be, knowing how the agent plays.
    pub best: f64,
    /// When it plays as the agent would.
    pub own: f64,
    /// The hands that the agent may hold.
    pub deals: u64,
}

/// The scores of `hand` in `seat` of a game for two against `agent`, which must be able to tell its chances.
pub fn respond_with_hand(
    game: &Dominoes,
    agent: &mut dyn Agent<Dominoes>,
    seat: Seat,
    hand: TileSet,
    context: &Context,
) -> Result<HandScores> {
    let range = opposing_hands(game, &Account::new(game, seat, hand, "")?.start);
    let sees_all = agent.sees_all();
    let mut walk = Walk::new(game, agent, seat, context);
    let line = Line::new(game);
    let best = loss(&mut walk, &line, hand, &range, Play::Best(f64::INFINITY));
    let mut own_loss = |range: &Range| loss(&mut walk, &line, hand, range, Play::AsAgent);
    // To play as such an agent does, the hand must see the other.
    let own = match sees_all {
        true => range.iter().map(|one| own_loss(&[one].into_iter().collect())).sum(),
        false => own_loss(&range),
    };
    context.check_stop()?;
    let [best, own] = [best, own].map(|loss| 1.0 - loss / range.len() as f64);
    Ok(HandScores { best, own, deals: range.len() as u64 })
}

/// The move that the best response to `agent` makes at `turn`.
pub fn best_move(
    agent: &mut dyn Agent<Dominoes>,
    turn: &Turn<'_, Dominoes>,
    context: &Context,
) -> Result<Move> {
    let mut walk = Walk::new(turn.game, agent, turn.seat, context);
    let (mut line, mut hand) = (*turn.start.line(), turn.start.hand());
    let mut range = opposing_hands(turn.game, turn.start);
    for &played in turn.history {
        if line.turn() == turn.seat {
            hand -= laid(played);
        } else {
            let node = Node { game: turn.game, line: &line, history: &walk.history };
            let (seen, mut split) = (walk.sees_all.then_some(hand), Box::<Split>::default());
            split.fill(node, &range, |other, _, moves| agent_chances(walk.agent, node, other, seen, moves));
            range = split.after(played).clone();
        }
        line.play(turn.game, played);
        walk.history.push(played);
    }
    let (mut best, mut least) = (turn.legal[0], f64::INFINITY);
    for &chosen in turn.legal {
        walk.history.push(chosen);
        let lost =
            loss(&mut walk, &after(turn.game, line, chosen), hand - laid(chosen), &range, Play::Best(least));
        walk.history.pop();
        if lost < least {
            (best, least) = (chosen, lost);
        }
    }
    context.check_stop().map(|()| best)
}

/// The hands that the other seat may have been dealt.
fn opposing_hands(game: &Dominoes, start: &View) -> Range {
    let deals = Deals::new(game, start);
    (0..deals.count()).map(|index| (deals.nth(index).hand(1 - start.seat()), 1.0)).collect()
}

#[derive(Clone, Copy)]
enum Play {
    /// As well as can be. An earlier choice holds the loss to this limit, so any larger loss need not be exact.
    Best(f64),
    AsAgent,
}

struct Walk<'a> {
    game: &'a Dominoes,
    agent: &'a mut dyn Agent<Dominoes>,
    sees_all: bool,
    seat: Seat,
    context: &'a Context,
    history: Vec<Move>,
    /// Kept for their memory. A split is large, so it is boxed to be moved.
    #[allow(clippy::vec_box)]
    spare: Vec<Box<Split>>,
}

impl<'a> Walk<'a> {
    fn new(game: &'a Dominoes, agent: &'a mut dyn Agent<Dominoes>, seat: Seat, context: &'a Context) -> Self {
        Self {
            game,
            sees_all: agent.sees_all(),
            agent,
            seat,
            context,
            history: Vec::new(),
            spare: Vec::new(),
        }
    }
}

/// The weight of the opponent's `range` that beats `hand`, and half of that which draws. Counting losses makes
/// every partial sum a lower bound, so a move is dropped as soon as it has lost more than another.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn loss(walk: &mut Walk<'_>, line: &Line, hand: TileSet, range: &Range, play: Play) -> f64 {
    let game = walk.game;
    if hand.is_empty() || (range.len() >= MANY_HANDS && walk.context.stopped()) {
        return 0.0;
    } else if line.count(1 - walk.seat) == 0 {
        return range.total();
    } else if line.is_blocked(game) {
        let share = |other: TileSet| 0.5 + 0.5 * f64::from(hand.pips().cmp(&other.pips()) as i8);
        return range.iter().map(|(other, weight)| f64::from(weight) * share(other)).sum();
    }
    let loss_after = |walk: &mut Walk<'_>, chosen: Move, range: &Range, play: Play| {
        walk.history.push(chosen);
        let loss = loss(walk, &after(game, *line, chosen), hand - laid(chosen), range, play);
        walk.history.pop();
        loss
    };
    let node = Node { game, line, history: &walk.history };
    if line.turn() != walk.seat {
        let (mut split, seen) = (walk.spare.pop().unwrap_or_default(), walk.sees_all.then_some(hand));
        let late_ends = line.ends().filter(|_| hand.len() + line.count(line.turn()) <= FEW_TILES);
        let mut sum = 0.0;
        split.fill(
            node,
            range,
            #[inline(always)]
            |other, weight, moves| match late_ends.and_then(|ends| settled_score(ends, other, hand)) {
                // It is counted now, and follows no move.
                Some(score) => {
                    sum += f64::from(weight * score);
                    Vec::new()
                }
                None => agent_chances(walk.agent, node, other, seen, moves),
            },
        );
        for chosen in split.moves() {
            let play = match play {
                Play::Best(limit) if sum >= limit => break,
                Play::Best(limit) => Play::Best(limit - sum),
                Play::AsAgent => Play::AsAgent,
            };
            sum += loss_after(walk, chosen, split.after(chosen), play);
        }
        walk.spare.push(split);
        return sum;
    }
    let mut moves = node.moves(hand);
    let mut chances = || agent_chances(walk.agent, node, hand, walk.sees_all.then(|| range.hands[0]), &moves);
    match play {
        _ if moves.len() == 1 => loss_after(walk, moves[0], range, play),
        Play::AsAgent => {
            let played = moves.iter().zip(chances()).filter(|&(_, chance)| chance > 0.0);
            played.map(|(&chosen, chance)| chance * loss_after(walk, chosen, range, play)).sum()
        }
        Play::Best(mut least) => {
            moves.reverse();
            if range.len() >= MANY_HANDS {
                let chances =
                    agent_chances(walk.agent, node, hand, walk.sees_all.then(|| range.hands[0]), &moves);
                let favourite = (0..moves.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b]));
                moves.swap(0, favourite.unwrap_or(0));
            }
            for &chosen in &moves {
                if least > 0.0 {
                    least = least.min(loss_after(walk, chosen, range, Play::Best(least)));
                }
            }
            least
        }
    }
}
