//! Discounted counterfactual regret minimisation (Brown and Sandholm, arXiv:1809.04040), with alternating updates.

use std::collections::BTreeMap;

use parlour_core::Seat;
use parlour_core::dominoes::{Dominoes, Line, Move, Tile, TileSet};
use parlour_jobs::Context;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Table;
use super::layout::{Layout, MAX_HAND, key, line};
use crate::node::Node;
use crate::public_tree::{Choices, Walk, hands_after};
use crate::range::{Range, Split, branch};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Slot {
    regret: f32,
    /// The weighted sum of the chances that the move was reached and made.
    played: f32,
}

/// The slots of each public node, made when the node is first reached.
type Nodes = BTreeMap<u128, Box<[Slot]>>;

/// The regrets of a game.
#[derive(Serialize, Deserialize)]
pub(crate) struct Cfr {
    root: Nodes,
    /// The nodes that follow each lead. They share nothing, so each is a thread's work.
    leads: Vec<Nodes>,
}

impl Cfr {
    pub fn new() -> Self {
        Self { root: Nodes::new(), leads: vec![Nodes::new(); 28] }
    }

    /// Whether these can be the regrets of `game`: each node has the slots that it has there.
    pub fn fits(&self, game: &Dominoes) -> bool {
        // Short lines come first, so a table of larger hands fails before a line is too long for this game.
        let nodes: BTreeMap<_, _> = self.leads.iter().chain([&self.root]).flatten().collect();
        nodes.iter().all(|(&&key, slots)| Layout::new(&line(game, key)).len == slots.len())
    }

    /// Makes iteration number `done + 1`.
    pub fn iterate(&mut self, game: &Dominoes, done: u64) {
        (0..2).for_each(|seat| self.update(game, seat, Discounts::after(done)));
    }

    fn update(&mut self, game: &Dominoes, seat: Seat, discounts: Discounts) {
        let (root, mut split) = (Node { game, line: &Line::new(game), history: &[] }, Split::default());
        let (dealt, mut at_root) =
            (Range::all(TileSet::ALL, game.hand_size()), Regrets { nodes: &mut self.root, discounts });
        match seat {
            0 => split.fill(root, &dealt, |_, _, _| std::iter::repeat(1.0)),
            _ => at_root.split(root, &dealt, &mut split),
        }
        // Half an iteration would spoil the regrets, so the walks are never stopped.
        let context = Context::default();
        let walk = |(lead, nodes)| {
            let lead = Tile::from_index(lead);
            let (mut leading, mut following) =
                (split.after(Move::lead(lead)).clone(), hands_after(game, lead, 1));
            let mut walk = Walk::new(game, lead, Regrets { nodes, discounts }, &context);
            match seat {
                0 => walk.value(0, &mut leading, &following),
                _ => walk.value(1, &mut following, &leading),
            }
            (lead, leading)
        };
        let valued: Vec<_> = self.leads.par_iter_mut().enumerate().map(walk).collect();
        if seat == 0 {
            let mut values: BTreeMap<_, _> = valued
                .into_iter()
                .map(|(lead, range)| (branch(Move::lead(lead)), range.weights.into_iter()))
                .collect();
            let mut choose = at_root.chooser(root);
            for &hand in &dealt.hands {
                let next = |chosen| values.get_mut(&branch(chosen))?.next();
                let values: Vec<_> = root.moves(hand).into_iter().filter_map(next).collect();
                if values.len() > 1 {
                    choose(hand, &values);
                }
            }
        }
    }

    /// The average strategy, which is the one that converges.
    pub fn average(&self, game: &Dominoes) -> Table {
        let mut table = BTreeMap::new();
        for (&key, slots) in self.leads.iter().chain([&self.root]).flatten() {
            let mut weights = vec![0; slots.len()];
            for set in Layout::new(&line(game, key)).sets() {
                let total: f32 = slots[set.clone()].iter().map(|slot| slot.played).sum();
                for place in set.filter(|_| total > 0.0) {
                    weights[place] = (slots[place].played / total * f32::from(u16::MAX) + 0.5) as u16;
                }
            }
            if weights.iter().any(|&weight| weight > 0) {
                table.insert(key, weights.into());
            }
        }
        Table(table)
    }
}

#[derive(Clone, Copy)]
struct Discounts {
    positive: f32,
    negative: f32,
    /// What this iteration counts for in the average.
    weight: f32,
}

impl Discounts {
    /// The paper's α = 1.5 and β = 0, with γ = 3.
    fn after(done: u64) -> Self {
        /// The first iterations try every move. Leaving them out keeps the table small, and the response to it quick.
        const UNCOUNTED: u64 = 2;
        let (grown, counted) =
            (done as f32 * (done as f32).sqrt(), (done + 1).saturating_sub(UNCOUNTED) as f32);
        Self { positive: grown / (grown + 1.0), negative: 0.5, weight: counted * counted * counted }
    }
}

struct Regrets<'a> {
    nodes: &'a mut Nodes,
    discounts: Discounts,
}

impl Regrets<'_> {
    #[inline(always)]
    fn at(&mut self, node: Node<'_>) -> (Layout, &mut [Slot]) {
        let layout = Layout::new(node.line);
        let slots = match layout.len {
            0 => &mut [][..],
            len => self.nodes.entry(key(node.history)).or_insert_with(|| vec![Slot::default(); len].into()),
        };
        (layout, slots)
    }
}

/// Regret matching: each move in proportion to its positive regret.
#[inline(always)]
fn matching(slots: &[Slot]) -> impl Fn(&Slot) -> f32 + use<> {
    let total: f32 = slots.iter().map(|slot| slot.regret.max(0.0)).sum();
    let even = 1.0 / slots.len() as f32;
    move |slot| if total > 0.0 { slot.regret.max(0.0) / total } else { even }
}

impl Choices for Regrets<'_> {
    #[inline(always)]
    fn split(&mut self, node: Node<'_>, range: &Range, split: &mut Split) {
        let weight = self.discounts.weight;
        let (layout, slots) = self.at(node);
        split.fill(
            node,
            range,
            #[inline(always)]
            |hand, reach, _| {
                let slots = &mut slots[layout.slots(hand)];
                let chance = matching(slots);
                slots.iter_mut().for_each(|slot| slot.played += weight * reach * chance(slot));
                let mut chances = [0.0; MAX_HAND + 1];
                chances.iter_mut().zip(slots).for_each(|(found, slot)| *found = chance(slot).into());
                chances
            },
        );
    }

    #[inline(always)]
    fn chooser(&mut self, node: Node<'_>) -> impl FnMut(TileSet, &[f32]) -> f32 {
        let Discounts { positive, negative, .. } = self.discounts;
        let (layout, slots) = self.at(node);
        #[inline(always)]
        move |hand, values| {
            let slots = &mut slots[layout.slots(hand)];
            let chance = matching(slots);
            let mean: f32 = slots.iter().zip(values).map(|(slot, value)| chance(slot) * value).sum();
            for (slot, value) in slots.iter_mut().zip(values) {
                slot.regret =
                    slot.regret * if slot.regret > 0.0 { positive } else { negative } + (value - mean);
            }
            mean
        }
    }
}
