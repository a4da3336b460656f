//! How often an agent agrees with the tables.

use std::path::PathBuf;

use parlour_agents::player;
use parlour_core::draughts::Draughts;
use parlour_core::text::thousands;
use parlour_core::{Error, Result};
use parlour_endgames::{Grade, MAX_VERDICT_PIECES, Marks, Tables};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_report::{Cell, Estimate, Figure, Qualification, Qualifications, Section, Table};
use serde_json::{Map, json};

use super::wording::{UNLESS_DRAWN, too_small};
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

const MAX_POSITIONS: u64 = 1_000_000_000;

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
        let positions = self.positions.unwrap_or(10_000);
        let endings = self.endings.unwrap_or(100);
        let seed = self.seed;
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
            if pieces == MAX_VERDICT_PIECES {
                qualifications.add(Qualification::Other(UNLESS_DRAWN.into()));
            }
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
