//! The program: arguments in, results and an exit status out.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use parlour_core::{Error, ErrorKind, Result};
use parlour_jobs::Context;
use signal_hook::{consts, flag};

use crate::progress::Progress;
use crate::{CommandLine, Registry};

/// The shell's status for a program ended by Ctrl-C.
const INTERRUPTED: u8 = 130;

/// The whole program for these `games`: reads the process's arguments, does the command and prints its result.
pub fn main(games: Registry) -> ExitCode {
    let call = CommandLine::parse(games, std::env::args_os()).unwrap_or_else(|error| error.exit());
    let progress = Arc::new(Progress::default());
    let mut context = Context::default();
    context.watcher = Some(progress.clone());
    if !call.is_interactive()
        && let Err(cause) = stop_on_signal(&context)
    {
        context.warn(&format!("Ctrl-C will not save the work in progress: {cause}"));
    }
    let result = call.run(&context);
    progress.clear();
    let status =
        result.and_then(|output| print(&call.shown(&output)).map(|()| u8::from(output.failed).into()));
    status.unwrap_or_else(|error| {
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

fn print(shown: &str) -> Result<()> {
    let written = if shown.is_empty() { Ok(()) } else { writeln!(io::stdout(), "{shown}") };
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("cannot write the result: {cause}")))
        }
        _ => Ok(()),
    }
}
