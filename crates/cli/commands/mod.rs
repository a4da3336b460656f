//! The commands, one to a module.

pub(crate) mod analyse;
pub(crate) mod bench;
pub(crate) mod completions;
pub(crate) mod endgames;
pub(crate) mod exploit;
pub(crate) mod init;
pub(crate) mod matches;
pub(crate) mod odds;
pub(crate) mod perft;
pub(crate) mod play;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod serve;
pub(crate) mod stats;
pub(crate) mod tournament;
pub(crate) mod train;

use parlour_core::{Context, Result, Task, text};

use crate::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Do everything that an experiment file asks for, and write its report
    Run(run::Args),
    /// Train a net by self-play, or go on with a run
    Train(train::Args),
    /// Play one agent against another, in pairs with the sides swapped
    Match(matches::Args),
    /// Work out a match's statistics from its pair counts
    Stats(stats::Args),
    /// Play several agents against each other, and rate them
    Tournament(tournament::Args),
    /// Find a seat's chances of winning, exactly or by sampling
    Odds(odds::Args),
    /// Find what a best response scores against a dominoes agent
    Exploit(exploit::Args),
    /// Show what an agent thinks of each legal move
    Analyse(analyse::Args),
    /// Count the move sequences of a given length
    Perft(perft::Args),
    /// Check the games of a PDN file or a record, and convert them
    Replay(replay::Args),
    /// Build or probe draughts endgame tables
    Endgames(endgames::Args),
    /// Measure rates per CPU second on one thread
    Bench(bench::Args),
    /// Play in the terminal
    Play(play::Args),
    /// Play, analyse and watch runs on a page served on loopback
    Serve(serve::Args),
    /// Write the example experiments into a folder
    Init(init::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(&self, context: &Context) -> Result<Output> {
        match self {
            Self::Run(args) => run::run(args, context),
            Self::Train(args) => train::run(args, context),
            Self::Match(args) => matches::run(args, context),
            Self::Stats(args) => stats::run(args, context),
            Self::Tournament(args) => tournament::run(args, context),
            Self::Odds(args) => odds::run(args, context),
            Self::Exploit(args) => exploit::run(args, context),
            Self::Analyse(args) => analyse::run(args, context),
            Self::Perft(args) => perft::run(args, context),
            Self::Replay(args) => replay::run(args, context),
            Self::Endgames(args) => endgames::run(args, context),
            Self::Bench(args) => bench::run(args, context),
            Self::Play(args) => play::run(args, context),
            Self::Serve(args) => serve::run(args, context),
            Self::Init(args) => init::run(args, context),
            Self::Completions(args) => completions::run(args, context),
        }
    }
}

/// Does a [`Task`] that a command sent to a cluster, and returns the bytes that the command expects back.
pub fn serve_task(task: Task, context: &Context) -> Result<Vec<u8>> {
    let mut context = context.clone();
    context.files = task.files.into();
    context.cluster = None;
    match task.kind.as_str() {
        "train" => train::serve(&task.payload, &context),
        "match" | "tournament" => matches::serve(&task.payload, &context),
        "odds" => odds::serve(&task.payload, &context),
        "run" => run::serve(&task.payload, &context),
        other => Err(text::unknown("task", other, &["train", "match", "tournament", "odds", "run"])),
    }
}
