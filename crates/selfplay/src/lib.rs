//! Self-play training for any game.
//!
//! A run goes in rounds. While one round's games are played, the learner works on the rounds before it. Every
//! random number derives from the seed and a game's or a step's number, so the weights do not depend on the
//! threads, the machines or the interruptions that the run met.
//!
//! ```
//! use parlour_core::dominoes::Dominoes;
//! use parlour_jobs::Context;
//! use parlour_selfplay::{Length, Plan, SelfPlay, Settings, train};
//!
//! let (game, folder) = (Dominoes::default(), tempfile::tempdir().unwrap());
//! let selfplay = SelfPlay::new(&game, Settings::generic(&game), 0);
//! let run = train(&Plan::new(selfplay, folder.path(), Length::Games(200)), &Context::default())?;
//! assert_eq!(run.totals.games, 200);
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod buffer;
mod checkpoint;
mod choices;
mod defaults;
mod depth_teacher;
mod episode;
mod export;
mod folder;
mod growth;
mod imitate;
mod ladder;
mod measure;
mod older;
mod plan;
mod remote;
mod rollouts;
mod round;
mod run;
mod settings;
mod summary;
mod tensorboard;
mod trainer;

pub use episode::{SelfPlay, Source};
pub use export::{Exported, Guide};
pub use folder::{LATEST, START, settings_in};
pub use imitate::{Example, imitate};
pub use measure::Measurement;
pub use plan::{Length, Plan, Start};
pub use round::{RoundResult, serve};
pub use run::train;
pub use settings::{Settings, Teacher};
pub use summary::Run;
pub use trainer::{Totals, Trainer};
