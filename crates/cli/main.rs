//! The program: arguments in, results and an exit status out.

mod terminal;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use clap::Parser;
use parlour::{Call, Output};
use parlour_core::{Context, Error, ErrorKind, Result};

/// The shell's status for a program ended by Ctrl-C.
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let call = Call::parse();
    let terminal = Arc::new(terminal::Terminal::default());
    let mut context = Context::default();
    context.watcher = Some(terminal.clone());
    if !call.is_interactive() {
        stop_on_signal(&context);
    }
    let result = call.run(&context);
    terminal.clear();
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
fn stop_on_signal(context: &Context) {
    let stop = context.stop.clone();
    let handler = move || {
        if stop.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    };
    if let Err(cause) = ctrlc::set_handler(handler) {
        context.warn(&format!("Ctrl-C will not save the work in progress: {cause}"));
    }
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
