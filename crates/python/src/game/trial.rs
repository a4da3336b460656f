//! Random games that try a game's rules before any work starts.
//!
//! Each answer is checked whenever it is given, so these add only what one call cannot show: that the methods are
//! functions of their arguments. `check_rules` could not tell, since nodes remember their first answers.

use std::sync::Arc;

use parlour_core::random::{Rng, below, mix, stream};
use pyo3::prelude::*;

use super::node::{Node, Origin, Stage};
use super::rules::{Answer, Fault, Rules};
use super::seed;

/// Games are played until they have had so many plies in all, which takes a simple game some hundredths of a second.
const PLIES: u64 = 1500;
const FEWEST_GAMES: u64 = 3;
const MOST_GAMES: u64 = 200;

/// What the games showed.
#[derive(Default, IntoPyObject)]
pub(crate) struct Findings {
    /// Of all that the rules answered.
    digest: u64,
    games: u64,
    plies: u64,
    /// The legal moves of all the turns.
    choices: u64,
    /// If a game was for points, the largest payoff or loss of any.
    scale: Option<f64>,
}

/// Tries a `parlour._rules.Rules`, which must have a `scale`.
#[pyfunction]
pub(crate) fn try_rules(rules: &Bound<'_, PyAny>) -> PyResult<Findings> {
    let (py, rules): (_, Rules) = (rules.py(), rules.extract()?);
    let (mut found, mut largest, mut are_points) = (Findings::default(), 0.0_f64, false);
    while found.games < FEWEST_GAMES || found.games < MOST_GAMES && found.plies < PLIES {
        let rng = &mut stream(0, found.games, 0);
        let mut origin = Origin::Deal(seed(rng));
        let payoffs = loop {
            let node = try_state(py, &rules, &origin, rng).map_err(|fault| rules.explain(py, fault, &origin));
            let (node, digest) = node?;
            found.digest = mix(found.digest ^ digest);
            if let Stage::Over(payoffs) = node.stage {
                break payoffs;
            }
            found.plies += 1;
            found.choices += node.places().len() as u64;
            let place = node.places()[below(rng, node.places().len())];
            origin = Origin::Move(node, place);
        };
        found.games += 1;
        are_points |= rules.are_points(&payoffs);
        largest = payoffs.iter().fold(largest, |largest, payoff| largest.max(payoff.abs()));
    }
    Ok(Findings { scale: are_points.then_some(largest), ..found })
}

/// The state that has this `origin`, and a digest of what the rules say of it.
fn try_state(py: Python<'_>, rules: &Rules, origin: &Origin, rng: &mut Rng) -> Answer<(Arc<Node>, u64)> {
    let demand = |holds: bool, cause: &str| if holds { Ok(()) } else { Err(Fault::Broke(cause.into())) };
    let examine = |state: Py<PyAny>, origin: &Origin| {
        let (seat, stage) = rules.examine(state.bind(py), origin)?;
        let node = Node::new(state, origin.clone(), seat, stage);
        digest(py, rules, &node).map(|digest| (node, digest))
    };
    let parent = origin.parent();
    let before = parent.map(|parent| digest(py, rules, parent)).transpose()?;
    let state = rules.reach(py, origin)?;
    demand(!state.is_none(py), "the new state is None; `start` and `play` must return one")?;
    if let Some(parent) = parent {
        let after = examine(parent.state.clone_ref(py), &parent.origin).ok().map(|(_, digest)| digest);
        demand(after == before, "`play` changed the state that it was given; it must return a new one")?;
    }
    let (node, found) = examine(state, origin)?;
    demand(
        examine(rules.reach(py, origin)?, origin)?.1 == found,
        "the same moves led to two different states; chance may act only in `start`, through its `rng`",
    )?;
    if rules.hides_something() && !node.places().is_empty() {
        let sampled = rules.sample(rules.sampler(py, &node, seed(rng))?.bind(py), &node)?;
        demand(digest(py, rules, &sampled)? == found, "`sample` gave a state that has another view")?;
    }
    Ok((node, found))
}

fn digest(py: Python<'_>, rules: &Rules, node: &Node) -> Answer<u64> {
    let words: Vec<_> = match &node.stage {
        Stage::Over(payoffs) => payoffs.map(f64::to_bits).into(),
        Stage::Turn(places) => {
            places.iter().map(|&place| place.into()).chain(rules.encode(py, node)?).collect()
        }
    };
    Ok(words.into_iter().fold(node.seat as u64, |digest, word| mix(mix(digest) ^ word)))
}
