//! What a judge thinks of each move in one position, by `parlour analyse`.

use parlour_core::Result;
use parlour_jobs::Context;
use parlour_study::{AnalyseSpec, Job, Registry};
use serde::{Deserialize, Serialize};

use crate::server::opponents::Opponents;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PositionQuery {
    game: String,
    start: String,
    moves: Vec<String>,
    agent: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Weighing {
    /// The judge's choice first.
    moves: Vec<WeighedMove>,
}

#[derive(Serialize)]
struct WeighedMove {
    value: Option<f32>,
    /// The move, and those that are expected after it.
    line: Vec<String>,
}

pub(super) fn weigh(query: PositionQuery, opponents: &Opponents, context: &Context) -> Result<Weighing> {
    context.check_stop()?;
    let (agent, context) = opponents.judge(query.game.parse()?, query.agent.as_deref(), context)?;
    let mut spec = AnalyseSpec::default();
    spec.game = query.game;
    spec.agent = Some(agent);
    spec.position = Some(query.start);
    spec.moves = query.moves.join(" ");
    let found = spec.run(&Registry::default(), &context)?;
    let moves = found.moves.into_iter().zip(found.lines);
    Ok(Weighing { moves: moves.map(|(opinion, line)| WeighedMove { value: opinion.value, line }).collect() })
}
