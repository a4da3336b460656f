//! `parlour play` and `parlour coach`.

use std::io::{self, IsTerminal};

use anstream::AutoStream;
use parlour_core::Result;
use parlour_jobs::Context;
use parlour_table::{CoachOptions, PlayOptions, Terminal};

use crate::Output;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    options: PlayOptions,
    /// Play on the dark squares, as is usual today
    #[arg(long)]
    dark_squares: bool,
    #[arg(from_global)]
    json: bool,
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct CoachArgs {
    #[command(flatten)]
    options: CoachOptions,
    #[arg(from_global)]
    json: bool,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    let (terminal, output) = screen(args.json);
    let terminal = Terminal { dark_squares: args.dark_squares, ..terminal };
    Ok(Output::new(terminal.play(&args.options, io::stdin().lock(), output, context)?, String::new()))
}

pub(crate) fn coach(args: &CoachArgs, context: &Context) -> Result<Output> {
    let (terminal, output) = screen(args.json);
    Ok(Output::new(terminal.coach(&args.options, io::stdin().lock(), output, context)?, String::new()))
}

fn screen(is_json: bool) -> (Terminal, Box<dyn io::Write>) {
    // With --json, standard output holds the one object, and the game is shown on standard error.
    // A Windows console shows escape codes as text until `AutoStream` switches them on.
    let (output, on_screen): (Box<dyn io::Write>, _) = match is_json {
        true => (Box::new(AutoStream::always(io::stderr())), io::stderr().is_terminal()),
        false => (Box::new(AutoStream::always(io::stdout())), io::stdout().is_terminal()),
    };
    let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let terminal = Terminal {
        interactive: on_screen && io::stdin().is_terminal(),
        colour: on_screen && !plain,
        ..Terminal::default()
    };
    (terminal, output)
}
