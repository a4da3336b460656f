//! Building the tables.

use std::path::PathBuf;

use parlour_core::Result;
use parlour_core::text::thousands;
use parlour_endgames::{Summary, Tables};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_report::{Cell, Section, Table};
use serde_json::json;

use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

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
