//! The jobs of parlour as a library. The command line, experiment files, Python and the page all make a job's spec
//! and run it here. A spec's fields are the command's flags, and the keys of an experiment's step.
//!
//! ```
//! use parlour_study::{Job, MatchSpec, Registry};
//!
//! let mut spec = MatchSpec::default();
//! (spec.game, spec.a, spec.b, spec.games) = ("dominoes".into(), "greedy".into(), "random".into(), 2000);
//! let result = spec.run(&Registry::default(), &Default::default())?;
//! assert!(result.score().low > 0.5);
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod built_in;
mod commands;
mod experiment;
mod job;
mod jobs;
mod output;
mod pool;
mod prepared;
mod registry;
mod toml_file;

pub use experiment::{ExperimentResult, ExperimentSpec};
pub use job::Job;
pub use jobs::analyse::{AnalyseResult, AnalyseSpec};
pub use jobs::annotate::{AnnotateResult, AnnotateSpec};
pub use jobs::bench::{BenchResult, BenchSpec};
pub use jobs::curves::{CurvesResult, CurvesSpec};
pub use jobs::endgames::{BuildTablesSpec, GradeResult, GradeSpec, ProbeResult, ProbeSpec, TablesResult};
pub use jobs::equilibrium::{EquilibriumResult, EquilibriumSpec};
pub use jobs::exploit::{ExploitResult, ExploitSpec};
pub use jobs::matches::MatchSpec;
pub use jobs::odds::OddsSpec;
pub use jobs::perft::{PerftResult, PerftSpec};
pub use jobs::rate::{RateResult, RateSpec};
pub use jobs::replay::{ReplayResult, ReplaySpec};
pub use jobs::stats::{Numbers, StatsResult, StatsSpec};
pub use jobs::tournament::TournamentSpec;
pub use jobs::train::TrainSpec;
pub use output::{Output, Present, Saved};
pub use registry::Registry;

// For parlour's own crates, and free to change.
#[doc(hidden)]
pub use {
    commands::{Call, serve_task},
    job::AnyJob,
    jobs::annotate::{Judgements, annotated},
    jobs::samples::{SamplesResult, SamplesSpec},
    parlour_eval::Judgement,
};
