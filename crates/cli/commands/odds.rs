//! `parlour odds`.

use std::path::PathBuf;

use parlour_core::{AnyGame, Context, Error, Result};
use parlour_odds::{By, Cast, Inquiry, Question};

use crate::Output;

const CAST: Cast = Cast { dominoes: parlour_agents::player, draughts: parlour_agents::player };

const EXAMPLES: &str = "\
Examples:
  parlour odds dominoes --agent greedy --games 1000000 --by pips
  parlour odds dominoes --agent open --exact --hand 6-6,6-5,6-4,5-5,3-2,1-0,0-0
  parlour odds dominoes:hand=5 --agent greedy --exact --hand 6-6,6-2,5-4,3-3,1-0 --moves \"6-6 pass\"";

#[derive(Clone, Debug, clap::Args, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game, such as dominoes:hand=5
    game: String,
    /// The agent that plays the seat's side
    #[arg(long, value_name = "A")]
    agent: String,
    /// The agent that plays the other seats [default: the same]
    #[arg(long, value_name = "B")]
    against: Option<String>,
    /// Go through every deal
    #[arg(long)]
    #[serde(default)]
    exact: bool,
    /// Play this many sampled games
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The seat whose chances are wanted; 0 leads
    #[arg(long, value_name = "K", default_value_t)]
    #[serde(default)]
    seat: usize,
    /// Its hand as dealt, such as 6-6,6-2,5-4,3-3,1-0
    #[arg(long, value_name = "TILES")]
    hand: Option<String>,
    /// Every move so far, passes included, separated by spaces
    #[arg(long)]
    moves: Option<String>,
    /// Give a row for each count of pips, doubles or suits in its hand
    #[arg(long, value_name = "pips|doubles|suits")]
    by: Option<By>,
    /// Group by all three counts, say how much they predict, and fit a rule of thumb
    #[arg(long)]
    #[serde(default)]
    study: bool,
    /// Write tables, plots and a report here, and keep the solver's work for resuming
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of the sample
    #[arg(long, value_name = "N", default_value_t)]
    #[serde(default)]
    seed: u64,
}

pub(crate) fn check(args: &Args, context: &Context) -> Result<()> {
    prepare(args, context).map(drop)
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    let inquiry = prepare(args, context)?;
    let out = match &args.out {
        None if inquiry.is_long() => Some(default_folder(args)?),
        given => given.clone(),
    };
    let findings = inquiry.answer(out.as_deref(), context)?;
    out.inspect(|out| context.note(&format!("The tables and report.html are in {}", out.display())));
    Ok(Output::of(findings.json(), vec![findings.section()]))
}

pub(crate) fn serve(payload: &[u8], context: &Context) -> Result<Vec<u8>> {
    parlour_odds::serve(payload, CAST, context)
}

fn prepare(args: &Args, context: &Context) -> Result<Inquiry> {
    if args.exact == args.games.is_some() {
        return Err(Error::usage("give either --exact, to go through every deal, or --games N, to sample"));
    }
    let Args { game, agent, against, games, seat, hand, moves, by, study, seed, .. } = args.clone();
    let (against, moves) = (against.unwrap_or_else(|| agent.clone()), moves.unwrap_or_default());
    Question { game, agent, against, seat, hand, moves, games, seed, by, study }.prepare(CAST, context)
}

/// Where minutes of solving are kept when no folder is named, so that an interruption loses little.
fn default_folder(args: &Args) -> Result<PathBuf> {
    let game = args.game.parse::<AnyGame>()?.to_string().replace([':', ',', '='], "-");
    Ok(PathBuf::from(format!("runs/odds-{game}-seat-{}", args.seat)))
}
