//! What all jobs have in common.

use parlour_core::Result;
use parlour_eval::{MatchResult, TournamentResult};
use parlour_jobs::{Context, keys};
use parlour_odds::Findings;
use parlour_records::Record;
use parlour_selfplay::Run;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::jobs::{
    analyse, annotate, bench, curves, endgames, equilibrium, exploit, matches, odds, perft, rate, replay,
    samples, stats, tournament, train,
};
use crate::prepared::Prepared;
use crate::{Output, Present, Registry, Saved};

/// The spec of a job. Start from its default, and set its fields.
pub trait Job {
    /// What the job finds.
    type Result: 'static;

    /// Checks the spec, and changes nothing.
    #[doc(hidden)]
    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Self::Result>>;

    /// Checks the spec, and does the job on rayon's threads or the context's cluster.
    fn run(&self, games: &Registry, context: &Context) -> Result<Self::Result> {
        self.prepare(games, context)?.run(context)
    }
}

/// A job whose result is only to be shown.
pub trait AnyJob: Send + Sync {
    /// See [`Job::prepare`].
    fn prepare_output(&self, games: &Registry, context: &Context) -> Result<Prepared<Output>>;
}

impl<J: Job<Result: Present> + Send + Sync> AnyJob for J {
    fn prepare_output(&self, games: &Registry, context: &Context) -> Result<Prepared<Output>> {
        Ok(self.prepare(games, context)?.map(|result| result.output()))
    }
}

macro_rules! jobs {
    ($($spec:ty => $result:ty $(, by $method:ident)?;)*) => {$(
        impl Job for $spec {
            type Result = $result;

            fn prepare(&self, _games: &Registry, context: &Context) -> Result<Prepared<$result>> {
                jobs!(@prepare self, _games, context $(, $method)?)
            }
        }
    )*};
    (@prepare $spec:ident, $games:ident, $context:ident, $method:ident) => {
        $games.game(&$spec.game)?.$method($spec, $context)
    };
    (@prepare $spec:ident, $games:ident, $context:ident) => {
        $spec.check($context)
    };
}

// A job that serves any game is prepared by that game's entry in the registry, and any other by its own `check`.
jobs! {
    train::TrainSpec => Saved<Run>, by train;
    samples::SamplesSpec => samples::SamplesResult, by samples;
    matches::MatchSpec => Saved<MatchResult>, by play_match;
    tournament::TournamentSpec => Saved<TournamentResult>, by tournament;
    odds::OddsSpec => Findings, by odds;
    analyse::AnalyseSpec => analyse::AnalyseResult, by analyse;
    perft::PerftSpec => perft::PerftResult, by perft;
    exploit::ExploitSpec => exploit::ExploitResult;
    equilibrium::EquilibriumSpec => Saved<equilibrium::EquilibriumResult>;
    stats::StatsSpec => stats::StatsResult;
    rate::RateSpec => rate::RateResult;
    replay::ReplaySpec => replay::ReplayResult;
    endgames::BuildTablesSpec => endgames::TablesResult;
    endgames::ProbeSpec => endgames::ProbeResult;
    endgames::GradeSpec => endgames::GradeResult;
    curves::CurvesSpec => Saved<curves::CurvesResult>;
    curves::LogSpec => Saved<curves::CurvesResult>;
    bench::BenchSpec => bench::BenchResult;
}

/// Its games are those that its file names.
impl Job for annotate::AnnotateSpec {
    type Result = annotate::AnnotateResult;

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Self::Result>> {
        self.prepare_with(|game| games.game(game)?.annotator(self, context), context)
    }
}

impl annotate::AnnotateSpec {
    /// What the job would find in `record`, as game `number` of its file.
    #[doc(hidden)]
    pub fn review(
        &self,
        number: u64,
        record: &Record,
        games: &Registry,
        context: &Context,
    ) -> Result<annotate::Judgements> {
        (games.game(&record.game)?.annotator(self, context)?.review)(number, record)
    }
}

/// A job by its name, for those who have keys instead of a type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Command {
    pub name: &'static str,
    pub keys: fn() -> Map<String, Value>,
    read: SpecReader,
}

type SpecReader = fn(&str, Map<String, Value>, &[&str]) -> Result<Box<dyn AnyJob>>;

/// The jobs that make a result to report, and so can be steps of an experiment.
pub(crate) const STEPS: &[Command] = &[
    Command::of::<train::TrainSpec>("train"),
    Command::of::<matches::MatchSpec>("match"),
    Command::of::<tournament::TournamentSpec>("tournament"),
    Command::of::<rate::RateSpec>("rate"),
    Command::of::<odds::OddsSpec>("odds"),
    Command::of::<exploit::ExploitSpec>("exploit"),
    Command::of::<curves::CurvesSpec>("curves"),
    Command::of::<annotate::AnnotateSpec>("annotate"),
    Command::of::<equilibrium::EquilibriumSpec>("equilibrium"),
];

impl Command {
    pub const fn of<J: AnyJob + Default + Serialize + DeserializeOwned + 'static>(
        name: &'static str,
    ) -> Self {
        Self {
            name,
            keys: || keys::of(&J::default()),
            read: |what, keys, known| Ok(Box::new(keys::read::<J>(what, keys, known)?)),
        }
    }

    /// The spec with these `keys`. `other_keys` may also be suggested for one that is unknown.
    pub fn read(&self, keys: Map<String, Value>, other_keys: &[&str]) -> Result<Box<dyn AnyJob>> {
        let own = (self.keys)();
        let known: Vec<_> = own.keys().map(String::as_str).chain(other_keys.iter().copied()).collect();
        (self.read)(&format!("{} key", self.name), keys, &known)
    }
}
