//! A strategy as an agent.

use std::sync::Arc;

use parlour_core::dominoes::{Dominoes, Move, Tile, TileSet};
use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Result, Turn};

use crate::Strategy;
use crate::node::{Key, Node};
use crate::opinion::Opinion;
use crate::strategy::Form;

/// A way of choosing the lead that a person can follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeadRule {
    /// The book's advice: the heaviest tile.
    Heaviest,
    /// The tile that counts most: its pips, plus 10 for a double, less 8 for each of its numbers that no other tile
    /// of the hand has. Of equals, the heavier.
    Count,
}

impl LeadRule {
    fn merit(self, hand: TileSet, tile: Tile) -> (i32, u32) {
        let is_alone = |&number: &u8| hand & TileSet::suit(number) == tile.into();
        let count = tile.pips() as i32 + 10 * i32::from(tile.is_double())
            - 8 * (0..7).filter(is_alone).count() as i32;
        (if self == Self::Count { count } else { 0 }, tile.weight())
    }
}

/// Plays a strategy, mixing its moves.
pub struct Equilibrium {
    strategy: Arc<Strategy>,
    lead: Option<LeadRule>,
    /// Made when a net is first asked.
    opinion: Option<Opinion>,
}

impl Equilibrium {
    /// An agent that follows `strategy`, but for the lead if a rule is given.
    pub fn new(strategy: Arc<Strategy>, lead: Option<LeadRule>) -> Self {
        Self { strategy, lead, opinion: None }
    }

    fn weights(&mut self, turn: &Turn<'_, Dominoes>) -> Option<Vec<f64>> {
        let (line, hand) = (turn.view.line(), turn.view.hand());
        if let Some(rule) = self.lead.filter(|_| line.ends().is_none()) {
            let best = turn.legal.iter().max_by_key(|lead| lead.tile().map(|tile| rule.merit(hand, tile)))?;
            return Some(turn.legal.iter().map(|lead| f64::from(lead == best)).collect());
        }
        let (node, legal) = (Node { game: turn.game, line, history: turn.history }, turn.legal);
        match &self.strategy.0 {
            Form::Table(table) => table.chances(turn.history, hand, legal),
            Form::OlderTable(table) => table.weights(node, hand, legal),
            Form::Net { quantised, corrections, .. } => {
                let opinion = self.opinion.get_or_insert_with(|| Opinion::new(quantised));
                let Some(corrections) = corrections else {
                    return Some(opinion.weights(turn.game, turn.view, legal));
                };
                let rank = corrections.rank(Key::of(turn.history.iter().copied()), line, hand);
                let chosen = *opinion.ranking(turn.game, &node.view(hand), legal).get(rank)?;
                Some(legal.iter().map(|&other| f64::from(other == chosen)).collect())
            }
        }
    }

    /// Where the strategy has nothing to say, all moves are alike.
    fn mixture(&mut self, turn: &Turn<'_, Dominoes>) -> Vec<f64> {
        let weights = (turn.legal.len() > 1).then(|| self.weights(turn)).flatten();
        let weights = weights.filter(|weights| weights.iter().any(|&weight| weight > 0.0));
        let mut chances = weights.unwrap_or_else(|| vec![1.0; turn.legal.len()]);
        let total: f64 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        chances
    }
}

impl Agent<Dominoes> for Equilibrium {
    fn choose(&mut self, turn: &Turn<'_, Dominoes>, rng: &mut Rng) -> Result<Move> {
        if let &[forced] = turn.legal {
            return Ok(forced);
        }
        let chances: Vec<_> = self.mixture(turn).into_iter().map(|chance| chance as f32).collect();
        Ok(turn.legal[random::weighted(rng, &chances)])
    }

    fn chances(&mut self, turn: &Turn<'_, Dominoes>) -> Option<Vec<f64>> {
        Some(self.mixture(turn))
    }
}
