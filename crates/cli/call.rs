//! The commands and their flags. A job's flags and help are the fields and comments of its spec.

use clap::{CommandFactory, Parser, Subcommand};
use parlour_core::Result;
use parlour_jobs::Context;
use parlour_study::{self as study, AnyJob, Output, Registry};
use serde_json::{Map, Value};

use crate::{completions, init, play, serve};

/// A self-play workbench for draughts and dominoes.
#[derive(Parser)]
#[command(name = "parlour", version, after_help = EXAMPLES)]
pub struct Call {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "Common options")]
    pub json: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Common options")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

const EXAMPLES: &str = "\
Options: draughts:rules=household, dominoes:players=4,hand=5,lead=double
Agents:  random, greedy, mcts:sims=N, net:path=FILE,sims=N, engine:ms=N,cmd=PROGRAM,
         alphabeta:depth=N (draughts), pimc:samples=N, open, doubles, equilibrium (dominoes)

Examples:
  parlour train draughts --out runs/first --seconds 60
  parlour match draughts net:path=runs/first/latest.safetensors alphabeta:depth=6 --games 200
  parlour play dominoes";

#[derive(Subcommand)]
enum Command {
    Run(study::ExperimentSpec),
    Train(study::TrainSpec),
    Curves(study::CurvesSpec),
    Match(study::MatchSpec),
    Stats(study::StatsSpec),
    Tournament(study::TournamentSpec),
    Rate(study::RateSpec),
    Odds(study::OddsSpec),
    Exploit(study::ExploitSpec),
    Equilibrium(study::EquilibriumSpec),
    Analyse(study::AnalyseSpec),
    Annotate(study::AnnotateSpec),
    Perft(study::PerftSpec),
    Replay(study::ReplaySpec),
    /// Build or probe draughts endgame tables, or grade an agent against them
    #[command(subcommand)]
    Endgames(Endgames),
    Bench(study::BenchSpec),
    /// Play in the terminal
    Play(play::Args),
    /// Play, analyse and watch training runs in a browser on this machine
    Serve(serve::Args),
    /// Write the example experiments into a folder
    Init(init::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    #[command(skip)]
    Named(study::Call),
}

#[derive(Subcommand)]
enum Endgames {
    Build(study::BuildTablesSpec),
    Probe(study::ProbeSpec),
    Grade(study::GradeSpec),
}

impl Call {
    /// A call of a command that does work, with the arguments that a step of an experiment would have, and `threads`.
    pub fn from_arguments(command: &str, arguments: Map<String, Value>) -> Result<Self> {
        Ok(Self { command: Command::Named(study::Call::new(command, arguments)?), json: true, threads: None })
    }

    /// Does the command on a thread pool of its own.
    pub fn run(&self, context: &Context) -> Result<Output> {
        self.run_with(&Registry::default(), context)
    }

    pub(crate) fn run_with(&self, games: &Registry, context: &Context) -> Result<Output> {
        let on_threads =
            |work: &(dyn Fn() -> Result<Output> + Sync)| parlour_jobs::with_threads(self.threads, work);
        let job: &dyn AnyJob = match &self.command {
            Command::Run(spec) => spec,
            Command::Train(spec) => spec,
            Command::Curves(spec) => spec,
            Command::Match(spec) => spec,
            Command::Stats(spec) => spec,
            Command::Tournament(spec) => spec,
            Command::Rate(spec) => spec,
            Command::Odds(spec) => spec,
            Command::Exploit(spec) => spec,
            Command::Equilibrium(spec) => spec,
            Command::Analyse(spec) => spec,
            Command::Annotate(spec) => spec,
            Command::Perft(spec) => spec,
            Command::Replay(spec) => spec,
            Command::Endgames(Endgames::Build(spec)) => spec,
            Command::Endgames(Endgames::Probe(spec)) => spec,
            Command::Endgames(Endgames::Grade(spec)) => spec,
            Command::Bench(spec) => spec,
            Command::Play(args) => return on_threads(&|| play::run(args, context)),
            Command::Serve(args) => return on_threads(&|| serve::run(args, context)),
            Command::Init(args) => return init::run(args),
            Command::Completions(args) => return Ok(completions::run(args, Self::command())),
            Command::Named(call) => return call.run(games, context),
        };
        on_threads(&|| job.prepare_output(games, context)?.run(context))
    }

    /// Whether the command waits for a person, so that Ctrl-C should end it at once.
    #[doc(hidden)]
    pub fn is_interactive(&self) -> bool {
        matches!(self.command, Command::Play(_) | Command::Serve(_))
    }
}
