//! The agent `engine`: another program, which gets one JSON request a line and answers each with a move, or speaks Hub.

mod command;
mod hub;
mod idle;
mod process;
mod reply;
#[cfg(all(test, windows))]
mod windows_tests;

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use parlour_core::random::Rng;
use parlour_core::{Agent, Clock, Error, Game, MoveInfo, Player, Result, Spec, Turn};
use parlour_jobs::Context;
use serde_json::{Value, json};

use crate::callback::seeded_request;
use crate::{Roster, options};
use hub::Hub;
use process::Process;
pub(crate) use process::next_line;

pub(crate) const MAX_MS: u64 = 86_400_000;
pub(crate) const DEFAULT_TIME: Duration = Duration::from_millis(100);
/// Overruns, less the time that other moves saved, may add up to this much before a warning.
const TOLERATED_OVERRUN: Duration = Duration::from_millis(50);

/// The player `engine:ms=N,cmd=PROGRAM ARG…`. An agent of it starts its process when it first moves, and ends it
/// when it is dropped.
pub(crate) fn engine<G: Roster>(game: &G, name: &str, spec: &Spec, context: &Context) -> Result<Player<G>> {
    static AGENTS: AtomicU64 = AtomicU64::new(0);
    let speaks_hub = spec.choice("protocol", &[("json", false), ("hub", true)])? == Some(true);
    let hub_options = if speaks_hub { &Hub::OPTIONS[..] } else { &[] };
    spec.allow(&[&["protocol", "ms", "tc", "timeout", "startup", "log", "cmd"], hub_options].concat())?;
    let hub = speaks_hub.then(|| Hub::new(&game.to_string(), spec)).transpose()?;
    let ms = whole_ms(options::time(game, spec, MAX_MS)?.unwrap_or(DEFAULT_TIME));
    if spec.text("tc").is_some() && spec.text("timeout").is_some() {
        return Err(Error::usage("give engine either `tc` or `timeout`, not both: the clock is its limit"));
    }
    // A busy machine can stall an honest engine for a second or so.
    let timeout = Duration::from_millis(spec.number("timeout", ms..=MAX_MS)?.unwrap_or(3 * ms + 2000));
    let startup = Duration::from_millis(spec.number("startup", 0..=MAX_MS)?.unwrap_or(6000));
    let (program, arguments) = command::parse(spec.text("cmd").unwrap_or_default())?;
    let files = arguments.iter().flat_map(|word| command::files(word)).chain([program.clone()]).collect();
    let settings = Arc::new(EngineSettings {
        name: name.to_owned(),
        program,
        arguments,
        hub,
        log: spec.text("log").map(PathBuf::from),
        ms,
        timeout,
        startup,
        context: context.clone(),
        has_warned: AtomicBool::new(false),
    });
    let make = move || Engine {
        settings: settings.clone(),
        number: AGENTS.fetch_add(1, Ordering::Relaxed),
        clock: None,
        info: None,
        is_new_game: true,
        overrun: Duration::ZERO,
    };
    Ok(Player::new(name, make).with_local_files(files))
}

fn whole_ms(time: Duration) -> u64 {
    (time.as_millis() as u64).max(1)
}

struct EngineSettings {
    name: String,
    program: PathBuf,
    arguments: Vec<String>,
    hub: Option<Hub>,
    log: Option<PathBuf>,
    ms: u64,
    timeout: Duration,
    startup: Duration,
    context: Context,
    has_warned: AtomicBool,
}

impl EngineSettings {
    /// A failure to start is ours, and never a lost game. Ending idle processes may make room.
    fn start(&self) -> Result<Process> {
        let open = |path| {
            File::options()
                .append(true)
                .create(true)
                .open(path)
                .map_err(|cause| Error::file("write", path, cause))
        };
        let started = self.log.as_deref().map(open).transpose().and_then(|log| {
            let failed = |cause| Error::file("start the engine", &self.program, cause);
            Process::start(&self.program, &self.arguments, log).map_err(failed)
        });
        started.or_else(|error| match idle::take_oldest().map(drop) {
            Some(()) => self.start(),
            None => Err(Error::fatal(error.to_string())),
        })
    }
}

struct Engine {
    settings: Arc<EngineSettings>,
    number: u64,
    clock: Option<Clock>,
    info: Option<MoveInfo>,
    is_new_game: bool,
    overrun: Duration,
}

impl Engine {
    /// Warns, once for each player, of an engine that takes more than its fixed time.
    fn watch_for_overrun(&mut self, took: Duration) {
        let EngineSettings { name, ms, context, has_warned, .. } = &*self.settings;
        self.overrun = (self.overrun + took).saturating_sub(Duration::from_millis(ms + ms / 10 + 2));
        if self.overrun > TOLERATED_OVERRUN && !has_warned.swap(true, Ordering::Relaxed) {
            let took = took.as_millis();
            context.warn(&format!(
                "{name} overran its time: it took {took} ms for a move, and was told {ms}. A clock (`tc`) enforces a limit"
            ));
        }
    }
}

impl<G: Game> Agent<G> for Engine {
    fn reset(&mut self) {
        self.is_new_game = true;
    }

    fn set_clock(&mut self, clock: &Clock) {
        self.clock = Some(clock.clone());
    }

    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        let (settings, clock) = (&self.settings, self.clock.take());
        let (mut process, mut is_new) = match idle::take(self.number) {
            Some(process) => (process, false),
            None => (settings.start()?, true),
        };
        let mut request = seeded_request(turn, rng);
        request.insert("ms".into(), clock.as_ref().map_or(settings.ms, |clock| whole_ms(clock.share)).into());
        let own_time = clock.as_ref().and_then(|clock| clock.left[turn.seat]);
        if let Some(Clock { left, increment, moves_to_go, .. }) =
            clock.as_ref().filter(|_| own_time.is_some())
        {
            let left_ms: Vec<_> = left.iter().map(|left| left.map(|left| left.as_millis())).collect();
            let mut told = json!({ "left_ms": left_ms, "increment_ms": increment.as_millis() });
            if let Some(moves) = moves_to_go {
                told["moves_to_go"] = json!(moves);
            }
            request.insert("clock".into(), told);
        }
        let (limit, stop) = (own_time.unwrap_or(settings.timeout), &settings.context.stop);
        if let Some(hub) = settings.hub.as_ref().filter(|_| is_new) {
            hub.greet(&mut process, settings.timeout + settings.startup, stop)?;
            is_new = false;
        }
        let timeout = if is_new { limit + settings.startup } else { limit };
        let asked = Instant::now();
        // After a fault the process is dropped, and so ended: what it says next could not be trusted.
        let line = match &settings.hub {
            Some(hub) => {
                hub.ask(&mut process, &request, std::mem::take(&mut self.is_new_game), timeout, stop)?
            }
            None => process.ask(&Value::Object(request).to_string(), |_| true, timeout, stop)?,
        };
        let took = asked.elapsed();
        let (chosen, mut info) = reply::read(&line, turn)?;
        idle::put(self.number, process);
        match clock {
            // Starting cannot be told from thinking, so a first answer costs its share and what `startup` leaves.
            Some(clock) if is_new => {
                info.time = Some(took.min(clock.share).max(took.saturating_sub(settings.startup)))
            }
            Some(_) => info.time = Some(took),
            None if is_new => {}
            None => self.watch_for_overrun(took),
        }
        self.info = Some(info);
        Ok(chosen)
    }

    fn move_info(&mut self) -> Option<MoveInfo> {
        self.info.take()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        idle::take(self.number);
    }
}
