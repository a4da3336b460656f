//! `parlour play`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anstream::AutoStream;
use parlour_core::Result;
use parlour_jobs::Context;
use parlour_table::{PlayOptions, Terminal};

use crate::Output;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    /// The game, with any options [default: draughts]
    game: Option<String>,
    /// An opponent: an agent, a level, person or person:name=NAME. Repeat it for more seats [default: net]
    #[arg(long, value_name = "A")]
    against: Vec<String>,
    /// How well the opponent plays: beginner, easy, medium, strong, expert or full [default: strong]
    #[arg(long)]
    level: Option<String>,
    /// Apply the books' laws and their penalties
    #[arg(long)]
    laws: bool,
    /// Your seat in the first game: 0 is Black, or the leader [default: 0]
    #[arg(long, value_name = "K")]
    seat: Option<usize>,
    /// Your name
    #[arg(long)]
    name: Option<String>,
    /// Let an agent take your seat, and watch
    #[arg(long = "as", value_name = "A")]
    substitute: Option<String>,
    /// The length of the series [default: until you quit; 1 through a pipe]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    games: Option<u64>,
    /// End the series when a player's score reaches this [default: 100 with score=points, unless --games is given]
    #[arg(long, value_name = "N")]
    to: Option<u32>,
    /// Where to start: a FEN, or the hands of a deal and any boneyard with / between them
    #[arg(long, value_name = "FEN", conflicts_with_all = ["resume", "expose"])]
    position: Option<String>,
    /// Resume the last game of a record or a PDN file
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Keep the games in a new .jsonl or .pdn file, as they are played
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Allow hints under the laws of dominoes (law 4)
    #[arg(long, requires = "laws")]
    consent: bool,
    /// Turn this many tiles face up in each shuffle (law 3)
    #[arg(long, value_name = "N", default_value_t = 0)]
    expose: usize,
    /// Add a seed to the shuffle: once for each player, yours first (law 5)
    #[arg(long, value_name = "SEED")]
    shuffle: Vec<u64>,
    /// Play on the dark squares, as is usual today
    #[arg(long)]
    dark_squares: bool,
    /// The seed of the deals, the drawing of lots and the agents [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
    #[arg(from_global)]
    json: bool,
}

/// A seed that differs from run to run, short enough to type again. Nobody wants the same deal every evening.
pub(crate) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 11
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    let Args { game, against, level, substitute, name, position, resume, record, shuffle, .. } = args.clone();
    let options = PlayOptions {
        game,
        against,
        level,
        substitute,
        name,
        seat: args.seat,
        laws: args.laws,
        consent: args.consent,
        expose: args.expose,
        shuffles: shuffle,
        position,
        games: args.games,
        target: args.to,
        resume,
        record,
        seed: args.seed.unwrap_or_else(fresh_seed),
    };
    // With --json, standard output holds the one object, and the game is shown on standard error.
    // A Windows console shows escape codes as text until `AutoStream` switches them on.
    let (output, on_screen): (Box<dyn io::Write>, _) = match args.json {
        true => (Box::new(AutoStream::always(io::stderr())), io::stderr().is_terminal()),
        false => (Box::new(AutoStream::always(io::stdout())), io::stdout().is_terminal()),
    };
    let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let terminal = Terminal {
        interactive: on_screen && io::stdin().is_terminal(),
        colour: on_screen && !plain,
        dark_squares: args.dark_squares,
    };
    Ok(Output::new(terminal.play(&options, io::stdin().lock(), output, context)?, String::new()))
}
