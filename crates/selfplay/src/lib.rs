//! Self-play training for any game.
//!
//! A run goes in rounds. While one round's games are played, the learner works on the rounds before it. Every
//! random number derives from the seed and a game's or a step's number, so the weights do not depend on the
//! threads, the machines or the interruptions that the run met.
//!
//! ```
//! use parlour_core::{Context, dominoes::Dominoes};
//! use parlour_selfplay::{Length, Plan, train};
//!
//! let folder = tempfile::tempdir().unwrap();
//! let run = train(&Dominoes::default(), &Plan::new(folder.path(), Length::Games(200)), &Context::default())?;
//! assert_eq!(run.totals.games, 200);
//! # Ok::<(), parlour_core::Error>(())
//! ```

mod buffer;
mod checkpoint;
mod episode;
mod folder;
mod habits;
mod imitate;
mod measure;
mod remote;
mod rollouts;
mod run;
mod settings;
mod summary;
mod trainer;
mod tutor;

pub use measure::Measurement;
pub use run::{Length, Plan, train};
pub use settings::{Settings, Teacher};
pub use summary::Run;
pub use trainer::Totals;

// For parlour's own crates, and free to change.
#[doc(hidden)]
pub use {
    episode::{Oracle, SelfPlay},
    habits::Habits,
    imitate::{Example, imitate},
    remote::Batch,
    run::settings_in,
    trainer::Trainer,
    tutor::Tutor,
};
