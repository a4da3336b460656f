//! Building, probing and grading by the endgame tables of draughts.

mod build;
mod grade;
mod probe;
mod wording;

pub use build::{BuildTablesSpec, TablesResult};
pub use grade::{GradeResult, GradeSpec};
pub use probe::{ProbeResult, ProbeSpec};
