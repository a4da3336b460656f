//! `parlour train`.

mod settings;
mod start;

use std::path::PathBuf;

use parlour_agents::{Roster, player};
use parlour_core::{AnyGame, Context, Error, Result, with_game};
use parlour_selfplay::{Batch, Length, Plan, Run, SelfPlay, Settings, Trainer, settings_in, train};
use serde_json::{Map, Value, json};

use crate::Output;

const MAX_SECONDS: f64 = 1e9;

#[derive(Clone, Debug, clap::Args, serde::Deserialize)]
#[command(group = clap::ArgGroup::new("budget").required(true))]
#[serde(deny_unknown_fields)]
pub(crate) struct Args {
    /// The game, with its options
    pub game: String,
    /// The run's folder. The same command again goes on from its last checkpoint
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Train for this long, over all sittings
    #[arg(long, value_name = "N", group = "budget")]
    pub seconds: Option<f64>,
    /// Train for this many games, over all sittings. The weights then depend only on the seed and settings
    #[arg(long, value_name = "N", group = "budget")]
    pub games: Option<u64>,
    /// The seed [default: the run's own, or 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// A TOML file of settings, such as `sims = 64`
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Start from a weights file, or from what the games of a PDN or JSON Lines file teach
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// Settings that go before those of `config`.
    #[arg(skip)]
    #[serde(default)]
    pub settings: Map<String, Value>,
}

pub(crate) fn check(args: &Args, context: &Context) -> Result<()> {
    with_game!(args.game.parse::<AnyGame>()?, game => plan(&game, args, context).map(drop))
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    let run = with_game!(args.game.parse::<AnyGame>()?, game => {
        let mut plan = plan(&game, args, context)?;
        start::learn_from_records(&game, args, &mut plan, context)?;
        train(&game, &plan, context)?
    });
    let mut output = Output::of(to_json(&run, args), vec![run.section()]);
    let [weights, report] = ["latest.safetensors", "report.html"].map(|name| args.out.join(name));
    output.text += &format!("\nWeights: {}\nReport:  {}", weights.display(), report.display());
    Ok(output)
}

/// A weights file for the game that has learnt nothing, with which later steps of an experiment can be checked.
pub(crate) fn untrained(args: &Args, context: &Context) -> Result<Vec<u8>> {
    with_game!(args.game.parse::<AnyGame>()?, game => {
        let selfplay = SelfPlay::new(&game, plan(&game, args, context)?.settings, 0);
        Ok(Trainer::new(&selfplay, None).net(&selfplay).to_bytes())
    })
}

pub(crate) fn serve(payload: &[u8], context: &Context) -> Result<Vec<u8>> {
    let batch = Batch::from_bytes(payload)?;
    with_game!(batch.game().parse::<AnyGame>()?, game => play_batch(&game, batch, context))
}

fn play_batch<G: Roster>(game: &G, batch: Batch, context: &Context) -> Result<Vec<u8>> {
    batch.play(game, G::TUTOR, context)
}

fn length(args: &Args) -> Result<Length> {
    match (args.seconds, args.games) {
        (Some(seconds), None) if seconds > 0.0 && seconds <= MAX_SECONDS => Ok(Length::Seconds(seconds)),
        (Some(seconds), None) => {
            Err(Error::usage(format!("seconds must be above 0 and at most {MAX_SECONDS}, not {seconds}")))
        }
        (None, Some(0)) => Err(Error::usage("games must be at least 1")),
        (None, Some(games)) => Ok(Length::Games(games)),
        _ => Err(Error::usage("give either seconds or games")),
    }
}

/// What the call asks for. Whatever it leaves out is as the run in the folder has it, or else the default.
fn plan<G: Roster>(game: &G, args: &Args, context: &Context) -> Result<Plan<G>> {
    let mut plan = Plan::new(&args.out, length(args)?);
    plan.settings.opponents = default_opponents::<G>();
    plan.start = start::weights(game, args, context)?;
    if let Some(shape) = plan.start.as_ref().map(|net| net.shape()) {
        (plan.settings.hidden, plan.settings.head) = (shape.hidden, shape.head);
    }
    if let Some((seed, settings)) = settings_in(game, &args.out)? {
        (plan.seed, plan.settings) = (seed, settings);
    }
    plan.seed = args.seed.unwrap_or(plan.seed);
    if let Some(path) = &args.config {
        settings::apply_file(&mut plan.settings, path, context)?;
    }
    args.settings.iter().try_for_each(|(name, value)| plan.settings.set(name, value))?;
    let Settings { opponents, tables, .. } = &plan.settings;
    plan.opponents = opponents.iter().map(|name| player(game, name, context)).collect::<Result<_>>()?;
    plan.oracle = (!tables.is_empty()).then(|| game.oracle(tables.as_ref())).transpose()?;
    (plan.tutor, plan.habits) = (G::TUTOR, game.habits());
    plan.check(game).map(|()| plan)
}

fn default_opponents<G: Roster>() -> Vec<String> {
    let names = if G::HIDDEN { ["random", "greedy"] } else { ["greedy", "alphabeta:depth=4"] };
    names.map(String::from).into()
}

fn to_json(run: &Run, args: &Args) -> Value {
    let scores = run.last_measurements().map(|measured| {
        json!({ "opponent": measured.opponent, "games": measured.games, "score": measured.score, "score_ci": measured.score_ci })
    });
    json!({
        "game": run.net.origin.game,
        "out": args.out.to_string_lossy(),
        "seed": run.net.origin.seed,
        "games": run.totals.games,
        "sims": run.totals.sims,
        "samples": run.totals.samples,
        "seconds": run.totals.seconds,
        "cpu_seconds": run.totals.cpu_seconds,
        "scores": scores.collect::<Value>(),
    })
}
