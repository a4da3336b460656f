//! The commands of parlour, for the program and for bindings.
//!
//! ```
//! use clap::Parser;
//!
//! let call = parlour::Call::try_parse_from(["parlour", "perft", "draughts", "--depth", "3"])?;
//! assert_eq!(call.run(&Default::default())?.json["nodes"], 302);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod commands;
mod experiment;
mod output;
mod typed_toml;

use clap::Parser;
use parlour_core::{Context, Error, Result};

#[doc(hidden)]
pub use commands::serve_task;
pub use output::Output;

/// A self-play workbench for draughts and block dominoes.
#[derive(Parser)]
#[command(name = "parlour", version, after_help = EXAMPLES)]
pub struct Call {
    #[command(subcommand)]
    command: commands::Command,
    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "Common options")]
    pub json: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Common options")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

const EXAMPLES: &str = "\
Games:   draughts, draughts:rules=household, dominoes, dominoes:players=4,hand=5,lead=double
Agents:  random, greedy, mcts:sims=N, net:path=FILE,sims=N, engine:ms=N,cmd=PROGRAM,
         alphabeta:depth=N (draughts), pimc:samples=N, open, doubles (dominoes)

Examples:
  parlour train draughts --out runs/first --seconds 60
  parlour match draughts net:path=runs/first/latest.safetensors alphabeta:depth=6 --games 200
  parlour play dominoes";

impl Call {
    /// Does the command on a thread pool of its own.
    pub fn run(&self, context: &Context) -> Result<Output> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool = pool.map_err(|cause| Error::failure(format!("cannot start threads: {cause}")))?;
        pool.install(|| self.command.run(context))
    }

    /// Whether the command waits for a person, so that Ctrl-C should end it at once.
    #[doc(hidden)]
    pub fn is_interactive(&self) -> bool {
        matches!(self.command, commands::Command::Play(_) | commands::Command::Serve(_))
    }
}
