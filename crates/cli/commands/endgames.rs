//! `parlour endgames`.

use std::path::{Path, PathBuf};

use parlour_core::draughts::Position;
use parlour_core::text::thousands;
use parlour_core::{Context, Error, Result, Verdict};
use parlour_endgames::{MAX_PIECES, Summary, Tables, Value};
use serde_json::json;

use super::perft::read_position;
use crate::Output;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Clone, Debug, clap::Subcommand)]
enum Action {
    /// Solve every position with up to N pieces; tables that the folder has already are kept
    Build {
        /// The most pieces, of both sides together: 2 to 5
        #[arg(long, value_name = "N")]
        pieces: u32,
        /// The folder for the tables
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Give the result of a position for the side to move, and of each of its moves
    Probe {
        /// The position, such as B:WK32:BK1,K5
        fen: String,
        /// A folder made by `endgames build`
        #[arg(long, value_name = "DIR")]
        tables: PathBuf,
    },
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    match &args.action {
        Action::Build { pieces, out } => Ok(summary(&Tables::build(out, *pieces, context)?.summaries(), out)),
        Action::Probe { fen, tables } => probe(read_position(Some(fen), context)?.position(), tables),
    }
}

fn summary(summaries: &[Summary], out: &Path) -> Output {
    let line = |[pieces, positions, wins, draws, losses, longest, hardest]: [&str; 7]| {
        format!(
            "{pieces:>6}  {positions:>11}  {wins:>10}  {draws:>10}  {losses:>10}  {longest:>11}  {hardest}\n"
        )
    };
    let mut text = line(["Pieces", "Positions", "Wins", "Draws", "Losses", "Longest win", "From"]);
    let mut rows = Vec::new();
    for &Summary { pieces, positions, counts, longest_win, hardest, .. } in summaries {
        let hardest = hardest.map(|position| position.to_string()).unwrap_or_default();
        let [all, wins, draws, losses] = [positions, counts[0], counts[1], counts[2]].map(thousands);
        text += &line([
            &pieces.to_string(),
            &all,
            &wins,
            &draws,
            &losses,
            &format!("{longest_win} plies"),
            &hardest,
        ]);
        rows.push(json!({
            "pieces": pieces, "positions": positions, "counts": counts, "longest_win": longest_win, "hardest": hardest,
        }));
    }
    let positions: u64 = summaries.iter().map(|summary| summary.positions).sum();
    text += &format!("{} positions with Black to move are in {}", thousands(positions), out.display());
    Output::new(json!({ "positions": positions, "tables": rows, "out": out.to_string_lossy() }), text)
}

fn probe(position: &Position, folder: &Path) -> Result<Output> {
    let pieces = position.piece_count();
    if pieces > MAX_PIECES {
        return Err(Error::usage(format!(
            "the position has {pieces} pieces, and tables go up to {MAX_PIECES}"
        )));
    }
    let tables = Tables::open(folder, pieces)?;
    let (value, moves) = tables.probe(position).zip(tables.moves(position)).ok_or_else(|| {
        let (folder, most) = (folder.display(), tables.pieces());
        Error::failure(format!(
            "the position has {pieces} pieces, and the tables in {folder} go up to {most}; \
             add to them with `parlour endgames build --pieces {pieces} --out {folder}`"
        ))
    })?;
    let mut text = format!("{} to move: {}", position.turn(), in_words(value));
    let mut rows = Vec::new();
    for (ply, value) in moves {
        text += &format!("\n  {:<12}{}", ply.to_string(), in_words(value));
        rows.push(json!({ "move": ply.to_string(), "result": value.verdict, "plies": value.plies }));
    }
    Ok(Output::new(json!({ "result": value.verdict, "plies": value.plies, "moves": rows }), text))
}

fn in_words(value: Value) -> String {
    let result = if value.verdict == Verdict::Win { "win" } else { "loss" };
    match value.plies {
        None => "draw".into(),
        Some(0) => format!("{result}; the game is over"),
        Some(1) => format!("{result} in 1 ply"),
        Some(plies) => format!("{result} in {plies} plies"),
    }
}
