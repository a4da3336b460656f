//! The agent `engine`: another program, which gets one JSON request a line and answers each with a move.

mod command;
mod idle;
mod process;
#[cfg(all(test, windows))]
mod windows_tests;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use parlour_core::random::Rng;
use parlour_core::text::{list, quote};
use parlour_core::{Agent, Context, Error, Game, Player, Result, Spec, Turn};
use serde_json::Value;

use process::Process;

const MAX_MS: u64 = 86_400_000;

/// The player that `name` describes: `engine:ms=N,cmd=PROGRAM ARG…`. An agent of it starts its process when it
/// first moves, and ends it when it is dropped.
pub fn engine<G: Game>(name: &str, context: &Context) -> Result<Player<G>> {
    static AGENTS: AtomicU64 = AtomicU64::new(0);
    let spec: Spec = name.parse()?;
    spec.allow(&["ms", "timeout", "startup", "cmd"])?;
    let ms = spec.number("ms", 1..=MAX_MS)?.unwrap_or(100);
    // A busy machine can stall an honest engine for a second or so.
    let timeout = spec.number("timeout", ms..=MAX_MS)?.unwrap_or(3 * ms + 2000);
    let startup = spec.number("startup", 0..=MAX_MS)?.unwrap_or(6000);
    let (program, arguments) = command::parse(spec.text("cmd").unwrap_or_default())?;
    let files = arguments.iter().flat_map(|word| command::files(word)).chain([program.clone()]).collect();
    let settings =
        Arc::new(Settings { program, arguments, ms, timeout, startup, stop: context.stop.clone() });
    let make = move || Engine { settings: settings.clone(), number: AGENTS.fetch_add(1, Ordering::Relaxed) };
    Ok(Player::new(name, make).with_local_files(files))
}

struct Settings {
    program: PathBuf,
    arguments: Vec<String>,
    ms: u64,
    timeout: u64,
    startup: u64,
    stop: Arc<AtomicBool>,
}

impl Settings {
    /// A failure to start is ours, and never a lost game. Ending idle processes may make room.
    fn start(&self) -> Result<Process> {
        Process::start(&self.program, &self.arguments).or_else(|cause| match idle::take_oldest().map(drop) {
            Some(()) => self.start(),
            None => Err(Error::fatal(format!("cannot start the engine {}: {cause}", self.program.display()))),
        })
    }
}

struct Engine {
    settings: Arc<Settings>,
    number: u64,
}

impl<G: Game> Agent<G> for Engine {
    fn choose(&mut self, turn: &Turn<'_, G>, _rng: &mut Rng) -> Result<G::Move> {
        let Settings { ms, timeout, startup, stop, .. } = &*self.settings;
        let (mut process, timeout) = match idle::take(self.number) {
            Some(process) => (process, *timeout),
            None => (self.settings.start()?, timeout + startup),
        };
        let mut request = turn.request();
        request.insert("ms".into(), (*ms).into());
        // After a fault the process is dropped, and so ended: what it says next could not be trusted.
        let line = process.ask(&Value::Object(request).to_string(), Duration::from_millis(timeout), stop)?;
        read_reply(&line, turn).inspect(|_| idle::put(self.number, process))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        idle::take(self.number);
    }
}

fn read_reply<G: Game>(line: &str, turn: &Turn<'_, G>) -> Result<G::Move> {
    let reply: Value = serde_json::from_str(line.trim_start_matches('\u{feff}')).unwrap_or_default();
    let malformed = || format!(r#"the engine answered {}, which is not {{"move": "…"}}"#, quote(line));
    let named = reply.get("move").and_then(Value::as_str).ok_or_else(|| Error::failure(malformed()))?;
    turn.legal.iter().copied().find(|legal| legal.to_string() == named).ok_or_else(|| {
        let (named, legal) = (quote(named), list(turn.legal));
        Error::failure(format!("the engine named the illegal move {named}; the legal moves were {legal}"))
    })
}
