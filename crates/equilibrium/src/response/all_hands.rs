//! The best response of every hand. The tree falls into 28 parts, one for each lead, which are walked apart.

use std::collections::BTreeMap;

use parlour_core::dominoes::{Dominoes, Line, Move, Tile, TileSet};
use parlour_core::{Agent, Result};
use parlour_jobs::Context;
use serde::{Deserialize, Serialize};

use super::public_tree::{Walk, hands_after};
use crate::node::Node;
use crate::range::Split;

/// Sums of scores over the deals in which one tile can be led.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LeadResponse {
    lead: usize,
    /// For each hand that can lead the tile, what it scores by doing so and then playing its best.
    leading: Vec<f32>,
    /// What the best response scores when the agent leads the tile.
    following: f64,
    /// What the agent scores against itself when it leads the tile.
    own: f64,
    /// The deals in which the agent leads the tile.
    deals: f64,
}

/// The part that follows `lead`. The agent must be able to tell its chances, and see only its own hand.
pub fn respond_after_lead(
    game: &Dominoes,
    agent: &mut dyn Agent<Dominoes>,
    lead: Tile,
    context: &Context,
) -> Result<LeadResponse> {
    let [mut leading, mut following] = [0, 1].map(|seat| hands_after(game, lead, seat));
    let (root, mut split) = (Node { game, line: &Line::new(game), history: &[] }, Split::default());
    split.fill_as(agent, root, &leading.iter().map(|(hand, _)| (hand | lead.into(), 1.0)).collect());
    let mut walk = Walk::new(game, lead, agent, context);
    let led = split.after(Move::lead(lead));
    let followers =
        |hand: TileSet| following.hands.iter().filter(|&&other| (other & hand).is_empty()).count();
    let deals = led.hands.first().map_or(0.0, |&hand| led.total() * followers(hand) as f64);
    let own = walk.leader_sum([led, &following]);
    walk.value(0, &mut leading, &following);
    walk.value(1, &mut following, led);
    context.check_stop()?;
    Ok(LeadResponse {
        lead: lead.index(),
        leading: leading.weights,
        following: following.total(),
        own,
        deals,
    })
}

/// The mean scores, by seat, over every deal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Responses {
    /// Of the best response to an agent.
    pub best: [f64; 2],
    /// Of the agent against itself.
    pub own: [f64; 2],
}

impl Responses {
    /// Joins the parts of all 28 leads.
    pub fn of(game: &Dominoes, parts: &[LeadResponse]) -> Self {
        let mut best_leads = BTreeMap::new();
        for part in parts {
            let lead = Tile::from_index(part.lead);
            for (rest, &value) in hands_after(game, lead, 0).hands.into_iter().zip(&part.leading) {
                let best: &mut f32 = best_leads.entry((rest | lead.into()).0).or_default();
                *best = best.max(value);
            }
        }
        let deals: f64 = parts.iter().map(|part| part.deals).sum();
        let mean = |of: fn(&LeadResponse) -> f64| parts.iter().map(of).sum::<f64>() / deals;
        let (leading, own) = (best_leads.into_values().map(f64::from).sum::<f64>(), mean(|part| part.own));
        Self { best: [leading / deals, mean(|part| part.following)], own: [own, 1.0 - own] }
    }
}
