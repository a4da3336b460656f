//! The walk of one part, which needs nothing but its own sets and so can be done on another machine.

use parlour_core::dominoes::{Dominoes, Lead, TileSet};
use parlour_core::{Result, Seat};
use parlour_jobs::{Cluster, Context, Task, decode, encode};
use serde::{Deserialize, Serialize};

use super::choosing::{Choosing, Purpose, Stake};
use super::hands::{Hands, Numbering};
use super::lanes::{LANES, zeros};
use super::renaming::Renaming;
use super::sets::Sets;
use super::walk::Walk;
use crate::node::Key;

/// The kind of a cluster's task that is one part's walk.
pub const TASK: &str = "equilibrium";

/// The numbers of one seat's hands at the root of each branch, by their rank in the pattern.
pub(super) type ByBranch = Vec<Vec<f32>>;

#[derive(Serialize, Deserialize)]
pub(super) struct Errand {
    pub pattern: Key,
    pub renamings: Vec<Renaming>,
    pub seat: Seat,
    pub purpose: Purpose,
    pub reach: ByBranch,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Findings {
    pub values: ByBranch,
    /// By lane, in the order of their sets.
    pub stakes: Vec<Vec<Stake>>,
}

impl Errand {
    pub fn run(self, game: &Dominoes, sets: &mut Sets) -> Findings {
        let game = &game.with_lead(Lead::Draw);
        let line = &self.pattern.line(game);
        let numbers = |seat: Seat| -> Vec<usize> {
            let (size, mut hands) = (line.count(seat), Hands::default());
            let hands = hands.list(line.possible(seat).iter(), size);
            hands.iter().map(|&hand| Numbering::all()[size].of(hand)).collect()
        };
        let mut reach = zeros::<LANES>(TileSet::ALL.hands_of(line.count(1 - self.seat)));
        for (rank, number) in numbers(1 - self.seat).into_iter().enumerate() {
            reach[number].iter_mut().zip(&self.reach).for_each(|(lane, branch)| *lane = branch[rank]);
        }
        drop(self.reach);
        let pips =
            |tile, lane: usize| self.renamings.get(lane).map_or(0, |renaming| renaming.tile(tile).pips());
        let walk = Walk::new(game, self.seat, Choosing::new(sets, self.purpose), None, pips);
        let (values, stakes) = walk.run(line, self.pattern, &reach);
        let own = numbers(self.seat);
        let of_lane = |lane: usize| own.iter().map(|&number| values[number][lane]).collect();
        Findings { values: (0..self.renamings.len()).map(of_lane).collect(), stakes }
    }
}

/// Has `cluster` do the `errands`, each with its own of the `parts`. Only a few are in flight, as they are large.
pub(super) fn send(
    game: &Dominoes,
    errands: &[Errand],
    parts: &mut [Sets],
    cluster: &dyn Cluster,
    context: &Context,
) -> Result<Vec<Findings>> {
    const MAX_IN_FLIGHT: usize = 16;
    let (wave, mut findings) = (cluster.slots().clamp(1, MAX_IN_FLIGHT), Vec::new());
    for (errands, parts) in errands.chunks(wave).zip(parts.chunks_mut(wave)) {
        let task = |work: (&Errand, &Sets)| parlour_jobs::task((TASK, &game.to_string()), &work, [], context);
        let replies = cluster.run(errands.iter().zip(&*parts).map(task).collect::<Result<_>>()?)?;
        for (reply, sets) in replies.into_iter().zip(parts) {
            let (found, changed): (Findings, Option<Sets>) = decode(&reply)?;
            findings.push(found);
            if let Some(changed) = changed {
                *sets = changed;
            }
        }
    }
    Ok(findings)
}

/// Does a task of the kind [`TASK`].
pub fn serve(game: &Dominoes, task: &Task) -> Result<Vec<u8>> {
    let (errand, mut sets): (Errand, Sets) = decode(&task.payload)?;
    let is_changed = matches!(errand.purpose, Purpose::Learn { .. });
    encode(&(errand.run(game, &mut sets), is_changed.then_some(&sets)))
}
