//! The program: arguments in, results and an exit status out.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches};
use parlour_core::{Error, ErrorKind, Result, text};
use parlour_jobs::Context;
use signal_hook::{consts, flag};

use crate::progress::Progress;
use crate::{Call, Output, Registry};

/// The shell's status for a program ended by Ctrl-C.
const INTERRUPTED: u8 = 130;

/// The whole program for these `games`: reads the process's arguments, does the command and prints its result.
pub fn main(games: Registry) -> ExitCode {
    let command = Call::command();
    let help = format!(
        "This program's games: {}\n\n{}",
        text::list(games.names()),
        command.get_after_help().unwrap_or_default()
    );
    let call =
        Call::from_arg_matches(&command.after_help(help).get_matches()).unwrap_or_else(|error| error.exit());
    let progress = Arc::new(Progress::default());
    let mut context = Context::default();
    context.watcher = Some(progress.clone());
    if !call.is_interactive()
        && let Err(cause) = stop_on_signal(&context)
    {
        context.warn(&format!("Ctrl-C will not save the work in progress: {cause}"));
    }
    let result = call.run_with(&games, &context);
    progress.clear();
    result.and_then(|output| print(&output, call.json)).unwrap_or_else(|error| {
        let (label, status) = match error.kind() {
            ErrorKind::Usage => ("error: ", 2),
            ErrorKind::Interrupted => ("", INTERRUPTED),
            _ => ("error: ", 1),
        };
        writeln!(io::stderr(), "{label}{error}").ok();
        status.into()
    })
}

/// The first signal asks the job to save its work and stop. The second does not wait.
fn stop_on_signal(context: &Context) -> io::Result<()> {
    // A handler would undo `nohup`, under which standard output is never a terminal.
    #[cfg(unix)]
    if io::IsTerminal::is_terminal(&io::stdout()) {
        flag::register(consts::SIGHUP, context.stop.clone())?;
    }
    [consts::SIGINT, consts::SIGTERM].into_iter().try_for_each(|signal| {
        flag::register_conditional_shutdown(signal, INTERRUPTED.into(), context.stop.clone())?;
        flag::register(signal, context.stop.clone()).map(drop)
    })
}

fn print(output: &Output, as_json: bool) -> Result<ExitCode> {
    let shown = if as_json { output.json.to_string() } else { output.text.trim_end().to_owned() };
    let written = if shown.is_empty() { Ok(()) } else { writeln!(io::stdout(), "{shown}") };
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("cannot write the result: {cause}")))
        }
        _ => Ok(u8::from(output.failed).into()),
    }
}
