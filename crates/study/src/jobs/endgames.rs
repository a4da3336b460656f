//! Building, probing and grading by the endgame tables of draughts.

use std::path::{Path, PathBuf};

use parlour_agents::{Roster, player};
use parlour_core::draughts::{Draughts, Move, Position, State};
use parlour_core::text::thousands;
use parlour_core::{Error, Game, Result, Verdict};
use parlour_endgames::{Grade, MAX_VERDICT_PIECES, Marks, Summary, Tables, Value};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_report::{Cell, Estimate, Figure, Qualification, Qualifications, Section, Table};
use serde_json::{Map, json};

use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

const MAX_POSITIONS: u64 = 1_000_000_000;
/// Tables of verdicts alone cannot tell whether a win comes before the draw rules end the game.
const UNLESS_DRAWN: &str = "a win of six pieces may be too slow for the draw rules";

/// Solve every position with up to N pieces; tables already in the folder are kept
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BuildTablesSpec {
    /// The maximum number of pieces, counting both sides: 2 to 6
    #[arg(long, value_name = "N")]
    pub pieces: u32,
    /// The folder for the tables
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
}

/// What the tables in a folder hold.
pub struct TablesResult {
    summaries: Vec<Summary>,
    folder: PathBuf,
}

impl Job for BuildTablesSpec {
    type Result = TablesResult;
    const NAME: &str = "endgames build";

    fn prepare(&self, _games: &Registry, _context: &Context) -> Result<Prepared<TablesResult>> {
        let Self { pieces, out } = self.clone();
        Ok(Prepared::reading(Sources::default(), move |context| {
            Ok(TablesResult { summaries: Tables::build(&out, pieces, context)?.summaries(), folder: out })
        }))
    }
}

impl Present for TablesResult {
    fn output(&self) -> Output {
        let mut table = Table::new(
            "With Black to move",
            ["Pieces", "Positions", "Wins", "Draws", "Losses", "Longest win in plies", "From"],
        );
        let mut rows = Vec::new();
        for &Summary { pieces, positions, counts, longest_win, hardest, .. } in &self.summaries {
            let (longest_win, hardest) = hardest.map(|position| (longest_win, position.to_string())).unzip();
            let numbers = [pieces.into(), positions, counts[0], counts[1], counts[2]].map(Cell::count);
            let longest = longest_win.map_or("".into(), |plies| Cell::count(plies.into()));
            table.row(numbers.into_iter().chain([longest, hardest.as_deref().unwrap_or_default().into()]));
            rows.push(json!({
                "pieces": pieces, "positions": positions, "counts": counts, "longest_win": longest_win, "hardest": hardest,
            }));
        }
        let positions: u64 = self.summaries.iter().map(|summary| summary.positions).sum();
        let section =
            Section::new(format!("{} positions are in {}", thousands(positions), self.folder.display()));
        Output::of(
            json!({ "positions": positions, "tables": rows, "out": self.folder.to_string_lossy() }),
            vec![section.table(table)],
        )
    }
}

/// Give the result of a position for the side to move, and of each of its moves
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ProbeSpec {
    /// The position, such as B:WK32:BK1,K5
    pub fen: String,
    /// A folder made by `endgames build`
    #[arg(long, value_name = "DIR")]
    pub tables: PathBuf,
}

/// What the tables say of a position.
#[non_exhaustive]
pub struct ProbeResult {
    /// Its result for the side to move.
    pub value: Value,
    /// The result of each move.
    pub moves: Vec<(Move, Value)>,
    /// For each move, the best play from it on: to the end of a won or lost game, and a few plies of a drawn one.
    /// It is the move alone where the tables have only the verdict.
    pub lines: Vec<Vec<Move>>,
    position: Position,
}

impl Job for ProbeSpec {
    type Result = ProbeResult;
    const NAME: &str = "endgames probe";

    fn prepare(&self, _games: &Registry, context: &Context) -> Result<Prepared<ProbeResult>> {
        let position = *Draughts::English.read_position(Some(&self.fen), context)?.position();
        let (pieces, folder) = (position.piece_count(), self.tables.clone());
        if pieces > MAX_VERDICT_PIECES {
            return Err(Error::usage(format!(
                "the position has {pieces} pieces, and tables go up to {MAX_VERDICT_PIECES}"
            )));
        }
        Ok(Prepared::reading(Sources::default().and_local_files([&folder]), move |_| {
            let tables = Tables::open(&folder, pieces)?;
            let found = tables.probe(&position).zip(tables.moves(&position));
            let (value, moves) = found.ok_or_else(|| too_small(&tables, &folder, pieces))?;
            let lines =
                moves.iter().map(|&(first, value)| best_line(&tables, position, first, value)).collect();
            Ok(ProbeResult { value, moves, lines, position })
        }))
    }
}

fn best_line(tables: &Tables, position: Position, first: Move, value: Value) -> Vec<Move> {
    const DRAWN_PLIES: u16 = 8;
    let next = |&(before, chosen): &(Position, Move)| {
        let after = before.after(chosen);
        Some((after, tables.moves(&after)?.first()?.0))
    };
    // With only a verdict, a line of moves that keep it might lead nowhere.
    let plies = value.plies.unwrap_or(if value.verdict == Verdict::Draw { DRAWN_PLIES } else { 1 }).into();
    std::iter::successors(Some((position, first)), next).take(plies).map(|(_, chosen)| chosen).collect()
}

impl ProbeResult {
    /// What the draw rules, which the tables do not count, may change.
    fn qualifications(&self) -> Qualifications {
        let is_cut_short = |line: &Vec<Move>| {
            let (game, mut state) = (Draughts::English, State::new(self.position));
            line.iter().any(|&chosen| {
                let is_over = game.outcome(&state).is_some();
                game.play(&mut state, chosen);
                is_over
            })
        };
        let decided =
            self.moves.iter().zip(&self.lines).filter(|((_, value), _)| value.verdict != Verdict::Draw);
        let mut found = Qualifications::default();
        for ((_, value), line) in decided {
            if value.plies.is_none() {
                found.add(Qualification::Other(UNLESS_DRAWN.into()));
            } else if is_cut_short(line) {
                let words =
                    "the quickest line has too many quiet plies, so the win takes longer than it says";
                found.add(Qualification::Other(words.into()));
            }
        }
        found
    }
}

impl Present for ProbeResult {
    fn output(&self) -> Output {
        let qualifications = self.qualifications();
        let mut text =
            qualifications.after(&format!("{} to move: {}", self.position.turn(), in_words(self.value)));
        let mut rows = Vec::new();
        for ((ply, value), line) in self.moves.iter().zip(&self.lines) {
            let line: Vec<_> = line.iter().map(ToString::to_string).collect();
            text += &format!("\n  {:<12}{:<20}{}", ply.to_string(), in_words(*value), line.join(" "));
            rows.push(json!({ "move": ply.to_string(), "result": value.verdict, "plies": value.plies, "line": line }));
        }
        let json = json!({ "result": self.value.verdict, "plies": self.value.plies, "moves": rows });
        let mut output = Output::new(json, text);
        output.qualify(&qualifications);
        output
    }
}

fn in_words(value: Value) -> String {
    let result = if value.verdict == Verdict::Win { "win" } else { "loss" };
    match value.plies {
        None if value.verdict == Verdict::Draw => "draw".into(),
        None => result.into(),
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

/// Measure how often an agent's values and moves agree with the tables
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GradeSpec {
    /// The agent to grade [default: net:sims=0]
    #[arg(long)]
    pub agent: Option<String>,
    /// A folder made by `endgames build`
    #[arg(long, value_name = "DIR")]
    pub tables: PathBuf,
    /// The maximum number of pieces [default: all that the tables have]
    #[arg(long, value_name = "N")]
    pub pieces: Option<u32>,
    /// How many random positions to test for each number of pieces [default: 10000]
    #[arg(long, value_name = "N")]
    pub positions: Option<u64>,
    /// How many won positions it plays out against the longest defence, for each number of pieces [default: 100]
    #[arg(long, value_name = "N")]
    pub endings: Option<u64>,
    /// The seed of the positions and of the agent
    #[arg(long, default_value_t = 0)]
    #[serde(default)]
    pub seed: u64,
}

/// How often an agent agreed with the tables.
pub struct GradeResult {
    agent: String,
    positions: u64,
    qualifications: Qualifications,
    rows: Vec<GradeRow>,
}

struct GradeRow {
    pieces: u32,
    grade: Grade,
    finished: Marks,
}

impl Job for GradeSpec {
    type Result = GradeResult;
    const NAME: &str = "endgames grade";

    fn prepare(&self, _games: &Registry, context: &Context) -> Result<Prepared<GradeResult>> {
        let (positions, endings, seed) =
            (self.positions.unwrap_or(10_000), self.endings.unwrap_or(100), self.seed);
        if positions == 0
            || positions.max(endings) > MAX_POSITIONS
            || self.pieces.is_some_and(|pieces| !(2..=MAX_VERDICT_PIECES).contains(&pieces))
        {
            let most = thousands(MAX_POSITIONS);
            return Err(Error::usage(format!(
                "pieces must be from 2 to {MAX_VERDICT_PIECES}, positions from 1 to {most}, and endings at most that"
            )));
        }
        let player = player(&Draughts::English, self.agent.as_deref().unwrap_or("net:sims=0"), context)?;
        let tables = Tables::open(&self.tables, self.pieces.unwrap_or(MAX_VERDICT_PIECES))?;
        if let Some(pieces) = self.pieces.filter(|&pieces| pieces > tables.pieces()) {
            return Err(too_small(&tables, &self.tables, pieces));
        }
        let sources = Sources::of(&Draughts::English, [&player]);
        Ok(Prepared::reading(sources.and_local_files([&self.tables]), move |context| {
            let row = |pieces| {
                let grade = tables.grade(&player, pieces, positions, seed, context)?;
                let right = tables.finished(&player, pieces, endings, seed, context)?;
                Ok(GradeRow { pieces, grade, finished: Marks { right, asked: endings } })
            };
            Ok(GradeResult {
                agent: player.name().into(),
                positions,
                qualifications: Qualifications::of_players(&Draughts::English, [&player]),
                rows: (2..=tables.pieces()).map(row).collect::<Result<_>>()?,
            })
        }))
    }
}

impl Present for GradeResult {
    fn output(&self) -> Output {
        let columns = [
            "Pieces",
            "Positions",
            "Right value",
            "Right move",
            "Critical",
            "Right move there",
            "Wins finished",
        ];
        let mut table = Table::new("In a critical position, some move spoils the result", columns);
        let mut rows = Vec::new();
        for &GradeRow { pieces, grade, finished } in &self.rows {
            let mut qualifications = self.qualifications.clone();
            qualifications
                .extend((pieces == MAX_VERDICT_PIECES).then(|| Qualification::Other(UNLESS_DRAWN.into())));
            let mut row = Map::new();
            row.insert("pieces".into(), json!(pieces));
            row.insert("positions".into(), json!(self.positions));
            row.insert("critical".into(), json!(grade.critical_moves.asked));
            row.insert("endings".into(), json!(finished.asked));
            let mut share = |key: &str, Marks { right, asked }| {
                let estimate =
                    (asked > 0).then(|| Estimate::share(right as f64 / asked as f64, asked as f64));
                row.insert(key.into(), json!(estimate.map(|share| share.value)));
                row.insert(format!("{key}_ci"), json!(estimate.and_then(|share| share.interval)));
                Cell::percent(Figure::new(estimate.unwrap_or(f64::NAN.into()), &qualifications))
            };
            table.row([
                Cell::count(pieces.into()),
                Cell::count(self.positions),
                share("value", grade.values),
                share("move", grade.moves),
                Cell::count(grade.critical_moves.asked),
                share("critical_move", grade.critical_moves),
                share("finished", finished),
            ]);
            qualifications.insert_into(&mut row);
            rows.push(row);
        }
        let section = Section::new(format!("{} against the endgame tables", self.agent)).table(table);
        Output::of(json!({ "agent": self.agent, "rows": rows }), vec![section])
    }
}
