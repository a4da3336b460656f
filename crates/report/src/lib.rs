//! Results as plain data, shown as terminal text, CSV, SVG and one self-contained page.
//!
//! ```
//! use parlour_report::{Axis, Cell, Lines, Report, Section, Table};
//!
//! let mut table = Table::new("Scores", ["Agent", "Games", "Score"]);
//! table.row(["mcts".into(), Cell::count(2000), Cell::percent((0.62, [0.6, 0.64]))]);
//! let curve = Lines::new("Learning", Axis::number("Games"), Axis::percent("Score"))
//!     .series("against greedy", [(0.0, (0.4, [0.35, 0.45])), (500.0, (0.62, [0.6, 0.64]))])
//!     .reference(0.5, "even");
//! let section = Section::new("A match").figure("Score", "62.0%").table(table).plot(curve);
//! assert!(section.to_string().contains("62.0% [60.0%, 64.0%]"));
//!
//! let folder = tempfile::tempdir().unwrap();
//! let report = Report { title: "A study", seed: 1, settings: "games = 2000", sections: &[section] };
//! report.write(folder.path())?; // report.html, scores.csv, learning.svg and learning.csv
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod cell;
mod estimate;
mod figure;
pub mod metrics;
pub mod older;
mod page;
mod plot;
pub mod pool;
mod qualification;
mod section;
mod table;
mod text;

pub use cell::Cell;
pub use estimate::{Estimate, NORMAL_95, student_95};
pub use figure::Figure;
pub use page::{Report, inline_html};
pub use plot::{Axis, Categories, HeatMap, Lines, Plot, Series};
pub use qualification::{Qualification, Qualifications};
pub use section::{Block, Section};
pub use table::Table;
