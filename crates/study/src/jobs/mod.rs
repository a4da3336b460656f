//! Each job's spec, work and result, and the one list of them.

pub(crate) mod analyse;
pub(crate) mod annotate;
pub(crate) mod bench;
pub(crate) mod contest;
pub(crate) mod curves;
mod encode;
pub(crate) mod endgames;
mod engine;
pub(crate) mod equilibrium;
pub(crate) mod exploit;
pub(crate) mod matches;
pub(crate) mod odds;
pub(crate) mod perft;
pub(crate) mod rate;
mod recording;
pub(crate) mod replay;
pub(crate) mod samples;
pub(crate) mod stats;
pub(crate) mod teach;
pub(crate) mod tournament;
pub(crate) mod train;
mod vector_env;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::{
    analyse::*, annotate::*, bench::*, curves::*, endgames::*, engine::*, equilibrium::*, exploit::*,
    matches::*, odds::*, perft::*, rate::*, replay::*, samples::*, stats::*, teach::*, tournament::*,
    train::*, vector_env::*,
};
use crate::game_job::GameJob;
use crate::{Job, Present};

/// Every job but `run`, which is made of them. Its command, its step and its Python function follow from its line here and from its spec.
pub(crate) fn list(jobs: &mut impl JobList) {
    jobs.offer_for_each_game::<TrainSpec>(Offer::Step);
    jobs.offer::<CurvesSpec>(Offer::Step);
    jobs.offer::<LogSpec>(Offer::Function);
    jobs.compile_for_each_game::<SamplesSpec>();
    jobs.compile_for_each_game::<encode::Encoding>();
    jobs.compile_for_each_game::<VectorEnvSpec>();
    jobs.compile_for_each_game::<EngineOptions>();
    jobs.offer_for_each_game::<MatchSpec>(Offer::Step);
    jobs.offer::<StatsSpec>(Offer::Command);
    jobs.offer_for_each_game::<TournamentSpec>(Offer::Step);
    jobs.offer::<RateSpec>(Offer::Step);
    jobs.offer::<OddsSpec>(Offer::Step);
    jobs.offer::<ExploitSpec>(Offer::Step);
    jobs.offer::<EquilibriumSpec>(Offer::Step);
    jobs.offer::<TeachSpec>(Offer::Step);
    jobs.offer_for_each_game::<AnalyseSpec>(Offer::Command);
    jobs.offer_for_each_game::<AnnotateSpec>(Offer::Step);
    jobs.offer_for_each_game::<PerftSpec>(Offer::Command);
    jobs.offer::<ReplaySpec>(Offer::Command);
    jobs.offer::<BuildTablesSpec>(Offer::Command);
    jobs.offer::<ProbeSpec>(Offer::Command);
    jobs.offer::<GradeSpec>(Offer::Command);
    jobs.offer::<BenchSpec>(Offer::Command);
}

/// Where users can ask for a job. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// In Python.
    Function,
    /// On the command line.
    Command,
    /// In an experiment file, since it makes a result to report.
    Step,
}

/// A job that can be read from flags or keys, and whose result can be shown.
pub(crate) trait UserJob:
    Job<Result: Present> + clap::Args + Default + Serialize + DeserializeOwned
{
}

impl<J: Job<Result: Present> + clap::Args + Default + Serialize + DeserializeOwned> UserJob for J {}

/// Whatever is built from the [`list`]: the commands, and each game's table of jobs.
pub(crate) trait JobList {
    fn offer<J: UserJob>(&mut self, offer: Offer);

    fn compile_for_each_game<J: GameJob>(&mut self);

    fn offer_for_each_game<J: UserJob + GameJob>(&mut self, offer: Offer) {
        self.offer::<J>(offer);
        self.compile_for_each_game::<J>();
    }
}
