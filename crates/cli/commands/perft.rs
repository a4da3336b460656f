//! `parlour perft`.

use parlour_core::draughts::{Draughts, Position, State};
use parlour_core::{AnyGame, Context, Error, Game, Result, text};
use rayon::prelude::*;
use serde_json::json;

use crate::Output;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    /// The game: draughts or draughts:rules=household, or dominoes with a deal as its position
    game: String,
    /// The length of the sequences, in plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    depth: u32,
    /// Where to start: a FEN, or the hands of a deal with / between them
    #[arg(long, value_name = "FEN")]
    position: Option<String>,
    /// Moves to play first, with spaces between them
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
}

/// Subtrees this deep take milliseconds, so they are the units of parallel work and of stopping.
const SHALLOW: u32 = 8;

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    let nodes = match args.game.parse()? {
        AnyGame::Draughts(game) => {
            let mut state = read_position(args.position.as_deref(), context)?;
            game.play_written(&mut state, &args.moves)?;
            count_draughts(game, &state, args.depth, context)?
        }
        AnyGame::Dominoes(game) => {
            let no_deal =
                || Error::usage("perft of dominoes needs a deal as its --position, such as 6-6,6-1/6-2,0-0");
            let mut state = game.read_start(args.position.as_deref().ok_or_else(no_deal)?)?;
            game.play_written(&mut state, &args.moves)?;
            count(&game, &state, args.depth, context)?
        }
    };
    let summary = format!("{} sequences of {} plies", text::thousands(nodes), args.depth);
    Ok(Output::new(json!({ "depth": args.depth, "nodes": nodes }), summary))
}

/// The start of a game of draughts: the usual one, or a typed FEN.
pub(crate) fn read_position(fen: Option<&str>, context: &Context) -> Result<State> {
    let Some(fen) = fen else { return Ok(State::default()) };
    let (position, crowned) = Position::read_fen(fen)?;
    for square in crowned {
        context.warn(&format!("the man on {square} stands on its crowning row, and is read as a king"));
    }
    Ok(State::new(position))
}

fn count_draughts(game: Draughts, state: &State, depth: u32, context: &Context) -> Result<u64> {
    context.check_stop()?;
    if depth <= SHALLOW || game.perft(state, 1) == 0 {
        return Ok(game.perft(state, depth));
    }
    let mut moves = Vec::new();
    game.legal_moves(state, &mut moves);
    moves
        .par_iter()
        .map(|&chosen| count_draughts(game, &after(&game, state, chosen), depth - 1, context))
        .sum()
}

fn count<G: Game>(game: &G, state: &G::State, depth: u32, context: &Context) -> Result<u64> {
    context.check_stop()?;
    match depth {
        0 => Ok(1),
        _ => game
            .moves(state)
            .iter()
            .map(|&chosen| count(game, &after(game, state, chosen), depth - 1, context))
            .sum(),
    }
}

fn after<G: Game>(game: &G, state: &G::State, chosen: G::Move) -> G::State {
    let mut next = state.clone();
    game.play(&mut next, chosen);
    next
}
