//! Small games, with a chance for every move of every information set.
//!
//! They are solved by regret matching+ with alternating updates, discounted as in Brown and Sandholm,
//! arXiv:1809.04040, and Xu et al., arXiv:2404.13891.

mod choosing;
mod endings;
mod errand;
mod file;
mod hands;
mod lanes;
mod layout;
mod levels;
mod location;
mod plan;
mod renaming;
mod scores;
mod sets;
mod sweep;
mod tree;
mod walk;

pub(crate) use choosing::Stake;
pub use errand::{TASK, serve};
pub(crate) use layout::Layout;
pub(crate) use location::Location;
use parlour_core::Result;
use parlour_core::dominoes::Dominoes;
use parlour_jobs::Context;
pub use scores::{Play, SeatScores};
pub(crate) use sets::Precision;
pub(crate) use sweep::Stakes;

use self::choosing::Purpose;
use self::lanes::LANES;
use self::plan::Plan;
use self::sets::Sets;

/// A strategy for one game of two, and while it is being solved its regrets.
pub struct Table {
    plan: Plan,
    trunk: Sets,
    parts: Vec<Sets>,
}

impl Table {
    /// The largest hand that a table is made for.
    pub const MAX_HAND: usize = hands::MAX_HAND;

    /// One that plays at random. With five tiles it takes over 9 GB.
    pub fn new(game: &Dominoes) -> Self {
        Self::with_precision(game, Precision::of(game))
    }

    pub(crate) fn with_precision(game: &Dominoes, precision: Precision) -> Self {
        let plan = Plan::new(game);
        let trunk = Sets::even(&plan.trunk, 1, precision.widened());
        let mut parts = Vec::new();
        for alike in plan.parts.chunk_by(|a, b| a.pattern == b.pattern) {
            let sets = Sets::even(&plan.patterns[alike[0].pattern], LANES, precision);
            parts.extend(std::iter::repeat_n(sets, alike.len()));
        }
        Self { plan, trunk, parts }
    }

    /// The game that it is for.
    pub fn game(&self) -> &Dominoes {
        &self.plan.trunk.game
    }

    /// Makes iteration number `done + 1`, whose result depends neither on the threads nor on the cluster. It is not
    /// stopped halfway unless the cluster fails, and after such an error the table is of no use.
    pub fn iterate(&mut self, done: u64, context: &Context) -> Result<()> {
        (0..2).try_for_each(|seat| self.sweep(seat, Purpose::Learn { done }, context).map(drop))
    }
}
