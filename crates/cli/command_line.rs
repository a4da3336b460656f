//! The commands and their flags. A job's flags and help are the fields and comments of its spec.

use std::ffi::OsString;

use clap::{ArgMatches, Args, FromArgMatches, Subcommand};
use parlour_core::{Result, text};
use parlour_jobs::{Context, with_threads};
use parlour_study::{Command, EngineOptions, MAX_THREADS, Offer, Output, Registry};

use crate::{completions, init, play, serve};

const EXAMPLES: &str = "\
Options: draughts:rules=household, dominoes:players=4,hand=5,lead=double
Agents:  random, greedy, mcts:sims=N, net:path=FILE,sims=N, engine:ms=N,cmd=PROGRAM,
         alphabeta:depth=N (draughts), pimc:samples=N, open, doubles, equilibrium (dominoes)

Examples:
  parlour train draughts --out runs/first --seconds 60
  parlour match draughts net:path=runs/first/latest.safetensors alphabeta:depth=6 --games 200
  parlour play dominoes
  parlour coach";

/// A command line that has been read.
pub struct CommandLine {
    games: Registry,
    request: Request,
    common: CommonFlags,
}

enum Request {
    Job(parlour_study::Call),
    Other(OtherCommand),
}

/// A self-play workbench for draughts and dominoes
#[derive(Args)]
struct CommonFlags {
    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "Common options")]
    json: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Common options")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,
}

/// The commands that are no jobs.
#[derive(Subcommand)]
enum OtherCommand {
    /// Play in the terminal
    Play(Box<play::Args>),
    /// Get advice in a game of dominoes at a real table, and a review after it
    Coach(Box<play::CoachArgs>),
    /// Play, analyse and watch training runs in a browser on this machine
    Serve(serve::Args),
    /// Play as an engine for another program, on standard input and output
    Engine(EngineOptions),
    /// Write the example experiments into a folder
    Init(init::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl CommandLine {
    /// Reads `words`, of which the first is the program's name. `--help` gives an error too, which holds the help.
    pub fn parse(
        games: Registry,
        words: impl IntoIterator<Item: Into<OsString> + Clone>,
    ) -> Result<Self, clap::Error> {
        let flags = grammar(&games).try_get_matches_from(words)?;
        let common = CommonFlags::from_arg_matches(&flags)?;
        let (name, own_flags) = innermost_command(&flags);
        let request = match Command::named(&name) {
            Ok(command) => Request::Job(command.call_with_flags(own_flags, common.threads)?),
            Err(_) => Request::Other(OtherCommand::from_arg_matches(&flags)?),
        };
        Ok(Self { games, request, common })
    }

    /// Does the command on a thread pool of its own.
    pub fn run(&self, context: &Context) -> Result<Output> {
        let threads = self.common.threads;
        match &self.request {
            Request::Job(call) => call.run(&self.games, context),
            Request::Other(OtherCommand::Play(args)) => with_threads(threads, || play::run(args, context)),
            Request::Other(OtherCommand::Coach(args)) => with_threads(threads, || play::coach(args, context)),
            Request::Other(OtherCommand::Serve(args)) => with_threads(threads, || serve::run(args, context)),
            Request::Other(OtherCommand::Engine(options)) => options.serve(&self.games, context),
            Request::Other(OtherCommand::Init(args)) => init::run(args),
            Request::Other(OtherCommand::Completions(args)) => {
                Ok(completions::run(args, grammar(&self.games)))
            }
        }
    }

    /// What to print of the command's `output`.
    pub fn shown(&self, output: &Output) -> String {
        if self.common.json { output.json.to_string() } else { output.text.trim_end().to_owned() }
    }

    /// Whether the command waits for a person or a client, so that Ctrl-C should end it at once.
    pub fn is_interactive(&self) -> bool {
        use OtherCommand::{Coach, Engine, Play, Serve};
        matches!(self.request, Request::Other(Play(_) | Coach(_) | Serve(_) | Engine(_)))
    }
}

fn grammar(games: &Registry) -> clap::Command {
    let help = format!("This program's games: {}\n\n{EXAMPLES}", text::list(games.names()));
    let mut program = with_subcommands("parlour").version(env!("CARGO_PKG_VERSION")).after_help(help);
    for command in Command::all().iter().filter(|command| command.offer != Offer::Function) {
        let with_flags = |name| (command.add_flags)(clap::Command::new(name));
        program = match command.name.split_once(' ') {
            None => program.subcommand(with_flags(command.name)),
            Some((group, name)) => add_to_group(program, group, with_flags(name)),
        };
    }
    CommonFlags::augment_args(OtherCommand::augment_subcommands(program))
}

fn with_subcommands(name: &'static str) -> clap::Command {
    clap::Command::new(name).subcommand_required(true).arg_required_else_help(true)
}

fn add_to_group(mut program: clap::Command, group: &'static str, command: clap::Command) -> clap::Command {
    if program.find_subcommand(group).is_none() {
        program = program.subcommand(with_subcommands(group));
    }
    program.mut_subcommand(group, |commands| {
        let commands = commands.subcommand(command);
        let names = text::list(commands.get_subcommands().map(clap::Command::get_name));
        commands.about(format!("Work with {group}: {names}"))
    })
}

/// The command's whole name, such as `endgames build`, and its own flags.
fn innermost_command(mut flags: &ArgMatches) -> (String, &ArgMatches) {
    let mut words = Vec::new();
    while let Some((word, inner)) = flags.subcommand() {
        words.push(word);
        flags = inner;
    }
    (words.join(" "), flags)
}
