//! How the tree is cut up: a trunk of the first plies, and parts that each hold up to sixteen of its branches.
//!
//! Renaming the numbers changes nothing but the pips. So branches whose first moves are renamings of each other have
//! one shape, and one walk serves them all, each in its own lane of the vector registers.

use std::collections::{BTreeMap, HashMap};

use parlour_core::dominoes::{Dominoes, Lead};

use super::lanes::LANES;
use super::renaming::Renaming;
use super::tree::Tree;
use crate::node::Key;

/// With five tiles this gives parts of under 100 MB, in which 3% of the lanes are idle.
pub(super) const TRUNK_PLIES: usize = 3;

/// Where a branch is kept.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub part: usize,
    pub lane: usize,
}

pub(super) struct Part {
    pub pattern: usize,
    /// For each lane that is in use, what turns the pattern into its branch.
    pub renamings: Vec<Renaming>,
}

pub(super) struct Plan {
    pub trunk: Tree,
    /// The shapes of the branches. Law 7 favours some numbers, so these also have the hands that it rules out.
    pub patterns: Vec<Tree>,
    pub parts: Vec<Part>,
    pub branches: HashMap<Key, Branch>,
}

impl Plan {
    pub fn new(game: &Dominoes) -> Self {
        let trunk = Tree::new(game, Key::START, Some(TRUNK_PLIES));
        let mut by_pattern = BTreeMap::<_, Vec<_>>::new();
        trunk.each_node(|key, _| {
            if key.plies() == TRUNK_PLIES {
                let history = key.history();
                let renaming = Renaming::to_pattern(&history);
                by_pattern
                    .entry(Key::of(renaming.history(&history)))
                    .or_default()
                    .push((key, renaming.inverse()));
            }
        });
        let mut plan = Self { trunk, patterns: Vec::new(), parts: Vec::new(), branches: HashMap::new() };
        for (root, alike) in by_pattern {
            for together in alike.chunks(LANES) {
                let part = plan.parts.len();
                plan.branches
                    .extend(together.iter().zip(0..).map(|(&(key, _), lane)| (key, Branch { part, lane })));
                let renamings = together.iter().map(|&(_, renaming)| renaming).collect();
                plan.parts.push(Part { pattern: plan.patterns.len(), renamings });
            }
            plan.patterns.push(Tree::new(&game.with_lead(Lead::Draw), root, None));
        }
        plan
    }

    pub fn pattern(&self, part: usize) -> &Tree {
        &self.patterns[self.parts[part].pattern]
    }

    /// What turns its pattern into `branch`.
    pub fn renaming(&self, branch: Branch) -> Renaming {
        self.parts[branch.part].renamings[branch.lane]
    }
}
