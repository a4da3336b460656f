//! One walk of the whole tree: down the trunk, through all the parts in parallel, and up the trunk again.

use parlour_core::dominoes::{Line, TileSet};
use parlour_core::{Result, Seat};
use parlour_jobs::Context;
use rayon::prelude::*;

use super::choosing::{Choosing, Purpose, Stake};
use super::errand::{self, Errand, Findings};
use super::hands::{Hands, Numbering};
use super::lanes::Lanes;
use super::plan::{Branch, Plan, TRUNK_PLIES};
use super::sets::Sets;
use super::walk::{Frontier, Walk};
use super::{Location, Table};
use crate::node::Key;

/// What a walk finds for one seat.
pub(super) struct Swept {
    /// For each hand that can be dealt, by its number.
    pub values: Vec<f32>,
    pub stakes: Stakes,
}

/// The sets of one seat in which the choice matters, each list in the order of the sets.
pub(crate) struct Stakes {
    trunk: Vec<Stake>,
    /// By part and lane.
    parts: Vec<Vec<Vec<Stake>>>,
}

impl Stakes {
    /// Those at a node and, as far as they are kept with it, below it.
    pub fn from(&self, location: &Location<'_>) -> &[Stake] {
        let all = location.branch.map_or(&self.trunk, |Branch { part, lane }| &self.parts[part][lane]);
        let [start, end] = [location.span.start, location.span.end]
            .map(|place| all.partition_point(|stake| (stake.set as usize) < place.sets));
        &all[start..end]
    }

    /// Drops those in which no move loses so much.
    pub fn keep_from(&mut self, least: f32) {
        let lists = self.parts.par_iter_mut().flatten().chain([&mut self.trunk]);
        lists.for_each(|stakes| stakes.retain(|stake| stake.most() >= least));
    }
}

impl Table {
    pub(super) fn sweep(&mut self, seat: Seat, purpose: Purpose, context: &Context) -> Result<Swept> {
        let Self { plan, trunk, parts } = self;
        let errands = descend(plan, trunk, seat, purpose);
        let (game, is_learning) = (&plan.trunk.game, matches!(purpose, Purpose::Learn { .. }));
        let run = |(errand, sets): (Errand, &mut Sets)| {
            if !is_learning {
                context.check_stop()?;
            }
            Ok(errand.run(game, sets))
        };
        let findings = match context.cluster.as_deref() {
            Some(cluster) => errand::send(game, &errands, parts, cluster, context)?,
            None => errands.into_par_iter().zip(parts).with_max_len(1).map(run).collect::<Result<_>>()?,
        };
        Ok(ascend(plan, trunk, seat, purpose, findings))
    }
}

/// The errand of each part, with the opponent's reach at its branches.
fn descend(plan: &Plan, trunk: &mut Sets, seat: Seat, purpose: Purpose) -> Vec<Errand> {
    let errand = |part: usize| {
        let renamings = plan.parts[part].renamings.clone();
        Errand {
            pattern: plan.pattern(part).root,
            reach: vec![Vec::new(); renamings.len()],
            renamings,
            seat,
            purpose,
        }
    };
    let (mut errands, mut hands) = ((0..plan.parts.len()).map(errand).collect::<Vec<_>>(), Hands::default());
    let passing_on = if matches!(purpose, Purpose::Learn { .. }) { Purpose::Prepare } else { purpose };
    walk_trunk(plan, trunk, seat, passing_on, |key, line, reach, _| {
        let branch = plan.branches[&key];
        let numbers = numbers(plan, branch, line, 1 - seat, &mut hands);
        errands[branch.part].reach[branch.lane] =
            numbers.map(|number| number.map_or(0.0, |at| reach[at][0])).collect();
    });
    errands
}

fn ascend(plan: &Plan, trunk: &mut Sets, seat: Seat, purpose: Purpose, findings: Vec<Findings>) -> Swept {
    let mut hands = Hands::default();
    let mut swept = walk_trunk(plan, trunk, seat, purpose, |key, line, _, values| {
        let branch = plan.branches[&key];
        let found = &findings[branch.part].values[branch.lane];
        for (number, value) in numbers(plan, branch, line, seat, &mut hands).zip(found) {
            number.into_iter().for_each(|number| values[number][0] += value);
        }
    });
    swept.stakes.parts = findings.into_iter().map(|found| found.stakes).collect();
    swept
}

/// For each hand of `seat` in the pattern of `branch`, the number that it has at `line`, unless law 7 rules it out.
fn numbers(
    plan: &Plan,
    branch: Branch,
    line: &Line,
    seat: Seat,
    hands: &mut Hands,
) -> impl Iterator<Item = Option<usize>> {
    let (renaming, size, possible) = (plan.renaming(branch), line.count(seat), line.possible(seat));
    let tiles = plan.pattern(branch.part).line.possible(seat).iter().map(|tile| renaming.tile(tile));
    let numbering = &Numbering::all()[size];
    hands.list(tiles, size).iter().map(move |&hand| (hand - possible).is_empty().then(|| numbering.of(hand)))
}

fn walk_trunk(
    plan: &Plan,
    trunk: &mut Sets,
    seat: Seat,
    purpose: Purpose,
    mut visit: impl FnMut(Key, &Line, &[Lanes<1>], &mut [Lanes<1>]),
) -> Swept {
    let (game, frontier) = (&plan.trunk.game, Frontier { plies: TRUNK_PLIES, visit: &mut visit });
    let walk = Walk::new(game, seat, Choosing::new(trunk, purpose), Some(frontier), |tile, _| tile.pips());
    let dealt = vec![[1.0]; TileSet::ALL.hands_of(game.hand_size())];
    let (values, stakes) = walk.run(&plan.trunk.line, Key::START, &dealt);
    Swept {
        values: values.as_flattened().to_vec(),
        stakes: Stakes { trunk: stakes.concat(), parts: Vec::new() },
    }
}
