//! The jobs of parlour as a library. The command line, experiment files, Python and the page all make a job's spec
//! and run it here. A spec's fields are the command's flags, and the keys of an experiment's step.
//!
//! ```
//! use parlour_study::{Job, MatchSpec, Registry};
//!
//! let mut spec = MatchSpec::default();
//! spec.game = "dominoes".into();
//! spec.a = "greedy".into();
//! spec.b = "random".into();
//! spec.games = 2000;
//! let result = spec.run(&Registry::default(), &Default::default())?;
//! assert!(result.score().estimate.low() > 0.5);
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod calls;
mod commands;
mod differences;
mod experiment;
mod game_job;
mod games;
mod grouping;
mod job;
mod jobs;
mod output;
mod prepared;
mod registry;
mod toml_file;

pub use calls::{Call, MAX_THREADS, serve_task};
pub use commands::Command;
pub use experiment::{ExperimentResult, ExperimentSpec};
pub use job::{Job, StepRole};
pub use jobs::*;
pub use output::{Output, Present, Saved};
pub use parlour_eval::Judgement;
pub use parlour_odds::{Advice, Prospect};
pub use prepared::Prepared;
pub use registry::{NamedGame, Registry};
