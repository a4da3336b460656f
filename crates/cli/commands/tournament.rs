//! `parlour tournament`.

use std::path::{Path, PathBuf};

use parlour_agents::{Roster, player};
use parlour_core::files::FolderLock;
use parlour_core::{AnyGame, Context, Error, Player, Result, Spec, with_game};
use parlour_eval::{Conditions, Format, play_tournament};

use super::matches::{complete, write_report};
use crate::Output;

const GROUP: &str = "checkpoints";
/// So many columns of scores fit a terminal.
const WIDEST_CROSS_TABLE: usize = 16;
const DEFAULT_GROUP_SIZE: usize = 8;

#[derive(Clone, Debug, clap::Args, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Args {
    /// The game, such as draughts or dominoes:players=4
    game: String,
    /// The agents. checkpoints:path=DIR,most=8,sims=N enters a training run's checkpoints as nets
    #[arg(required = true, value_name = "AGENT")]
    agents: Vec<String>,
    /// The games between each two agents, rounded up to whole pairs
    #[arg(long, value_name = "N")]
    games: u64,
    /// Play only the first agent, or group of checkpoints, against each of the rest
    #[arg(long)]
    #[serde(default)]
    gauntlet: bool,
    /// A file of FENs, move lists or PDN, or three-move, start or varied [default: varied, unless a deal or the
    /// agents' lots vary the games]
    #[arg(long, value_name = "FILE|three-move")]
    openings: Option<String>,
    /// Keep the games and a report with plots in this folder; the same command goes on from them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of the deals, the openings and the agents
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    seed: u64,
}

pub(crate) fn check(args: &Args, context: &Context) -> Result<()> {
    with_game!(args.game.parse::<AnyGame>()?, game => prepare(&game, args, context).map(drop))
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    with_game!(args.game.parse::<AnyGame>()?, game => play(&game, args, context))
}

fn prepare<G: Roster>(
    game: &G,
    args: &Args,
    context: &Context,
) -> Result<(Vec<Player<G>>, Format, Conditions)> {
    let groups = args.agents.iter().map(|typed| entrants(typed, context)).collect::<Result<Vec<_>>>()?;
    let format =
        if args.gauntlet { Format::Gauntlet(groups.first().map_or(0, Vec::len)) } else { Format::RoundRobin };
    let names = groups.concat();
    format.check(names.len())?;
    let players = names.iter().map(|name| player(game, name, context)).collect::<Result<Vec<_>>>()?;
    let mut conditions = Conditions::new(args.games, args.seed);
    complete(&mut conditions, game, &players, args.openings.as_deref(), args.out.as_deref(), context)?;
    Ok((players, format, conditions))
}

fn play<G: Roster>(game: &G, args: &Args, context: &Context) -> Result<Output> {
    let (players, format, conditions) = prepare(game, args, context)?;
    let _lock = args.out.as_deref().map(FolderLock::acquire).transpose()?;
    let result = play_tournament(game, &players, format, &conditions, context)?;
    let mut output = Output::of(result.json(), vec![result.section()]);
    if players.len() <= WIDEST_CROSS_TABLE {
        output.text += &format!("\n{}", result.cross_table());
    }
    if let Some(folder) = &args.out {
        write_report(folder, "A tournament", &[result.section()], &conditions, &mut output)?;
    }
    Ok(output)
}

/// The agent as typed, or a net for each of a group's checkpoints, evenly spaced from the first to the last.
pub(super) fn entrants(typed: &str, context: &Context) -> Result<Vec<String>> {
    let Some(spec) = typed.parse::<Spec>().ok().filter(|spec| spec.name() == GROUP) else {
        return Ok(vec![typed.to_owned()]);
    };
    let no_path =
        || Error::usage(format!("{GROUP} needs a training run's folder, as in {GROUP}:path=runs/first"));
    let saved = checkpoints(Path::new(spec.text("path").ok_or_else(no_path)?), context)?;
    let count = spec.number("most", 2..=200)?.unwrap_or(DEFAULT_GROUP_SIZE).min(saved.len());
    let is_for_net = |option: &&str| {
        let key = option.split('=').next().unwrap_or_default().trim().to_lowercase();
        !["path", "most", ""].contains(&key.as_str())
    };
    let options = typed.split_once(':').unwrap_or_default().1.split(',').filter(is_for_net);
    let options: String = options.flat_map(|option| [",", option]).collect();
    let chosen = (0..count).map(|place| &saved[place * (saved.len() - 1) / (count - 1).max(1)]);
    Ok(chosen.map(|path| format!("net:path={}{options}", path.display())).collect())
}

/// The weights files of a run, or of its folder of checkpoints, oldest first.
fn checkpoints(run: &Path, context: &Context) -> Result<Vec<PathBuf>> {
    // An experiment holds the checkpoints of its earlier steps in memory.
    let held: Vec<_> = context.files.keys().filter(|path| path.parent() == Some(run)).cloned().collect();
    if !held.is_empty() {
        return Ok(held);
    }
    let folder = Some(run.join(GROUP)).filter(|folder| folder.is_dir()).unwrap_or_else(|| run.to_owned());
    let entries = folder.read_dir().map_err(|cause| Error::file("read the run", run, cause))?;
    let is_weights = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "safetensors");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(is_weights).collect();
    paths.sort();
    match paths.is_empty() {
        true => {
            Err(Error::usage(format!("{} holds no checkpoints; give the --out of `train`", run.display())))
        }
        false => Ok(paths),
    }
}
