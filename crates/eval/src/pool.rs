//! A tournament's folder as a pool that grows.
//!
//! The first pairings have their journal in the folder itself. Each later addition is a contest of its own in
//! `added-1`, `added-2` and so on, so that no journal's schedule ever changes.

use std::collections::BTreeSet;

use parlour_core::random::mix;

use crate::Conditions;
use crate::folder::{self, Lineup};

/// Some of a tournament's pairings.
pub(crate) struct Stage {
    /// Its players, by their places in the tournament.
    pub agents: Vec<usize>,
    /// Who is A and who is B, by their places in `agents`.
    pub pairings: Vec<[usize; 2]>,
    pub conditions: Conditions,
}

/// The stages in the folder that belong to this tournament, and then one for any meetings that they leave. In each
/// meeting, so many of the two agents take `turns` as A.
pub(crate) fn stages(
    specs: &[&str],
    mut unmet: BTreeSet<[usize; 2]>,
    turns: usize,
    conditions: &Conditions,
) -> Vec<Stage> {
    let mut stages = Vec::new();
    for number in 0.. {
        let mut conditions = conditions.clone();
        if number > 0 {
            conditions.folder = conditions.folder.map(|folder| folder.join(format!("added-{number}")));
        }
        let kept = conditions.folder.as_deref().and_then(folder::lineup_in);
        // Stored games stay as they were dealt, whatever the format is now.
        conditions.gauntlet = kept.as_ref().map_or(conditions.gauntlet, |kept| kept.gauntlet);
        if number > 0 && !conditions.gauntlet {
            // With deals in common, the results of two stages would not be independent.
            conditions.seed = mix(conditions.seed ^ mix(number));
        }
        let claimed = kept.as_ref().and_then(|kept| claim(kept, specs, &mut unmet, turns));
        match (kept, claimed) {
            (Some(kept), Some(agents)) => stages.push(Stage { agents, pairings: kept.pairings, conditions }),
            // An addition that is no longer wanted stays as it is. The folder itself refuses another first stage.
            (Some(_), None) if number > 0 => {}
            _ => {
                let meetings = std::mem::take(&mut unmet).into_iter();
                let pairings = meetings.flat_map(|[a, b]| [[a, b], [b, a]].into_iter().take(turns)).collect();
                stages.push(Stage { agents: (0..specs.len()).collect(), pairings, conditions });
            }
        }
        if unmet.is_empty() {
            break;
        }
    }
    stages
}

/// If all of a kept lineup's players are entered and all its meetings are `unmet`, takes the meetings from there
/// and returns the players' places.
fn claim(
    kept: &Lineup,
    specs: &[&str],
    unmet: &mut BTreeSet<[usize; 2]>,
    turns: usize,
) -> Option<Vec<usize>> {
    let mut agents = Vec::new();
    for spec in &kept.agents {
        agents.push((0..specs.len()).find(|place| specs[*place] == spec && !agents.contains(place))?);
    }
    let meeting = |&[a, b]: &[usize; 2]| {
        let (a, b) = (*agents.get(a)?, *agents.get(b)?);
        Some([a.min(b), a.max(b)])
    };
    let met: BTreeSet<_> = kept.pairings.iter().map(meeting).collect::<Option<_>>()?;
    (met.is_subset(unmet) && kept.pairings.len() == turns * met.len()).then(|| {
        unmet.retain(|meeting| !met.contains(meeting));
        agents
    })
}
