//! Training a net.

use std::path::{Path, PathBuf};

use parlour_agents::{Roster, player, read_net};
use parlour_core::{Error, Player, Result};
use parlour_jobs::{Context, Task};
use parlour_records::Reader;
use parlour_report::Cell;
use parlour_selfplay::{
    EARLIER_SELF, Length, Plan, Run, START, SelfPlay, Settings, Trainer, settings_in, train,
};
use serde_json::{Map, Value, json};

use crate::game_job::GameJob;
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
}

impl Job for TrainSpec {
    type Result = Saved<Run>;
    const NAME: &str = "train";
    const STEP: StepRole = StepRole {
        player_file: Some("latest.safetensors"),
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
        let (game, plan) = (game.clone(), self.plan(game, context)?);
        let [mut files, mut local_files] = Player::all_files(&plan.opponents);
        files.extend(self.config.iter().chain(&self.from).cloned());
        local_files.extend(plan.oracle.as_ref().map(|_| plan.settings.tables.as_str().into()));
        let from = format!("--from {}", self.from.clone().unwrap_or_default().display());
        let (rules, settings) = (game.clone(), plan.settings.clone());
        let untrained = move || {
            let selfplay = SelfPlay::new(&rules, settings.clone(), 0);
            Trainer::new(&selfplay, None).net(&selfplay).to_bytes()
        };
        let prepared = Prepared::new([files, local_files], move |context| {
            let named = |error: Error| if error.key() == Some(START) { error.at(from) } else { error };
            Ok(Saved {
                result: train(&game, &plan, context).map_err(named)?,
                report: Some(plan.folder.join("report.html")),
            })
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
            (Some(seconds), None) if seconds > 0.0 && seconds <= MAX_SECONDS => Ok(Length::Seconds(seconds)),
            (Some(seconds), None) => {
                Err(Error::usage(format!("seconds must be above 0 and at most {MAX_SECONDS}, not {seconds}"))
                    .about("seconds"))
            }
            (None, Some(0)) => Err(Error::usage("games must be at least 1").about("games")),
            (None, Some(games)) => Ok(Length::Games(games)),
            _ => Err(Error::usage("give either seconds or games")),
        }
    }

    /// What the spec asks for. Whatever it leaves out is as the run in the folder has it, or else the default.
    fn plan<G: Roster>(&self, game: &G, context: &Context) -> Result<Plan<G>> {
        let mut plan = Plan::new(game, &self.out, self.length()?);
        plan.tensorboard = self.tensorboard;
        plan.settings.opponents = game.opponents().iter().map(|&name| name.into()).collect();
        if let Some(path) = &self.from {
            start_from(path, game, &mut plan, context).map_err(|error| error.about("from"))?;
        }
        if let Some((seed, settings)) = settings_in(game, &self.out)? {
            (plan.seed, plan.settings) = (seed, settings);
        }
        plan.seed = self.seed.unwrap_or(plan.seed);
        if let Some(path) = &self.config {
            apply_config(&mut plan.settings, path, context).map_err(|error| error.about("config"))?;
        }
        for (name, value) in &self.settings {
            plan.settings.set(name, value).map_err(|error| error.about(&format!("settings.{name}")))?;
        }
        let opponents = plan.settings.opponents.iter().map(|name| player(game, name, context));
        plan.opponents =
            opponents.collect::<Result<_>>().map_err(|error| error.about("settings.opponents"))?;
        let SelfPlay { oracle, depth_search, .. } = SelfPlay::for_game(game, plan.settings.clone(), 0)?;
        (plan.oracle, plan.depth_search, plan.situations) = (oracle, depth_search, game.situations());
        plan.check(game).map(|()| plan)
    }
}

fn start_from<G: Roster>(path: &Path, game: &G, plan: &mut Plan<G>, context: &Context) -> Result<()> {
    let name = path.to_string_lossy().to_lowercase();
    if [".pdn", ".jsonl", ".gz"].iter().any(|ending| name.ends_with(ending)) {
        plan.records = Some(path.to_owned());
        return if context.files.contains_key(path) { Ok(()) } else { Reader::open(path).map(drop) };
    }
    let (net, settings) = (plan.start.insert(read_net(game, path, context)?), &mut plan.settings);
    (settings.hidden, settings.layers, settings.head) = (net.shape().hidden, net.layers(), net.shape().head);
    settings.phases = net.phases().lists();
    Ok(())
}

/// Sets what the TOML file at `path` gives. A mistake is reported with its line.
fn apply_config(settings: &mut Settings, path: &Path, context: &Context) -> Result<()> {
    let (written, known) =
        (parlour_storage::decoding::decode(&context.read(path, MAX_CONFIG)?), settings.to_map());
    let placed = |error: Error, line: usize| error.at(format_args!("{}, line {line}", path.display()));
    let parsed = toml_file::parse(&written, |key| known.contains_key(key));
    let (table, _) = parsed.map_err(|mistake| placed(mistake.error, mistake.line))?;
    table.iter().try_for_each(|(name, node)| {
        settings.set(name, &node.value()).map_err(|error| placed(error, node.line))
    })
}

impl Present for Saved<Run> {
    fn output(&self) -> Output {
        let out = self.report.as_deref().and_then(Path::parent).unwrap_or(".".as_ref());
        let scores = self.last_measurements().map(|measured| {
            let mut row = json!({ "opponent": measured.opponent, "games": measured.games, "score": measured.score, "score_ci": measured.score_ci });
            if let Some(points) = measured.points {
                (row["points"], row["points_ci"]) = (json!(points.value), json!(points.interval));
            }
            row
        });
        let json = json!({
            "game": self.net.origin.game,
            "out": out.to_string_lossy(),
            "seed": self.net.origin.seed,
            "games": self.totals.games,
            "sims": self.totals.sims,
            "samples": self.totals.samples,
            "seconds": self.totals.seconds,
            "cpu_seconds": self.totals.cpu_seconds,
            "scores": scores.collect::<Value>(),
            "elo": self.elo().map(|elo| elo.value),
            "elo_ci": self.elo().and_then(|elo| elo.interval),
        });
        // A run's earlier self differs from run to run, so scores against it cannot be compared.
        let last = self.last_measurements().filter(|measured| measured.opponent != EARLIER_SELF).last();
        let main =
            last.map(|last| (format!("Score against {}", last.opponent), (last.score, last.score_ci).into()));
        let columns =
            [("Games", Cell::count(self.totals.games)), ("Seconds", Cell::number(self.totals.seconds, 1))];
        let points = last.and_then(|last| last.points).map(|points| ("Points", Cell::number(points, 2)));
        let mut output =
            Output::of(json, vec![self.section()]).compared_by(main, columns.into_iter().chain(points));
        output.text += &format!("\nWeights: {}", out.join("latest.safetensors").display());
        self.pointing_to_report(output)
    }
}
