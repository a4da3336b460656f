//! The games that a program knows by name.

use std::sync::Arc;

use parlour_agents::{Roster, player};
use parlour_core::{Batch, Error, Result, Spec, text};
use parlour_eval::{MatchResult, TournamentResult};
use parlour_jobs::{Context, Task};
use parlour_odds::{Findings, Query, Question};
use parlour_selfplay::Run;
use serde_json::{Map, Value};

use crate::jobs::annotate::{AnnotateSpec, Annotator};
use crate::jobs::contest::adjudicator;
use crate::jobs::samples;
use crate::prepared::Prepared;
use crate::{AnalyseResult, AnalyseSpec, MatchSpec, OddsSpec, PerftResult, PerftSpec};
use crate::{SamplesResult, SamplesSpec, Saved, TournamentSpec, TrainSpec};

/// The games that a program knows. The default has draughts and dominoes.
#[derive(Clone)]
pub struct Registry {
    games: Vec<(String, Reader)>,
    /// Names that people try, each with the name that they mean.
    pub(crate) misnomers: &'static [(&'static str, &'static str)],
}

type Reader = Arc<dyn Fn(&Spec) -> Result<Box<dyn GameJobs>> + Send + Sync>;
type QueryMaker<G> = fn(&G, &Question, &Context) -> Result<Query>;

impl Registry {
    /// One with no games.
    pub fn empty() -> Self {
        Self { games: Vec::new(), misnomers: &[] }
    }

    /// Adds a game that has no options, under the name that it displays.
    #[must_use]
    pub fn with<G: Roster>(self, game: G) -> Self {
        self.with_options(&game.to_string(), move |spec| spec.allow(&[]).map(|()| game.clone()))
    }

    /// Adds the game called `name`, which `read` makes from the options that follow the name.
    #[must_use]
    pub fn with_options<G: Roster>(
        self,
        name: &str,
        read: impl Fn(&Spec) -> Result<G> + Send + Sync + 'static,
    ) -> Self {
        self.with_odds(name, read, Query::of_games)
    }

    pub(crate) fn with_odds<G: Roster>(
        mut self,
        name: &str,
        read: impl Fn(&Spec) -> Result<G> + Send + Sync + 'static,
        query: QueryMaker<G>,
    ) -> Self {
        let entry = move |spec: &Spec| Ok(Box::new(Entry { game: read(spec)?, query }) as Box<dyn GameJobs>);
        self.games.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
        self.games.push((name.to_lowercase(), Arc::new(entry)));
        self
    }

    /// The names of its games.
    pub fn names(&self) -> Vec<&str> {
        self.games.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// A request of the engine protocol as a net gets it: a batch of one turn, with its moves in the order of `legal`.
    pub fn encode(&self, request: &Map<String, Value>) -> Result<Batch> {
        let game = request.get("game").and_then(Value::as_str);
        self.game(game.ok_or_else(|| Error::usage("the request needs `game`"))?)?.encode(request)
    }

    pub(crate) fn game(&self, typed: &str) -> Result<Box<dyn GameJobs>> {
        let game = typed.parse().and_then(|spec: Spec| {
            let meant = self.misnomers.iter().find(|(tried, _)| *tried == spec.name());
            match (self.games.iter().find(|(name, _)| name == spec.name()), meant) {
                (Some((_, read)), _) => read(&spec),
                (_, Some((tried, meant))) => {
                    Err(Error::usage(format!("unknown game `{tried}`; did you mean `{meant}`?")))
                }
                _ => Err(text::unknown("game", spec.name(), &self.names())),
            }
        });
        game.map_err(|error| error.about("game"))
    }
}

/// The jobs that serve any game, for one game whose type is no longer known.
pub(crate) trait GameJobs {
    fn train(&self, spec: &TrainSpec, context: &Context) -> Result<Prepared<Saved<Run>>>;
    fn untrained(&self, spec: &TrainSpec, context: &Context) -> Result<Vec<u8>>;
    fn samples(&self, spec: &SamplesSpec, context: &Context) -> Result<Prepared<SamplesResult>>;
    fn play_match(&self, spec: &MatchSpec, context: &Context) -> Result<Prepared<Saved<MatchResult>>>;
    fn tournament(
        &self,
        spec: &TournamentSpec,
        context: &Context,
    ) -> Result<Prepared<Saved<TournamentResult>>>;
    fn odds(&self, spec: &OddsSpec, context: &Context) -> Result<Prepared<Findings>>;
    fn analyse(&self, spec: &AnalyseSpec, context: &Context) -> Result<Prepared<AnalyseResult>>;
    fn perft(&self, spec: &PerftSpec, context: &Context) -> Result<Prepared<PerftResult>>;
    fn annotator(&self, spec: &AnnotateSpec, context: &Context) -> Result<Annotator>;
    fn encode(&self, request: &Map<String, Value>) -> Result<Batch>;
    fn serve(&self, task: &Task, context: &Context) -> Result<Vec<u8>>;
}

struct Entry<G> {
    game: G,
    query: QueryMaker<G>,
}

impl<G: Roster> GameJobs for Entry<G> {
    fn train(&self, spec: &TrainSpec, context: &Context) -> Result<Prepared<Saved<Run>>> {
        spec.prepare_for(&self.game, context)
    }

    fn untrained(&self, spec: &TrainSpec, context: &Context) -> Result<Vec<u8>> {
        spec.untrained(&self.game, context)
    }

    fn samples(&self, spec: &SamplesSpec, context: &Context) -> Result<Prepared<SamplesResult>> {
        spec.prepare_for(&self.game, context)
    }

    fn play_match(&self, spec: &MatchSpec, context: &Context) -> Result<Prepared<Saved<MatchResult>>> {
        spec.prepare_for(&self.game, context)
    }

    fn tournament(
        &self,
        spec: &TournamentSpec,
        context: &Context,
    ) -> Result<Prepared<Saved<TournamentResult>>> {
        spec.prepare_for(&self.game, context)
    }

    fn odds(&self, spec: &OddsSpec, context: &Context) -> Result<Prepared<Findings>> {
        Ok(spec.prepare_for(&self.game, (self.query)(&self.game, &spec.question()?, context)?))
    }

    fn analyse(&self, spec: &AnalyseSpec, context: &Context) -> Result<Prepared<AnalyseResult>> {
        spec.prepare_for(&self.game, context)
    }

    fn perft(&self, spec: &PerftSpec, context: &Context) -> Result<Prepared<PerftResult>> {
        spec.prepare_for(&self.game, context)
    }

    fn annotator(&self, spec: &AnnotateSpec, context: &Context) -> Result<Annotator> {
        spec.annotator(&self.game, context)
    }

    fn encode(&self, request: &Map<String, Value>) -> Result<Batch> {
        samples::encode(&self.game, request)
    }

    fn serve(&self, task: &Task, context: &Context) -> Result<Vec<u8>> {
        let game = &self.game;
        match task.kind.as_str() {
            "train" => parlour_selfplay::serve(game, task, context),
            "match" => parlour_eval::serve(
                game,
                task,
                |name| player(game, name, context),
                |folder| adjudicator(game, folder),
                context,
            ),
            "odds" => Query::serve(task, |question| (self.query)(game, question, context), context),
            other => Err(text::unknown("task", other, &["train", "match", "odds"])),
        }
    }
}
