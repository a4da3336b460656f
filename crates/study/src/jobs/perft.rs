//! Counting move sequences, to test a move generator.

use parlour_agents::Roster;
use parlour_core::{Error, Result, text};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use rayon::prelude::*;
use serde_json::json;

use crate::game_job::GameJob;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

const MAX_DEPTH: u32 = 100;

/// Count the move sequences of a given length
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PerftSpec {
    /// The game: draughts or draughts:rules=household, or dominoes with a deal as its position
    pub game: String,
    /// The length of the sequences, in plies
    #[arg(long, value_name = "N")]
    pub depth: u32,
    /// Where to start: a FEN, or the hands of a deal with / between them
    #[arg(long, value_name = "FEN")]
    pub position: Option<String>,
    /// Moves to play first, with spaces between them
    #[arg(long, default_value = "", hide_default_value = true)]
    #[serde(default)]
    pub moves: String,
}

/// The number of move sequences of one length.
#[non_exhaustive]
pub struct PerftResult {
    /// Their length, in plies.
    pub depth: u32,
    /// Their number.
    pub nodes: u64,
}

impl Job for PerftSpec {
    type Result = PerftResult;
    const NAME: &str = "perft";

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Self::Result>> {
        games.game(&self.game)?.prepare(self, context)
    }
}

impl GameJob for PerftSpec {
    type Part = Prepared<PerftResult>;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Self::Part> {
        let (game, depth) = (game.clone(), self.depth);
        if depth > MAX_DEPTH {
            return Err(Error::usage(format!("--depth must be from 0 to {MAX_DEPTH}, not {depth}")));
        }
        let mut state = game.read_position(self.position.as_deref(), context)?;
        game.play_written(&mut state, &self.moves)?;
        Ok(Prepared::reading(Sources::default(), move |context| {
            Ok(PerftResult { depth, nodes: count(&game, &state, depth, context)? })
        }))
    }
}

fn count<G: Roster>(game: &G, state: &G::State, depth: u32, context: &Context) -> Result<u64> {
    // Subtrees this deep take milliseconds, so they are the units of parallel work and of stopping.
    const SHALLOW: u32 = 8;
    context.check_stop()?;
    if depth <= SHALLOW
        && let Some(nodes) = game.own_perft(state, depth)
    {
        return Ok(nodes);
    }
    if depth == 0 {
        return Ok(1);
    }
    let is_over = match game.own_perft(state, 1) {
        Some(moves) => moves == 0,
        None => game.outcome(state).is_some(),
    };
    if is_over {
        return Ok(0);
    }
    let mut moves = Vec::new();
    game.legal_moves(state, &mut moves);
    let below = |&chosen: &G::Move| {
        let mut next = state.clone();
        game.play(&mut next, chosen);
        count(game, &next, depth - 1, context)
    };
    if depth > SHALLOW { moves.par_iter().map(below).sum() } else { moves.iter().map(below).sum() }
}

impl Present for PerftResult {
    fn output(&self) -> Output {
        let Self { depth, nodes } = *self;
        Output::new(
            json!({ "depth": depth, "nodes": nodes }),
            format!("{} sequences of {depth} plies", text::thousands(nodes)),
        )
    }
}
