//! The agent `engine`: another program, which gets one JSON request a line and answers each with a move.

mod process;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use parlour_core::random::Rng;
use parlour_core::text::quote;
use parlour_core::{Agent, Context, Error, Game, Player, Result, Spec, Turn};
use serde_json::Value;

use process::Process;

const DEFAULT_MS: u64 = 100;
const DEFAULT_STARTUP_MS: u64 = 6000;
const LONGEST_MS: u64 = 86_400_000;

/// The player that `name` describes: `engine:ms=N,cmd=PROGRAM ARG…`. An agent of it starts its process when it
/// first moves, and ends it when it is dropped.
pub fn engine<G: Game>(name: &str, context: &Context) -> Result<Player<G>> {
    let spec: Spec = name.parse()?;
    spec.allow(&["ms", "timeout", "startup", "cmd"])?;
    let ms = spec.number("ms", 1..=LONGEST_MS)?.unwrap_or(DEFAULT_MS);
    // A busy machine can stall an honest engine for a second or so.
    let timeout = spec.number("timeout", ms..=LONGEST_MS)?.unwrap_or(3 * ms + 2000);
    let startup = spec.number("startup", 0..=LONGEST_MS)?.unwrap_or(DEFAULT_STARTUP_MS);
    let settings = Settings {
        command: command(spec.text("cmd").unwrap_or_default())?,
        ms,
        timeout: Duration::from_millis(timeout),
        startup: Duration::from_millis(startup),
        stop: context.stop.clone(),
    };
    Ok(Player::new(name, move || Engine { settings: settings.clone(), process: None }))
}

/// Splits a command, and refuses a program that is not there: that is a wrong call, not a lost game.
fn command(typed: &str) -> Result<Vec<String>> {
    let unclosed = || Error::usage(format!("the engine's command {} has an unclosed quote", quote(typed)));
    let words = shlex::split(typed).ok_or_else(unclosed)?;
    let Some(program) = words.first() else {
        return Err(Error::usage(
            "engine needs `cmd`, last of its options, as in engine:ms=20,cmd=python3 bot.py",
        ));
    };
    let cannot_run = |why| Err(Error::usage(format!("cannot run the engine {}: {why}", quote(program))));
    if program.contains(std::path::is_separator) {
        match Path::new(program) {
            path if runnable(path) => Ok(words),
            path if path.is_file() => {
                cannot_run("it is not executable; name its interpreter first, or use chmod +x")
            }
            _ => cannot_run("there is no such file"),
        }
    } else {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        match std::env::split_paths(&folders).any(|folder| runnable(&folder.join(program))) {
            true => Ok(words),
            false => cannot_run("it is not on the PATH; write ./ before a program in this folder"),
        }
    }
}

fn runnable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[derive(Clone)]
struct Settings {
    command: Vec<String>,
    ms: u64,
    timeout: Duration,
    startup: Duration,
    stop: Arc<AtomicBool>,
}

struct Engine {
    settings: Settings,
    process: Option<Process>,
}

impl<G: Game> Agent<G> for Engine {
    fn choose(&mut self, turn: &Turn<'_, G>, _rng: &mut Rng) -> Result<G::Move> {
        let Settings { command, ms, timeout, startup, stop } = &self.settings;
        let (mut process, patience) = match self.process.take() {
            Some(process) => (process, *timeout),
            None => (Process::start(command)?, *timeout + *startup),
        };
        let mut request = turn.request();
        request.insert("ms".into(), (*ms).into());
        // After a fault the process is dropped, and so ended: what it says next could not be trusted.
        let chosen = read_reply(&process.ask(&Value::Object(request).to_string(), patience, stop)?, turn)?;
        self.process = Some(process);
        Ok(chosen)
    }
}

fn read_reply<G: Game>(line: &str, turn: &Turn<'_, G>) -> Result<G::Move> {
    let reply: Value = serde_json::from_str(line.trim_start_matches('\u{feff}')).unwrap_or_default();
    let Some(named) = reply.get("move").and_then(Value::as_str) else {
        return Err(Error::failure(format!(
            r#"the engine answered {}, which is not {{"move": "…"}}"#,
            quote(line)
        )));
    };
    turn.legal.iter().copied().find(|legal| legal.to_string() == named).ok_or_else(|| {
        let legal = parlour_core::text::list(turn.legal);
        Error::failure(format!(
            "the engine named the illegal move {}; the legal moves were {legal}",
            quote(named)
        ))
    })
}
