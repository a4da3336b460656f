//! `parlour endgames`.

use std::path::{Path, PathBuf};

use parlour_core::draughts::{Draughts, Position};
use parlour_core::text::thousands;
use parlour_core::{Context, Error, Result, Verdict};
use parlour_endgames::{MAX_PIECES, Summary, Tables, Value};
use parlour_report::{Cell, Estimate, Section, Table};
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
    /// Measure how often an agent's values and moves agree with the tables
    Grade(Grading),
}

#[derive(Clone, Debug, clap::Args)]
struct Grading {
    /// The agent to grade
    #[arg(long, default_value = "net:sims=0")]
    agent: String,
    /// A folder made by `endgames build`
    #[arg(long, value_name = "DIR")]
    tables: PathBuf,
    /// The most pieces [default: all that the tables have]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_PIECES)))]
    pieces: Option<u32>,
    /// The random positions for each number of pieces
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    positions: u64,
    /// The won positions, for each number of pieces, that it plays out against the longest defence
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(0..=1_000_000_000))]
    endings: u64,
    /// The seed of the positions and of the agent
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    match &args.action {
        Action::Build { pieces, out } => Ok(summary(&Tables::build(out, *pieces, context)?.summaries(), out)),
        Action::Probe { fen, tables } => probe(read_position(Some(fen), context)?.position(), tables),
        Action::Grade(args) => grade(args, context),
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
    let found = tables.probe(position).zip(tables.moves(position));
    let (value, moves) = found.ok_or_else(|| too_small(&tables, folder, pieces))?;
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

fn too_small(tables: &Tables, folder: &Path, pieces: u32) -> Error {
    let (folder, most) = (folder.display(), tables.pieces());
    Error::failure(format!(
        "this needs {pieces} pieces, and the tables in {folder} go up to {most}; \
         add to them with `parlour endgames build --pieces {pieces} --out {folder}`"
    ))
}

fn grade(args: &Grading, context: &Context) -> Result<Output> {
    let player = parlour_agents::player(&Draughts::English, &args.agent, context)?;
    let tables = Tables::open(&args.tables, args.pieces.unwrap_or(MAX_PIECES))?;
    if let Some(pieces) = args.pieces.filter(|&pieces| pieces > tables.pieces()) {
        return Err(too_small(&tables, &args.tables, pieces));
    }
    let columns =
        ["Pieces", "Positions", "Right value", "Right move", "Critical", "Right move there", "Wins finished"];
    let mut table = Table::new("In a critical position, some move spoils the result", columns);
    let mut rows = Vec::new();
    for pieces in 2..=tables.pieces() {
        let grade = tables.grade(&player, pieces, args.positions, args.seed, context)?;
        let finished = [tables.finished(&player, pieces, args.endings, args.seed, context)?, args.endings];
        let shares = [grade.values, grade.moves, grade.critical_moves, finished].map(share);
        let [value, ply, critical, finished] =
            shares.map(|share| Cell::percent(share.unwrap_or(f64::NAN.into())));
        let [all, spoilable] = [args.positions, grade.critical_moves[1]];
        table.row([
            Cell::count(pieces.into()),
            Cell::count(all),
            value,
            ply,
            Cell::count(spoilable),
            critical,
            finished,
        ]);
        let mut row =
            json!({ "pieces": pieces, "positions": all, "critical": spoilable, "endings": args.endings });
        for (key, share) in ["value", "move", "critical_move", "finished"].into_iter().zip(shares) {
            row[key] = json!(share.map(|share| share.value));
            row[format!("{key}_ci")] = json!(share.and_then(|share| share.interval));
        }
        rows.push(row);
    }
    let section = Section::new(format!("{} against the endgame tables", args.agent)).table(table);
    Ok(Output::of(json!({ "agent": args.agent, "rows": rows }), vec![section]))
}

/// The share of right answers with Wilson's 95% interval, if anything was asked.
fn share([right, asked]: [u64; 2]) -> Option<Estimate> {
    (asked > 0).then(|| Estimate::share(right as f64 / asked as f64, asked as f64))
}
