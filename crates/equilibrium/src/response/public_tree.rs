//! The public tree, walked with all the hands of both players at once. Any agent can be asked, and only the hands
//! that it brings to a node are looked at.

use multiversion::multiversion;
use parlour_core::dominoes::{Dominoes, Line, Move, Tile, TileSet};
use parlour_core::{Agent, Seat};
use parlour_jobs::Context;

use crate::node::{BRANCHES, Node, after, branch, fitting, laid};
use crate::range::{Range, Split};

/// A walk through the part of the tree that follows one lead.
pub(super) struct Walk<'a> {
    game: &'a Dominoes,
    agent: &'a mut dyn Agent<Dominoes>,
    context: &'a Context,
    history: Vec<Move>,
    /// Kept for their memory. A frame is large, so it is boxed to be moved.
    #[allow(clippy::vec_box)]
    spare: Vec<Box<Frame>>,
}

#[derive(Default)]
struct Frame {
    /// The mover's hands by move.
    split: Split,
    /// The other seat's hands that the move leaves possible.
    waiting: Range,
}

/// Every hand that `seat` may hold once `lead` is led, with weight 1.
pub(super) fn hands_after(game: &Dominoes, lead: Tile, seat: Seat) -> Range {
    let line = after(game, Line::new(game), Move::lead(lead));
    Range::all(line.possible(seat), line.count(seat))
}

impl<'a> Walk<'a> {
    /// A walk that ends early, with wrong values, if `context` is stopped.
    pub fn new(
        game: &'a Dominoes,
        lead: Tile,
        agent: &'a mut dyn Agent<Dominoes>,
        context: &'a Context,
    ) -> Self {
        Self { game, agent, context, history: vec![Move::lead(lead)], spare: Vec::new() }
    }

    fn line(&self) -> Line {
        after(self.game, Line::new(self.game), self.history[0])
    }

    /// Sets the weight of each of the `own` hands of `seat` to its value under the best response: the sum, over the
    /// opponent's hands that share no tile with it, of their weight times its score against them.
    pub fn value(&mut self, seat: Seat, own: &mut Range, opponent: &Range) {
        let line = self.line();
        value(self, &line, seat, own, opponent);
    }

    /// The sum over all deals of their weight times the leader's score, when both seats play as the agent does.
    pub fn leader_sum(&mut self, ranges: [&Range; 2]) -> f64 {
        let line = self.line();
        self.sum_from(&line, ranges)
    }

    fn sum_from(&mut self, line: &Line, ranges: [&Range; 2]) -> f64 {
        if ranges.iter().any(|range| range.is_empty()) || self.context.stopped() {
            return 0.0;
        }
        let (mut frame, mover, mut sum) = (self.spare.pop().unwrap_or_default(), line.turn(), 0.0);
        if line.is_over(self.game) {
            frame.waiting.set_without(ranges[0], TileSet::EMPTY);
            ending(line, 0, &mut frame.waiting, ranges[1]);
            let pairs = frame.waiting.weights.iter().zip(&ranges[0].weights);
            sum = pairs.map(|(&value, &weight)| f64::from(value * weight)).sum();
        } else {
            let node = Node { game: self.game, line, history: &self.history };
            frame.split.fill_as(self.agent, node, ranges[mover]);
            for chosen in frame.split.moves() {
                frame.waiting.set_without(ranges[1 - mover], laid(chosen));
                let mut ranges = [&frame.waiting; 2];
                ranges[mover] = frame.split.after(chosen);
                self.history.push(chosen);
                sum += self.sum_from(&after(self.game, *line, chosen), ranges);
                self.history.pop();
            }
        }
        self.spare.push(frame);
        sum
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn value(walk: &mut Walk<'_>, line: &Line, seat: Seat, own: &mut Range, opponent: &Range) {
    let game = walk.game;
    if own.is_empty() || opponent.is_empty() || walk.context.stopped() {
        return own.weights.fill(0.0);
    } else if line.is_over(game) {
        return ending(line, seat, own, opponent);
    }
    let value_after = |walk: &mut Walk<'_>, chosen: Move, own: &mut Range, opponent: &Range| {
        walk.history.push(chosen);
        value(walk, &after(game, *line, chosen), seat, own, opponent);
        walk.history.pop();
    };
    let mut frame = walk.spare.pop().unwrap_or_default();
    let Frame { split, waiting } = &mut *frame;
    if line.count(line.turn()) == 1 {
        // A last tile either ends the game or passes. Most nodes are of this kind, so they skip the sorting.
        let fitting = fitting(line);
        if line.turn() == seat {
            waiting.set_without(own, fitting);
            value_after(walk, Move::Pass, waiting, opponent);
            let mut passed = waiting.weights.iter();
            for (&hand, value) in own.hands.iter().zip(&mut own.weights) {
                *value = match (hand & fitting).is_empty() {
                    true => passed.next().copied().unwrap_or_default(),
                    false => weight_apart(hand, opponent),
                };
            }
        } else {
            waiting.set_without(opponent, fitting);
            value_after(walk, Move::Pass, own, waiting);
        }
    } else if line.turn() == seat {
        split.fill(Node { game, line, history: &walk.history }, own, |_, _, _| std::iter::repeat(1.0));
        for chosen in split.moves() {
            waiting.set_without(opponent, laid(chosen));
            value_after(walk, chosen, &mut split.ranges[branch(chosen)], waiting);
        }
        let mut read = [0_u32; BRANCHES];
        for (&hand, value) in own.hands.iter().zip(&mut own.weights) {
            *value = 0.0;
            line.each_move(
                game,
                hand,
                #[inline(always)]
                |chosen| {
                    let read = &mut read[branch(chosen)];
                    *value = value.max(split.after(chosen).weights[*read as usize]);
                    *read += 1;
                },
            );
        }
    } else {
        split.fill_as(walk.agent, Node { game, line, history: &walk.history }, opponent);
        own.weights.fill(0.0);
        for chosen in split.moves() {
            waiting.set_without(own, laid(chosen));
            value_after(walk, chosen, waiting, split.after(chosen));
            waiting.weights.push(0.0);
            let mut read = 0;
            for (&hand, value) in own.hands.iter().zip(&mut own.weights) {
                let is_possible = u8::from((hand & laid(chosen)).is_empty());
                *value += waiting.weights[read] * f32::from(is_possible);
                read += usize::from(is_possible);
            }
        }
    }
    walk.spare.push(frame);
}

/// The weight of the hands of `range` that share no tile with `hand`.
#[inline(always)]
fn weight_apart(hand: TileSet, range: &Range) -> f32 {
    let apart = |other: TileSet, weight: f32| weight * f32::from(u8::from((other & hand).is_empty()));
    let ((hands, last_hands), (weights, last_weights)) = (range.hands.as_chunks(), range.weights.as_chunks());
    let mut sums = [0.0; 8];
    for (hands, weights) in std::iter::zip::<&[[_; 8]], &[[_; 8]]>(hands, weights) {
        for lane in 0..8 {
            sums[lane] += apart(hands[lane], weights[lane]);
        }
    }
    let last = last_hands.iter().zip(last_weights).map(|(&other, &weight)| apart(other, weight));
    sums.into_iter().chain(last).sum()
}

/// The counterfactual values at the end of a game. Hands that are blocked lack two suits, so they are few, and
/// comparing every pair in vector registers costs less than the rest of the walk.
#[inline(always)]
fn ending(line: &Line, seat: Seat, own: &mut Range, opponent: &Range) {
    /// The pairs that are compared in one step.
    const LANES: usize = 8;
    if line.count(seat) == 0 || line.count(1 - seat) == 0 {
        return own.weights.fill(if line.count(seat) == 0 { opponent.total() as f32 } else { 0.0 });
    }
    for (hands, values) in own.hands.chunks(LANES).zip(own.weights.chunks_mut(LANES)) {
        let (mut tiles, mut pips, mut sums) = ([0; LANES], [0; LANES], [0.0; LANES]);
        for (lane, hand) in hands.iter().enumerate() {
            (tiles[lane], pips[lane]) = (hand.0, hand.pips() as i32);
        }
        for (other, weight) in opponent.iter() {
            let other_pips = other.pips() as i32;
            for lane in 0..LANES {
                let halves = (other_pips - pips[lane] + 1).clamp(0, 2);
                sums[lane] += weight * if tiles[lane] & other.0 == 0 { halves } else { 0 } as f32;
            }
        }
        values.iter_mut().zip(sums).for_each(|(value, sum)| *value = sum / 2.0);
    }
}
