//! Training a net.

use std::path::{Path, PathBuf};

use parlour_agents::{Roster, player, read_weights};
use parlour_core::{Error, Result};
use parlour_jobs::stored::Sources;
use parlour_jobs::{Context, Task};
use parlour_records::{Reader, Unchecked};
use parlour_report::Cell;
use parlour_report::metrics::EARLIER_SELF;
use parlour_selfplay::{
    LATEST, Length, Measurement, Plan, Run, START, SelfPlay, Settings, Start, Trainer, settings_in, train,
};
use serde_json::{Map, Value, json};

use crate::game_job::GameJob;
use crate::output::Headline;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry, Saved, StepRole, toml_file};

const MAX_CONFIG: u64 = 1 << 20;
const MAX_SECONDS: f64 = 1e9;

/// Train a net by self-play, or resume a run
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[command(group = clap::ArgGroup::new("budget").required(true))]
pub struct TrainSpec {
    /// The game, with its options
    pub game: String,
    /// The run's folder. The same command again resumes from its last checkpoint
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Train for this long in all, counting what the run has done already
    #[arg(long, value_name = "N", group = "budget")]
    pub seconds: Option<f64>,
    /// Train for this many games in all, counting what the run has done already. The weights then depend only on the seed and settings
    #[arg(long, value_name = "N", group = "budget")]
    pub games: Option<u64>,
    /// The seed [default: the run's own, or 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// A TOML file of settings, such as `sims = 64`
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Start from a weights file, or first learn from the games in a PDN or JSON Lines file
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// Also write the curves into the run's folder as TensorBoard event files
    #[arg(long)]
    #[serde(default)]
    pub tensorboard: bool,
    /// Settings that override those of `config`.
    #[arg(skip)]
    #[serde(default)]
    pub settings: Map<String, Value>,
    /// Vouch that an opponent which does not repeat its moves is the one that the run was measured against
    #[arg(long)]
    #[serde(default)]
    pub resume: bool,
}

impl Job for TrainSpec {
    type Result = Saved<Run>;
    const NAME: &str = "train";
    const STEP: StepRole = StepRole {
        player_file: Some(LATEST),
        reference_keys: &["from"],
        travels_whole: true,
        ..StepRole::PLAIN
    };
    const TASKS: &[&str] = &["train"];

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Self::Result>> {
        games.game(&self.game)?.prepare(self, context)
    }

    fn serve(task: &Task, games: &Registry, context: &Context) -> Result<Vec<u8>> {
        games.game(&task.game)?.serve::<Self>(task, context)
    }
}

impl GameJob for TrainSpec {
    type Part = Prepared<Saved<Run>>;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Self::Part> {
        let plan = self.plan(game, context)?;
        let sources = Sources::of(game, &plan.opponents)
            .and_files(self.config.iter().chain(&self.from))
            .and_local_files(plan.selfplay.settings.tables());
        let selfplay = plan.selfplay.clone();
        let untrained = move || Trainer::new(&selfplay, None).net(&selfplay).to_bytes();
        let from = format!("--from {}", self.from.clone().unwrap_or_default().display());
        let resume = self.resume;
        let prepared = Prepared::reading(sources, move |context| {
            let named = |error: Error| if error.key() == Some(START) { error.at(from) } else { error };
            let result = train(&plan, &context.resuming(resume)).map_err(named)?;
            Ok(Saved { result, report: Some(plan.folder.join("report.html")) })
        });
        Ok(prepared.with_stand_in(untrained))
    }

    fn serve_for<G: Roster>(game: &G, task: &Task, context: &Context) -> Result<Vec<u8>> {
        parlour_selfplay::serve(game, task, context)
    }
}

impl TrainSpec {
    fn length(&self) -> Result<Length> {
        match (self.seconds, self.games) {
            (Some(seconds), None) => check_seconds(seconds).map(|()| Length::Seconds(seconds)),
            (None, Some(0)) => Err(Error::usage("games must be at least 1").about("games")),
            (None, Some(games)) => Ok(Length::Games(games)),
            _ => Err(Error::usage("give either seconds or games")),
        }
    }

    /// What the spec asks for. Whatever it leaves out is as the run in the folder has it, or else the default.
    fn plan<G: Roster>(&self, game: &G, context: &Context) -> Result<Plan<G>> {
        let length = self.length()?;
        let start = self.from.as_ref().map(|path| read_start(path, game, context)).transpose();
        let start = start.map_err(|error| error.about("from"))?;
        let config = self.config.as_deref().map(|path| Config::read(game, path, context)).transpose();
        let config = config.map_err(|error| error.about("config"))?.unwrap_or_default();
        let (seed, mut settings) = match settings_in(game, &self.out)? {
            Some(stored) => stored,
            None => {
                let named = config.values().chain(self.settings.clone()).collect();
                let defaults = Settings::defaults(game, &named, context)?;
                match &start {
                    Some(Start::Weights { net, .. }) => (0, defaults.following(net)),
                    _ => (0, defaults),
                }
            }
        };
        config.apply(&mut settings, context).map_err(|error| error.about("config"))?;
        for (name, value) in &self.settings {
            settings.set(name, value, context).map_err(|error| error.about(&format!("settings.{name}")))?;
        }
        let opponents: Result<_> =
            settings.opponents.iter().map(|name| player(game, name, context)).collect();
        let mut plan =
            Plan::new(SelfPlay::for_game(game, settings, self.seed.unwrap_or(seed))?, &self.out, length);
        plan.opponents = opponents.map_err(|error| error.about("settings.opponents"))?;
        plan.start = start;
        plan.tensorboard = self.tensorboard;
        plan.check().map(|()| plan)
    }
}

/// Refuses a `--seconds` that is no time to work for.
pub(super) fn check_seconds(seconds: f64) -> Result<()> {
    if seconds > 0.0 && seconds <= MAX_SECONDS {
        return Ok(());
    }
    Err(Error::usage(format!("seconds must be above 0 and at most {MAX_SECONDS}, not {seconds}"))
        .about("seconds"))
}

fn read_start(path: &Path, game: &impl Roster, context: &Context) -> Result<Start> {
    let name = path.to_string_lossy().to_lowercase();
    if [".pdn", ".jsonl", ".gz"].iter().any(|ending| name.ends_with(ending)) {
        if !context.files.contains_key(path) {
            Reader::from_file(path, Unchecked)?;
        }
        return Ok(Start::Records(path.to_owned()));
    }
    Start::from_weights(&read_weights(path, context)?, game).map_err(|error| error.at(path.display()))
}

/// A TOML file of settings.
#[derive(Default)]
struct Config(Vec<ConfigLine>);

struct ConfigLine {
    name: String,
    value: Value,
    /// Where a mistake in it is said to be.
    place: String,
}

impl Config {
    fn read(game: &impl Roster, path: &Path, context: &Context) -> Result<Self> {
        let written = parlour_storage::decoding::decode(&context.read(path, MAX_CONFIG)?);
        let known = Settings::generic(game).to_map();
        let place = |line: usize| format!("{}, line {line}", path.display());
        let parsed = toml_file::parse(&written, |key| known.contains_key(key));
        let document = parsed.map_err(|mistake| mistake.error.at(place(mistake.line)))?;
        let lines = document.keys.iter().map(|(name, node)| ConfigLine {
            name: name.clone(),
            value: node.value(),
            place: place(node.line),
        });
        Ok(Self(lines.collect()))
    }

    fn values(&self) -> impl Iterator<Item = (String, Value)> {
        self.0.iter().map(|line| (line.name.clone(), line.value.clone()))
    }

    fn apply(&self, settings: &mut Settings, context: &Context) -> Result<()> {
        self.0.iter().try_for_each(|ConfigLine { name, value, place }| {
            settings.set(name, value, context).map_err(|error| error.at(place))
        })
    }
}

impl Present for Saved<Run> {
    fn output(&self) -> Output {
        let out = self.report.as_deref().and_then(Path::parent).unwrap_or(".".as_ref());
        let json = json!({
            "game": self.net.origin.game,
            "out": out.to_string_lossy(),
            "seed": self.net.origin.seed,
            "games": self.totals.games,
            "sims": self.totals.sims,
            "samples": self.totals.samples,
            "seconds": self.totals.seconds,
            "cpu_seconds": self.totals.cpu_seconds,
            "scores": self.last_measurements().map(score_json).collect::<Value>(),
            "elo": self.elo().map(|elo| elo.estimate.value),
            "elo_ci": self.elo().and_then(|elo| elo.estimate.interval),
        });
        // A run's earlier self differs from run to run, so scores against it cannot be compared.
        let last = self.last_measurements().filter(|measured| measured.opponent != EARLIER_SELF).last();
        let mut columns = vec![
            ("Games", Cell::count(self.totals.games)),
            ("Seconds", Cell::number(self.totals.seconds, 1)),
        ];
        columns.extend(
            last.and_then(Measurement::points_figure).map(|points| ("Points", Cell::number(points, 2))),
        );
        let mut output = Output::of(json, vec![self.section()]).with_columns(columns);
        if let Some(last) = last {
            output = output.with_headline(Headline::score(
                format!("Score against {}", last.opponent),
                last.score_figure(),
            ));
        }
        output.text += &format!("\nWeights: {}", out.join(LATEST).display());
        self.pointing_to_report(output)
    }
}

fn score_json(measured: &Measurement) -> Value {
    let mut row = Map::new();
    row.insert("opponent".into(), json!(measured.opponent));
    row.insert("games".into(), json!(measured.games));
    measured.score_figure().insert_into(&mut row, "score");
    if let Some(points) = measured.points_figure() {
        points.insert_into(&mut row, "points");
    }
    row.into()
}
